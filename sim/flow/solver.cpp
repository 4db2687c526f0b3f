#include "sim/flow/solver.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/compute/for_each_cell.hpp"
#include "sim/compute/random.hpp"

namespace gyro {

GridLayout Solver::Format::layoutOn(const Device& device) const {
    return GridLayout::of(cells, {}, device.backend() == Backend::Cpu ? kCpuRowSpare : 0);
}

Solver::Solver(Device& device, const Format& format)
    : device_(&device), format_(format), kinds_(device, format.layoutOn(device)), counters_(device, 7) {
    if (format.storage == Storage::Fp32) full_ = Grid<float>(device, format.layoutOn(device), format.slots());
    if (format.storage == Storage::Fp16) half_ = Grid<Half>(device, format.layoutOn(device), format.slots());
}

void Solver::start(const FlowSetup& setup) {
    odd_ = false;
    scale_ = {};
    scalings_ = 0;
    withFlag(format_.magnetic, [&](auto magnetic) {
        forEachCell(
            *device_, format_.cells, {},
            StartCell<magnetic()>{populations(), setup.start, setup.fluid, setup.box.cellSize, setup.speed});
    });
}

void Solver::place(const FlowSetup& setup, const Obstacle* obstacle) {
    const Voxels none;
    const Voxels& voxels = obstacle != nullptr ? obstacle->voxels : none;
    const Buffer<std::uint8_t> mask(*device_, voxels.mask);
    periodic_ = setup.periodic();
    forEachCell(*device_, format_.cells, {},
                MarkSolids{kinds_.view(), {mask.data(), voxels.low, voxels.size}});

    FindEdges find{populations(), setup.faces, obstacle != nullptr ? obstacle->surface : Solid{},
                   counters_.data() + 6, nullptr};
    edgeCount_ = 0;
    counters_.zero();
    forEachCell(*device_, format_.cells, {}, find);
    const std::size_t count = counters_.read().back();
    if (count > edges_.size()) edges_ = Buffer<EdgeCell>(*device_, count + count / 8);
    find.list = edges_.data();
    counters_.zero();
    if (count > 0) forEachCell(*device_, format_.cells, {}, find);
    forEach(*device_, count, MarkEdge{edges_.data(), kinds_.view()});
    edgeCount_ = count;
    forcesMeasured_ = 0;
}

void Solver::stir(const FlowSetup& setup, Vec3d center, Vec3d velocity, double radius) {
    Int3 low;
    Int3 size;
    for (int a = 0; a < 3; ++a) {
        const auto within = [&](double place) {
            return static_cast<int>(std::clamp<double>(place, 0, format_.cells[a]));
        };
        low[a] = within(center[a] - radius);
        size[a] = within(center[a] + radius + 1) - low[a];
    }
    withFlag(format_.magnetic, [&](auto magnetic) {
        forEachCell(*device_, size, {},
                    StirCell<magnetic()>{populations(), setup.fluid, low, center, velocity, radius});
    });
}

template <bool Magnetic>
void Solver::stepAs(const FlowSetup& setup, std::uint64_t* force) {
    const Fluid& fluid = setup.fluid;
    scale_.write =
        0x1p15F * static_cast<float>(1 + RandomStream(0, Purpose::Sample, ++scalings_).uniform() / 16);
    if (auto* cpu = dynamic_cast<CpuDevice*>(device_)) {
        stepBulkOnCpu(*cpu, populations(), Magnetic, fluid, setup.launch);
    } else if constexpr (kCudaBuild) {
        withFlag(odd_, [&](auto odd) {
            const auto launch = [&]<typename Stored>(Stored* data) {
                constexpr bool kOdd = decltype(odd)::value;
                constexpr bool kInPairs = std::is_same_v<Stored, Half> && !Magnetic && !kOdd;
                using Step = std::conditional_t<kInPairs, StepBulkPairs, StepBulk<Stored, Magnetic, kOdd>>;
                const Int3 cells{kInPairs ? (format_.cells.x + 1) / 2 : format_.cells.x, format_.cells.y,
                                 format_.cells.z};
                launchCells(*device_, cells, setup.launch.covering(cells),
                            Step{data, kinds_.view(), fluid, scale_});
            };
            if (format_.storage == Storage::Fp16) return launch(half_.view().data);
            launch(full_.view().data);
        });
    }
    forEach(*device_, edgeCount_, StepEdge<Magnetic>{populations(), edges_.data(), setup.faces, fluid, force},
            512);
}

void Solver::step(const FlowSetup& setup, bool measuresForce) {
    std::uint64_t* force = measuresForce ? counters_.data() + (odd_ ? 3 : 0) : nullptr;
    if (measuresForce) {
        device_->zero(force, 3 * sizeof *force);
        forcesMeasured_ = std::min(forcesMeasured_ + 1, 2);
    }
    withFlag(format_.magnetic, [&](auto magnetic) { stepAs<magnetic()>(setup, force); });
    odd_ = !odd_;
    scale_.read = 1 / scale_.write;
}

void Solver::serialize(Archive& archive) {
    if (format_.storage == Storage::Fp32)
        full_.serialize(archive, "flow.populations", *device_, format_.ghost);
    if (format_.storage == Storage::Fp16)
        half_.serialize(archive, "flow.populations", *device_, format_.ghost);
    archive.array("flow.forces", {}, *device_, counters_);
    archive.value("flow.forces_measured", forcesMeasured_);
    archive.flag("flow.odd", odd_);
    archive.value("flow.scale", scale_);
    archive.value("flow.scalings", scalings_);
}

Vec3d Solver::force() const {
    if (forcesMeasured_ == 0) return {};
    const std::vector<std::uint64_t> sums = counters_.read();
    const auto along = [&](std::size_t a) {
        return static_cast<double>(static_cast<std::int64_t>(sums[a] + sums[a + 3]));
    };
    return Vec3d{along(0), along(1), along(2)} * (double{StepEdge<false>::kForceUnit} / forcesMeasured_);
}

}  // namespace gyro
