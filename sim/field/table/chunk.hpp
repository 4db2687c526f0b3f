#pragma once

#include <cstring>

#include "sim/base/half.hpp"
#include "sim/field/table/table_view.hpp"

namespace gyro {

GYRO_HOST_DEVICE float floatOf(std::uint32_t word) {
    float value = 0;
    std::memcpy(&value, &word, sizeof value);
    return value;
}

GYRO_HOST_DEVICE std::uint32_t wordOf(float value) {
    std::uint32_t word = 0;
    std::memcpy(&word, &value, sizeof word);
    return word;
}

/// All eight corners of a cell in one 64-byte read. The first corner is kept in fp32, and the corners as
/// differences from it, so that few bits serve wherever the field is smooth.
///
///     words     0-2            3        4-6            8-15
///     fp16      first corner   scale    24 halves, corner by corner, to word 15
///     bytes     first corner            three scales   a corner each, as three signed bytes
struct alignas(64) Chunk {
    std::uint32_t words[16];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.

    GYRO_HOST_DEVICE Vec3f floatsAt(int word) const {
        return {floatOf(words[word]), floatOf(words[word + 1]), floatOf(words[word + 2])};
    }

    GYRO_HOST_DEVICE Vec3f fromHalves(Vec3f fraction) const {
        // NOLINTNEXTLINE(modernize-avoid-c-arrays)
        float halves[24];
#ifdef __CUDA_ARCH__
        GYRO_UNROLL
        for (int i = 0; i < 24; ++i)
            halves[i] = load(Half{static_cast<std::uint16_t>(words[4 + i / 2] >> (i % 2 * 16))});
#else
        // These halves are finite, so a shift and a product widen them, and in a loop that becomes vectors.
        std::int16_t bits[24];  // NOLINT(modernize-avoid-c-arrays)
        std::memcpy(bits, &words[4], sizeof bits);
        for (int i = 0; i < 24; ++i)
            halves[i] = floatOf(static_cast<std::uint32_t>(bits[i]) << 13 & 0x8FFF'FFFF) * 0x1p112F;
#endif
        const auto half = [&](int i) { return halves[i]; };  // NOLINT(modernize-avoid-c-arrays)
        const auto corner = [&](int i) { return Vec3f{half(3 * i), half(3 * i + 1), half(3 * i + 2)}; };
        return floatsAt(0) + trilinear(fraction, corner) * floatOf(words[3]);
    }

    GYRO_HOST_DEVICE Vec3f fromBytes(Vec3f fraction) const {
        const Vec3f steps = trilinear(fraction, [this](int i) {
            const std::uint32_t word = words[8 + i];
            return vecCast<float>(vecCast<std::int8_t>(Vec3<std::uint32_t>{word, word >> 8, word >> 16}));
        });
        return floatsAt(0) + scaled(steps, floatsAt(4));
    }
};

/// Completes each chunk from the first corners of its neighbours. Those words are only read, so the table
/// is packed in place.
struct PackChunk {
    Chunk* chunks;
    TableShape shape;
    std::size_t first;
    bool asBytes;

    GYRO_HOST_DEVICE void operator()(std::size_t offset) const {
        const std::size_t i = first + offset;
        const auto index = static_cast<std::int64_t>(i);
        const auto grid = static_cast<int>(index / volumeOf(shape.nodes));
        const Int3 cell = shape.nodeAt(index);
        Vec3f differences[8];  // NOLINT(modernize-avoid-c-arrays)
        Vec3f reach;
        for (int corner = 0; corner < 8; ++corner) {
            const Chunk& neighbour = chunks[shape.indexOf(grid, shape.cornerOf(cell, corner))];
            differences[corner] = neighbour.floatsAt(0) - chunks[i].floatsAt(0);
            for (int axis = 0; axis < 3; ++axis)
                reach[axis] = greater(reach[axis], std::fabs(differences[corner][axis]));
        }
        const Chunk packed = asBytes ? inBytes(differences, reach) : inHalves(differences, reach);
        for (int word = 3; word < 16; ++word) chunks[i].words[word] = packed.words[word];
    }

    GYRO_HOST_DEVICE static float greater(float a, float b) { return a > b ? a : b; }

    GYRO_HOST_DEVICE static Chunk inHalves(const Vec3f* differences, Vec3f reach) {
        Chunk chunk{};
        const float scale = greater(greater(reach.x, reach.y), greater(reach.z, 1e-36F));
        chunk.words[3] = wordOf(scale);
        for (int i = 0; i < 24; ++i) {
            Half half{};
            store(half, differences[i / 3][i % 3] / scale);
            chunk.words[4 + i / 2] |= std::uint32_t{half.bits} << (i % 2 * 16);
        }
        return chunk;
    }

    GYRO_HOST_DEVICE static Chunk inBytes(const Vec3f* differences, Vec3f reach) {
        Chunk chunk{};
        for (int axis = 0; axis < 3; ++axis) {
            const float scale = greater(reach[axis] / 127, 1e-36F);
            chunk.words[4 + axis] = wordOf(scale);
            for (int corner = 0; corner < 8; ++corner) {
                const auto steps = static_cast<int>(std::rint(differences[corner][axis] / scale));
                chunk.words[8 + corner] |= (static_cast<std::uint32_t>(steps) & 0xFF) << (8 * axis);
            }
        }
        return chunk;
    }
};

}  // namespace gyro
