#pragma once

#include "sim/compute/grid.hpp"
#include "sim/parallel/partition.hpp"

namespace gyro {

/// The cells of a flow's box that one rank holds: some layers across z, or across y if the flow is flat. Its
/// own coordinates count from its first cell. Where the box is split, the layers next to its own are ghosts.
struct Slab {
    static constexpr int kBeyond = -2;
    /// A flat flow is dealt out, and its sums are added up, in bands of this many rows.
    static constexpr int kRowsInBand = 16;

    Int3 whole, periodic;
    Int3 first, cells;
    bool isSplit = false;

    bool operator==(const Slab&) const = default;

    /// It is the whole box if there are too few layers to split.
    static Slab of(Int3 whole, Int3 periodic, Partition ranks) {
        Slab slab{whole, periodic, {}, whole};
        const int axis = slab.axis();
        const auto band = static_cast<std::size_t>(axis == 1 ? kRowsInBand : 1);
        const std::size_t bands = (static_cast<std::size_t>(whole[axis]) + band - 1) / band;
        slab.isSplit = ranks.parts > 1 && bands >= ranks.parts;
        if (!slab.isSplit) return slab;
        const auto startOf = [&](std::size_t part) {
            return std::min(whole[axis], static_cast<int>(bands * part / ranks.parts * band));
        };
        slab.first[axis] = startOf(ranks.index);
        slab.cells[axis] = startOf(ranks.index + 1) - slab.first[axis];
        return slab;
    }

    GYRO_HOST_DEVICE int axis() const { return whole.z == 1 ? 1 : 2; }
    Int3 ghost() const { return isSplit ? Int3{0, 2 - axis(), axis() - 1} : Int3{}; }
    /// One layer's cells.
    Int3 layer() const { return {cells.x, axis() == 1 ? 1 : cells.y, 1}; }

    /// Where the cell at `place` along an axis is stored, or kBeyond if a face of the box lies between.
    GYRO_HOST_DEVICE int storedAt(int a, int place) const {
        if (place >= 0 && place < cells[a]) return place;
        const bool isOutside = first[a] + place < 0 || first[a] + place >= whole[a];
        if (place > cells[a] || (isOutside && periodic[a] == 0)) return kBeyond;
        if (isSplit && a == axis()) return place;
        return place < 0 ? cells[a] - 1 : 0;
    }

    /// The bits of the walls and openings across an axis that a cell touches.
    GYRO_HOST_DEVICE unsigned facesAt(int a, int place) const {
        if (periodic[a] != 0) return 0;
        return ((first[a] + place == 0 ? 1U : 0U) | (first[a] + place == whole[a] - 1 ? 2U : 0U)) << 2 * a;
    }
    GYRO_HOST_DEVICE unsigned facesAt(Int3 cell) const {
        return facesAt(0, cell.x) | facesAt(1, cell.y) | facesAt(2, cell.z);
    }
};

}  // namespace gyro
