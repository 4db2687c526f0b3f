#include "sim/flow/flow_action.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

/// The rms of the flow's field at its start, in the flow's own unit.
double rmsFieldOf(const FlowSetup& flow) {
    constexpr int kSide = 8;
    double sum = 0;
    traverse({kSide, kSide, kSide}, {}, {1, 1, 1}, [&](Int3 place) {
        const Vec3d size = flow.box.size() / kSide;
        const Vec3d b = flow.start.at({place.x * size.x, place.y * size.y, place.z * size.z}).b;
        sum += dot(b, b);
    });
    return flow.magnetic ? std::sqrt(sum / (kSide * kSide * kSide)) : 0;
}

class FlowField final : public FieldSource {
public:
    FlowField(std::shared_ptr<Flow> flow, FieldScales scales) : flow_(std::move(flow)), scales_(scales) {}

    FieldTraits traits() const override { return {.magnetic = true, .electric = true, .variesInTime = true}; }
    FieldScales scalesAt(const StartPoints& /*starts*/) const override { return scales_; }

    void evaluate(const FieldPass& pass) override {
        flow_->observe();
        forEach(flow_->device(), pass.count, AddCarriedField{flow_->carriedField(), pass});
    }

private:
    std::shared_ptr<Flow> flow_;
    FieldScales scales_;
};

}  // namespace

FlowAction::FlowAction(Device& device, FlowInputs inputs, const FlowAction* earlier, bool restart,
                       Communicator& sharers)
    : inputs_(std::move(inputs)) {
    Flow::Plan plan(device, inputs_, earlier != nullptr ? &earlier->flow() : nullptr, restart, sharers);
    restarts_ = plan.restarts;
    if (earlier == nullptr || plan.needsOwnArrays) {
        flow_ = std::make_shared<Flow>(device, std::move(plan));
        return;
    }
    flow_ = earlier->flow_;
    pending_ = std::move(plan);
    stepsDue_ = earlier->stepsDue_;
}

std::shared_ptr<FieldSource> FlowAction::fieldSource() const {
    if (!setup().magnetic) return nullptr;
    return std::make_shared<FlowField>(
        flow_, FieldScales{.rms = inputs_.flow.field * rmsFieldOf(setup()), .length = inputs_.flow.length});
}

void FlowAction::fitScales(Scales& scales, bool hasParticles) const {
    const FlowSetup& flow = setup();
    const double seconds = flow.stepTime * inputs_.flow.length / inputs_.flow.speed / inputs_.flow.timeScale;
    if (!hasParticles) {
        // A step of the run is then several of the flow's own, and ends with a row of flow.csv.
        const double duration = static_cast<double>(flow.steps) * flow.stepTime;
        scales.steps =
            std::min<std::int64_t>(flow.steps, std::llround(std::clamp(10 * duration, 200.0, 20'000.0)));
        scales.duration = static_cast<double>(flow.steps) * seconds;
        scales.openStep = 2 * seconds;
    } else if (scales.openStep > 1e4 * seconds) {
        scales.warnings.push_back(fmt::format(
            "one step of the particles takes {:.2g} of the flow's. Lower flow.time_scale or flow.speed.",
            scales.openStep / seconds));
    }
}

void FlowAction::apply(Stepper& /*stepper*/, Interval step) {
    stepsDueAfterStep_ = stepsDue_ + step.length / flow_->secondsPerStep();
    flow_->advanceTo(std::llround(std::min(stepsDueAfterStep_, 1e18)));
}

void FlowAction::commit() {
    if (pending_) flow_->apply(std::move(*pending_));
    pending_.reset();
    hasJustRestarted_ = restarts_;
}

void FlowAction::restart() {
    if (!std::exchange(hasJustRestarted_, false)) flow_->restart();
    stepsDue_ = 0;
}

void FlowAction::serialize(Archive& archive) {
    // A flow that was edited on its way has kept the time step that it began with.
    double speed = flow_->setup().speed;
    archive.value("flow.speed", speed);
    if (speed != flow_->setup().speed) {
        Flow::Plan plan(flow_->device(), inputs_, flow_.get(), true, flow_->ranks());
        plan.setup = FlowSetup::of(inputs_, speed);
        flow_->apply(std::move(plan));
    }
    flow_->serialize(archive);
    archive.value("flow.steps_due", stepsDue_);
}

}  // namespace gyro
