#pragma once

#include "sim/base/single.hpp"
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

    template <typename Real>
    GYRO_HOST_DEVICE Real placeOf(Real value) const {
        const auto from = static_cast<Real>(low);
        const auto to = static_cast<Real>(high);
        return logarithmic ? std::log(value / from) / std::log(to / from) : (value - from) / (to - from);
    }
    double valueAt(double place) const {
        return logarithmic ? low * std::pow(high / low, place) : low + (high - low) * place;
    }
};

/// A vector as floats. Its square may be beyond their range, as that of 1e-20 T is.
struct Polar {
    float size = 0;
    Vec3f direction;

    GYRO_HOST_DEVICE static Polar of(Vec3d vector) {
        const Vec3f whole = vecCast<float>(vector);
        const float largest = fmaxf(fabsf(whole.x), fmaxf(fabsf(whole.y), fabsf(whole.z)));
        if (!(largest > 1e-38F)) return {};
        const Vec3f shares = whole * (1 / largest);
        const float size = sqrtf(dot(shares, shares));
        return {largest * size, shares * (1 / size)};
    }
};

/// What the picture shows of a particle. Floats will do for colours, and most GPUs are far quicker with them.
struct Appearance {
    Vec3d x;
    float kinetic = 0, pitchCosine = 0, field = 0;
    std::uint32_t life = 0;
    std::uint64_t flying = 0;  ///< As wide as its padding would be, which the GPU would read unset.

    GYRO_HOST_DEVICE static Appearance of(Vec3d x, Vec3d u, Vec3d b, Status status, std::uint32_t life = 0) {
        const Polar momentum = Polar::of(u);
        const Polar field = Polar::of(b);
        return {x,
                momentum.size * (momentum.size / (hypotf(1, momentum.size) + 1)),
                fmaxf(-1, fminf(1, dot(momentum.direction, field.direction))),
                field.size,
                life,
                status == Status::Flying ? 1U : 0U};
    }
};

/// Turns the world into vertices. Positions are relative to the cloud and in units of its size, so that
/// floats serve for microns and for kiloparsecs.
struct Encoding {
    Vec3d origin;
    double unit = 1;  ///< Metres.
    Range energy;     ///< In rest energies.
    Range field;      ///< In tesla.

    GYRO_HOST_DEVICE Vertex encode(const Appearance& look, float opacity) const {
        const float pitch = acosf(look.pitchCosine) / static_cast<float>(kPi);
        return {vecCast<float>((look.x - origin) * over(1, unit)), toByte(energy.placeOf(look.kinetic)),
                toByte(pitch), toByte(field.placeOf(look.field)), toByte(look.flying != 0 ? opacity : 0)};
    }
};

/// The same for the particles of one source.
struct SourceEncoding {
    Encoding common;
    double restEnergy = 1;  ///< Relative to the first source's, in which the colour scale is given.
    bool hasOwnColour = false;
    Rgb colour;
    bool isHidden = false;

    GYRO_HOST_DEVICE Vertex encode(Appearance look, float opacity) const {
        look.kinetic *= static_cast<float>(restEnergy);
        const Vertex vertex = common.encode(look, isHidden ? 0 : opacity);
        return hasOwnColour ? Vertex{vertex.position, colour.red, colour.green, colour.blue, vertex.opacity}
                            : vertex;
    }
};

}  // namespace gyro
