// A map of where a field's formulas are sure to allow a step, which the particles of a source share.
//
// Proving that for a region takes as long as dozens of steps. So the first particle to reach a cell records
// the verdict, and the others only read it. The cells fill nested cubes around an origin, each cube twice as
// wide as the last, since most fields grow smoother with distance. Particles whose momenta lie in one octave
// form a class, and each class has its own cells.

#pragma once

#include <cstdint>
#include <cstring>

#include "sim/base/vec3.hpp"
#include "sim/field/turbulence/phase.hpp"

namespace gyro {

/// How one class reads the map. The default one finds every point safe.
struct CellClass {
    int safeMark = 0;  ///< The next number marks a cell that is not safe, and zero one that is untried.
    int firstCell = 0;
    int leastExponent = -4096;  ///< Of the innermost cube's largest coordinates, with a double's bias.
};

struct SafeCells {
    /// A cube has 32 cells along a side, and a spare one for a point that rounds onto its far face.
    static constexpr int kSideBits = 5, kSide = (1 << kSideBits) + 1, kCubes = 12;
    /// Classes that are this many octaves apart share their bytes. A mark names its class, and the others
    /// then find havens of their own.
    static constexpr int kPages = 8;
    static constexpr int kPageSize = kCubes * kSide * kSide * kSide, kSize = kPages * kPageSize;
    static constexpr int kLowestOctave = -40;

    std::uint8_t* marks = nullptr;  ///< Null if there is no map.
    Vec3d origin;
    double longest = 0;  ///< The longest step that the verdicts hold for.

    struct Cell {
        int index;  ///< Negative beyond the outermost cube.
        Vec3d center;
        double half;
    };

    /// The class of momenta from 2^`octave` mc, whose steps are up to `path` long.
    GYRO_HOST_DEVICE static CellClass classOf(int octave, double path) {
        const int number = octave - kLowestOctave;
        return {2 * number + 2, number % kPages * kPageSize, exponentOf(path) + kSideBits};
    }

    GYRO_HOST_DEVICE Cell cellAt(Vec3d x, const CellClass& own) const {
        const Vec3d offset = x - origin;
        int exponent = own.leastExponent;
        GYRO_UNROLL
        for (int axis = 0; axis < 3; ++axis)
            exponent = exponentOf(offset[axis]) > exponent ? exponentOf(offset[axis]) : exponent;
        const int cube = exponent - own.leastExponent;

        // The cube reaches from -reach to reach. Adding three times that leaves a cell's number along each
        // axis in the leading bits of the mantissa.
        const double reach = withLeadingBits(static_cast<unsigned>(exponent + 1) << kSideBits);
        const double shift =
            withLeadingBits((2 * static_cast<unsigned>(exponent + 2) + 1) << (kSideBits - 1));
        Cell cell{-1, {}, reach / (1 << kSideBits)};
        auto index = static_cast<unsigned>(cube);
        GYRO_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const unsigned along =
                leadingBitsOf(offset[axis] + shift) - (static_cast<unsigned>(exponent + 2) << kSideBits);
            index = index * kSide + along;
            cell.center[axis] = origin[axis] + (2.0 * along + 1) * cell.half - reach;
        }
        if (cube < kCubes) cell.index = own.firstCell + static_cast<int>(index);
        return cell;
    }

    GYRO_HOST_DEVICE bool allowStepFrom(Vec3d x, const CellClass& own) const {
        const int index = cellAt(x, own).index;
        return (index >= 0 ? marks[index] : 0) == own.safeMark;
    }

private:
    static constexpr int kTrailingBits = 52 - kSideBits;

    GYRO_HOST_DEVICE static int exponentOf(double value) {
        return static_cast<int>(bitsOf(value) >> 52 & 0x7FF);
    }
    GYRO_HOST_DEVICE static unsigned leadingBitsOf(double value) {
        return static_cast<unsigned>(bitsOf(value) >> kTrailingBits);
    }
    GYRO_HOST_DEVICE static double withLeadingBits(unsigned bits) {
        const std::uint64_t all = std::uint64_t{bits} << kTrailingBits;
        double value = 0;
        std::memcpy(&value, &all, sizeof value);
        return value;
    }
};

}  // namespace gyro
