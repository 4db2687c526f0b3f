#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/window/window_options.hpp"
#include "sim/compute/device.hpp"
#include "sim/parallel/communicator.hpp"

namespace gyro {

/// The command line, as parsed. Each command reads what applies to it.
struct Options : WindowOptions {
    bool namesScene = false;

    Backend backend = Backend::Auto;

    std::string out;
    bool force = false;
    Words orbits;
    std::optional<std::int64_t> orbitEvery;
    std::string resume;
    double checkpointSeconds = 300;
    Communicator* ranks = &Communicator::alone();  ///< Of `simulate` and `sweep`.
    std::string points;
    bool electric = false;
    std::string time = "0";
    Words vary;
    int realisations = 1;

    std::int64_t frames = 300;
    int framesPerSecond = 30;

    bool walks = false;

    std::string bench;
    std::vector<std::string> only;
    bool json = false, csv = false, quick = false, keys = false, materials = false;
};

}  // namespace gyro
