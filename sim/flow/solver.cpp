#include "sim/flow/solver.hpp"

#include <future>

#include "sim/compute/for_each_cell.hpp"
#include "sim/compute/random.hpp"
#include "sim/flow/flow_fields.hpp"
#include "sim/flow/population_checkpoint.hpp"

namespace gyro {

Launch3D tilesOf(const Launch3D& shape, Int3 cells, bool magnetic) {
    Int3 tile = shape.threads.x > 0 ? Int3{shape.threads.x, shape.threads.y * shape.threads.z, 1}
                                    : Int3{32, magnetic ? 8 : 16, 1};
    while ((tile.x + 2) * (tile.y + 2) > (magnetic ? kTileArea<true> : kTileArea<false>))
        (tile.y > 1 && 8 * tile.y > tile.x ? tile.y : tile.x) /= 2;
    constexpr int kUsualLayers = 32;
    Int3 blocks;
    for (int a = 0; a < 3; ++a) {
        const int each = a < 2 ? tile[a] : (shape.blocks.x > 0 ? 1 : kUsualLayers);
        blocks[a] = std::min((cells[a] + each - 1) / each, shape.blocks.x > 0 ? shape.blocks[a] : 65'535);
    }
    return {tile, blocks};
}

std::array<std::string, 2> exchangeLayers(Communicator& ranks, const Slab& slab,
                                          const std::array<std::string_view, 2>& own) {
    const auto [rank, count] = ranks.partition();
    const bool isRing = slab.periodic[slab.axis()] != 0;
    const std::optional<std::size_t> below =
        rank > 0 || isRing ? std::optional((rank + count - 1) % count) : std::nullopt;
    const std::optional<std::size_t> above =
        rank + 1 < count || isRing ? std::optional((rank + 1) % count) : std::nullopt;
    return {ranks.shift(above, own[1], below), ranks.shift(below, own[0], above)};
}

GridLayout Solver::Format::fieldLayout() const {
    return GridLayout::of(slab.cells, {std::max(ghost.x, 1), std::max(ghost.y, 1), std::max(ghost.z, 1)});
}

std::size_t Solver::Format::bytesPerCell(const Device& device) const {
    const auto count = static_cast<std::size_t>(moments());
    if (storage == Storage::Fp32) return count * sizeof(float);
    return (device.backend() == Backend::Cuda ? count + count % 2 : count) * sizeof(Half);
}

std::size_t Solver::Format::bytesPerCopy(const Device& device) const {
    return std::max(static_cast<std::size_t>(layout().stride) * bytesPerCell(device),
                    static_cast<std::size_t>(fieldLayout().stride) * sizeof(Node) * (magnetic ? 2 : 1));
}

Solver::Solver(Device& device, const Format& format, Communicator& ranks)
    : device_(&device),
      ranks_(&ranks),
      format_(format),
      rules_(device, FaceRule::kCount),
      obstacle_(device, format.slab) {
    for (Buffer<char>& copy : copies_) {
        copy = Buffer<char>(device, format.bytesPerCopy(device));
        copy.zero();
    }
}

Lattice Solver::latticeOf(std::size_t copy, float scale) const {
    return {copies_.at(copy).data(),
            format_.layout(),
            format_.storage == Storage::Fp16,
            device_->backend() == Backend::Cuda,
            scale,
            1 / scale};
}

void Solver::start(const FlowSetup& setup) {
    scale_ = 0x1p15F;
    scalings_ = 0;
    withFlag(format_.magnetic, [&](auto magnetic) {
        forEachCell(*device_, format_.slab.cells, {},
                    StartCell<magnetic()>{lattice(), format_.slab.first, setup.start, setup.fluid,
                                          setup.box.cellSize, setup.speed});
    });
}

void Solver::stir(Vec3d center, Vec3d velocity, double radius) {
    center = center - vecCast<double>(format_.slab.first);
    Int3 low;
    Int3 size;
    for (int a = 0; a < 3; ++a) {
        const auto within = [&](double place) {
            return static_cast<int>(std::clamp<double>(place, 0, format_.slab.cells[a]));
        };
        low[a] = within(center[a] - radius);
        size[a] = within(center[a] + radius + 1) - low[a];
    }
    withFlag(format_.magnetic, [&](auto magnetic) {
        forEachCell(*device_, size, {}, StirCell<magnetic()>{lattice(), low, center, velocity, radius});
    });
}

void Solver::calmSolids(const FlowSetup& setup, const ObstacleMotion& motion) {
    withFlag(format_.magnetic, [&](auto magnetic) {
        forEachCell(*device_, format_.slab.cells, {},
                    CalmSolid<magnetic()>{lattice(), obstacle_.kinds(), motion.velocity, setup.faces.field});
    });
}

std::vector<float> Solver::readLayer(int layer) {
    const Slab& slab = format_.slab;
    Int3 corner;
    corner[slab.axis()] = layer;
    layer_.reserve(*device_, static_cast<std::size_t>(volumeOf(slab.layer()) * format_.moments()));
    forEachCell(*device_, slab.layer(), {},
                MoveLayer{lattice(), corner, slab.layer(), format_.moments(), layer_.data(), false});
    return layer_.read();
}

void Solver::writeLayer(int layer, std::span<const float> values) {
    const Slab& slab = format_.slab;
    Int3 corner;
    corner[slab.axis()] = layer;
    layer_.reserve(*device_, values.size());
    layer_.write(values);
    forEachCell(*device_, slab.layer(), {},
                MoveLayer{lattice(), corner, slab.layer(), format_.moments(), layer_.data(), true});
}

void Solver::stepLayers(LatticeStep step, int first, int end, const Launch3D& shape) const {
    if (first >= end) return;
    step.low[step.slab.axis()] = first;
    step.high[step.slab.axis()] = end;
    if (auto* cpu = dynamic_cast<CpuDevice*>(device_)) return stepOnCpu(*cpu, step, format_.magnetic, shape);
    if constexpr (kCudaBuild) stepOnGpu(*device_, step, format_.magnetic, shape);
}

/// The inner layers need no ghosts, so they are stepped while the ghosts are on their way.
void Solver::stepSplit(const LatticeStep& step, const Launch3D& shape) {
    const int layers = step.slab.cells[step.slab.axis()];
    const std::array own{readLayer(0), readLayer(layers - 1)};
    // A GPU's launch returns at once, and so needs no thread.
    const bool onGpu = device_->backend() == Backend::Cuda;
    std::future<void> inner = std::async(onGpu ? std::launch::deferred : std::launch::async,
                                         [&] { stepLayers(step, 1, layers - 1, shape); });
    if (onGpu) inner.wait();
    const std::array<std::string, 2> ghosts =
        exchangeLayers(*ranks_, step.slab, {bytesOf(own[0]), bytesOf(own[1])});
    inner.get();
    for (std::size_t side = 0; side < 2; ++side) {
        if (!ghosts.at(side).empty())
            writeLayer(side == 0 ? -1 : layers, Communicator::listOf<float>(ghosts.at(side)));
    }
    stepLayers(step, 0, 1, shape);
    stepLayers(step, std::max(1, layers - 1), layers, shape);
}

void Solver::step(const FlowSetup& setup, const ObstacleMotion& motion, std::uint64_t* loads) {
    if (ruled_ != setup.faces) {
        std::vector<FaceRule> rules(FaceRule::kCount);
        for (unsigned touched = 0; FaceRule& rule : rules) rule = FaceRule::of(setup.faces, touched++);
        rules_.write(rules);
        ruled_ = setup.faces;
    }
    const float scale =
        0x1p15F * static_cast<float>(1 + RandomStream(0, Purpose::Sample, ++scalings_).uniform() / 16);
    const Slab& slab = format_.slab;
    const FaceRules faces{rules_.data(), setup.faces.field, 1 / static_cast<float>(slab.whole.y),
                          std::min(1.0F, 6 / static_cast<float>(slab.whole.x))};
    const LatticeStep step{lattice(), latticeOf(1 - current_, scale), slab, setup.fluid, faces, {},
                           slab.cells};
    if (slab.isSplit) stepSplit(step, setup.launch);
    if (!slab.isSplit) stepLayers(step, 0, slab.cells[slab.axis()], setup.launch);
    obstacle_.step(step, format_.magnetic, motion, loads);
    current_ = 1 - current_;
    scale_ = scale;
}

void Solver::serialize(Archive& archive, const Fluid& fluid) {
    const Slab& slab = format_.slab;
    const auto layers = static_cast<std::size_t>(slab.cells[slab.axis()]);
    archive.value("flow.scalings", scalings_);
    if (!archive.has("flow.moment_scale")) {
        const PopulationCheckpoint old(archive, format_, obstacle_.kinds(), *device_);
        for (std::size_t layer = 0; layer < layers; ++layer)
            writeLayer(static_cast<int>(layer), old.momentsOf(static_cast<int>(layer), fluid,
                                                              format_.storage == Storage::Fp16 ? scale_ : 1));
        return;
    }
    archive.value("flow.moment_scale", scale_);
    if (archive.copyOnDevice(
            "flow.moments", copies_.at(current_).data(),
            static_cast<std::size_t>(format_.layout().stride) * format_.bytesPerCell(*device_)))
        return;
    const std::size_t bytes =
        static_cast<std::size_t>(volumeOf(slab.layer()) * format_.moments()) * sizeof(float);
    const Archive::Scope scope{slab.isSplit, static_cast<std::size_t>(slab.first[slab.axis()]),
                               static_cast<std::size_t>(slab.whole[slab.axis()])};
    archive.items("flow.moments", scope, layers, bytes, [&](std::size_t first, std::span<char> piece) {
        for (auto layer = static_cast<int>(first); !piece.empty(); ++layer, piece = piece.subspan(bytes)) {
            if (archive.isRestoring()) writeLayer(layer, Communicator::listOf<float>({piece.data(), bytes}));
            if (!archive.isRestoring()) std::memcpy(piece.data(), readLayer(layer).data(), bytes);
        }
    });
}

}  // namespace gyro
