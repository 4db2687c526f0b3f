#pragma once

// The ways of reading a table that both back ends have. A sampler gives the stored value at a Place.

#include "sim/field/table/chunk.hpp"

namespace gyro {

/// Three floats or halves a node.
template <typename Stored>
struct Nodes {
    const Stored* values;

    GYRO_HOST_DEVICE Vec3f operator[](std::int64_t node) const {
        return {load(values[3 * node]), load(values[3 * node + 1]), load(values[3 * node + 2])};
    }
};

/// Eight nodes in four rows, and so at least four trips to memory.
template <typename Stored>
struct LinearSampler {
    Nodes<Stored> nodes;

    GYRO_HOST_DEVICE Vec3f operator()(const TableView& table, const Place& place) const {
        return trilinear(place.fraction, [&](int corner) {
            return nodes[table.shape.indexOf(place.grid, table.shape.cornerOf(place.cell, corner))];
        });
    }
};

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.

/// Four nodes along one axis, and their weights in Lagrange's cubic, which is of fourth order. At a face that
/// does not wrap, the four move inwards; where there are fewer than four, the weights are linear.
struct CubicStencil {
    int nodes[4];
    float weights[4];

    GYRO_HOST_DEVICE CubicStencil(int cell, float fraction, int count, bool wraps) {
        const bool isShort = !wraps && count < 4;
        int first = cell - 1;
        if (!wraps && !isShort) first = first < 0 ? 0 : (first > count - 4 ? count - 4 : first);
        const float t = fraction + static_cast<float>(cell - 1 - first);  // From the second node.
        weights[0] = isShort ? 0 : t * (t - 1) * (t - 2) * (-1.0F / 6);
        weights[1] = isShort ? 1 - t : (t + 1) * (t - 1) * (t - 2) * 0.5F;
        weights[2] = isShort ? t : (t + 1) * t * (t - 2) * -0.5F;
        weights[3] = isShort ? 0 : (t + 1) * t * (t - 1) * (1.0F / 6);
        nodes[0] = first < 0 ? count - 1 : first;
        GYRO_UNROLL
        for (int i = 1; i < 4; ++i) nodes[i] = nodes[i - 1] + 1 < count ? nodes[i - 1] + 1 : 0;
    }

    template <typename Value>
    GYRO_HOST_DEVICE Vec3f sum(const Value& valueAt) const {
        Vec3f total;
        GYRO_UNROLL
        for (int i = 0; i < 4; ++i) total += valueAt(nodes[i]) * weights[i];
        return total;
    }
};

// NOLINTEND(modernize-avoid-c-arrays)

template <typename Stored>
struct CubicSampler {
    Nodes<Stored> nodes;

    GYRO_HOST_DEVICE Vec3f operator()(const TableView& table, const Place& place) const {
        const auto along = [&](int axis) {
            return CubicStencil(place.cell[axis], place.fraction[axis], table.shape.nodes[axis],
                                table.edges.wraps);
        };
        const CubicStencil xs = along(0);
        const CubicStencil ys = along(1);
        const CubicStencil zs = along(2);
        return xs.sum([&](int x) {
            return ys.sum([&](int y) {
                return zs.sum([&](int z) { return nodes[table.shape.indexOf(place.grid, {x, y, z})]; });
            });
        });
    }
};

/// One chunk, brought in by `fetch`. Read paths differ in nothing else, so their values are identical.
template <typename Fetch>
struct ChunkSampler {
    Fetch fetch;
    bool asBytes;

    GYRO_HOST_DEVICE Vec3f operator()(const TableView& table, const Place& place) const {
        const Chunk chunk = fetch(table.shape.indexOf(place.grid, place.cell));
        return asBytes ? chunk.fromBytes(place.fraction) : chunk.fromHalves(place.fraction);
    }
};

/// 64 loads of a byte, or 16 of a word.
template <typename Piece>
struct FetchPieces {
#ifdef __CUDA_ARCH__
    const Piece* pieces;  ///< Nothing says that they are aligned, so the loads stay apart.
#else
    const volatile Piece* pieces;  ///< A CPU's compiler would join the loads.
#endif

    GYRO_HOST_DEVICE Chunk operator()(std::int64_t index) const {
        constexpr int kInWord = 4 / sizeof(Piece);
        const auto* first = pieces + index * 16 * kInWord;
        Chunk chunk{};
        GYRO_UNROLL
        for (int word = 0; word < 16; ++word) {
            GYRO_UNROLL
            for (int i = 0; i < kInWord; ++i)
                chunk.words[word] |= std::uint32_t{first[word * kInWord + i]} << (8 * i);
        }
        return chunk;
    }
};

/// memcpy into registers. It is only as wide as the compiler knows the address to be aligned.
struct FetchByMemcpy {
    const void* chunks;

    GYRO_HOST_DEVICE Chunk operator()(std::int64_t index) const {
        Chunk chunk;
        std::memcpy(&chunk, __builtin_assume_aligned(static_cast<const Chunk*>(chunks) + index, 16),
                    sizeof chunk);
        return chunk;
    }
};

}  // namespace gyro
