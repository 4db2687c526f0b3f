#include "sim/live/instruments.hpp"

#include <algorithm>
#include <numeric>

#include "sim/bench/bandwidth.hpp"
#include "sim/bench/table_bench.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/live/inspection.hpp"

namespace gyro {
namespace {

constexpr std::size_t kMaxSamples = 512;

/// The double-precision sum is slow, so it waits until a slider has come to rest.
constexpr double kSettlingSeconds = 0.15;

}  // namespace

Instruments::Instruments(Simulation& simulation)
    : simulation_(simulation), ceiling_(measureCosineCeiling(simulation.device())) {}

void Instruments::forgetRun() {
    histories_.clear();
    flowHistory_.clear();
    flowInterval_ = 0;

    slice_.reset();  // The source may have moved.
    forgetCost();
}

void Instruments::forgetFuture() {
    for (History& history : histories_) {
        std::erase_if(history.samples,
                      [this](const Sample& sample) { return sample.time > simulation_.time(); });
        history.sampledStep = std::min(history.sampledStep, simulation_.stepsTaken());
    }
    if (const Flow* flow = flowOf(simulation_))
        std::erase_if(flowHistory_, [flow](const FlowSample& sample) { return sample.time > flow->time(); });
}

void Instruments::measureRadii(SourceSnapshot& source) const {
    std::vector<std::int64_t> ids(std::min<std::size_t>(source.ids.count, 64));
    std::iota(ids.begin(), ids.end(), source.ids.first);
    for (const Inspection& particle : inspect(simulation_, ids)) {
        if (!particle.isFlying || !std::isfinite(particle.gyroRadius)) continue;
        source.energies.push_back(particle.kinetic);
        source.gyroRadii.push_back(particle.gyroRadius);
    }
}

void Instruments::History::record(std::int64_t step, double time, const Moments& moments, Vec3d source) {
    if (step < sampledStep + stride ||
        (moments.parallel.count == 0 && (samples.empty() || moments.flying() > 0)))
        return;
    sampledStep = step;
    samples.push_back({time, moments.parallel.mean(), moments.parallel.error(), moments.across.mean(),
                       moments.across.error(), moments.drift.mean(), moments.drift.deviation(),
                       moments.flying(), moments.kinetic.mean(), moments.kinetic.deviation(),
                       source.x + moments.offset[0].mean(), source.y + moments.offset[1].mean(),
                       source.z + moments.offset[2].mean()});
    if (samples.size() < kMaxSamples) return;
    for (std::size_t i = 0; i < kMaxSamples / 2; ++i) samples[i] = samples[2 * i + 1];
    samples.resize(kMaxSamples / 2);
    stride = 2 * step / static_cast<std::int64_t>(kMaxSamples);
}

void Instruments::recordSources(std::span<const Moments> moments, bool areFresh, Snapshot& snapshot) {
    histories_.resize(moments.size());
    snapshot.sources.clear();
    for (std::size_t i = 0; i < moments.size(); ++i) {
        const Population& population = simulation_.sources()[i]->population();
        if (areFresh)
            histories_[i].record(simulation_.stepsTaken(), simulation_.time(), moments[i],
                                 population.source.position);
        const std::vector<Sample>& samples = histories_[i].samples;
        const auto future = std::ranges::upper_bound(samples, simulation_.time(), {}, &Sample::time);
        snapshot.sources.push_back({population.localIds(),
                                    population.species.restEnergy(),
                                    moments[i],
                                    {samples.begin(), future},
                                    {},
                                    {}});
        if (i < 8 && simulation_.scene().view.asksForPlot("radii")) measureRadii(snapshot.sources.back());
    }
}

void Instruments::recordFlow(Snapshot& snapshot) {
    constexpr double kLongestInterval = 0.15;  // So that a shedding wake's lift stays a smooth wave.
    Flow* flow = flowOf(simulation_);
    snapshot.flow = flow != nullptr ? flow->observe() : FlowSample{};
    if (flow != nullptr &&
        (flowHistory_.empty() || snapshot.flow.time > flowHistory_.back().time + flowInterval_))
        flowHistory_.push_back(snapshot.flow);
    if (flowHistory_.size() == kMaxSamples && flowInterval_ < kLongestInterval / 2) {
        for (std::size_t i = 0; i < kMaxSamples / 2; ++i) flowHistory_[i] = flowHistory_[2 * i];
        flowHistory_.resize(kMaxSamples / 2);
        flowInterval_ = 2 * (snapshot.flow.time - flowHistory_.front().time) / kMaxSamples;
    } else if (flowHistory_.size() == kMaxSamples) {
        flowHistory_.erase(flowHistory_.begin());
    }
    snapshot.flowHistory.assign(
        flowHistory_.begin(),
        std::ranges::upper_bound(flowHistory_, snapshot.flow.time, {}, &FlowSample::time));
    snapshot.flowProbes = flow != nullptr ? flow->readProbes() : std::vector<Node>();
    if (flow != nullptr)
        snapshot.flowLaunch = tilesOf(flow->setup().launch, flow->setup().box.cells, flow->setup().magnetic);
}

void Instruments::noticeNewField() {
    const Field& field = simulation_.field();
    const Placement placement = field.report().placement;
    if (field_ == field.modes() && placement_ == placement) return;
    field_ = field.modes();
    placement_ = placement;
    slice_.reset();
    forgetCost();
}

void Instruments::forgetCost() {
    sinceFieldChanged_.lap();
    stepOfChange_ = simulation_.stepsTaken();
    error_.reset();
    passTimes_.clear();
}

bool Instruments::hasWorkLeft() {
    noticeNewField();
    const Field& field = simulation_.field();
    return (field.modeSum() != nullptr && !error_) || field.report().compiledShare.has_value() ||
           hasPathsToTime();
}

bool Instruments::hasPathsToTime() {
    const Table* table = simulation_.field().table();
    if (table == nullptr || !timesPaths_) return false;
    const auto readsAlike = [](const TableReport& a, const TableReport& b) {
        return a.shape == b.shape && a.settings.storage == b.settings.storage &&
               a.settings.interpolation == b.settings.interpolation;
    };
    if (!timedTable_ || !readsAlike(*timedTable_, *table->report())) paths_.clear();
    timedTable_ = table->report();
    return paths_.size() < table->paths().size();
}

void Instruments::readTable(Snapshot& snapshot) {
    const Table* table = simulation_.field().table();
    if (hasPathsToTime()) {
        if (copyBandwidth_ == 0) copyBandwidth_ = measureCopyBandwidth(simulation_.device());
        paths_.push_back(timePath(*table, table->paths()[paths_.size()]));
    }
    snapshot.table = table != nullptr ? table->report() : nullptr;
    snapshot.timesPaths = timesPaths_;
    snapshot.paths = paths_;
    snapshot.copyBandwidth = copyBandwidth_;
}

void Instruments::takeSlice() {
    constexpr int kSide = FieldSlice::kSide;
    std::vector<Vec3d> points;
    for (int i = 0; i < kSide * kSide; ++i) {
        const auto across = [&](int cell) { return ((cell + 0.5) / kSide * 2 - 1) * request_.halfWidth; };
        Vec3d& point = points.emplace_back(simulation_.sources().front()->source().position);
        point[request_.normalAxis == 0 ? 1 : 0] += across(i % kSide);
        point[request_.normalAxis == 2 ? 1 : 2] += across(i / kSide);
    }
    FieldSlice slice{request_.normalAxis, request_.halfWidth, {}};
    for (const Vec3d b : simulation_.field().probe(points, simulation_.fieldTime()))
        slice.strengths.push_back(isFinite(b) ? length(b) : 0);
    slice_ = std::make_shared<FieldSlice>(std::move(slice));
}

void Instruments::read(std::span<const Moments> moments, bool areFresh, Snapshot& snapshot) {
    const Field& field = simulation_.field();
    recordSources(moments, areFresh, snapshot);
    recordFlow(snapshot);
    readTable(snapshot);
    noticeNewField();
    if (field.modeSum() != nullptr && !error_ && sinceFieldChanged_.seconds() > kSettlingSeconds) {
        const std::size_t samples = field_->used.size() > 30'000 ? 8 : 32;
        error_ = measureError(simulation_.device(), *field.modeSum(), field_->used, 1e5, samples);
        if (simulation_.stepsTaken() == stepOfChange_) {
            simulation_.timeNextPass();
            simulation_.sampleField({simulation_.time()}, 1);
        }
    }
    if (request_.halfWidth > 0 &&
        (!slice_ || SliceRequest{slice_->normalAxis, slice_->halfWidth} != request_))
        takeSlice();

    snapshot.modes = field_;
    snapshot.slice = slice_;
    snapshot.kernel = field.report();
    snapshot.cost = {.seconds = {}, .ceilingShare = {}, .error = error_};
    if (simulation_.passSeconds() > 0 && (error_ || simulation_.stepsTaken() > stepOfChange_))
        passTimes_.push_back(simulation_.passSeconds());
    if (passTimes_.size() > 8) passTimes_.pop_front();
    if (!passTimes_.empty() && (field.modeSum() != nullptr || field.table() != nullptr)) {
        const double seconds = std::ranges::min(passTimes_);
        double evaluations = 0;
        for (const std::shared_ptr<const Particles>& source : simulation_.sources())
            evaluations +=
                static_cast<double>(source->active().count) * static_cast<double>(field_->used.size());
        snapshot.cost.seconds = seconds;
        if (ceiling_ && field.modeSum() != nullptr)
            snapshot.cost.ceilingShare = evaluations / seconds / *ceiling_;
    }
}

}  // namespace gyro
