// Dose maps. They hold integers, so no order of the deposits changes them.

#pragma once

#include <functional>

#include "sim/compute/buffer.hpp"
#include "sim/compute/counter.hpp"
#include "sim/emission/dose_settings.hpp"
#include "sim/matter/tracker.hpp"

namespace gyro {

/// Deposits are counted in units of 2^-40 mc², which is half a microelectronvolt.
inline constexpr double kQuantaPerRestEnergy = 0x1p40;

template <std::floating_point Real>
GYRO_HOST_DEVICE std::uint64_t quantaOf(Real energy) {
    return static_cast<std::uint64_t>(energy * static_cast<Real>(kQuantaPerRestEnergy));
}

/// An integer of 128 bits that many threads add to.
struct WideCount {
    std::uint64_t low, high;

    GYRO_HOST_DEVICE void add(std::uint64_t amount) {
        if (fetchAdd(low, amount) + amount < amount) fetchAdd(high, 1);
    }
    GYRO_HOST_DEVICE double joules() const {
        return (static_cast<double>(high) * 0x1p64 + static_cast<double>(low)) *
               (kElectronRestEv * kElectronVolt / kQuantaPerRestEnergy);
    }
};

struct DoseGrid {
    Vec3d low;
    Vec3f cellsPerMetre;
    Int3 cells;
    WideCount* counts;
    std::size_t copies;  ///< Of a small map, so that threads seldom meet. It is a power of two.
};

/// Gathers the deposits that follow each other in one voxel, which saves most of the atomic additions.
struct PendingDose {
    WideCount* voxel = nullptr;
    std::uint64_t quanta = 0;

    GYRO_HOST_DEVICE void add(WideCount* into, std::uint64_t more) {
        if (into != voxel || quanta + more < more) flush();
        voxel = into;
        quanta += more;
    }
    GYRO_HOST_DEVICE void flush() {
        if (quanta > 0) voxel->add(quanta);
        quanta = 0;
    }
};

struct DoseView {
    const DoseGrid* grids = nullptr;
    int count = 0;

    /// Puts what a leg deposits at a random point of it, so that no size of the voxels biases the map.
    GYRO_HOST_DEVICE void add(const Leg& leg, float weight, const TrackRandom& random, std::size_t thread,
                              PendingDose& pending) const {
        if (count == 0 || !(leg.deposited > 0)) return;
        constexpr std::uint64_t kPurpose = 0xD05E;
        const float share = random.aside(kPurpose + (leg.length > 0 ? 1 : 0)).uniform();
        addAt(leg.from, leg.heading * (static_cast<float>(leg.length) * share),
              quantaOf(leg.deposited * weight), thread, pending);
    }

    GYRO_HOST_DEVICE void addAt(Vec3d from, Vec3f offset, std::uint64_t quanta, std::size_t thread,
                                PendingDose& pending) const {
        for (int i = 0; i < count; ++i) {
            const DoseGrid& grid = grids[i];
            const Vec3f place = scaled(vecCast<float>(from - grid.low) + offset, grid.cellsPerMetre);
            int cell = 0;
            bool isInside = true;
            GYRO_UNROLL
            for (int a = 0; a < 3; ++a) {
                // What is deposited on a face of the box counts as inside.
                const auto side = static_cast<float>(grid.cells[a]);
                isInside = isInside && place[a] >= -1e-6F && place[a] <= side * 1.0000002F;
                cell = cell * grid.cells[a] + static_cast<int>(atMost(atLeast(place[a], 0), side - 1));
            }
            if (isInside)
                pending.add(
                    grid.counts + static_cast<std::size_t>(cell) * grid.copies + (thread & (grid.copies - 1)),
                    quanta);
        }
    }
};

/// Some layers of a map across one of its axes.
struct DoseLayers {
    int axis = 2, first = 0, end = 1;
};

/// Adds those layers up, in joules. The result's index runs fastest along the axis that follows theirs.
struct ProjectDose {
    DoseGrid grid;
    DoseLayers layers;
    double* sums;

    GYRO_HOST_DEVICE void operator()(std::size_t index) const {
        const int next = (layers.axis + 1) % 3;
        Int3 place;
        place[next] = static_cast<int>(index) % grid.cells[next];
        place[(next + 1) % 3] = static_cast<int>(index) / grid.cells[next];
        double sum = 0;
        for (place[layers.axis] = layers.first; place[layers.axis] < layers.end; ++place[layers.axis]) {
            const int cell = (place.x * grid.cells.y + place.y) * grid.cells.z + place.z;
            for (std::size_t copy = 0; copy < grid.copies; ++copy)
                sum += grid.counts[static_cast<std::size_t>(cell) * grid.copies + copy].joules();
        }
        sums[index] = sum;
    }
};

/// A scene's dose maps, in a device's memory.
class Doses {
public:
    Doses(Device& device, const std::vector<DoseSettings>& doses);

    DoseView view() const { return {onDevice_.data(), static_cast<int>(grids_.size())}; }
    void clear() const;
    /// Shows `change` the counts of one map, in a form that adds up over processes, and keeps what it leaves.
    void exchangeCounts(std::size_t map,
                        const std::function<void(std::vector<std::uint64_t>&)>& change) const;
    /// In joules, with z running fastest.
    std::vector<double> read(std::size_t map) const;
    /// As ProjectDose gives it.
    std::vector<double> project(std::size_t map, DoseLayers layers) const;
    std::size_t count() const { return grids_.size(); }

private:
    std::vector<WideCount> folded(std::size_t map) const;

    Device* device_;
    std::vector<DoseGrid> grids_;
    Buffer<DoseGrid> onDevice_;
    std::vector<Buffer<WideCount>> counts_;
    mutable Buffer<double> projection_;
};

}  // namespace gyro
