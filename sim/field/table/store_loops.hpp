#pragma once

#include "sim/compute/reduce.hpp"
#include "sim/field/field_source.hpp"
#include "sim/field/table/chunk.hpp"

namespace gyro {

/// Writes a run of values where the table keeps them; for chunks, into their first corners.
struct PutValues {
    const double* values;
    double factor;
    std::int64_t first;      ///< The number of the run's first value.
    std::int64_t planeSize;  ///< If not 0, all x components come first, then all y, then all z.
    TableStorage storage;
    void* table;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const std::int64_t number = first + static_cast<std::int64_t>(i);
        const std::int64_t node = planeSize > 0 ? number % planeSize : number / 3;
        const std::int64_t axis = planeSize > 0 ? number / planeSize : number % 3;
        const auto value = static_cast<float>(values[i] * factor);
        switch (storage) {
            case TableStorage::Fp32: return store(static_cast<float*>(table)[3 * node + axis], value);
            case TableStorage::Fp16: return store(static_cast<Half*>(table)[3 * node + axis], value);
            default: static_cast<Chunk*>(table)[node].words[axis] = wordOf(value);
        }
    }
};

struct RescaleHalves {
    Half* halves;
    float factor;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        if (halves[i].bits != 0) store(halves[i], load(halves[i]) * factor);
    }
};

struct Peak {
    double size = 0;

    GYRO_HOST_DEVICE void merge(const Peak& other) { size = other.size > size ? other.size : size; }
};

struct AddToPeak {
    const double* values;

    GYRO_HOST_DEVICE void operator()(Peak& peak, std::size_t i) const { peak.merge({std::fabs(values[i])}); }
};

/// The positions of a run of nodes.
struct PlaceNodes {
    TableShape shape;
    Vec3d origin, step;
    std::int64_t first;
    Vec3d* points;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        points[i] =
            origin + scaled(step, vecCast<double>(shape.nodeAt(first + static_cast<std::int64_t>(i))));
    }
};

/// A key for sorting: a point's cell in the first grid, above the point's own number.
struct KeyByCell {
    TableView table;
    const Vec3d* points;
    int droppedBits;  ///< So that the cell fits in 32.
    std::uint64_t* keys;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const auto cell = static_cast<std::uint64_t>(table.shape.indexOf(0, table.locate(0, points[i]).cell));
        keys[i] = cell >> droppedBits << 32 | i;
    }
};

/// Brings the points of a pass into a table's own frame.
struct PointsToLocal {
    Pose pose;
    const Vec3d* points;
    Vec3d* local;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { local[i] = pose.toLocal(points[i]); }
};

/// Turns a table's values from its own axes to the world's.
struct ValuesToWorld {
    Rotation rotation;
    const Vec3d* local;
    Vec3d* values;
    bool adds;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        values[i] = adds ? values[i] + rotation.toWorld(local[i]) : rotation.toWorld(local[i]);
    }
};

}  // namespace gyro
