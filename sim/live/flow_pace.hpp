#pragma once

#include <algorithm>

#include "sim/flow/flow.hpp"

namespace gyro {

/// How many of a flow's own steps make one of the window's, where there are no particles to set the pace: as
/// many as fit into a frame, but not so many that the picture jumps.
class FlowPace {
public:
    std::int64_t steps(const FlowSetup& setup) const {
        constexpr double kFramesToCross = 150;
        const Int3 cells = setup.box.cells;
        const double smooth = std::max({cells.x, cells.y, cells.z}) / setup.speed / kFramesToCross;
        const double affordable = updatesPerSecond_ * kSeconds / static_cast<double>(volumeOf(cells));
        return 2 * std::max<std::int64_t>(1, std::llround(std::min(smooth, affordable) / 2));
    }

    void measure(const FlowSetup& setup, std::int64_t steps, double seconds) {
        const double rate = static_cast<double>(steps) * static_cast<double>(volumeOf(setup.box.cells)) /
                            std::max(seconds, 1e-6);
        updatesPerSecond_ = updatesPerSecond_ > 0 ? std::lerp(updatesPerSecond_, rate, 0.2) : rate;
    }

    double updatesPerSecond() const { return updatesPerSecond_; }

private:
    static constexpr double kSeconds = 0.014;
    double updatesPerSecond_ = 0;
};

}  // namespace gyro
