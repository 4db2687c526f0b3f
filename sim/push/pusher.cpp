#include "sim/push/pusher.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/push/stages.hpp"

namespace gyro {
namespace {

StepControl controlFor(const RunSettings& run) {
    const std::optional<double> tolerance = run.toleranceInUse();
    // The slack keeps a step that is exactly at a limit from counting as past it.
    if (!tolerance)
        return {.maxTurn = 1.001 * kTwoPi / kMinStepsPerOrbit, .lengthShare = 0.501, .maxCells = kInfinity};
    const double turn = maxTurnFor(run.integrator, *tolerance);
    return {.isAdaptive = true,
            .maxTurn = turn,
            .lengthShare = turn,
            .maxCells = 3 * turn,
            .skinShare = *tolerance / 100};
}

}  // namespace

Pusher::Pusher(const RunSettings& run, Sources sources)
    : run_(run), sources_(std::move(sources)), control_(controlFor(run)) {
    for (const std::shared_ptr<const Particles>& source : sources_) {
        ParticleStore& store = source->store();
        Scratch& scratch = scratch_.emplace_back();
        scratch.x = store.column<Vec3d>("stage.x");
        stagePoints_.push_back(scratch.x.data());
        if (!isRungeKutta(run.integrator)) continue;
        scratch.u = store.column<Vec3d>("stage.u");
        scratch.xSum = store.column<Vec3d>("stage.x_sum");
        scratch.uSum = store.column<Vec3d>("stage.u_sum");
    }
}

void Pusher::fitTo(Device& device, const Field& field) {
    std::vector<FieldFeature> features = field.features();
    const bool hasLocalElectricField = field.traits().electric;
    hasElectricField_ = hasLocalElectricField || field.uniformElectric() != Vec3d{};
    if (features.empty() && !hasLocalElectricField) uniformField_ = field.meanAt({});

    const auto isEverywhere = [](const FieldFeature& feature) {
        return feature.kind == FieldFeature::Kind::Everywhere;
    };
    for (const FieldFeature& feature : features) {
        if (isEverywhere(feature))
            control_.maxPathAnywhere = std::min(control_.maxPathAnywhere, control_.maxPathIn(feature));
    }
    std::erase_if(features, isEverywhere);
    features_ = Buffer<FieldFeature>(device, features);
    control_.features = features_.data();
    control_.featureCount = features_.size();

    if (!control_.isAdaptive || !hasLocalElectricField || !isRungeKutta(run_.integrator)) return;
    for (std::size_t i = 0; i < sources_.size(); ++i)
        scratch_[i].powerSum = sources_[i]->store().column<double>("stage.power_sum");
}

void Pusher::restart() {
    for (const std::shared_ptr<const Particles>& source : sources_) source->store().forgetStepExcess();
}

/// In a uniform field, a particle at rest turns the fastest.
bool Pusher::suitsEveryParticle(const Force& force, Interval step) const {
    return uniformField_ && control_.turnExcess2({}, *uniformField_, force, step.length) == 0;
}

void Pusher::planSubsteps(Stepper& stepper, Interval step) const {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        forEach(stepper.device(), stepper.moving(i).count,
                PlanSubstep{sources_[i]->view(), stepper.moving(i), stepper.forceOn(i), control_,
                            stepper.roundOf(i, step), stepper.laggards().fill(i).lengths});
    }
}

/// All sources take each stage together, so that no pass, which can be interrupted, comes after a last stage.
template <typename Method>
void Pusher::runStages(Stepper& stepper, Interval step) const {
    constexpr int kStagesBeforeFirstPass = Method::kStages - static_cast<int>(Method::kPassTimes.size());
    if (kStagesBeforeFirstPass == 0 || !stepper.isFirstRound()) stepper.sampleField(step, 0);
    if (!stepper.isFirstRound()) planSubsteps(stepper, step);
    for (int stage = 0; stage < Method::kStages; ++stage) {
        if (stage > 0)
            stepper.sampleField(
                step, Method::kPassTimes.at(static_cast<std::size_t>(stage - kStagesBeforeFirstPass)),
                stagePoints_);
        for (std::size_t i = 0; i < scratch_.size(); ++i) {
            const auto& [x, u, xSum, uSum, powerSum] = scratch_[i];
            const StageContext context{sources_[i]->view(),
                                       stepper.moving(i),
                                       {x.data(), u.data(), xSum.data(), uSum.data(), powerSum.data()},
                                       stepper.forceOn(i),
                                       stepper.roundOf(i, step)};
            if (stage < Method::kStages - 1) {
                forEach(stepper.device(), context.active.count, EarlyStage<Method>{context, stage});
                continue;
            }
            const bool checksStep = !suitsEveryParticle(context.force, step);
            const bool mayLag = !stepper.isFirstRound() || (checksStep && control_.isAdaptive);
            forEach(stepper.device(), context.active.count,
                    LastStage<Method>{context, control_, checksStep,
                                      mayLag ? stepper.laggards().fill(i) : LaggardsView{}});
        }
    }
}

void Pusher::apply(Stepper& stepper, Interval step) {
    if (run_.integrator == Integrator::Rk4) return runStages<Rk4Push>(stepper, step);
    if (run_.integrator == Integrator::Nystrom) return runStages<NystromPush>(stepper, step);
    // In crossed fields Boris has a false force, which grows as γ² and which no limit on the turn bounds.
    if (run_.integrator == Integrator::Boris && !(control_.isAdaptive && hasElectricField_))
        return runStages<BorisPush>(stepper, step);
    runStages<HigueraCaryPush>(stepper, step);
}

Words Pusher::warnings(const Stepper& stepper, std::span<const Moments> moments) const {
    Words warnings;
    for (std::size_t i = 0; i < moments.size(); ++i) {
        const std::string prefix = warningPrefix(sources_, i);
        if (const Tally& excess = moments[i].stepExcess; excess.count > 0) {
            warnings.push_back(fmt::format(
                "{}the step is too long for the field that {} met, by a factor of up to {:.3g}{}", prefix,
                formatCount(static_cast<std::int64_t>(excess.count), "particle"), excess.max,
                control_.isAdaptive ? ", even in ten million substeps. Raise run.steps."
                                    : ". Set run.tolerance, so that they take substeps."));
        }
        const double drift = std::hypot(moments[i].drift.mean(), moments[i].drift.deviation());
        if (drift > 0.01 && !stepper.wasElectricFieldEdited()) {
            warnings.push_back(fmt::format(
                "{}the energy has drifted by {:.0f}% rms, which is the integrator's error. {} run.tolerance.",
                prefix, 100 * drift, control_.isAdaptive ? "Lower" : "Take shorter steps, or set"));
        }
    }
    return warnings;
}

}  // namespace gyro
