// Streaming in place, by the AA pattern (Bailey et al., ICPP 2009).
//
// An even step reads a cell's own slots and writes each result to the opposite one. An odd step reads those
// from the neighbours, and writes into the neighbours' slots what they will read next. Either way a cell
// writes exactly the places that it read, so there is one copy of the populations and no race. Along a link
// that a wall cuts, both steps use the cell's own slot, and what was written there comes back in the next
// step.

#pragma once

#include "sim/base/half.hpp"
#include "sim/compute/grid.hpp"
#include "sim/flow/collision.hpp"

namespace gyro {

/// A population in 16 bits is a half of about 2^15 times its value, which keeps three digits from 2e-9
/// to 1.8. These are the factors as it is read and written. They differ at random from step to step, which
/// moves the numbers that a half can hold. Otherwise a change of less than half the last bit in each step
/// would be lost.
struct HalfScale {
    float read = 0x1p-15F, write = 0x1p15F;
};

/// Padding is zero, and so `Outside`.
enum class CellKind : std::uint8_t { Outside = 0, Bulk = 1, Edge = 2, Solid = 3 };

GYRO_HOST_DEVICE constexpr Int3 stepOf(int direction) {
    return {stepOf(direction, 0), stepOf(direction, 1), stepOf(direction, 2)};
}

/// Where a cell's neighbours lie, with the grid closed into a ring on every axis.
template <typename Index>
struct NeighbourhoodOf {
    Index index;
    Vec3<Index> below, above;

    GYRO_HOST_DEVICE NeighbourhoodOf(const GridLayout& layout, Int3 cell)
        : index(static_cast<Index>(layout.indexOf(cell))) {
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            const auto step = static_cast<Index>(a == 0 ? 1 : (a == 1 ? layout.pitch : layout.plane));
            below[a] = cell[a] > 0 ? -step : step * (layout.cells[a] - 1);
            above[a] = cell[a] + 1 < layout.cells[a] ? step : step * (1 - layout.cells[a]);
        }
    }

    GYRO_HOST_DEVICE Index toward(int direction) const {
        Index place = index;
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a)
            place += stepOf(direction, a) == 0 ? 0 : (stepOf(direction, a) > 0 ? above[a] : below[a]);
        return place;
    }

    /// The place that a step reads `slot` from, and then writes its opposite to.
    GYRO_HOST_DEVICE std::int64_t placeOf(int slot, std::int64_t stride, bool fromNeighbour) const {
        return fromNeighbour ? toward(directionOf(oppositeOf(slot))) + oppositeOf(slot) * stride
                             : index + slot * stride;
    }
};

using Neighbourhood = NeighbourhoodOf<std::int64_t>;

/// The populations in either storage, for the loops that are not hot enough to be compiled for each.
struct Populations {
    float* full;
    Half* half;
    GridView<CellKind> kinds;  ///< They share its layout.
    Int3 periodic;
    bool odd;  ///< The next step.
    HalfScale scale;

    GYRO_HOST_DEVICE float get(std::int64_t place) const {
        return half != nullptr ? load(half[place]) * scale.read : full[place];
    }
    GYRO_HOST_DEVICE void set(std::int64_t place, float value) const {
        if (half != nullptr) return store(half[place], value * scale.write);
        full[place] = value;
    }

    /// A bit for each direction in which a wall or a solid cell lies.
    GYRO_HOST_DEVICE std::uint32_t cutLinks(Int3 cell) const {
        const Neighbourhood around(kinds.layout, cell);
        std::uint32_t cut = 0;
        GYRO_UNROLL
        for (int direction = 1; direction < kDirections; ++direction) {
            Int3 other = cell + stepOf(direction);
            GYRO_UNROLL
            for (int a = 0; a < 3; ++a) other[a] *= 1 - periodic[a];
            if (!kinds.layout.isInterior(other) || kinds.data[around.toward(direction)] == CellKind::Solid)
                cut |= 1U << direction;
        }
        return cut;
    }

    GYRO_HOST_DEVICE std::int64_t placeOf(const Neighbourhood& around, int slot, std::uint32_t cut) const {
        return around.placeOf(slot, kinds.layout.stride,
                              odd && (cut >> directionOf(oppositeOf(slot)) & 1) == 0);
    }

    /// A cell's populations as the next step will find them.
    template <bool Magnetic>
    GYRO_HOST_DEVICE void gather(Int3 cell, std::uint32_t cut, float* f) const {
        const Neighbourhood around(kinds.layout, cell);
        GYRO_UNROLL
        for (int slot = 0; slot < kSlots<Magnetic>; ++slot) f[slot] = get(placeOf(around, slot, cut));
    }
};

/// One step of the cells that no wall touches, one to a thread. Each population is read once and written
/// once, in rows that are coalesced, so the memory's speed is the limit. cpu_bulk.cpp does the same to a
/// vector of cells.
template <typename Stored, bool Magnetic, bool Odd>
struct StepBulk {
    Stored* data;
    GridView<CellKind> kinds;
    Fluid fluid;
    HalfScale scale;

    GYRO_HOST_DEVICE void operator()(Int3 cell) const {
        constexpr bool kIsHalf = std::is_same_v<Stored, Half>;
#ifdef __CUDA_ARCH__
        // Or the compiler would work out all addresses ahead of the grid-stride loops, and hold them in
        // registers.
        asm volatile("" : "+r"(cell.y), "+r"(cell.z));
#endif
        // A place within one component has 32 bits, and each component's start is the same for all threads.
        NeighbourhoodOf<std::uint32_t> around(kinds.layout, cell);
        const auto placeOf = [&](int slot) -> Stored& {
            Stored* component = data + (Odd ? oppositeOf(slot) : slot) * kinds.layout.stride;
            return component[Odd ? around.toward(directionOf(oppositeOf(slot))) : around.index];
        };
        // The loads do not wait to hear whether the cell is one of ours.
        const CellKind kind = kinds.data[around.index];
        float f[kSlots<Magnetic>];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.
        GYRO_UNROLL
        for (int slot = 0; slot < kSlots<Magnetic>; ++slot)
            f[slot] = load(placeOf(slot)) * (kIsHalf ? scale.read : 1);
        collide<Magnetic>(f, fluid);
#ifdef __CUDA_ARCH__
        // Working the addresses out again is cheaper than the registers that would keep them.
        asm volatile("" : "+r"(around.index), "+f"(f[0]));
#endif
        if (kind != CellKind::Bulk) return;
        GYRO_UNROLL
        for (int slot = 0; slot < kSlots<Magnetic>; ++slot)
            store(placeOf(slot), f[oppositeOf(slot)] * (kIsHalf ? scale.write : 1));
    }
};

/// An even step of 16-bit populations, which stay in their own cells. A thread takes two cells along x, so
/// that each of a warp's loads is a whole line of the cache and not half of one.
struct StepBulkPairs {
    Half* data;
    GridView<CellKind> kinds;
    Fluid fluid;
    HalfScale scale;

    // NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.
    GYRO_HOST_DEVICE void operator()(Int3 pair) const {
#ifdef __CUDA_ARCH__
        asm volatile("" : "+r"(pair.y), "+r"(pair.z));  // As in StepBulk.
#endif
        auto index = static_cast<std::uint32_t>(kinds.layout.indexOf({2 * pair.x, pair.y, pair.z}));
        const auto wordOf = [&](int slot) -> std::uint32_t& {
            return reinterpret_cast<std::uint32_t*>(data + slot * kinds.layout.stride)[index / 2];
        };
        const bool isBulk[2] = {kinds.data[index] == CellKind::Bulk, kinds.data[index + 1] == CellKind::Bulk};
        std::uint32_t words[kDirections];
        GYRO_UNROLL
        for (int slot = 0; slot < kDirections; ++slot) words[slot] = wordOf(slot);
        GYRO_UNROLL
        for (int shift = 0; shift < 32; shift += 16) {
            if (!isBulk[shift / 16]) continue;
            float f[kDirections];
            GYRO_UNROLL
            for (int slot = 0; slot < kDirections; ++slot)
                f[slot] = load(Half{static_cast<std::uint16_t>(words[slot] >> shift)}) * scale.read;
            collide<false>(f, fluid);
            GYRO_UNROLL
            for (int slot = 0; slot < kDirections; ++slot) {
                Half half{};
                store(half, f[oppositeOf(slot)] * scale.write);
                words[slot] = (words[slot] & 0xFFFF'0000U >> shift) | std::uint32_t{half.bits} << shift;
            }
        }
#ifdef __CUDA_ARCH__
        asm volatile("" : "+r"(index), "+r"(words[0]));
#endif
        GYRO_UNROLL
        for (int slot = 0; slot < kDirections; ++slot) wordOf(slot) = words[slot];
    }
    // NOLINTEND(modernize-avoid-c-arrays)
};

class CpuDevice;

/// What the CPU's rows need after them, for whole vectors and the two cells that close the ring.
inline constexpr int kCpuRowSpare = 9;

void stepBulkOnCpu(CpuDevice& cpu, const Populations& populations, bool magnetic, const Fluid& fluid,
                   const Launch3D& shape);

}  // namespace gyro
