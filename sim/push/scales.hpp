#pragma once

#include "sim/field/field.hpp"
#include "sim/particles/life_cycle.hpp"
#include "sim/particles/particles.hpp"
#include "sim/push/run_settings.hpp"

namespace gyro {

/// The natural scales of one source's particles, and when they start and end.
struct SourceScales {
    double speed = 0;
    double field = 0;  ///< The rms of the whole field at the source.
    double gyroRadius = INFINITY, gyroPeriod = INFINITY;
    LifeRules life;
    double restPeriod = INFINITY;  ///< The gyro-period at γ = 1.
};

/// A scene's natural scales, and the values that follow from them where a key is absent. SI units; a length
/// or a time that the scene does not have is infinite.
struct Scales {
    std::vector<SourceScales> sources{1};
    double correlationLength = INFINITY;

    double duration = 0;
    std::int64_t steps = 0;
    double openStep = 0;  ///< The step of a run with no end, as in the window.
    Words warnings;

    const SourceScales& first() const { return sources.front(); }
    /// A length that frames the first moments of the motion.
    double viewLength() const;
};

/// All sources share the step, which suits the one that needs the shortest. `targets` are the solids that the
/// particles are meant to reach.
Scales scalesOf(const RunSettings& run, const Sources& sources, const Field& field,
                std::span<const Solid> targets);

}  // namespace gyro
