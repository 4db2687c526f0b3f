#include "sim/cascade/cascade.hpp"

#include "sim/base/stopwatch.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/detect/crossings.hpp"

namespace gyro {

/// The sizes of all that a cascade holds.
struct CascadeShape {
    std::size_t lanes = 1, stackDepth = 1;
    std::size_t burstLimit = 1, hitLimit = 0, hitsInStep = 0;
    bool samplesField = false;

    bool operator==(const CascadeShape&) const = default;
};

namespace {

std::size_t usualLanesOf(Device& device, bool samplesField) {
    if constexpr (kCudaBuild) {
        if (device.backend() == Backend::Cuda) return residentLanesOf(device);
    }
    // A pass of the field is worth its cost only for many lanes.
    return static_cast<std::size_t>(dynamic_cast<CpuDevice&>(device).pool().threads()) *
           (samplesField ? 256 : 4);
}

CascadeShape shapeOf(Device& device, const Emission& emission, const Sources& sources, std::size_t screens,
                     bool samplesField) {
    const EmissionSettings& settings = emission.inputs().settings;
    double highest = 1e9 * kElectronVolt;  // Which leaves room for what a field adds.
    for (const std::shared_ptr<const Particles>& source : sources)
        highest = std::max(highest, source->population().highestEnergy());
    const double halvings = std::log2(std::max(1.0, highest / settings.cutoff)) + 2 * Aftermath::kMaxProducts;

    CascadeShape shape{.samplesField = samplesField};
    shape.stackDepth = static_cast<std::size_t>(halvings * (settings.forcing > 1 ? 1.5 : 1));
    shape.hitsInStep = 4 * screens;  // Each of two legs can cross a sphere twice.
    shape.lanes = std::min({usualLanesOf(device, samplesField), emission.capacity(),
                            (std::size_t{1} << 21) / (shape.hitsInStep + 1)});
    shape.burstLimit =
        std::min<std::size_t>(emission.capacity(), device.backend() == Backend::Cuda ? 1 << 19 : 1 << 14);
    shape.hitLimit = screens > 0 ? shape.burstLimit : 0;
    return shape;
}

}  // namespace

struct Cascade::Memory {
    Memory(Device& device, const CascadeShape& wanted)
        : shape(wanted),
          lanes(device, shape.lanes),
          stacks(device, shape.lanes * shape.stackDepth),
          spares(device, shape.lanes),
          bursts(device, shape.burstLimit + shape.lanes * FollowTracks::kMaxBurstsInStep),
          burstSizes(device, bursts.size() + 1),
          hits(device, shape.hitLimit + shape.lanes * shape.hitsInStep),
          progress(device, 1),
          counter(device, 1),
          points(device, shape.samplesField ? shape.lanes : 0),
          magnetic(device, points.size()),
          electric(device, points.size()),
          times(device, points.size()) {
        lanes.zero();
        stacks.zero();  // A push leaves out a Follower's padding, and a copy reads it.
    }

    CascadeShape shape;
    Buffer<Lane> lanes;
    Buffer<Follower> stacks, spares;
    Buffer<Burst> bursts;
    Buffer<std::uint64_t> burstSizes;
    Buffer<Hit> hits, lightHits;
    Buffer<CascadeProgress> progress;
    Buffer<std::uint64_t> counter;
    Buffer<Vec3d> points, magnetic, electric;
    Buffer<double> times;
};

Cascade::Cascade(Device& device, Emission& emission, Crossings* crossings, const Sources& sources,
                 const Field& field, const Cascade* earlier)
    : device_(device), emission_(emission), crossings_(crossings), sources_(sources) {
    Bounds apparatus = emission.matter().view().bounds;
    const std::span<const DetectorSettings> detectors =
        crossings != nullptr ? std::span(crossings->detectors()) : std::span<const DetectorSettings>();
    for (const DetectorSettings& detector : detectors)
        apparatus.include(detector.center, solidOf(detector).reach());
    center_ = (apparatus.low + apparatus.high) / 2;
    const double size = length(apparatus.high - apparatus.low) / 2;

    const FieldTraits traits = field.traits();
    const std::vector<FieldFeature> features = field.features();
    const bool samplesField =
        !features.empty() || traits.electric || traits.limitsSteps || traits.variesInTime;
    // A field can bring a particle back from outside the apparatus.
    const bool hasField =
        samplesField || field.meanAt(center_) != Vec3d{} || field.uniformElectric() != Vec3d{};
    radius_ = (hasField ? 4 : 1.01) * size;
    if (samplesField) {
        reach_ = {{.isAdaptive = true, .lengthShare = 0.1, .maxCells = 1},
                  center_,
                  1e-4 * size,
                  size / 100,
                  field.scalesAt({center_, {}}).period};
        features_ = Buffer<FieldFeature>(device, reach_.control.takeEverywhere(features));
        reach_.control.features = features_.data();
        reach_.control.featureCount = features_.size();
    }

    const CascadeShape shape = shapeOf(device, emission, sources, detectors.size(), samplesField);
    memory_ = earlier != nullptr && earlier->memory_->shape == shape
                  ? earlier->memory_
                  : std::make_shared<Memory>(device, shape);
    if (earlier != nullptr) tracks_ = earlier->tracks_;
    if (detectors.empty()) return;
    lightListener_ = std::make_shared<const BatchSink>([this](const RecordBatch& batch) { shine(batch); });
    emission.addListener(lightListener_);
}

FollowTracks Cascade::bodyFor(Stepper& stepper, std::size_t source, Interval step) const {
    const Memory& memory = *memory_;
    WalkContext context = emission_.walkContextOf(stepper, source, step);
    Tracker& tracker = context.transport.tracker;
    tracker.world = {center_, radius_};
    if (crossings_ != nullptr) tracker.screens = crossings_->tallies().screens();
    CascadeProgress* progress = memory.progress.data();
    return {context,
            static_cast<std::int32_t>(source),
            emission_.takeHandedOver(source),
            memory.spares.data(),
            0,
            memory.lanes.data(),
            memory.stacks.data(),
            static_cast<int>(memory.shape.stackDepth),
            0,
            static_cast<float>(200 * radius_ / kLightSpeed),
            true,
            reach_,
            progress,
            {memory.bursts.data(), &progress->bursts, memory.shape.burstLimit},
            memory.burstSizes.data(),
            {memory.hits.data(), &progress->hits, memory.shape.hitLimit},
            emission_.tallies().cascadeSums(),
            Tallies::kCascadeCopies,
            tracks_};
}

void Cascade::apply(Stepper& stepper, Interval step) {
    for (std::size_t source = 0; source < sources_.size(); ++source)
        follow(stepper, bodyFor(stepper, source, step));
}

void Cascade::launch(const FollowTracks& body) const {
    if constexpr (kCudaBuild) {
        if (device_.backend() == Backend::Cuda) return launchLanes(device_, memory_->shape.lanes, body);
    }
    ThreadPool& pool = dynamic_cast<CpuDevice&>(device_).pool();
    pool.run(memory_->shape.lanes, memory_->shape.samplesField ? 16 : 1,
             [&](std::size_t begin, std::size_t end) {
                 for (std::size_t lane = begin; lane < end; ++lane) body(lane);
             });
}

void Cascade::follow(Stepper& stepper, FollowTracks body) {
    if (body.primaryCount == 0) return;
    const Memory& memory = *memory_;
    const bool onGpu = device_.backend() == Backend::Cuda;
    const Stopwatch watch;
    std::uint64_t launches = 0;
    CascadeProgress progress;
    try {
        for (bool isWorking = true; isWorking; ++launches) {
            // While lanes stand idle, launches are short, so that the stacks are shared out often.
            const bool hasQueue = body.primaryCount - progress.primaries > memory.shape.lanes / 2;
            body.steps = (hasQueue ? 128 : 12) * (onGpu ? 1 : 32);
            progress = {progress.primaries, progress.spares};
            memory.progress.write(std::span(&progress, 1));
            launch(body);
            progress = memory.progress.read().front();
            progress.primaries = std::min(progress.primaries, body.primaryCount);
            progress.spares = std::min(progress.spares, body.spareCount);

            if (progress.hits > 0) crossings_->addHits(memory.hits, progress.hits);
            if (body.followsSecondaries)
                body.followsSecondaries =
                    emission_.addBursts(body.context.maker, static_cast<std::size_t>(body.source),
                                        memory.bursts, memory.burstSizes, progress.bursts, watch);
            const bool isQueueEmpty =
                progress.primaries == body.primaryCount && progress.spares == body.spareCount;
            isWorking = progress.busy > 0 || !isQueueEmpty;
            if (isQueueEmpty && progress.stacked > 0 && progress.busy < memory.shape.lanes)
                share(body, progress);
            if (memory.shape.samplesField && progress.busy > 0) sampleField(stepper.field(), body);
        }
    } catch (...) {
        memory.lanes.zero();
        throw;
    }
    emission_.endCascade(!body.followsSecondaries, watch.seconds(), launches);
}

void Cascade::share(FollowTracks& body, CascadeProgress& progress) const {
    const Memory& memory = *memory_;
    memory.counter.zero();
    const std::size_t room = std::min<std::size_t>(progress.stacked, memory.shape.lanes);
    forEach(device_, memory.shape.lanes,
            ShareStacks{memory.lanes.data(), memory.stacks.data(), memory.shape.stackDepth,
                        memory.spares.data(), memory.counter.data(), room});
    body.spareCount = room;
    progress.spares = 0;
}

void Cascade::sampleField(const Field& field, const FollowTracks& body) const {
    const Memory& memory = *memory_;
    const std::size_t lanes = memory.shape.lanes;
    forEach(device_, lanes,
            AimAtField{memory.lanes.data(), reach_, body.context.round, memory.points.data(),
                       memory.times.data()});
    FieldPass pass{memory.points.data(), lanes, body.context.round.end, memory.magnetic.data(),
                   field.traits().electric ? memory.electric.data() : nullptr};
    if (field.traits().variesInTime) pass.clocks.times = memory.times.data();
    const Device::Uninterrupted whole(device_);
    field.evaluate(pass);
    forEach(device_, lanes, TakeField{memory.lanes.data(), reach_, pass, field.uniformElectric()});
}

void Cascade::shine(const RecordBatch& batch) {
    if (!emission_.matter().hasLight()) return;
    Memory& memory = *memory_;
    const Particles& source = *sources_.at(batch.source);
    const Screens screens = crossings_->tallies().screens();
    for (bool fits = false; !fits;) {
        memory.counter.zero();
        forEach(device_, batch.count,
                ShineOnScreens{batch, screens, 2 * radius_, source.view().birth,
                               source.population().localIds().first, static_cast<std::int32_t>(batch.source),
                               memory.lightHits.data(), memory.counter.data(), memory.lightHits.size()});
        const std::size_t count = memory.counter.read().front();
        fits = count <= memory.lightHits.size();
        if (fits) crossings_->addHits(memory.lightHits, count);
        if (!fits) memory.lightHits = Buffer<Hit>(device_, count + count / 4);
    }
}

Words Cascade::warnings(const Stepper& /*stepper*/, std::span<const Moments> /*moments*/) const {
    const CascadeSums sums = emission_.tallies().foldedCascadeSums();
    const auto inJoules = [](const ExactSum& sum) {
        return formatQuantity(sum.value() * kElectronRestEv * kElectronVolt, Unit::Joule, 2);
    };
    Words warnings;
    if (sums.trapped.value() > 0)
        warnings.push_back(
            fmt::format("secondaries with {} in all circled in the field outside matter for {} steps, and "
                        "were counted as escaped.",
                        inJoules(sums.trapped), formatCount(FollowTracks::kMaxStepsInVacuum)));
    if (sums.crowded.value() > 0)
        warnings.push_back(
            fmt::format("the electric field feeds an avalanche. Secondaries with {} in all were not "
                        "followed, and are missing from dose maps.",
                        inJoules(sums.crowded)));
    return warnings;
}

}  // namespace gyro
