#pragma once

#include <optional>

#include "sim/geometry/solid.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

/// The size keys of anything that has a `shape`.
struct ShapeSize {
    Vec3d size{1, 1, 1};
    double radius = 0.5;
    std::optional<double> innerRadius;
    double length = 1;

    bool operator==(const ShapeSize&) const = default;

    /// `shape` is any but a mesh.
    Solid solid(Shape shape, Vec3d center, const Rotation& rotation) const {
        if (shape == Shape::Sphere) return {center, {radius, radius, radius}, {}, shape};
        if (shape == Shape::Box) return {center, size / 2, rotation, shape};
        return {center,
                {radius, radius, length / 2},
                rotation,
                shape,
                shape == Shape::Tube ? innerRadius.value_or(radius / 2) : 0};
    }
};

inline Words solidShapeNames() {
    return {"box", "sphere", "cylinder", "tube"};
}

// clang-format off
/// `Settings` derives from ShapeSize, and has a member `shape`, which may be optional.
template <typename Settings>
void declareSizeKeys(Keys<Settings>& keys) {
    const auto isLong = [](const Settings& own) { return own.shape == Shape::Cylinder || own.shape == Shape::Tube; };
    keys.add("size", "Size", &Settings::size).in(Unit::Metre).within(kMinLength, kMaxLength)
        .onlyIf([](const Settings& own) { return own.shape == Shape::Box; }).help("A box's full edge lengths.");
    keys.add("radius", "Radius", &Settings::radius).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
        .onlyIf([isLong](const Settings& own) { return isLong(own) || own.shape == Shape::Sphere; })
        .help("The radius of a sphere or a cylinder, or the outer one of a tube.");
    keys.add("inner_radius", "Inner radius", &Settings::innerRadius).in(Unit::Metre).within(0, kMaxLength).logSlider()
        .onlyIf([](const Settings& own) { return own.shape == Shape::Tube; }).help("A tube's bore. Default: half of its radius.");
    keys.add("length", "Length", &Settings::length).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
        .onlyIf(isLong).help("The full length of a cylinder or a tube.");
    keys.check([](const Settings& own, const Checker& checker) {
        checker.require(own.shape != Shape::Tube || own.innerRadius < own.radius, "inner_radius",
                        fmt::format("must be less than the radius, {}.", formatQuantity(own.radius, Unit::Metre)));
    });
}
// clang-format on

/// Any shape, a mesh included, with its place in the world.
struct PlacedShape : ShapeSize {
    Shape shape = Shape::Box;
    Vec3d center, rotation;
    std::string mesh;
    std::optional<double> meshUnit;

    bool operator==(const PlacedShape&) const = default;

    bool hasMesh() const { return shape == Shape::Mesh && !mesh.empty(); }
};

/// For a mesh, it gives the box around it.
Solid solidOf(const PlacedShape& placed);

}  // namespace gyro
