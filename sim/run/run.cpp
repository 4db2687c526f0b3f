#include "sim/run/run.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

constexpr std::int64_t kMaxRows = 200;

DiffusionRow rowOf(double time, const Moments& moments) {
    DiffusionRow row{time, {}, {}, moments.parallel.mean(), moments.across.mean()};
    for (int axis = 0; axis < 3; ++axis) {
        row.value[axis] = moments.diffusion[axis].mean();
        row.error[axis] = moments.diffusion[axis].error();
    }
    return row;
}

}  // namespace

std::vector<DiffusionRow> runToEnd(Simulation& simulation, const std::function<void(double)>& afterStep) {
    std::vector<DiffusionRow> rows;
    runOn(simulation, Communicator::alone(), rows, afterStep);
    return rows;
}

void runOn(Simulation& simulation, Communicator& ranks, std::vector<DiffusionRow>& rows,
           const std::function<void(double)>& afterStep) {
    simulation.field().waitUntilReady();
    const std::int64_t steps = simulation.scales().steps;
    for (std::int64_t step = simulation.stepsOfRunDone() + 1; step <= steps; ++step) {
        simulation.takeStep(step);
        if (step * kMaxRows / steps != (step - 1) * kMaxRows / steps) {
            const Moments moments = measureAll(simulation, ranks);
            if (moments.parallel.count > 0) rows.push_back(rowOf(simulation.time(), moments));
        }
        if (afterStep) afterStep(static_cast<double>(step) / static_cast<double>(steps));
    }
}

Moments measureAll(Simulation& simulation, Communicator& ranks) {
    return ranks.broadcast(std::vector{momentsOf(ranks.gather(simulation.measureBranches()))}).front();
}

void agree(Simulation& simulation, Communicator& ranks) {
    if (ranks.isAlone()) return;
    const Scene scene = simulation.scene();
    if (const std::string text = toToml(scene, "/"); ranks.broadcast(text) != text)
        throw InputError(
            "the ranks were given different scenes. They share one run; start separate runs without MPI.");
    if (const std::string backend(nameOf(simulation.device().backend())); ranks.broadcast(backend) != backend)
        throw InputError(
            "this rank has the {} back end, and the first has the other. Choose one with --backend.",
            backend);
    const Scene firsts = ranks.broadcast(std::vector{simulation.choices()}).front().appliedTo(scene);
    if (firsts != simulation.choices().appliedTo(scene)) simulation.apply(firsts, true);
}

Diffusion slopeOf(std::span<const DiffusionRow> rows) {
    const double end = rows.empty() ? 0 : rows.back().time;
    const std::span late(std::ranges::lower_bound(rows, end / 2, {}, &DiffusionRow::time), rows.end());
    if (late.size() < 2)
        throw InputError("a diffusion coefficient needs particles in flight and at least two steps.");

    double meanTime = 0;
    for (const DiffusionRow& row : late) meanTime += row.time / static_cast<double>(late.size());
    Diffusion sum;
    double variance = 0;
    for (const DiffusionRow& row : late) {
        const double weight =
            (row.time - meanTime) * row.time;  // A row's value times t is half its displacement².
        sum.parallel += weight * row.parallel;
        sum.across += weight * row.across;
        variance += square(row.time - meanTime);
    }
    return {(sum.parallel + 2 * sum.across) / 3 / variance, sum.parallel / variance, sum.across / variance};
}

}  // namespace gyro
