#include "sim/run/simulation.hpp"

#include "sim/base/error.hpp"
#include "sim/base/stopwatch.hpp"
#include "sim/base/text.hpp"
#include "sim/field/turbulence/turbulence.hpp"
#include "sim/scene/compare.hpp"
#include "sim/scene/validate.hpp"

namespace gyro {
namespace {

Scene validated(const Scene& scene) {
    validate(scene);
    return scene;
}

}  // namespace

Scene AutoTuning::appliedTo(Scene scene) const {
    if (scene.field.turbulence.placement == Placement::Auto)
        scene.field.turbulence.placement = static_cast<Placement>(placement);
    if (bands == 0 || !scene.field.table.gigabytes) return scene;
    scene.field.table.gigabytes.reset();
    scene.field.table.cells = tableCells;
    scene.field.table.bands = bands;
    return scene;
}

Moments momentsOf(std::vector<Moments> branches) {
    const Moments moments = Reduction<Moments>::merged(std::move(branches));
    if (!std::isfinite(moments.kinetic.sum) || !isFinite(moments.meanOffset()))
        throw InputError("run.steps: the orbits ran out of the range of numbers. Take shorter steps.");
    return moments;
}

Simulation::Simulation(Device& device, const Scene& scene, std::size_t extraBytesEach, Partition partition)
    : device_(device),
      extraBytesEach_(extraBytesEach),
      partition_(partition),
      scene_(validated(scene)),
      population_(populationOf(scene, partition_)),
      particles_(allocate(scene, population_)),
      field_(device, scene),
      flow_(scene.flow.enabled
                ? std::make_unique<Flow>(device, Flow::Plan(device, scene.flowInputs(), nullptr, true))
                : nullptr),
      scales_(scalesOf(scene, field_, population_, flowSetup())),
      emission_(emissionFor(scene, population_.ids, scales_, nullptr)) {
    followFlow();
    restartParticles();
}

Particles Simulation::allocate(const Scene& scene, const Population& population) const {
    const std::size_t bytesEach = Particles::kBytesEach + sizeof(Moments) / (kReductionFanIn - 1) +
                                  extraBytesEach_ + (scene.regions.empty() ? 0 : Emission::kBytesEach);
    const std::size_t available = device_.availableBytes();
    const std::size_t max = available / 100 * 95 / bytesEach;
    if (population.ids.count > max) {
        const auto fits = static_cast<std::int64_t>(
            parseNumber(fmt::format("{:.1e}", 0.9 * static_cast<double>(max))).value_or(0));
        throw InputError("particles.count: {} need {} of memory, and this {} has {} free. Try {} or fewer.",
                         formatCount(static_cast<std::int64_t>(population.ids.count), "particle"),
                         formatBytes(population.ids.count * bytesEach),
                         device_.backend() == Backend::Cuda ? "GPU" : "machine", formatBytes(available),
                         formatCount(fits));
    }
    return atPlace("particles.count", [&] { return Particles(device_, population.ids.count); });
}

std::unique_ptr<Emission> Simulation::emissionFor(const Scene& scene, IdRange ids, const Scales& scales,
                                                  const Emission* earlier) const {
    if (scene.regions.empty()) return nullptr;
    auto emission = std::make_unique<Emission>(device_, scene, ids, earlier);
    for (std::size_t i = 0; i < scene.regions.size(); ++i) {
        const double path =
            std::min(kLightSpeed * scales.openStep, 2 * length(solidOf(scene.regions[i]).half));
        const double mean =
            emission->matter().highestRate(i) * path / static_cast<double>(scene.emission.thinning);
        if (mean > kMaxPoissonMean) {
            throw InputError(
                "region.{}.rate: one primary could emit {:.2g} secondaries in one step, which would take "
                "years. Lower the rate, or set emission.thinning.",
                i, mean);
        }
    }
    return emission;
}

bool Simulation::apply(const Scene& scene, bool restart) {
    validate(scene);
    bool restarts = restart || hasEffect(scene_, scene, {Effect::Restart});
    std::optional<Flow::Plan> plan;
    if (scene.flow.enabled)
        restarts = plan.emplace(device_, scene.flowInputs(), flow_.get(), restarts).restarts;
    std::optional<Population> population;
    std::optional<Particles> particles;
    std::optional<Field> field;
    if (restarts) population = populationOf(scene, partition_);
    if (population && population->ids.count != particles_.count()) particles = allocate(scene, *population);
    if (restart || scene.seed != scene_.seed || hasEffect(scene_, scene, {Effect::Rebuild, Effect::Reload}))
        field.emplace(device_, scene, &field_);
    Scales scales = scalesOf(scene, field ? *field : field_, population ? *population : population_,
                             plan ? &plan->setup : nullptr);

    std::unique_ptr<Emission> emission = emissionFor(scene, population ? population->ids : population_.ids,
                                                     scales, restart ? nullptr : emission_.get());

    std::unique_ptr<Flow> flow =
        plan && plan->needsOwnArrays ? std::make_unique<Flow>(device_, *plan) : nullptr;

    // All that can be refused is done.
    if (plan && !flow) {
        flow_->apply(std::move(*plan));
    } else {
        flow_ = std::move(flow);
    }
    if (!restarts) {
        // Particles in flight keep the limits that were chosen when they set out.
        if (scene.regions == scene_.regions) scales.life.bounds = scales_.life.bounds;
        scales.life.release = scales_.life.release;
    }
    if (steps_ > 0 && scene.field.uniform.electric != scene_.field.uniform.electric)
        electricFieldEdited_ = true;
    scene_ = scene;
    scales_ = std::move(scales);
    emission_ = std::move(emission);
    if (population) population_ = std::move(*population);
    if (particles) particles_ = std::move(*particles);
    if (field) {
        field_ = std::move(*field);
        fieldAtParticlesKnown_ = false;
        passSeconds_ = 0;
    }
    followFlow();
    if (restarts) restartParticles();
    return restarts;
}

void Simulation::reset() {
    if (flow_) flow_->restart();
    scales_ = scalesOf(scene_, field_, population_, flowSetup());
    restartParticles();
}

void Simulation::followFlow() {
    field_.follow(flow_.get());
    const std::size_t count = field_.isCarried() ? particles_.count() : 0;
    if (count == carriedElectric_.size()) return;
    carriedElectric_ = Buffer<Vec3d>(device_, count);
    carriedElectric_.zero();
}

void Simulation::restartParticles() {
    flowStepsDue_ = 0;
    particles_.emit(population_, scales_.life.release);
    if (emission_) emission_->restart();
    time_ = 0;
    steps_ = 0;
    electricFieldEdited_ = false;
    fieldAtParticlesKnown_ = false;
}

void Simulation::fieldPass(const Vec3d* points, Vec3d* field) {
    fieldAtParticlesKnown_ = false;
    const bool timed = std::exchange(timesNextPass_, false);
    if (timed) device_.finish();
    const Stopwatch watch;
    field_.evaluate(points, field, particles_.count(), carriedElectric_.data());
    if (timed) {
        device_.finish();
        passSeconds_ = watch.seconds();
    }
    fieldAtParticlesKnown_ = true;
}

void Simulation::timeOnePass() {
    timeNextPass();
    fieldPass(particles_.view().x, particles_.view().b);
}

void Simulation::advanceTo(double time) {
    const double chargeOverMass = population_.species.charge / population_.species.mass;
    const Force force{chargeOverMass, scene_.field.uniform.electric * (chargeOverMass / kLightSpeed),
                      carriedElectric_.data()};
    const Interval step{time, time - time_};
    // The flow goes first, and stands still while the particles take their step.
    const double flowStepsDue = flow_ ? flowStepsDue_ + step.length / flow_->secondsPerStep() : 0;
    if (flow_) flow_->advanceTo(std::llround(std::min(flowStepsDue, 1e18)));
    if (emission_) emission_->beginStep(particles_.view());
    particles_.move(
        scene_.run.integrator, [this](const Vec3d* points, Vec3d* field) { fieldPass(points, field); }, force,
        step);
    if (emission_) emission_->finishStep(particles_.view(), force, step, scales_.life, secondarySink_);
    particles_.age(scales_.life, step);
    time_ = time;
    flowStepsDue_ = flowStepsDue;
    ++steps_;
}

void Simulation::takeStep(std::int64_t index) {
    advanceTo(scales_.duration * (static_cast<double>(index) / static_cast<double>(scales_.steps)));
}

std::int64_t Simulation::stepsOfRunDone() const {
    const double share = scales_.duration > 0 ? std::min(time_ / scales_.duration, 1.0) : 0;
    return static_cast<std::int64_t>(std::floor(share * static_cast<double>(scales_.steps) + 1e-3));
}

void Simulation::serialize(Archive& archive) {
    if (flow_) {
        // A flow that was edited on its way has kept the step that it began with.
        double speed = flow_->setup().speed;
        archive.value("flow.speed", speed);
        if (speed != flow_->setup().speed) {
            Flow::Plan plan(device_, scene_.flowInputs(), flow_.get(), true);
            plan.setup = FlowSetup::of(scene_.flowInputs(), speed);
            flow_->apply(std::move(plan));
            scales_ = scalesOf(scene_, field_, population_, flowSetup());
        }
        flow_->serialize(archive);
        archive.value("flow.steps_due", flowStepsDue_);
    }
    archive.value("time", time_);
    archive.value("steps", steps_);
    archive.value("run.duration", scales_.duration);
    archive.value("run.steps", scales_.steps);
    archive.value("particles.bounds", scales_.life.bounds);
    archive.value("particles.release", scales_.life.release);
    archive.flag("particles.b_known", fieldAtParticlesKnown_);
    archive.flag("field.electric_edited", electricFieldEdited_);
    particles_.serialize(archive);
    if (emission_) emission_->serialize(archive);
}

void Simulation::ensureFieldAtParticles() {
    // A step's last pass is within half a step of the particles, which serves for pitch angles and colours.
    if (!fieldAtParticlesKnown_) fieldPass(particles_.view().x, particles_.view().b);
}

std::vector<Moments> Simulation::measureBranches() {
    ensureFieldAtParticles();
    const ParticleView view = particles_.view();
    const Vec3d pull =
        scene_.field.uniform.electric * (population_.species.charge / population_.species.restEnergy());
    return reduction_.branches(device_, particles_.count(),
                               AddToMoments{view, population_.source.position, scene_.field.meanAxis(), pull,
                                            time_, !field_.isCarried()},
                               partition_.blockOf(population_.count));
}

EmissionTotals Simulation::emissionTotals(std::size_t channels) {
    return emission_ ? emission_->totals(particles_.view(), channels) : EmissionTotals{};
}

std::vector<std::string> Simulation::warnings(const Moments& moments) const {
    std::vector<std::string> all = scales_.warnings;
    for (const std::string& warning : flow_ ? flow_->warnings() : std::vector<std::string>())
        all.push_back(warning);
    if (const Table* table = field_.table();
        table != nullptr && table->bake() != nullptr && moments.flying() > 0) {
        const auto corner = [&](double Tally::* end) {
            return population_.source.position +
                   Vec3d{moments.offset[0].*end, moments.offset[1].*end, moments.offset[2].*end};
        };
        if (!table->view().locate(0, corner(&Tally::min)).inside ||
            !table->view().locate(0, corner(&Tally::max)).inside)
            all.emplace_back(
                "particles have left the baked box, and its field is zero outside. Widen it with "
                "field.table.spacing.");
    }
    const double drift = std::hypot(moments.drift.mean(), moments.drift.deviation());
    if (!electricFieldEdited_ && drift > 0.02) {
        all.push_back(fmt::format(
            "the energy has drifted by {:.0f}% rms, which is the integrator's error. Take shorter steps{}.",
            100 * drift, scene_.run.integrator == Integrator::Boris ? "" : ", or use the boris integrator"));
    }
    return all;
}

AutoTuning Simulation::choices() {
    const Scene resolved = resolvedScene();
    AutoTuning made;
    if (field_.report().threads > 0)
        made.placement = static_cast<std::int64_t>(resolved.field.turbulence.placement);
    if (scene_.field.table.isBaked()) {
        made.bands = resolved.field.table.bands.value_or(0);
        made.tableCells = resolved.field.table.cells.value_or(Vec3d{});
    }
    return made;
}

Scene Simulation::resolvedScene() {
    Scene scene = scene_;
    scene.run.duration = scales_.duration;
    scene.run.steps = scales_.steps;
    scene.particles.release = scales_.life.release;
    if (std::isfinite(scales_.life.bounds)) scene.particles.bounds = scales_.life.bounds;
    if (emission_) emission_->fillIn(scene);
    if (flow_) flow_->fillIn(scene.flow, scene.obstacle);
    if (const Table* table = field_.table()) scene.field.table = table->report()->settings;
    if (scene.isFlowAlone()) scene.run = scene_.run;

    const KernelReport kernel = field_.report();
    const bool onGpu = kernel.threads > 0;  // Otherwise no placement is at work, and any stands for `auto`.
    if (scene.field.turbulence.placement == Placement::Auto)
        scene.field.turbulence.placement = onGpu ? kernel.placement : Placement::Shared;
    if (onGpu) {
        scene.launch.threads = kernel.threads;
        if (kernel.placement != Placement::Literal && kernel.placement != Placement::Tensor)
            scene.launch.points = kernel.pointsPerThread;
    }
    return scene;
}

}  // namespace gyro
