#pragma once

#include <deque>

#include "app/model/measurements.hpp"
#include "app/widgets/form.hpp"

namespace gyro {

/// Where the constants live and how the sum is launched, with what that costs.
class DevicePanel {
public:
    /// Call with each new snapshot, so that the chart runs while the panel is hidden.
    void record(const Scene& scene, const Playback& playback);

    void draw(const Form& form, Playback& playback, const Measurements& measurements);

private:
    struct Reading {
        double when, seconds;
        std::string change;  ///< What became different here, if anything.
    };

    void drawChart(Ui& ui) const;

    Stopwatch clock_;
    std::deque<Reading> readings_;
    std::vector<std::string> setup_;
    std::string replayed_ = "shared";
};

}  // namespace gyro
