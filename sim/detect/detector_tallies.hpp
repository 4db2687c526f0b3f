#pragma once

#include "sim/compute/archive.hpp"
#include "sim/compute/exact_sum.hpp"
#include "sim/detect/crossing_loops.hpp"
#include "sim/detect/detector_settings.hpp"

namespace gyro {

/// Bins that are even in the logarithm, over all that a scene can have. So they need no range to be chosen.
struct LogBins {
    static constexpr int kPerDecade = 500;
    int firstDecade, decades;

    GYRO_HOST_DEVICE std::size_t count() const { return static_cast<std::size_t>(decades) * kPerDecade; }
    /// A power of ten lies in the middle of its bin. What is out of range goes to the nearer end.
    GYRO_HOST_DEVICE std::size_t binOf(double value) const {
        const double place = (std::log10(value) - firstDecade) * kPerDecade + 0.5;
        return place > 0 ? static_cast<std::size_t>(std::fmin(place, static_cast<double>(count() - 1))) : 0;
    }
    double lowEdgeOf(std::size_t bin) const {
        return std::pow(10.0, firstDecade + (static_cast<double>(bin) - 0.5) / kPerDecade);
    }
};

/// What one detector has counted.
struct DetectorReading {
    double count = 0;                     ///< Weighted, as all else is.
    double meanEnergy = 0, meanTime = 0;  ///< In eV, and in seconds since each particle set out.
    Int3 pixels;
    std::vector<double> image;  ///< With y running fastest.
    Histogram energies, times;
};

/// The counts of all detectors. They are integers, in units of 1/forcing, so no order of the hits changes
/// them.
class DetectorTallies {
public:
    DetectorTallies(Device& device, const std::vector<DetectorSettings>& detectors, std::int64_t forcing);

    const DetectorView* detectors() const { return onDevice_.data(); }
    Screens screens() const { return {screens_.data(), static_cast<int>(screens_.size())}; }
    void add(const Hit* hits, std::size_t count);
    void clear();
    /// Shows `change` all the counts, and keeps what it leaves.
    void exchangeCounts(const std::function<void(std::vector<std::uint64_t>&)>& change);
    DetectorReading read(std::size_t detector) const;

private:
    Device& device_;
    std::vector<DetectorView> detectors_;
    std::vector<Resolution> resolutions_;
    double forcing_;
    Buffer<DetectorView> onDevice_;
    Buffer<Screen> screens_;
    Buffer<std::uint64_t> counts_;
    std::uint64_t hitsSinceCarry_ = 0;
};

/// The layout of one detector's counts: two exact sums, the two histograms, and the image.
struct CountLayout {
    LogBins energies{-8, 32}, times{-22, 48};
    std::size_t firstEnergy = std::size_t{2} * ExactSum::kDigits;
    std::size_t firstTime = firstEnergy + energies.count(), firstPixel = firstTime + times.count();
};

struct TallyHit {
    const Hit* hits;
    const DetectorView* detectors;
    CountLayout layout;
    std::uint64_t* counts;
    double forcing;

    GYRO_HOST_DEVICE void operator()(std::size_t index) const {
        const Hit& hit = hits[index];
        const DetectorView& detector = detectors[hit.detector];
        std::uint64_t* own = counts + detector.firstCount;
        const auto amount = static_cast<std::uint64_t>(std::rint(hit.weight * forcing));
        reinterpret_cast<ExactSum*>(own)[0].add(hit.energy * hit.weight);
        reinterpret_cast<ExactSum*>(own)[1].add(hit.age * hit.weight);
        fetchAdd(own[layout.firstEnergy + layout.energies.binOf(hit.energy)], amount);
        fetchAdd(own[layout.firstTime + layout.times.binOf(hit.age)], amount);

        const Solid& solid = detector.solid;
        const Vec3d p = solid.toBody(hit.x);
        const bool isSphere = solid.shape == Shape::Sphere;
        const auto pixelOf = [](double place, int pixels) {
            return static_cast<std::size_t>(
                std::fmax(0.0, std::fmin((place + 1) / 2 * pixels, pixels - 1.0)));
        };
        const std::size_t column =
            pixelOf(isSphere ? std::atan2(p.y, p.x) / kPi : p.x / solid.half.x, detector.pixels.x);
        const std::size_t row = pixelOf((isSphere ? p.z : p.y) / solid.half.y, detector.pixels.y);
        fetchAdd(own[layout.firstPixel + column * static_cast<std::size_t>(detector.pixels.y) + row], amount);
    }
};

}  // namespace gyro
