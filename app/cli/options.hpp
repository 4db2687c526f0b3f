#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <string>
#include <vector>

#include "sim/compute/device.hpp"
#include "sim/parallel/communicator.hpp"
#include "sim/scene/presets.hpp"

namespace gyro {

/// The command line, as parsed. Each command reads what applies to it.
struct Options {
    std::string scene{kDefaultPreset};
    bool namesScene = false;
    std::vector<std::string> settings;
    Backend backend = Backend::Auto;
    int threads = 0;

    std::string out;
    bool force = false;
    std::vector<std::int64_t> orbits;
    std::string resume;
    double checkpointSeconds = 300;
    Communicator* ranks = &Communicator::alone();  ///< Of `simulate` and `sweep`.
    std::string points;
    bool electric = false;
    std::string vary;
    int realisations = 1;

    std::optional<glm::ivec2> size;
    std::int64_t frames = 300;
    int framesPerSecond = 30;
    bool remembers = false;  ///< Whether the window keeps settings and unsaved scenes.
    bool interop = true;
    bool fullSize = false;

    std::string lesson, recording;
    bool walks = false, presents = false;

    std::string bench;
    std::vector<std::string> only;
    bool json = false, csv = false, quick = false, keys = false, materials = false;
};

}  // namespace gyro
