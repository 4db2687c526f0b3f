#pragma once

#include <functional>

#include "sim/compute/scan.hpp"
#include "sim/matter/secondary.hpp"

namespace gyro {

/// The records of a full buffer, in a device's memory. They may lie on several tapes, with gaps between.
struct RecordBatch {
    const Secondary* records = nullptr;
    std::size_t count = 0;
    std::size_t tapes = 1, tapeLength = 0;
    const std::uint64_t* offsets = nullptr;  ///< How many records lie before each tape.
    std::size_t source = 0;                  ///< Of their primaries.

    GYRO_HOST_DEVICE const Secondary& operator[](std::size_t i) const {
        if (tapes == 1) return records[i];
        const std::size_t tape = ownerOf(i, offsets, 0, tapes);
        return records[tape * tapeLength + (i - offsets[tape])];
    }
};

/// Takes what it needs of a batch. The buffer is used again once the work that it has queued is done.
using BatchSink = std::function<void(const RecordBatch&)>;

struct GatherRecords {
    RecordBatch batch;
    std::size_t first;
    Secondary* to;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { to[i] = batch[first + i]; }
};

}  // namespace gyro
