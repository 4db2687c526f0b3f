#include "sim/push/stepper.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/push/fused_steps.hpp"

namespace gyro {

void Stepper::adopt(Assembly next) {
    std::vector<Samples> samples(next.sources.size());
    for (std::size_t i = 0; i < samples.size() && next.field.traits().electric; ++i)
        samples[i].electric = next.sources[i]->store().column<Vec3d>("particles.e");

    const bool needsLaggards = next.hasSubsteps || next.fused || (isOpen() && !next.restarts);
    Laggards laggards = needsLaggards ? Laggards(device_, next.sources) : Laggards();

    if (steps_ > 0 && next.field.uniformElectric() != field().uniformElectric())
        wasElectricFieldEdited_ = true;
    if (steps_ > 0 && next.field.traits().electric != field().traits().electric)
        wasElectricFieldEdited_ = true;
    if (next.isNewField) {
        isFieldAtParticlesKnown_ = false;
        passSeconds_ = 0;
    }
    std::ranges::stable_sort(next.actions, {}, &StepAction::phase);
    parts_ = std::move(next);
    samples_ = std::move(samples);
    laggards_ = std::move(laggards);
    for (const std::unique_ptr<StepAction>& action : parts_.actions) action->commit();
    if (parts_.restarts) restart(scales());
}

void Stepper::restart(Scales scales) {
    parts_.scales = std::move(scales);
    for (std::size_t i = 0; i < sources().size(); ++i)
        sources()[i]->emit(parts_.scales.sources[i].life.release);
    for (const std::unique_ptr<StepAction>& action : parts_.actions) action->restart();
    laggards_.clear();
    openStep_ = {};
    openStride_.clear();
    time_ = 0;
    steps_ = 0;
    isFieldAtParticlesKnown_ = wasElectricFieldEdited_ = false;
}

Interval Stepper::roundOf(std::size_t source, Interval step) const {
    step.direction = direction();
    if (round_ != Round::First) step.lags = laggards_.lags(source);
    if (round_ == Round::Later) step.lengths = laggards_.lengths(source);
    return step;
}

/// Tells whether any particle is left lagging.
bool Stepper::runRound(Interval step) {
    const auto run = [&](Phase first, Phase last) {
        for (const std::unique_ptr<StepAction>& action : parts_.actions) {
            if (action->phase() >= first && action->phase() <= last) action->apply(*this, step);
        }
    };
    bool hasLaggards = false;
    try {
        for (const std::unique_ptr<StepAction>& action : parts_.actions) action->beginRound(*this);
        run(isFirstRound() ? Phase::AdvanceFields : Phase::Push, Phase::Push);
        hasLaggards = laggards_.countNext();
        if (hasLaggards && isFirstRound()) round_ = Round::FirstWithLaggards;
        run(Phase::Interact, Phase::Boundaries);
    } catch (...) {
        round_ = Round::First;
        throw;
    }
    round_ = Round::First;
    return hasLaggards;
}

void Stepper::runLaterRounds(Interval step, bool hasLaggards) {
    while (hasLaggards) {
        device_.throwIfInterrupted();
        laggards_.beginRound();
        round_ = Round::Later;
        hasLaggards = runRound(step);
    }
}

void Stepper::finishStep(bool hasLaggards) {
    runLaterRounds({openStep_[0], openStep_[1]}, hasLaggards);
    time_ = std::exchange(openStep_, {})[0];
    countSteps(1);
}

void Stepper::finishStride(bool isResumed) {
    isFieldAtParticlesKnown_ = false;
    parts_.fused->take(*this, openStride_, isResumed);
    isFieldAtParticlesKnown_ = true;
    const std::int64_t steps = openSteps();
    time_ = std::exchange(openStride_, {}).back();
    countSteps(steps);
}

void Stepper::stageFirstOpenStep() {
    const Interval step{openStride_[1], openStride_[1] - openStride_[0]};
    const auto steps = static_cast<std::uint32_t>(openSteps());
    const auto forEachParticle = [&](bool hasRun) {
        for (std::size_t i = 0; i < sources().size(); ++i)
            forEach(device_, sources()[i]->count(),
                    StageStepOfStride{sources()[i]->view(), laggards_.fill(i), step.end, step.length, steps,
                                      hasRun});
    };
    forEachParticle(false);
    laggards_.relist(steps);
    try {
        runLaterRounds(step, laggards_.countNext());
    } catch (const Interrupted&) {
        forEachParticle(true);
        throw;
    }
    forEachParticle(true);
    time_ = step.end;
    openStride_.erase(openStride_.begin(), steps > 1 ? openStride_.begin() + 1 : openStride_.end());
    countSteps(1);
}

void Stepper::finishWhatIsOpen() {
    if (openSteps() > 0 && fusesSteps()) return finishStride(true);
    while (openSteps() > 0) stageFirstOpenStep();
    if (!isOpen()) return;
    laggards_.relist();
    finishStep(laggards_.countNext());
}

void Stepper::advanceThrough(std::span<const double> ends) {
    if (isOpen()) {
        finishWhatIsOpen();
        ends = {std::ranges::upper_bound(ends, time_), ends.end()};
    }
    while (fusesSteps() && !ends.empty()) {
        // A stride has no pass that could be timed, so it gets one now and then.
        if (timesNextPass_ && (passSeconds_ == 0 || sinceTimedPass_.seconds() > 50 * passSeconds_))
            sampleField({time_}, 1);
        const std::span<const double> own = ends.first(std::min<std::size_t>(ends.size(), kLongestStride));
        ends = ends.subspan(own.size());
        openStride_.assign(1, time_);
        openStride_.insert(openStride_.end(), own.begin(), own.end());
        finishStride(false);
    }
    for (const double end : ends) {
        const bool hasLaggards = runRound({end, end - time_});
        for (const std::unique_ptr<StepAction>& action : parts_.actions) action->keepStep();
        openStep_ = {end, end - time_};
        finishStep(hasLaggards);
    }
}

void Stepper::takeSteps(std::int64_t first, std::int64_t count) {
    std::vector<double> ends(static_cast<std::size_t>(count));
    for (double& end : ends) end = timeOfStep(first++);
    advanceThrough(ends);
}

void Stepper::keepFootprints(std::span<const std::size_t> counts, std::size_t length) {
    for (std::size_t i = 0; i < samples_.size(); ++i) {
        const std::size_t count = i < counts.size() && length > 1 ? counts[i] : 0;
        Buffer<Footprint>& points = samples_[i].footprints;
        if (points.size() < count * length) points = Buffer<Footprint>(device_, count * length);
        if (count > 0) device_.zero(points.data(), count * length * sizeof(Footprint));
        samples_[i].kept = {points.data(), count, static_cast<int>(length)};
    }
}

/// Compacts the active lists, if that is due.
void Stepper::countSteps(std::int64_t steps) {
    if (!compactsWithin(std::exchange(steps_, steps_ + steps), steps)) return;
    if (std::ranges::none_of(parts_.actions,
                             [this](const auto& action) { return action->endsParticles(*this); }))
        return;
    for (std::size_t i = 0; i < sources().size(); ++i) {
        if (!scales().sources[i].life.recycle) sources()[i]->store().compact();
    }
}

double Stepper::timeOfStep(std::int64_t index) const {
    return scales().duration * (static_cast<double>(index) / static_cast<double>(scales().steps));
}

std::int64_t Stepper::stepsReached() const {
    const double share = scales().duration > 0 ? time_ / scales().duration : 0;
    return static_cast<std::int64_t>(
        std::floor(std::min(share * static_cast<double>(scales().steps), 1e16) + 1e-3));
}

bool Stepper::isIdle() const {
    return std::ranges::all_of(sources(), [](const auto& source) { return source->active().count == 0; }) &&
           std::ranges::none_of(parts_.actions, &StepAction::runsWithoutParticles);
}

void Stepper::skipTo(std::int64_t index) {
    steps_ += index - stepsOfRunDone();
    time_ = timeOfStep(index);
}

void Stepper::serializeStride(Archive& archive) {
    std::int64_t steps = openSteps();
    if (archive.isRestoring() ? !archive.has("open_stride.steps") : steps == 0) return;
    archive.value("open_stride.steps", steps);
    if (steps < 1 || steps > kLongestStride) throw InputError("open_stride.steps is out of range.");
    openStride_.resize(static_cast<std::size_t>(steps) + 1);
    archive.items("open_stride.times", {}, openStride_.size(), sizeof(double),
                  [&](std::size_t first, std::span<char> bytes) {
                      if (archive.isRestoring()) std::memcpy(&openStride_[first], bytes.data(), bytes.size());
                      if (!archive.isRestoring())
                          std::memcpy(bytes.data(), &openStride_[first], bytes.size());
                  });
}

void Stepper::serialize(Archive& archive) {
    // An action may bring its columns up to date here, so the actions go first.
    for (const std::unique_ptr<StepAction>& action : parts_.actions) action->serialize(archive);
    archive.value("time", time_);
    archive.value("steps", steps_);
    if (archive.has("open_step")) archive.value("open_step", openStep_);
    serializeStride(archive);
    // A scene with staged, fixed steps has no laggards of its own, but can be handed an open stride.
    if (archive.isRestoring() && isOpen()) laggards_ = Laggards(device_, sources());
    archive.value("run.duration", parts_.scales.duration);
    archive.value("run.steps", parts_.scales.steps);
    archive.flag("particles.b_known", isFieldAtParticlesKnown_);
    archive.flag("field.electric_edited", wasElectricFieldEdited_);
    for (std::size_t i = 0; i < sources().size(); ++i) {
        const Population& population = sources()[i]->population();
        archive.value(population.sectionName("particles.bounds"), parts_.scales.sources[i].life.bounds);
        archive.value(population.sectionName("particles.release"), parts_.scales.sources[i].life.release);
        sources()[i]->serialize(archive);
    }
}

Words Stepper::warnings(std::span<const Moments> moments) const {
    Words all = scales().warnings;
    Bounds cloud;
    for (std::size_t i = 0; i < moments.size(); ++i) {
        if (moments[i].flying() == 0) continue;
        const auto& [x, y, z] = moments[i].offset;
        cloud.include(sources()[i]->source().position + Vec3d{x.min, y.min, z.min});
        cloud.include(sources()[i]->source().position + Vec3d{x.max, y.max, z.max});
    }
    if (!cloud.isEmpty()) std::ranges::move(field().warningsFor(cloud), std::back_inserter(all));
    for (const std::unique_ptr<StepAction>& action : parts_.actions)
        std::ranges::move(action->warnings(*this, moments), std::back_inserter(all));
    return all;
}

void Stepper::sampleFieldFor(std::size_t source, Interval step, double share, const Vec3d* points) {
    const ParticleView particles = sources()[source]->view();
    const ActiveList active = moving(source);
    if (active.count == 0) return;
    const double time = direction() * (step.end - (isFirstRound() ? step.length * (1 - share) : 0));
    Samples& samples = samples_[source];
    Vec3d* electric = samples.electric.data();
    if (active.indices == nullptr)
        return field().evaluate(
            {points != nullptr ? points : particles.x, active.count, time, particles.b, electric});

    if (points == nullptr) {
        samples.slotPoints.reserve(device_, active.count);
        forEach(device_, active.count, GatherPoints{active, particles.x, samples.slotPoints.data()});
        points = samples.slotPoints.data();
    }
    samples.slotMagnetic.reserve(device_, active.count);
    samples.slotElectric.reserve(device_, electric != nullptr ? active.count : 0);
    FieldPass pass{points, active.count, time, samples.slotMagnetic.data(), samples.slotElectric.data()};
    if (!isFirstRound())
        pass.clocks = {active.indices, laggards_.lags(source), laggards_.lengths(source), share, direction()};
    field().evaluate(pass);
    forEach(device_, active.count, ScatterField{active, pass, particles.b, electric});
}

void Stepper::sampleField(Interval step, double share, std::span<const Vec3d* const> points) {
    isFieldAtParticlesKnown_ = false;
    const bool isTimed = std::exchange(timesNextPass_, false);
    if (isTimed) device_.finish();
    const Stopwatch watch;
    for (std::size_t i = 0; i < sources().size(); ++i)
        sampleFieldFor(i, step, share, points.empty() ? nullptr : points[i]);
    if (isTimed) {
        device_.finish();
        passSeconds_ = watch.seconds();
        sinceTimedPass_.lap();
    }
    isFieldAtParticlesKnown_ = true;
}

void Stepper::ensureFieldAtParticles() {
    // A step's last pass is within half a step of the particles, which serves for pitch angles and colours.
    if (!isFieldAtParticlesKnown_) sampleField({time_}, 1);
}

Force Stepper::forceOn(std::size_t source) const {
    const Species& species = sources()[source]->population().species;
    const double chargeOverMass = species.charge / species.mass;
    return {chargeOverMass, field().uniformElectric() * (chargeOverMass / kLightSpeed),
            samples_[source].electric.data()};
}

std::size_t Stepper::particleCount() const {
    const Population& last = sources().back()->population();
    return last.firstId + last.count;
}

}  // namespace gyro
