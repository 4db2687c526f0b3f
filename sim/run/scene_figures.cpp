#include "sim/run/scene_figures.hpp"

#include "sim/detect/crossings.hpp"
#include "sim/emission/emission.hpp"
#include "sim/flow/flow_action.hpp"

namespace gyro {
namespace {

bool hasObstacle(const Scene& scene) {
    return scene.flow.enabled && (scene.obstacle.enabled || scene.flow.kind == FlowCase::Cylinder ||
                                  scene.flow.kind == FlowCase::Tunnel);
}

}  // namespace

Words SceneFigures::namesOf(const Scene& scene) {
    Words names(scene.detectors.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("detector_{}_count", i);
    for (std::size_t i = 0; i < scene.regions.size(); ++i) {
        if (scene.regions[i].hasMaterial()) names.push_back(fmt::format("region_{}_deposited", i));
    }
    if (hasObstacle(scene)) names.insert(names.end(), {"cd", "cl"});
    return names;
}

void SceneFigures::record(double done) {
    if (!hasObstacle(simulation_.scene()) || (done < doneAtLastSample_ + 2e-4 && done < 1)) return;
    doneAtLastSample_ = done;
    const FlowSample& sample = flowOf(simulation_)->observe();
    drag_.add(sample.cd);
    lift_.add(sample.cl);
}

std::vector<double> SceneFigures::pool(Communicator& ranks) {
    const Scene& scene = simulation_.scene();
    const auto sum = [&](std::vector<std::uint64_t>& counts) { counts = ranks.sum(std::move(counts)); };
    std::vector<double> figures(scene.detectors.size());
    if (!figures.empty()) {
        DetectorTallies& tallies = simulation_.find<Crossings>()->tallies();
        tallies.exchangeCounts(sum);
        for (std::size_t i = 0; i < figures.size(); ++i) figures[i] = tallies.read(i).count;
    }
    if (Emission* emission = emissionOf(simulation_)) {
        emission->exchangeCounts(
            [&](const std::string& /*name*/, std::vector<std::uint64_t>& counts) { sum(counts); });
        const EmissionTotals totals = emission->totals(0);
        for (std::size_t i = 0; i < scene.regions.size(); ++i) {
            if (scene.regions[i].hasMaterial()) figures.push_back(totals.regions[i].deposited);
        }
    }
    if (hasObstacle(scene)) figures.insert(figures.end(), {drag_.mean(), lift_.mean()});
    return figures;
}

}  // namespace gyro
