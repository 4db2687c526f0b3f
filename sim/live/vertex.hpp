#pragma once

#include "sim/live/source_colour.hpp"
#include "sim/particles/moments.hpp"

namespace gyro {

/// A point as the renderer reads it. It carries all three quantities that can colour it, each as a place on
/// its colour scale, so the choice among them needs no new snapshot.
/// A spark, and a particle that is coloured by its source, have red, green and blue in those bytes instead.
struct alignas(16) Vertex {
    Vec3f position;
    std::uint8_t energy = 0, pitch = 0, field = 0;
    std::uint8_t opacity = 0;  ///< 0 hides it.
};

/// 0 to 1 as 0 to 255. What is outside goes to the nearer end, and NaN to 0.
template <typename Real>
GYRO_HOST_DEVICE std::uint8_t toByte(Real share) {
    return static_cast<std::uint8_t>(Real{255.99F} * (share > 0 ? (share < 1 ? share : 1) : 0));
}

/// The values at the two ends of a scale, such as that of the colours.
struct Range {
    double low = 0, high = 1;
    bool logarithmic = false;

    bool operator==(const Range&) const = default;

    GYRO_HOST_DEVICE double placeOf(double value) const {
        return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
    }
    double valueAt(double place) const {
        return logarithmic ? low * std::pow(high / low, place) : low + (high - low) * place;
    }
};

/// What the picture shows of a particle.
struct Appearance {
    Vec3d x;
    double kinetic = 0, pitchCosine = 0, field = 0;
    std::uint32_t life = 0;
    std::uint32_t flying = 0;  ///< As wide as its padding would be, which the GPU would read unset.

    GYRO_HOST_DEVICE static Appearance of(Vec3d x, Vec3d u, Vec3d b, Status status, std::uint32_t life = 0) {
        return {x,         kineticOf(u), gyro::pitchCosine(u, b),
                length(b), life,         status == Status::Flying ? 1U : 0U};
    }
};

/// Turns the world into vertices. Positions are relative to the cloud and in units of its size, so that
/// floats serve for microns and for kiloparsecs.
struct Encoding {
    Vec3d origin;
    double unit = 1;  ///< Metres.
    Range energy;     ///< In rest energies.
    Range field;      ///< In tesla.

    GYRO_HOST_DEVICE Vertex encode(const Appearance& look, double opacity) const {
        const double pitch = acosf(static_cast<float>(look.pitchCosine)) / kPi;
        return {vecCast<float>((look.x - origin) / unit), toByte(energy.placeOf(look.kinetic)), toByte(pitch),
                toByte(field.placeOf(look.field)), toByte(look.flying != 0 ? opacity : 0)};
    }
};

/// The same for the particles of one source.
struct SourceEncoding {
    Encoding common;
    double restEnergy = 1;  ///< Relative to the first source's, in which the colour scale is given.
    bool hasOwnColour = false;
    Rgb colour;
    bool isHidden = false;

    GYRO_HOST_DEVICE Vertex encode(Appearance look, double opacity) const {
        look.kinetic *= restEnergy;
        const Vertex vertex = common.encode(look, isHidden ? 0 : opacity);
        return hasOwnColour ? Vertex{vertex.position, colour.red, colour.green, colour.blue, vertex.opacity}
                            : vertex;
    }
};

}  // namespace gyro
