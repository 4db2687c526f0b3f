#pragma once

#include "sim/run/simulation.hpp"

namespace gyro {

struct RecordForecast {
    double records = 0;
    double shareOfRun = 1;  ///< What the trial covered. The rest is taken to go on alike.
};

/// How many records a run of `simulation`'s scene will make, from a trial of at most a second or two with
/// fewer particles and strong thinning.
RecordForecast forecastRecords(Simulation& simulation);

}  // namespace gyro
