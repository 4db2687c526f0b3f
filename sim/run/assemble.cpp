#include "sim/run/assemble.hpp"

#include "sim/cascade/cascade.hpp"
#include "sim/detect/crossings.hpp"
#include "sim/emission/emission.hpp"
#include "sim/field/electrodes/electrode_field.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/matter/model_limits.hpp"
#include "sim/push/aiming.hpp"
#include "sim/push/boundaries.hpp"
#include "sim/push/fused_steps.hpp"
#include "sim/push/radiation.hpp"
#include "sim/scene/compare.hpp"

namespace gyro {
namespace {

/// Whether it has detectors or electrodes.
bool hasSurfaces(const Scene& scene) {
    return !scene.detectors.empty() || !scene.conductors().empty();
}

void requireMemory(const Device& device, std::span<const Population> populations, std::size_t count,
                   std::size_t bytesEach) {
    const std::size_t available = device.availableBytes();
    const std::size_t limit = available / 100 * 95 / bytesEach;
    if (count <= limit) return;
    const auto fits = static_cast<std::int64_t>(
        parseNumber(fmt::format("{:.1e}", 0.9 * static_cast<double>(limit))).value_or(0));
    throw InputError("{}.count: {} need {} of memory, and this {} has {} free. Try {} or fewer{}.",
                     std::ranges::max_element(populations, {}, &Population::count)->key,
                     formatCount(static_cast<std::int64_t>(count), "particle"),
                     formatBytes(static_cast<std::size_t>(
                         std::min(1e19, static_cast<double>(count) * static_cast<double>(bytesEach)))),
                     device.backend() == Backend::Cuda ? "GPU" : "machine", formatBytes(available),
                     formatCount(fits), populations.size() > 1 ? " in all" : "");
}

/// A source whose count has not changed keeps its store.
Sources sourcesOf(const Scene& scene, const Stepper& running, std::size_t extraBytesEach) {
    std::vector<std::pair<std::string, SourceSettings>> settings;
    settings.reserve(scene.sourceCount());
    for (std::size_t i = 0; i < scene.sourceCount(); ++i)
        settings.emplace_back(scene.sourceKey(i), scene.source(i));
    std::vector<Population> populations =
        populationsOf(settings, static_cast<std::uint64_t>(scene.seed), running.partition());

    std::vector<std::shared_ptr<ParticleStore>> stores(populations.size());
    std::size_t added = 0;
    for (std::size_t i = 0; i < stores.size(); ++i) {
        const std::size_t count = populations[i].local.count;
        if (i < running.sources().size() && running.sources()[i]->count() == count)
            stores[i] = running.sources()[i]->sharedStore();
        added += stores[i] ? 0 : count;
    }
    requireMemory(running.device(), populations, added,
                  ParticleStore::kBytesEach + Stepper::kBytesEach + Pusher::kBytesEach +
                      sizeof(Moments) / (kReductionFanIn - 1) + extraBytesEach +
                      (scene.hasEmission() ? Emission::kBytesEach : 0) +
                      (hasSurfaces(scene) ? Crossings::kBytesEach : 0));

    Sources sources;
    for (Population& population : populations) {
        std::shared_ptr<ParticleStore>& store = stores[population.index];
        if (!store)
            store = atPlace(population.key + ".count", [&] {
                return std::make_shared<ParticleStore>(running.device(), population.local.count);
            });
        sources.push_back(std::make_shared<Particles>(running.device(), std::move(population), store));
    }
    return sources;
}

Field ownFieldOf(Device& device, const Scene& scene, const Field* earlier) {
    const Vec3d start = scene.hasParticles() ? scene.source(0).position : Vec3d{};
    return {device,
            {scene.field, scene.launch, static_cast<std::uint64_t>(scene.seed), start, scene.conductors()},
            earlier};
}

/// `flow` may be null.
Field withFlow(const Field& field, const FlowAction* flow) {
    std::vector<std::shared_ptr<FieldSource>> carried{flow != nullptr ? flow->fieldSource() : nullptr};
    std::erase(carried, nullptr);
    return field.with(carried);
}

Scales scalesOfScene(const Scene& scene, const Sources& sources, const Field& field, const FlowAction* flow) {
    std::vector<Solid> targets;
    targets.reserve(scene.regions.size());
    for (const RegionSettings& region : scene.regions) {
        if (!region.isHole()) targets.push_back(solidOf(region));
    }
    for (const DetectorSettings& detector : scene.detectors) {
        Solid& target = targets.emplace_back(solidOf(detector));
        target.half.z =
            std::min(target.half.x, target.half.y);  // A thickness of zero would call for endless digits.
    }
    Scales scales = scalesOf(scene.run, sources, field, targets);
    std::vector<const Population*> populations;
    for (const std::shared_ptr<const Particles>& source : sources) {
        populations.push_back(&source->population());
        std::ranges::copy(source->population().warnings, std::back_inserter(scales.warnings));
    }
    std::ranges::move(
        warningsOfMatter(scene.regions, populations, scene.emission.follow, scene.emission.cutoff),
        std::back_inserter(scales.warnings));
    std::ranges::move(warningsOfMeshes(scene.regions), std::back_inserter(scales.warnings));
    if (!scene.doses.empty() && !scene.hasEmission())
        scales.warnings.emplace_back("dose.0 stays empty and is not written, as no region has a material.");
    if (flow != nullptr) flow->fitScales(scales, scene.hasParticles());
    return scales;
}

/// Particles in flight keep the limits that were chosen when they set out, unless their targets have moved.
void keepLifeRules(Scales& scales, const Scene& scene, const Simulation& running) {
    for (std::size_t i = 0; i < scales.sources.size(); ++i) {
        const LifeRules& before = running.scales().sources[i].life;
        if (scene.regions == running.scene().regions && scene.detectors == running.scene().detectors)
            scales.sources[i].life.bounds = before.bounds;
        scales.sources[i].life.release = before.release;
    }
}

bool hasPitch(const Sources& sources) {
    return std::ranges::any_of(sources,
                               [](const auto& source) { return source->population().settings.hasPitch(); });
}

/// Whether the Pusher and the Boundaries, in a cheap field, are all that a step has to do.
bool fusesSteps(const Device& device, const Scene& scene, const Assembly& next) {
    const auto aimsAgain = [](const auto& source) {
        return source->population().settings.hasPitch() && source->population().settings.recycle;
    };
    if (next.actions.size() != (hasPitch(next.sources) ? 3 : 2) ||
        std::ranges::any_of(next.sources, aimsAgain) || scene.run.isGuided() ||
        scene.launch.stepping == Stepping::Staged)
        return false;
    if (scene.launch.stepping == Stepping::Auto && device.backend() == Backend::Cuda) {
        if (next.field.modeSum() != nullptr && scene.field.turbulence.placement != Placement::Auto)
            return false;
        for (const auto& [key, part] : scene.field.allParts()) {
            const auto* table = std::get_if<TablePart::Settings>(&part.settings);
            if (table != nullptr && table->read != ReadPath::Auto) return false;
        }
    }
    return FusedSteps::paysOff(device, next.field, next.sources) &&
           InlinedField::canHold(device, next.field, scene.field.turbulence);
}

/// Adds the actions of the phase Interact, in their order.
void addInteractions(Assembly& next, const Scene& scene, const Simulation& running, bool restart) {
    Device& device = running.device();
    Crossings* crossings = nullptr;
    if (hasSurfaces(scene)) {
        // Counts from before a change of the physics would be those of another experiment.
        const bool isSameExperiment =
            !next.restarts &&
            !differ(running.scene(), scene,
                    [](const SceneTable& /*table*/, const Key& key) { return key.role == Role::Physics; });
        auto action = std::make_unique<Crossings>(device, scene.detectors, scene.conductors(), next.sources,
                                                  scene.run.isGuided(),
                                                  scene.hasEmission() ? scene.emission.forcing : 1,
                                                  isSameExperiment ? running.find<Crossings>() : nullptr);
        crossings = action.get();
        next.actions.push_back(std::move(action));
    }
    if (scene.hasEmission()) {
        EmissionInputs inputs{scene.regions,
                              scene.emission,
                              scene.doses,
                              scene.launch,
                              static_cast<std::uint64_t>(scene.seed),
                              hasSurfaces(scene)};
        auto action = std::make_unique<Emission>(device, std::move(inputs), next.sources,
                                                 next.scales.openStep, emissionOf(running), restart);
        Emission& emission = *action;
        next.actions.push_back(std::move(action));
        if (scene.emission.follow)
            next.actions.push_back(std::make_unique<Cascade>(device, emission, crossings, next.sources,
                                                             next.field, running.find<Cascade>()));
    }
    if (scene.run.radiation)
        next.actions.push_back(std::make_unique<Radiation>(device, scene.run.isGuided()));
    if (hasSurfaces(scene)) next.actions.push_back(std::make_unique<Absorption>());
}

}  // namespace

Assembly assemble(const Scene& scene, const Simulation& running, bool restart, std::size_t extraBytesEach) {
    Device& device = running.device();
    const Scene& before = running.scene();
    Assembly next;
    next.restarts = restart || hasEffect(before, scene, {Effect::Restart});
    next.isBackward = scene.run.backward;
    next.isNewField = restart || scene.conductors() != before.conductors() || scene.seed != before.seed ||
                      hasEffect(before, scene, {Effect::Rebuild, Effect::Reload});

    std::unique_ptr<FlowAction> flow;
    if (scene.flow.enabled) {
        flow = std::make_unique<FlowAction>(
            device, scene.flowInputs(), running.find<FlowAction>(), next.restarts,
            scene.hasParticles() ? Communicator::alone() : running.flowSharers());
        next.restarts = flow->restarts();
    }
    next.sources = next.restarts ? sourcesOf(scene, running, extraBytesEach) : running.sources();
    // The pusher's columns are allocated before a table sizes itself by the free memory.
    auto pusher = std::make_unique<Pusher>(scene.run, next.sources);
    const Field* earlierField = running.sources().empty() ? nullptr : &running.field();
    next.field =
        withFlow(next.isNewField ? ownFieldOf(device, scene, earlierField) : running.field(), flow.get());
    pusher->fitTo(device, next.field);
    next.hasSubsteps = scene.run.toleranceInUse().has_value();
    next.scales = scalesOfScene(scene, next.sources, next.field, flow.get());
    if (!next.restarts) keepLifeRules(next.scales, scene, running);

    // The actions. Within a phase, they run in this order.
    if (flow) next.actions.push_back(std::move(flow));
    if (hasPitch(next.sources))
        next.actions.push_back(std::make_unique<Aiming>(device, next.sources, next.field, next.isBackward));
    const Pusher& pushing = *pusher;
    next.actions.push_back(std::move(pusher));
    addInteractions(next, scene, running, restart);
    auto boundaries = std::make_unique<Boundaries>(device, next.field);
    const Boundaries& bounding = *boundaries;
    next.actions.push_back(std::move(boundaries));
    if (fusesSteps(device, scene, next))
        next.fused = std::make_shared<FusedSteps>(device, next.field, next.sources, pushing, bounding);
    return next;
}

Scales scalesAtStart(const Simulation& simulation) {
    return scalesOfScene(simulation.scene(), simulation.sources(), simulation.field(),
                         simulation.find<FlowAction>());
}

Field fieldOf(Device& device, const Scene& scene) {
    const auto flow = scene.flow.enabled
                          ? std::make_unique<FlowAction>(device, scene.flowInputs(), nullptr, true)
                          : nullptr;
    return withFlow(ownFieldOf(device, scene, nullptr), flow.get());
}

Scene resolvedSceneOf(const Simulation& simulation) {
    Scene scene = simulation.scene();
    const Scales& scales = simulation.scales();
    if (!scene.isFlowAlone()) {
        scene.run.tolerance = scene.run.toleranceInUse();
        scene.run.duration = scales.duration;
        scene.run.steps = scales.steps;
    }
    for (std::size_t i = 0; i < scene.sourceCount(); ++i) {
        const LifeRules& life = scales.sources[i].life;
        scene.source(i).release = life.release;
        if (std::isfinite(life.bounds)) scene.source(i).bounds = life.bounds;
    }
    if (const Emission* emission = emissionOf(simulation)) emission->fillIn(scene.regions, scene.emission);
    if (const auto* electrodes = simulation.field().find<ElectrodeField>()) {
        const NodeBox box = electrodes->problem()->grid().box;
        scene.field.electrodes = {box.center, box.size, vecCast<double>(box.cells), box.walls};
    }
    if (const Flow* flow = flowOf(simulation)) flow->fillIn(scene.flow, scene.obstacle);
    const std::vector<const TableField*> tables = simulation.field().tables();
    for (std::size_t i = 0; TableSettings* table : scene.field.tables())
        *table = tables[i++]->table()->report()->settings;

    if (simulation.fusesSteps()) scene.launch.stepping = Stepping::Fused;
    const KernelReport kernel = simulation.field().report();
    const bool onGpu = kernel.threads > 0;  // Otherwise no placement is at work, and any stands for `auto`.
    Placement& placement = scene.field.turbulence.placement;
    if (placement == Placement::Auto)
        placement = onGpu || isPaired(kernel.placement) ? kernel.placement : Placement::Shared;
    if (onGpu) {
        scene.launch.threads = kernel.threads;
        if (kernel.placement != Placement::Literal && kernel.placement != Placement::Tensor &&
            !isPaired(kernel.placement))
            scene.launch.points = kernel.pointsPerThread;
    }
    return scene;
}

}  // namespace gyro
