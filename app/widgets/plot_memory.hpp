#pragma once

#include <filesystem>
#include <map>

#include "app/widgets/theme.hpp"
#include "sim/field/turbulence/spectrum.hpp"
#include "sim/live/snapshot.hpp"

namespace gyro {

/// What the plots remember between frames.
struct PlotMemory {
    struct Plot {
        std::map<std::string, Curve> curves;
        std::array<Range, 2> axes;
        double aspect = 1;
    };

    /// By name: as they were last drawn, and as they were kept for comparison.
    std::map<std::string, Plot> shown, kept;
    std::vector<TimelineMark> marks;

    std::string enlarged;  ///< The plot that fills the stage, if any.
    Area stage;
    bool wasEnlargedDrawn = false;
    std::optional<std::array<Range, 2>> zoom;

    /// Where a picture of the enlarged plot is to go, once no dialog covers it any more.
    std::filesystem::path pictureFile;
    int framesToPicture = 0;
    Area pictureArea;
};

}  // namespace gyro
