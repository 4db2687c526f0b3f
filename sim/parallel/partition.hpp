#pragma once

#include <algorithm>
#include <cstddef>

#include "sim/compute/reduce.hpp"

namespace gyro {

/// The particles that one simulation moves.
struct IdRange {
    std::size_t first = 0, count = 0;

    bool contains(std::size_t id) const { return id >= first && id - first < count; }
};

/// One of several equal parts of a scene's particles.
struct Partition {
    std::size_t index = 0, parts = 1;

    /// Parts are made of blocks of this many, which are whole branches of a reduction's tree. So the moments
    /// come out the same, to the bit, in any number of parts. With at least 16 blocks each, parts differ by
    /// 6% at most.
    std::size_t blockOf(std::size_t total) const {
        const std::size_t minBlocks = parts > 1 ? 16 * parts : 1;
        std::size_t block = kReductionFanIn;
        while (total / (block * kReductionFanIn) >= minBlocks) block *= kReductionFanIn;
        return block;
    }

    IdRange idsOf(std::size_t total) const {
        const std::size_t block = blockOf(total);
        const std::size_t blocks = (total + block - 1) / block;
        const auto start = [&](std::size_t part) {
            return std::min(total, (blocks * part + parts - 1) / parts * block);
        };
        return {start(index), start(index + 1) - start(index)};
    }
};

}  // namespace gyro
