#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/matter/material.hpp"

namespace gyro {

/// Counts are weighted: with thinning, each record counts for `weight` secondaries.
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
    std::uint64_t records = 0, weight = 1, checksum = 0;
    std::vector<RegionTotals> regions;
    std::vector<LineTotal> lines;
    std::vector<std::uint64_t> spectrum;  ///< By channelOf(), as far as was asked for.
    std::vector<std::uint64_t> yields;    ///< Primaries, by yieldBinOf() their records.

    std::uint64_t secondaries() const { return records * weight; }
    bool operator==(const EmissionTotals&) const = default;
};

}  // namespace gyro
