#pragma once

#include "sim/detect/detector_tallies.hpp"

namespace gyro {

/// What the window shows of a detector.
struct DetectorPicture {
    static constexpr int kMaxSide = 128;

    Solid solid;
    /// Its image has been binned to at most kMaxSide pixels a side, and its histograms to about as many bins.
    DetectorReading reading;
    std::vector<double> profile;  ///< The counts in each of the detector's own columns of pixels.
    Histogram spectrum;           ///< With all of its bins.

    static DetectorPicture of(const DetectorSettings& settings, DetectorReading reading);
};

}  // namespace gyro
