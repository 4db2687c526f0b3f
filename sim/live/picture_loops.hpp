#pragma once

#include "sim/live/vertex.hpp"
#include "sim/push/footprints.hpp"

// The loops that turn a simulation into a picture, on either back end.

namespace gyro {

/// The recent past of the first few particles, in a ring of `length` steps each.
struct TrailRing {
    Appearance* points;
    std::size_t length, recorded;

    /// A trail's point from `age` steps ago. Before its first step there is none, and it is not flying.
    GYRO_HOST_DEVICE Appearance at(std::size_t trail, std::size_t age) const {
        return age < recorded && age < length ? points[trail * length + (recorded - 1 - age) % length]
                                              : Appearance{};
    }
};

/// Fills in the `steps` newest points of each trail.
struct RecordTrail {
    ParticleView particles;
    FootprintsView footprints;
    TrailRing ring;
    std::size_t steps;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const std::size_t trail = i / steps;
        const std::size_t age = i % steps;
        const Footprint then = footprints.at(particles, trail, static_cast<int>(age));
        ring.points[trail * ring.length + (ring.recorded - 1 - age) % ring.length] =
            Appearance::of(then.x, then.u, then.b, then.status, then.life);
    }
};

struct EncodeParticle {
    ParticleView particles;
    SourceEncoding encoding;
    Vertex* vertices;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        vertices[i] = encoding.encode(
            Appearance::of(particles.x[i], particles.u[i], particles.b[i], particles.status[i]), 1);
    }
};

/// A trail fades with age. Its oldest vertex is hidden, which parts it from the next trail in the array,
/// and so is the last of an earlier life.
struct EncodeTrail {
    TrailRing ring;
    SourceEncoding encoding;
    Vertex* vertices;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const std::size_t trail = i / ring.length;
        const std::size_t age = i % ring.length;
        const Appearance look = ring.at(trail, age);
        const bool endsALife = age > 0 && ring.at(trail, age - 1).life != look.life;
        vertices[i] = encoding.encode(
            look, endsALife ? 0 : 1 - static_cast<float>(age) / static_cast<float>(ring.length - 1));
    }
};

/// A box with its sides along the axes.
struct Box {
    Tally x, y, z;

    GYRO_HOST_DEVICE void add(Vec3d point) {
        x.add(point.x);
        y.add(point.y);
        z.add(point.z);
    }
    GYRO_HOST_DEVICE void merge(const Box& other) {
        x.merge(other.x);
        y.merge(other.y);
        z.merge(other.z);
    }
};

struct AddTrailToBox {
    TrailRing ring;

    GYRO_HOST_DEVICE void operator()(Box& box, std::size_t i) const {
        const Appearance look = ring.at(i / ring.length, i % ring.length);
        if (look.flying != 0) box.add(look.x);
    }
};

/// The particle that lies nearest to a line of sight.
struct Nearest {
    double angle = INFINITY;  ///< Its tangent.
    std::int64_t id = -1;

    GYRO_HOST_DEVICE void merge(const Nearest& other) {
        if (other.angle < angle) *this = other;
    }
};

struct CompareToRay {
    ParticleView particles;
    std::size_t firstId;
    Vec3d eye, direction;

    GYRO_HOST_DEVICE void operator()(Nearest& nearest, std::size_t i) const {
        const Vec3d offset = particles.x[i] - eye;
        const double depth = dot(offset, direction);
        if (depth > 0 && particles.status[i] == Status::Flying) {
            nearest.merge({length(cross(offset, direction)) / depth, static_cast<std::int64_t>(firstId + i)});
        }
    }
};

}  // namespace gyro
