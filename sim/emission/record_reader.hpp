#pragma once

#include "sim/compute/for_each.hpp"
#include "sim/emission/record_batch.hpp"

namespace gyro {

/// Brings a batch to the host, a piece of bounded size at a time.
class RecordReader {
public:
    explicit RecordReader(Device& device) : device_(device), piece_(device, std::size_t{1} << 16) {}

    void read(const RecordBatch& batch, const std::function<void(const std::vector<Secondary>&)>& take) {
        for (std::size_t first = 0; first < batch.count; first += piece_.size()) {
            const std::size_t count = std::min(piece_.size(), batch.count - first);
            forEach(device_, count, GatherRecords{batch, first, piece_.data()}, 1 << 14);
            take(piece_.read(0, count));
        }
    }

private:
    Device& device_;
    Buffer<Secondary> piece_;
};

}  // namespace gyro
