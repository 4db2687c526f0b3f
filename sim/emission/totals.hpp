#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/matter/material.hpp"

namespace gyro {

/// Counts are weighted, and in units of 1/forcing.
struct RegionTotals {
    double path = 0;                     ///< Metres.
    double deposited = 0, radiated = 0;  ///< Joules.
    std::uint64_t secondaries = 0;
    std::array<std::uint64_t, kProcesses> byProcess{};
    bool operator==(const RegionTotals&) const = default;
};

struct LineTotal {
    std::string name;
    double energy = 0;  ///< eV.
    std::uint64_t count = 0;
    bool operator==(const LineTotal&) const = default;
};

/// All that has been emitted since the tallies began, summed over the primaries.
struct EmissionTotals {
    std::uint64_t records = 0, checksum = 0;
    std::uint64_t weight = 1;  ///< Of every record, where they all have the same. Otherwise 1.
    std::uint64_t forcing = 1;
    double escaped =
        0;  ///< What followed secondaries have carried away, or into detectors and electrodes, in joules.
    std::vector<RegionTotals> regions;
    std::vector<LineTotal> lines;
    std::vector<std::uint64_t> spectrum;  ///< By channelOf(), as far as was asked for.
    std::vector<std::uint64_t> yields;    ///< Primaries, by yieldBinOf() their records.

    std::uint64_t secondaries() const {
        std::uint64_t all = 0;
        for (const RegionTotals& region : regions) all += region.secondaries;
        return all;
    }
    /// The number of photons that one of its counts stands for.
    double photons(std::uint64_t count) const {
        return static_cast<double>(count) / static_cast<double>(forcing);
    }
    bool operator==(const EmissionTotals&) const = default;
};

}  // namespace gyro
