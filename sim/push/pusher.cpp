#include "sim/push/pusher.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/push/stages.hpp"

namespace gyro {
namespace {

StepControl controlFor(const RunSettings& run) {
    const std::optional<double> tolerance = run.toleranceInUse();
    // The slack keeps a step that is exactly at a limit from counting as past it.
    if (!tolerance)
        return {.isGuided = run.isGuided(),
                .maxTurn = 1.001 * kTwoPi / kMinStepsPerOrbit,
                .lengthShare = 0.501,
                .maxCells = kInfinity};
    const double turn = maxTurnFor(run.integrator, *tolerance);
    return {.isAdaptive = true,
            .isGuided = run.isGuided(),
            .maxTurn = turn,
            .lengthShare = run.isGuided() ? 2 * turn : turn,  // Its six stages allow a longer step.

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
        if (run.isGuided()) scratch.u = store.column<Vec3d>("stage.u");
        if (!isRungeKutta(run.integrator)) continue;
        scratch.u = store.column<Vec3d>("stage.u");
        scratch.xSum = store.column<Vec3d>("stage.x_sum");
        scratch.uSum = store.column<Vec3d>("stage.u_sum");
    }
}

void Pusher::fitTo(Device& device, const Field& field) {
    const std::vector<FieldFeature> features = field.features();
    traits_ = field.traits();
    const bool hasLocalElectricField = traits_.electric;
    hasElectricField_ = hasLocalElectricField || field.uniformElectric() != Vec3d{};
    if (features.empty() && !hasLocalElectricField && !traits_.limitsSteps && !traits_.variesInTime &&
        !run_.isGuided())
        uniformField_ = field.meanAt({});
    if (run_.isGuided()) guidingCentres_ = std::make_unique<GuidingCentres>(device, sources_, field);
    if (run_.isGuided() || traits_.mayBeUndefined) stopped_.emplace(device, 1);
    undefinedParts_ = field.undefinedFlags();
    for (std::size_t i = 0; i < sources_.size() && traits_.limitsSteps; ++i)
        scratch_[i].paces = sources_[i]->store().column<double>("stage.pace");

    features_ = Buffer<FieldFeature>(device, control_.takeEverywhere(features));
    control_.features = features_.data();
    control_.featureCount = features_.size();

    if (!control_.isAdaptive || !hasLocalElectricField || !isRungeKutta(run_.integrator)) return;
    for (std::size_t i = 0; i < sources_.size(); ++i)
        scratch_[i].powerSum = sources_[i]->store().column<double>("stage.power_sum");
}

void Pusher::restart() {
    for (const std::shared_ptr<const Particles>& source : sources_) source->store().forgetStepExcess();
    if (stopped_) stopped_->clear();
    if (guidingCentres_) guidingCentres_->faults().clear();
}

void Pusher::serialize(Archive& archive) {
    if (!stopped_) return;
    stopped_->serialize(archive, "push.stopped");
    undefinedParts_->serialize(archive, "field.undefined_parts");
    if (guidingCentres_) guidingCentres_->faults().serialize(archive, "push.guiding_centre_faults");
}

/// In a uniform field, a particle at rest turns the fastest.
bool Pusher::suitsEveryParticle(const Force& force, Interval step) const {
    return uniformField_ && control_.turnExcess2({}, *uniformField_, force, step.length) == 0;
}

void Pusher::findPaces(Stepper& stepper, Interval step) const {
    for (std::size_t i = 0; i < sources_.size() && traits_.limitsSteps; ++i) {
        const ActiveList moving = stepper.moving(i);
        if (moving.count == 0) continue;
        stepper.device().zero(scratch_[i].paces.data(), moving.count * sizeof(double));
        stepper.field().limitSteps({sources_[i]->view(), moving, stepper.forceOn(i), stepper.roundOf(i, step),
                                    control_.maxTurn, control_.skinShare, control_.isAdaptive,
                                    control_.isGuided, scratch_[i].paces.data()});
    }
}

void Pusher::planSubsteps(Stepper& stepper, Interval step) const {
    findPaces(stepper, step);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        forEach(stepper.device(), stepper.moving(i).count,
                PlanSubstep{sources_[i]->view(), stepper.moving(i), stepper.forceOn(i), control_,
                            stepper.roundOf(i, step), stepper.laggards().fill(i).lengths,
                            scratch_[i].paces.data()});
    }
}

StageContext Pusher::contextOf(Stepper& stepper, std::size_t source, Interval step) const {
    const Scratch& own = scratch_[source];
    return {sources_[source]->view(),
            stepper.moving(source),
            {own.x.data(), own.u.data(), own.xSum.data(), own.uSum.data(), own.powerSum.data(),
             own.powerSum.data() != nullptr},
            stepper.forceOn(source),
            stepper.roundOf(source, step)};
}

template <typename Method>
void Pusher::runLastStage(Stepper& stepper, Interval step) const {
    if (stepper.isFirstRound()) findPaces(stepper, step);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        const StageContext context = contextOf(stepper, i, step);
        const bool checksStep = !suitsEveryParticle(context.force, step);
        const bool mayLag = !stepper.isFirstRound() || ((checksStep || stopped_) && control_.isAdaptive);
        forEach(stepper.device(), context.active.count,
                LastStage<Method>{
                    context,
                    {context.step, control_, checksStep, mayLag ? stepper.laggards().fill(i) : LaggardsView{},
                     scratch_[i].paces.data(), stoppedFlag(), traits_.variesInTime}});
    }
}

/// All sources take each stage together, so that no pass, which can be interrupted, comes after a last stage.
template <typename Method>
void Pusher::runStages(Stepper& stepper, Interval step) const {
    constexpr int kStagesBeforeFirstPass = kStartsWithPass<Method> ? 0 : 1;
    if (kStagesBeforeFirstPass == 0 || !stepper.isFirstRound()) stepper.sampleField(step, 0);
    if (!stepper.isFirstRound()) planSubsteps(stepper, step);
    for (int stage = 0; stage < Method::kStages; ++stage) {
        if (stage > 0)
            stepper.sampleField(
                step, Method::kPassTimes.at(static_cast<std::size_t>(stage - kStagesBeforeFirstPass)),
                stagePoints_);
        for (std::size_t i = 0; i < sources_.size() && stage < Method::kStages - 1; ++i)
            forEach(stepper.device(), stepper.moving(i).count,
                    EarlyStage<Method>{contextOf(stepper, i, step), stage});
    }
    if (std::is_same_v<Method, BorisPush> && !traits_.magnetic && !hasElectricField_)
        return runLastStage<CoastingPush>(stepper, step);
    runLastStage<Method>(stepper, step);
}

void Pusher::runGuidingCentres(Stepper& stepper, Interval step) {
    if (!stepper.isFirstRound()) {
        stepper.sampleField(step, 0);
        planSubsteps(stepper, step);
    }
    for (std::size_t i = 0; i < sources_.size(); ++i)
        guidingCentres_->advance(stepper.field(), i, contextOf(stepper, i, step));
    stepper.sampleField(step, 1, stagePoints_);
    for (std::size_t i = 0; i < sources_.size(); ++i) guidingCentres_->finish(i, contextOf(stepper, i, step));
    runLastStage<GuidingCentrePush>(stepper, step);
}

Integrator Pusher::integrator() const {
    // In crossed fields Boris has a false force, which grows as γ² and which no limit on the turn bounds.
    const bool isReplaced = run_.integrator == Integrator::Boris && control_.isAdaptive && hasElectricField_;
    return isReplaced ? Integrator::HigueraCary : run_.integrator;
}

void Pusher::apply(Stepper& stepper, Interval step) {
    if (run_.isGuided()) return runGuidingCentres(stepper, step);
    withMethod(integrator(), [&]<typename Method>() { runStages<Method>(stepper, step); });
}

Words Pusher::warnings(const Stepper& stepper, std::span<const Moments> moments) const {
    Words warnings = guidingCentres_ ? guidingCentres_->warnings() : Words();
    if (stopped_ && stopped_->read().front() != 0) {
        const Words parts = stepper.field().undefinedParts();
        for (const std::string& key : parts)
            warnings.push_back(
                key + " has a value that is not finite, and particles that met it were stopped there.");
        if (parts.empty())
            warnings.emplace_back(
                run_.isGuided()
                    ? "particles were stopped where the field is not adiabatic at all: it is zero, or "
                      "changes within a gyro-radius. Choose another run.integrator."
                    : "particles were stopped where their orbits ran out of the range of numbers.");
    }
    for (std::size_t i = 0; i < moments.size(); ++i) {
        const std::string prefix = warningPrefix(sources_, i);
        if (const Tally& excess = moments[i].stepExcess; excess.count > 0) {
            warnings.push_back(fmt::format(
                "{}the step is too long for the field that {} met, by a factor of up to {:.3g}{}{}", prefix,
                formatCount(static_cast<std::int64_t>(excess.count), "particle"), excess.max,
                traits_.limitsSteps && !control_.isAdaptive ? ", or far more if its formulas change quickly"
                                                            : "",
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
