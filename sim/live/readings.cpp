#include "sim/live/readings.hpp"

#include "sim/detect/crossings.hpp"
#include "sim/emission/emission.hpp"

namespace gyro {
namespace {

/// Along the beam, unless the map has only one cell that way.
int depthAxisOf(const DoseSettings& dose, Vec3d beam) {
    const auto rankOf = [&](int axis) {
        return std::tuple(dose.cells[axis] > 1, std::fabs(beam[axis]), dose.cells[axis]);
    };
    return std::ranges::max({0, 1, 2}, {}, rankOf);
}

DepthCurve depthCurveOf(const Doses& doses, const Scene& scene, std::size_t map) {
    const DoseSettings& dose = scene.doses[map];
    const int axis = depthAxisOf(dose, scene.hasParticles() ? scene.source(0).direction : Vec3d{});
    const int across = (axis + 2) % 3;
    const auto layers = static_cast<std::size_t>(dose.cells[axis]);
    DepthCurve curve{doseName(scene.doses, map), axis, {{}, std::vector<double>(layers)}};
    for (std::size_t i = 0;
         const double joules : doses.project(map, {across, 0, static_cast<int>(dose.cells[across])}))
        curve.joules.counts[i++ % layers] += joules;
    for (std::size_t edge = 0; edge <= layers; ++edge)
        curve.joules.edges.push_back(dose.center[axis] +
                                     dose.size[axis] * (static_cast<double>(edge) / dose.cells[axis] - 0.5));
    return curve;
}

/// It is logarithmic where most voxels hold very little of the peak.
Range doseRangeOf(std::vector<double> joules) {
    std::erase(joules, 0.0);
    if (joules.empty()) return {0, kElectronVolt};
    std::ranges::sort(joules);
    const double peak = joules.back();
    return joules[joules.size() * 3 / 4] < peak / 30 ? Range{peak / 1000, peak, true} : Range{0, peak};
}

SlicePicture doseSliceOf(const Doses& doses, const Scene& scene, const SlicePicture* held) {
    const DoseSettings& dose = scene.doses.front();
    const Int3 cells = vecCast<int>(dose.cells);
    const int axis = static_cast<int>(scene.view.fieldSliceAxis);
    const int first = (axis + 1) % 3;
    const int second = (axis + 2) % 3;
    const int layer = std::min(static_cast<int>(scene.view.fieldSlicePlace * cells[axis]), cells[axis] - 1);
    const std::vector<double> joules = doses.project(0, {axis, layer, layer + 1});
    const Rotation world;
    SlicePicture slice{{dose.center,
                        {dose.size[first] / 2, dose.size[second] / 2, 0},
                        {world.axis(first), world.axis(second), world.axis(axis)}},
                       FieldQuantity::Dose,
                       held != nullptr ? held->range : doseRangeOf(joules),
                       {}};
    slice.square.center[axis] += dose.size[axis] * ((layer + 0.5) / cells[axis] - 0.5);
    constexpr int kSide = SlicePicture::kSide;
    for (int i = 0; i < kSide * kSide; ++i) {
        const int cell = (2 * (i / kSide) + 1) * cells[second] / (2 * kSide) * cells[first] +
                         (2 * (i % kSide) + 1) * cells[first] / (2 * kSide);
        const double value = joules[static_cast<std::size_t>(cell)];
        slice.places.push_back(
            value > 0 ? static_cast<float>(std::clamp(slice.range.placeOf(value), 0.0, 1.0)) : 0);
    }
    return slice;
}

}  // namespace

void Readings::read(bool holdsColours) {
    const Scene& scene = simulation_.scene();
    detectors_.resize(scene.detectors.size());
    for (std::size_t i = 0; i < detectors_.size(); ++i)
        detectors_[i] = std::make_shared<DetectorPicture>(
            DetectorPicture::of(scene.detectors[i], simulation_.find<Crossings>()->tallies().read(i)));

    Deposits deposits;
    const std::shared_ptr<const SlicePicture> earlier = std::exchange(doseSlice_, nullptr);
    if (Emission* emission = emissionOf(simulation_)) {
        const Doses& doses = emission->currentDoses();
        for (std::size_t map = 0; map < std::min(doses.count(), Deposits::kMaxShown); ++map)
            deposits.depthCurves.push_back(depthCurveOf(doses, scene, map));
        if (doses.count() > 0 && scene.view.fieldSlice == FieldQuantity::Dose)
            doseSlice_ = std::make_shared<SlicePicture>(
                doseSliceOf(doses, scene, holdsColours ? earlier.get() : nullptr));
        const PulseHeights& pulses = emission->pulseHeights();
        for (std::size_t slot = 0; slot < std::min(pulses.regions().size(), Deposits::kMaxShown); ++slot) {
            const std::size_t region = pulses.regions()[slot];
            deposits.pulses.emplace_back(
                regionName(scene.regions, region),
                asMeasured(barsOfChannels(pulses.read(slot)), scene.regions[region], 256));
        }
    }
    deposits_ = std::make_shared<Deposits>(std::move(deposits));
}

void Readings::paint(Picture& picture, bool mayLag) {
    if (!mayLag || simulation_.scene().detectors.size() != detectors_.size() || readingSeconds_ < 4e-3 ||
        sinceReading_.seconds() > 4 * readingSeconds_) {
        sinceReading_.lap();
        read(picture.ghosts != nullptr);
        readingSeconds_ = sinceReading_.lap();
    }
    picture.detectors = detectors_;
    picture.deposits = deposits_;
    if (simulation_.scene().view.fieldSlice == FieldQuantity::Dose) picture.slice = doseSlice_;
}

}  // namespace gyro
