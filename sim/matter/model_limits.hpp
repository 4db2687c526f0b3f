#pragma once

#include "sim/matter/region_settings.hpp"
#include "sim/particles/population.hpp"

namespace gyro {

/// Says where the models of matter are used outside the ranges in docs/emission.md, for sources whose
/// energies are as they start.
Words warningsOfMatter(const std::vector<RegionSettings>& regions, std::span<const Population* const> sources,
                       bool follows, double cutoff);

}  // namespace gyro
