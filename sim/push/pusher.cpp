#include "sim/push/pusher.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/push/integrators.hpp"

namespace gyro {

Pusher::Pusher(Integrator integrator, const Sources& sources) : integrator_(integrator) {
    for (const std::shared_ptr<const Particles>& source : sources) {
        ParticleStore& store = source->store();
        Scratch& scratch = scratch_.emplace_back();
        scratch.x = store.column<Vec3d>("stage.x");
        stagePoints_.push_back(scratch.x.data());
        if (integrator == Integrator::Boris) continue;
        scratch.u = store.column<Vec3d>("stage.u");
        scratch.xSum = store.column<Vec3d>("stage.x_sum");
        scratch.uSum = store.column<Vec3d>("stage.u_sum");
    }
}

/// All sources take each stage together, so that no pass, which can be interrupted, comes after a last stage.
template <typename Stage>
void Pusher::runStages(Stepper& stepper, Interval step) const {
    constexpr int kStagesBeforeFirstPass = Stage::kStages - static_cast<int>(Stage::kPassTimes.size());
    for (int stage = 0; stage < Stage::kStages; ++stage) {
        if (const int pass = stage - kStagesBeforeFirstPass; pass >= 0) {
            const double time =
                step.end - step.length * (1 - Stage::kPassTimes.at(static_cast<std::size_t>(pass)));
            stepper.sampleField(time, stage == 0 ? std::span<const Vec3d* const>() : stagePoints_);
        }
        for (std::size_t i = 0; i < scratch_.size(); ++i) {
            const Particles& source = *stepper.sources()[i];
            const auto& [x, u, xSum, uSum] = scratch_[i];
            const StageContext context{source.view(),
                                       source.active(),
                                       {x.data(), u.data(), xSum.data(), uSum.data()},
                                       stepper.forceOn(i),
                                       step};
            forEach(stepper.device(), source.active().count, Stage{context, stage});
        }
    }
}

void Pusher::apply(Stepper& stepper, Interval step) {
    switch (integrator_) {
        case Integrator::Rk4: runStages<Rk4Stage>(stepper, step); break;
        case Integrator::Nystrom: runStages<NystromStage>(stepper, step); break;
        case Integrator::Boris: runStages<BorisStage>(stepper, step); break;
    }
}

Words Pusher::warnings(const Stepper& stepper, std::span<const Moments> moments) const {
    Words warnings;
    for (std::size_t i = 0; i < moments.size() && !stepper.wasElectricFieldEdited(); ++i) {
        const double drift = std::hypot(moments[i].drift.mean(), moments[i].drift.deviation());
        if (!(drift > 0.02)) continue;
        warnings.push_back(fmt::format(
            "{}the energy has drifted by {:.0f}% rms, which is the integrator's error. Take shorter steps{}.",
            warningPrefix(stepper.sources(), i), 100 * drift,
            integrator_ == Integrator::Boris ? "" : ", or use the boris integrator"));
    }
    return warnings;
}

}  // namespace gyro
