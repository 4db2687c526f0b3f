#include "sim/bench/launch_targets.hpp"

#include <bit>

#include "sim/base/error.hpp"
#include "sim/bench/modmul/chains.hpp"
#include "sim/bench/table_bench.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/emission/emission.hpp"
#include "sim/field/turbulence/turbulence.hpp"
#include "sim/flow/flow.hpp"
#include "sim/run/assemble.hpp"
#include "sim/run/simulation.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

std::size_t itemsFor(int blocks, int threads, int each) {
    return static_cast<std::size_t>(blocks) * static_cast<std::size_t>(threads) *
           static_cast<std::size_t>(each);
}

/// Points that are many wavelengths or periods apart, and so as good as random.
Buffer<Vec3d> scatteredPoints(Device& device, std::size_t count) {
    Buffer<Vec3d> points(device, count);
    forEach(device, count,
            PlaceNodes{{{1 << 20, 317, 331}, 1, false}, {}, {7919.31, 6007.73, 5003.17}, 0, points.data()});
    return points;
}

class ModmulTarget final : public LaunchTarget {
public:
    explicit ModmulTarget(Device& device) : device_(device) {}
    const char* unit() const override { return "multiplications/s"; }

    LaunchTrial measure(int blocks, int threads, double budget) override {
        constexpr int kLinks = 1024;
        const std::size_t count = itemsFor(blocks, threads, 1);
        Chains chains(device_, {Link::Multiply, kLinks}, starts_, count);
        const Timing timing = timeRepeatedly(device_, [&] { chains.run(count, threads); }, budget);
        return {timing, static_cast<double>(count) * kLinks, chains.isRight(0) && chains.isRight(count - 1)};
    }

private:
    Device& device_;
    std::vector<ChainStart> starts_ = chainStarts(32);
};

class FieldTarget final : public LaunchTarget {
public:
    explicit FieldTarget(Device& device) : device_(device) {
        TurbulenceSettings settings;
        settings.modes = 4096;
        modes_ = drawModes(settings, 1, {0, 0, 1});
    }
    const char* unit() const override { return "evaluations/s"; }

    LaunchTrial measure(int blocks, int threads, double budget) override {
        const std::unique_ptr<ModeSum> sum = makeModeSum(device_, modes_, {.launch = {threads, blocks, {}}});
        const Buffer<Vec3d> points = scatteredPoints(
            device_, itemsFor(blocks, threads,
                              device_.backend() == Backend::Cuda ? sum->report().pointsPerThread : 8));
        const Buffer<Vec3d> field(device_, points.size());
        const Timing timing = timeRepeatedly(
            device_, [&] { sum->evaluate(points.data(), field.data(), points.size()); }, budget);
        const std::size_t last = points.size() - 1;
        const double error = length(field.read(last, 1)[0] - referenceSum(modes_, points.read(last, 1)[0]));
        return {timing, static_cast<double>(points.size() * modes_.size()),
                error < 1e-3 * statisticsOf(modes_).rms};
    }

private:
    Device& device_;
    std::vector<Mode> modes_;
};

class TableTarget final : public LaunchTarget {
public:
    explicit TableTarget(Device& device)
        : device_(device),
          field_(fieldOf(
              device,
              tableBenchScene("chunk-fp16",
                              std::min(0x1p29, static_cast<double>(device.availableBytes()) / 8), 0))) {}
    const char* unit() const override { return "points/s"; }

    LaunchTrial measure(int blocks, int threads, double budget) override {
        const Table& table = *field_.table();
        const Buffer<Vec3d> field(device_, itemsFor(blocks, threads, 32));
        // Each round takes other points, or a small launch would find its chunks in the cache.
        const std::size_t rounds = (std::size_t{1} << 21) / field.size() + 1;
        const Buffer<Vec3d> points = scatteredPoints(device_, rounds * field.size());
        std::size_t first = 0;
        const auto read = [&] {
            first = (first + field.size()) % points.size();
            table.reader().evaluate(table.view(), {points.data() + first, field.data(), field.size()},
                                    {threads, blocks, {}});
        };
        const Timing timing = timeRepeatedly(device_, read, budget);
        const std::size_t last = field.size() - 1;
        const bool isRight = field.read(last, 1) == table.probe(points.read(first + last, 1));
        read();
        device_.finish();
        return {timing, static_cast<double>(field.size()), isRight};
    }

private:
    Device& device_;
    Field field_;
};

/// Each thread walks one electron to a stop in water.
class EmissionTarget final : public LaunchTarget {
public:
    explicit EmissionTarget(Device& device) : device_(device) {}
    const char* unit() const override { return "walks/s"; }

    LaunchTrial measure(int blocks, int threads, double budget) override {
        Scene scene = scene_;
        scene.particles.count = std::int64_t{blocks} * threads;
        scene.launch = {threads, blocks, {}};
        Simulation simulation(device_, scene);
        const auto walk = [&] {
            simulation.reset();
            simulation.takeStep(1);
            return emissionOf(simulation)->cost().seconds;
        };
        const Timing timing = repeatUntilSteady(device_, walk, budget);
        const RegionTotals water = emissionTotalsOf(simulation, 0).regions.front();
        const auto count = static_cast<double>(scene.particles.count);
        return {timing, count,
                std::fabs((water.deposited + water.radiated) / (count * scene.particles.energy) - 1) < 1e-3};
    }

private:
    Device& device_;
    Scene scene_ = parseScene(R"(
        run = { integrator = "boris", duration = "1 ns", steps = 1 }
        particles = { energy = "100 keV" }
        emission = { strategy = "atomic", buffer = 65536 }
        region = [{ material = "water", emits = ["xray"] }])",
                              "bench launch", ".")
                       .scene;
};

/// Each thread has a column of cells along z.
class FlowTarget final : public LaunchTarget {
public:
    explicit FlowTarget(Device& device) : device_(device) {}
    const char* unit() const override { return "cells/s"; }

    LaunchTrial measure(int blocks, int threads, double budget) override {
        const int depth = device_.backend() == Backend::Cuda ? 16 : 256;
        constexpr int kSteps = 4;
        Scene scene = scene_;
        scene.flow.cells = vecCast<double>(Int3{threads, blocks, depth});
        if (device_.backend() == Backend::Cuda) {
            scene.flow.threads = vecCast<double>(Int3{threads, 1, 1});
            scene.flow.blocks = vecCast<double>(Int3{1, blocks, 1});
        }
        Flow flow(device_, Flow::Plan(device_, scene.flowInputs(), nullptr, true));
        const double start = flow.observe().energy();
        const auto advance = [&] { flow.advanceTo(flow.steps() + kSteps); };
        const Timing timing = timeRepeatedly(device_, advance, budget);

        // A shear wave of one period across the box loses its energy as exp(-2 ν k² t).
        const FlowSample end = flow.observe();
        const double expected = 2 * square(kTwoPi) * end.time / scene.flow.reynolds.value_or(1);
        advance();
        return {{timing.seconds / kSteps, timing.spread},
                static_cast<double>(itemsFor(blocks, threads, depth)),
                std::fabs(end.energy() / start - std::exp(-expected)) < 0.02 && end.energy() < start};
    }

private:
    Device& device_;
    Scene scene_ =
        parseScene("flow = { case = 'box', wave = 0.5, reynolds = 100 }", "bench launch", ".").scene;
};

}  // namespace

std::unique_ptr<LaunchTarget> makeLaunchTarget(Device& device, std::string_view kernel) {
    if (kernel == "field") return std::make_unique<FieldTarget>(device);
    if (kernel == "emission") return std::make_unique<EmissionTarget>(device);
    if (kernel == "flow") return std::make_unique<FlowTarget>(device);
    if (kernel == "table") return std::make_unique<TableTarget>(device);
    return std::make_unique<ModmulTarget>(device);
}

bool runsKernel(const Scene& scene, std::string_view kernel) {
    if (kernel == "field") return scene.field.turbulence.enabled && !scene.field.table.isBaked();
    if (kernel == "emission") return scene.hasEmission();
    if (kernel == "flow") return scene.flow.enabled;
    return kernel == "table" && scene.field.table.isInUse();
}

void applyLaunch(Scene& scene, std::string_view kernel, int blocks, int threads, double rate) {
    // The mode sum and the table cut a long pass into short launches by themselves.
    const Int3 cells = FlowBox::of(scene.flow, scene.obstacle).cells;
    const std::int64_t items =
        kernel == "flow" ? volumeOf(cells) : (kernel == "emission" ? scene.particles.count : 0);
    if (const double seconds = static_cast<double>(items) / rate; seconds > 0.5) {
        throw InputError(
            "With <<<{},{}>>> one launch of this scene would take about {:.2g} s, and a desktop ends those "
            "of 2 s. "
            "Choose a larger launch or a smaller scene.",
            blocks, threads, seconds);
    }
    if (kernel != "flow") {
        scene.launch.threads = threads;
        scene.launch.blocks = blocks;
        return;
    }
    // Warps lie along x, and the blocks cover one axis before they go on to the next.
    const int across =
        std::min(threads, static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(cells.x, 32)))));
    const Int3 block{across, threads / across, 1};
    Int3 grid;
    for (int axis = 0, left = blocks; axis < 3; left /= grid[axis++])
        grid[axis] = std::clamp(left, 1, (cells[axis] + block[axis] - 1) / block[axis]);
    scene.flow.threads = vecCast<double>(block);
    scene.flow.blocks = vecCast<double>(grid);
}

}  // namespace gyro
