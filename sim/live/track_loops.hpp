// The loop that turns the tracks of followed particles into lines, on either back end.

#pragma once

#include "sim/cascade/follower.hpp"
#include "sim/live/vertex.hpp"

namespace gyro {

/// As in a picture from a bubble chamber: blue for electrons, red for positrons, yellow for photons.
GYRO_HOST_DEVICE Rgb colourOf(ParticleKind kind) {
    if (kind == ParticleKind::Photon) return {250, 230, 90};
    if (kind == ParticleKind::Electron) return {70, 190, 255};
    return kind == ParticleKind::Positron ? Rgb{255, 90, 85} : Rgb{255, 150, 50};
}

/// Writes both ends of a segment. A cascade is computed in one step, and shown as its time comes.
struct EncodeTrack {
    const TrackSegment* ring;
    Encoding encoding;
    double time;
    float afterglow;  ///< Seconds.
    Vertex* vertices;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const TrackSegment& segment = ring[i];
        const auto age = static_cast<float>(time - segment.time);
        const float flown = age < segment.duration ? age / segment.duration : 1;
        const float left = 1 - atLeast(age - segment.duration, 0) / afterglow;
        // Photons go far, and would hide the rest.
        const float opacity =
            age > 0 ? atMost(2 * left, 1) * (segment.kind == ParticleKind::Photon ? 0.28F : 1) : 0;
        const Rgb colour = colourOf(segment.kind);
        const Vec3f from = vecCast<float>((segment.from - encoding.origin) * (1 / encoding.unit));
        vertices[2 * i] =
            vertices[2 * i + 1] = {from, colour.red, colour.green, colour.blue, toByte(opacity)};
        if (age > 0)
            vertices[2 * i + 1].position += segment.chord * (flown * static_cast<float>(1 / encoding.unit));
    }
};

}  // namespace gyro
