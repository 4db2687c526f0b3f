#pragma once

#include <string>
#include <vector>

#include "sim/field/field.hpp"
#include "sim/particles/life_cycle.hpp"
#include "sim/particles/population.hpp"

namespace gyro {

/// A scene's natural scales, and what follows from them where a key is absent. SI units; a length or a time
/// that the scene does not have is infinite.
struct Scales {
    double speed = 0;
    double field = 0;  ///< The rms of all parts at the source.
    double gyroRadius = INFINITY, gyroPeriod = INFINITY;
    double correlationLength = INFINITY;
    double regionReach = 0;  ///< From the source to the far side of the regions.

    double duration = 0;
    std::int64_t steps = 0;
    double openStep = 0;  ///< The step of a run with no end, as in the window.
    LifeRules life;

    std::vector<std::string> warnings;

    /// A length that frames the first moments of the motion.
    double viewLength() const;
};

/// `flow` is null where the scene has none.
Scales scalesOf(const Scene& scene, const Field& field, const Population& population, const FlowSetup* flow);

}  // namespace gyro
