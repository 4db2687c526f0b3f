#pragma once

#include <optional>
#include <span>

#include "sim/field/analytic/closed_form.hpp"
#include "sim/field/table/table_view.hpp"
#include "sim/field/turbulence/mode.hpp"

namespace gyro {

/// The field that a bake samples.
struct BakeInputs {
    std::span<const Mode> modes;
    std::vector<ClosedForm> closedForms;  ///< Those that can be baked.
    Vec3d start;                          ///< The centre of the first source of particles.
};

/// One grid of a bake, and the waves on it.
struct BakeBand {
    Vec3d spacing;
    double widestSpacing = 0;          ///< Along the axes on which its waves vary.
    double shortest = 0, longest = 0;  ///< Of the waves that it was given; 0 if there are none.
    std::int64_t modes = 0;

    /// What is sampled, with node i at `first` + i `step`. On a periodic grid those are not metres but
    /// periods, in which every wave vector is whole, so that the mode sum takes integer phases.
    std::vector<Mode> waves;
    Vec3d first, step;

    double powerCarried = 1;  ///< The share of the band's power in the waves that the grid can hold.
    double shift = 0;         ///< How far wave vectors moved to fit the period: rms, and relative.

    bool operator==(const BakeBand&) const = default;
};

/// All that decides a baked table's values.
struct BakePlan {
    TableShape shape;
    TableStorage storage = TableStorage::Fp32;
    Vec3d origin;
    Outside outside = Outside::Periodic;
    std::vector<BakeBand> bands;  ///< From the longest waves to the shortest.
    int bandsPlanned = 1;         ///< With those that no wave fell into.
    /// One box holds these too. It is absent for nested grids, which hold only waves.
    std::optional<std::vector<ClosedForm>> closedForms;
    double tesla = 1;  ///< The unit of the stored values.
    std::vector<std::string> warnings;

    bool operator==(const BakePlan&) const = default;

    /// The waves of nested grids as they were baked, in SI units.
    std::vector<Mode> bakedModes() const;
};

/// Waves alone go onto nested periodic grids, a band each, and every wave vector moves to the nearest that
/// fits its grid's period. With no waves, or a table that is not periodic, one box samples the field as it
/// is. The uniform part is never baked. `room` bounds a table that is sized by field.table.gigabytes.
BakePlan planBake(const TableSettings& settings, const BakeInputs& inputs, std::size_t room);

}  // namespace gyro
