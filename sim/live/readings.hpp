#pragma once

#include "sim/base/stopwatch.hpp"
#include "sim/live/picture.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// Brings what the detectors, the dose maps and the pulse heights hold into pictures.
class Readings {
public:
    explicit Readings(const Simulation& simulation) : simulation_(simulation) {}

    /// With `mayLag`, large tallies are read less often, so that they take no more than a fifth of the time.
    void paint(Picture& picture, bool mayLag);

private:
    void read(bool holdsColours);

    const Simulation& simulation_;
    std::vector<std::shared_ptr<const DetectorPicture>> detectors_;
    std::shared_ptr<const Deposits> deposits_ = std::make_shared<Deposits>();
    std::shared_ptr<const SlicePicture> doseSlice_;
    Stopwatch sinceReading_;
    double readingSeconds_ = 0;
};

}  // namespace gyro
