#include "sim/detect/detector_settings.hpp"

namespace gyro {
namespace {

// clang-format off
Keys<DetectorSettings> declareDetectorKeys() {
    Keys<DetectorSettings> keys(Effect::Live);
    using D = DetectorSettings;
    const auto isRectangle = [](const D& detector) { return detector.shape == DetectorShape::Rectangle; };
    keys.add("name", "Name", &D::name).role(Role::View).help("Names the detector in the window and in the results.");
    keys.add("shape", "Shape", &D::shape).oneOf({"rectangle", "disc", "sphere"}).help("The normal of a rectangle or a disc is its own z. It counts from both sides.");
    keys.add("center", "Centre", &D::center).in(Unit::Metre).within(-kMaxLength, kMaxLength).help("The detector's centre.");
    keys.add("size", "Size", &D::size).pair().in(Unit::Metre).within(kMinLength, kMaxLength).onlyIf(isRectangle)
        .help("A rectangle's width and height, along its own x and y.");
    keys.add("radius", "Radius", &D::radius).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider().onlyIf(std::not_fn(isRectangle))
        .help("A disc's or a sphere's radius.");
    keys.add("rotation", "Rotation", &D::rotation).in(Unit::Radian).within(-1e3, 1e3)
        .help("Turns the detector about its centre: around the world's x, then y, then z.");
    keys.add("absorbs", "Absorbs", &D::absorbs).help("Particles stop on it. Otherwise they fly on, and each crossing counts.");
    keys.add("pixels", "Pixels", &D::pixels).pair().whole().within(1, 4096)
        .help("The pixels of the detector's image, along its own x and y. On a sphere they are evenly spaced in longitude and in the "
              "sine of latitude.");
    declareResolutionKeys(keys, [](const D& /*detector*/) { return true; });
    keys.add("records", "Records", &D::records).help("simulate writes every crossing to hits-N.npy.");
    return keys;
}
// clang-format on

}  // namespace

const Keys<DetectorSettings>& detectorKeys() {
    static const Keys<DetectorSettings> keys = declareDetectorKeys();
    return keys;
}

Solid solidOf(const DetectorSettings& detector) {
    const Rotation rotation = Rotation::fromAngles(detector.rotation);
    const double radius = detector.radius;
    if (detector.shape == DetectorShape::Rectangle)
        return {detector.center, detector.size / 2, rotation, Shape::Box};
    if (detector.shape == DetectorShape::Disc)
        return {detector.center, {radius, radius, 0}, rotation, Shape::Cylinder};
    return {detector.center, {radius, radius, radius}, rotation, Shape::Sphere};
}

std::string detectorName(const std::vector<DetectorSettings>& detectors, std::size_t index) {
    const std::string& name = detectors.at(index).name;
    return name.empty() ? fmt::format("detector {}", index) : name;
}

}  // namespace gyro
