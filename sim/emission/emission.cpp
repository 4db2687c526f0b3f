#include "sim/emission/emission.hpp"

#include "sim/base/error.hpp"
#include "sim/base/stopwatch.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

std::shared_ptr<Recorder> makeRecorder(Device& device, std::size_t primaries, std::size_t capacity) {
    const std::size_t available = device.availableBytes();
    if (Recorder::bytesFor(capacity) > available / 10 * 9) {
        throw InputError(
            "emission.buffer: {} need {} of memory, and {} are free. A smaller buffer loses no record; try "
            "{}.",
            formatCount(static_cast<std::int64_t>(capacity), "record"),
            formatBytes(Recorder::bytesFor(capacity)), formatBytes(available),
            formatCount(static_cast<std::int64_t>(std::min<std::size_t>(available / 1000, 1'000'000))));
    }
    return std::make_shared<Recorder>(device, primaries, capacity);
}

}  // namespace

Emission::Emission(Device& device, const Scene& scene, IdRange ids, const Emission* earlier)
    : device_(&device), scene_(scene), firstId_(ids.first) {
    const std::size_t primaries = ids.count;
    const bool onGpu = device.backend() == Backend::Cuda;
    const EmissionSettings& settings = scene.emission;
    const auto capacity = static_cast<std::size_t>(settings.buffer.value_or(onGpu ? 1 << 22 : 1 << 16));
    plan_ = {settings.strategy, static_cast<std::size_t>(settings.tapes.value_or(onGpu ? 256 : 16)),
             scene.launch};

    const auto isSameRegion = [](const RegionSettings& a, const RegionSettings& b) {
        return regionKeys().haveSamePhysics(a, b);
    };
    if (earlier != nullptr && emissionKeys().haveSamePhysics(settings, earlier->scene_.emission) &&
        std::ranges::equal(scene.regions, earlier->scene_.regions, isSameRegion)) {
        matter_ = earlier->matter_;
        tallies_ = earlier->tallies_;
        hasNewTallies_ = earlier->hasNewTallies_;
        cost_ = earlier->cost_;
    } else {
        matter_ = std::make_shared<Matter>(device, scene.regions,
                                           earlier != nullptr ? earlier->matter_.get() : nullptr);
        tallies_ = std::make_shared<Tallies>(device, *matter_, settings, 0);
        hasNewTallies_ = true;
    }

    const bool samePrimaries = earlier != nullptr && earlier->primaries_->trackCounters.size() == primaries;
    if (samePrimaries) {
        primaries_ = earlier->primaries_;
    } else {
        primaries_ = std::make_shared<Primaries>(Primaries{{device, primaries},
                                                           {device, primaries},
                                                           {device, primaries},
                                                           {device, primaries},
                                                           {device, kYieldBins},
                                                           {device, kYieldBins}});
        primaries_->trackCounters.zero();
    }
    recorder_ = samePrimaries && earlier->capacity() == capacity ? earlier->recorder_
                                                                 : makeRecorder(device, primaries, capacity);
}

void Emission::restart(std::uint64_t origin) {
    if (origin != plan_.firstTicket)
        tallies_ = std::make_shared<Tallies>(*device_, *matter_, scene_.emission, origin);
    plan_.firstTicket = origin;
    beginTallies(true);
}

void Emission::beginTallies(bool isNewRun) {
    tallies_->clear();
    primaries_->yields.zero();
    forEach(*device_, primaries_->trackCounters.size(),
            ResetTrackCounters{primaries_->trackCounters.data(), isNewRun, plan_.firstTicket});
    hasNewTallies_ = false;
    cost_ = {};
}

void Emission::beginStep(const ParticleView& particles) {
    device_->finish();
    const Stopwatch watch;
    if (hasNewTallies_) beginTallies(false);
    forEach(*device_, 3 * primaries_->trackCounters.size(),
            KeepStarts{particles, primaries_->startX.data(), primaries_->startU.data()});
    if (scene_.particles.recycle) {
        forEach(*device_, primaries_->trackCounters.size(),
                CloseLife{particles, primaries_->trackCounters.data(), primaries_->yields.data()});
    }
    device_->finish();
    cost_.seconds += watch.seconds();
}

void Emission::finishStep(const ParticleView& particles, const Force& force, Interval step,
                          const LifeRules& life, const BatchSink& sink) {
    const Species species = speciesOf(scene_.particles);
    const EmissionSettings& settings = scene_.emission;
    const WalkContext context{{matter_->view(), force, step.end, step.length, life.center, life.bounds,
                               life.lifetime, settings.energyLoss, settings.scattering, species.charge > 0},
                              {matter_->view(), static_cast<std::uint64_t>(scene_.seed),
                               static_cast<double>(settings.thinning), species.restEnergy() / kElectronVolt},
                              particles,
                              primaries_->startX.data(),
                              primaries_->startU.data(),
                              primaries_->trackCounters.data(),
                              primaries_->resumePoints.data(),
                              tallies_->sums(),
                              tallies_->sumCopies(),
                              firstId_};

    device_->finish();
    const Stopwatch watch;
    const std::uint64_t launchesBefore = recorder_->launches();
    std::uint64_t batches = 0;
    try {
        recorder_->step(context, plan_, [&](const RecordBatch& batch) {
            if (tallying_) tallies_->add(batch);
            if (sink) sink(batch);
            if (++batches % 64 == 0) device_->finish();  // So that the clock follows the work.
            if (watch.seconds() > patienceSeconds_) device_->throwIfInterrupted();
        });
    } catch (const Interrupted&) {
        recorder_->abandonStep(context);
        return beginTallies(false);
    }
    tallies_->carry();
    device_->finish();
    cost_ = {cost_.seconds + watch.seconds(), cost_.launches + recorder_->launches() - launchesBefore,
             recorder_->bytesUsedBy(plan_)};
}

void Emission::exchangeCounts(const CountsVisitor& change) {
    if (hasNewTallies_) beginTallies(false);
    tallies_->exchangeCounts(change);
    std::vector<std::uint64_t> yields = primaries_->yields.read();
    change("yields", yields);
    primaries_->yields.write(yields);
}

void Emission::serialize(Archive& archive) {
    static_assert(sizeof(TrackCounters) == 40);
    exchangeCounts([&](const std::string& name, std::vector<std::uint64_t>& counts) {
        archive.counts("emission." + name, counts);
    });
    archive.array("emission.ledgers", Archive::Scope::PerParticle, *device_, primaries_->trackCounters);
    recorder_->serialize(archive);
}

void Emission::fillIn(Scene& scene) const {
    scene.emission.buffer = static_cast<std::int64_t>(capacity());
    scene.emission.tapes = static_cast<std::int64_t>(plan_.tapes);
    if (plan_.strategy == Strategy::Auto) scene.emission.strategy = recorder_->favourite();
    for (std::size_t i = 0; i < scene.regions.size(); ++i) {
        RegionSettings& region = scene.regions[i];
        region.name = regionName(scene.regions, i);
        if (region.material.empty()) continue;
        const Material material = materialOf(region);
        region.emits = namesOf(processesOf(region, material));
        region.density = material.density;
    }
}

EmissionTotals Emission::totals(const ParticleView& particles, std::size_t channels) {
    if (hasNewTallies_) beginTallies(false);
    EmissionTotals totals = tallies_->totals(speciesOf(scene_.particles).restEnergy(), channels);
    const std::size_t count = primaries_->trackCounters.size();
    primaries_->openYields.zero();
    forEach(*device_, (count + CountOpenLives::kRun - 1) / CountOpenLives::kRun,
            CountOpenLives{particles, primaries_->trackCounters.data(), count, primaries_->openYields.data()},
            256);
    totals.yields = primaries_->yields.read();
    std::ranges::transform(totals.yields, primaries_->openYields.read(), totals.yields.begin(), std::plus());
    return totals;
}

}  // namespace gyro
