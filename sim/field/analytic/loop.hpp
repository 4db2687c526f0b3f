#pragma once

#include "sim/field/analytic/axial_fields.hpp"
#include "sim/field/field_source.hpp"

namespace gyro {

struct LoopSettings {
    double radius = 0.1, current = 1, turns = 1;

    bool operator==(const LoopSettings&) const = default;
};

// clang-format off
template <typename Settings>
void declareCoilKeys(Keys<Settings>& keys) {
    keys.add("radius", "Radius", &Settings::radius).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider().help("The radius of the turns.");
    keys.add("current", "Current", &Settings::current).in(Unit::Ampere).within(-1e25, 1e25)
        .help("The current in each turn. A positive one makes B along +z at the centre.");
    keys.add("turns", "Turns", &Settings::turns).within(0, 1e12).logSlider(1, 1e4).help("The number of turns in all.");
}
// clang-format on

/// A circular current.
struct Loop {
    using Settings = LoopSettings;
    static constexpr const char* kType = "loop";
    static constexpr const char* kHelp = "A thin circular coil about the part's own z.";

    static void declareKeys(auto& keys) { declareCoilKeys(keys); }

    Solid ring;
    double strength = 0;  ///< μ₀NI, in T m.

    static Loop of(const Settings& settings, const Pose& pose) {
        return {{pose.center, {settings.radius, settings.radius, 0}, pose.rotation, Shape::Cylinder},
                kVacuumPermeability * settings.turns * settings.current};
    }

    GYRO_HOST_DEVICE Vec3d magneticAt(Vec3d x, double /*time*/) const {
        return ring.rotation.toWorld(fieldOfRing(ring.half.x, ring.toBody(x)) * strength);
    }

    FieldScales scalesFrom(Vec3d start) const {
        return {.length = std::max(ring.half.x / 4, ring.distanceToEdge(start))};
    }
    FieldFeature feature() const { return {FieldFeature::Kind::Around, ring}; }
    FieldShape shapeFrom(Vec3d /*start*/) const {
        return FieldShape::of(ring, std::fabs(strength) / (2 * ring.half.x), FieldShape::Kind::Coil);
    }

    bool operator==(const Loop&) const = default;
};

}  // namespace gyro
