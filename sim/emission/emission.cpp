#include "sim/emission/emission.hpp"

#include "sim/base/error.hpp"
#include "sim/base/stopwatch.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

/// Giving a step up costs the tallies, so only a step that has run this long gives way.
constexpr double kPatienceSeconds = 2;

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

TransportRules rulesOf(const EmissionSettings& settings) {
    // A particle with just the energy of the cutoff lies above it, however that was rounded.
    return {static_cast<float>(settings.cutoff / kElectronVolt / kElectronRestEv * (1 - 1e-6)),
            static_cast<float>(settings.forcing), settings.follow, settings.energyLoss, settings.scattering};
}

MatterNeeds needsOf(const EmissionSettings& settings, const Sources& sources) {
    MatterNeeds needs{rulesOf(settings), {}};
    for (const std::shared_ptr<const Particles>& source : sources) {
        const std::optional<Projectile> species = projectileOf(source->population().species);
        if (species && std::ranges::count(needs.species, *species) == 0) needs.species.push_back(*species);
    }
    return needs;
}

}  // namespace

Emission::Emission(Device& device, EmissionInputs inputs, const Sources& sources, double step,
                   const Emission* earlier, bool startsAfresh)
    : device_(&device),
      inputs_(std::move(inputs)),
      handedOverCounts_(device, sources.size()),
      openYields_(device, kYieldBins) {
    handedOverCounts_.zero();
    const Matter* earlierMatter = earlier != nullptr ? earlier->matter_.get() : nullptr;
    if (earlier != nullptr) listeners_ = earlier->listeners_;
    if (startsAfresh) earlier = nullptr;
    const bool onGpu = device.backend() == Backend::Cuda;
    const EmissionSettings& settings = inputs_.settings;
    const auto capacity = static_cast<std::size_t>(settings.buffer.value_or(onGpu ? 1 << 22 : 1 << 16));
    plan_ = {settings.strategy, static_cast<std::size_t>(settings.tapes.value_or(onGpu ? 256 : 16)),
             inputs_.launch};

    const auto isSameRegion = [](const RegionSettings& a, const RegionSettings& b) {
        return regionKeys().haveSamePhysics(a, b);
    };
    const auto isSameDose = [](const DoseSettings& a, const DoseSettings& b) {
        return doseKeys().haveSamePhysics(a, b);
    };
    if (earlier != nullptr && std::ranges::equal(inputs_.doses, earlier->inputs_.doses, isSameDose) &&
        emissionKeys().haveSamePhysics(settings, earlier->inputs_.settings) &&
        std::ranges::equal(inputs_.regions, earlier->inputs_.regions, isSameRegion)) {
        matter_ = earlier->matter_;
        tallies_ = earlier->tallies_;
        yields_ = earlier->yields_;
        hasNewTallies_ = earlier->hasNewTallies_;
        cost_ = earlier->cost_;
        pulses_ = std::make_unique<PulseHeights>(device, inputs_.regions, sources, earlier->pulses_.get());
    } else {
        matter_ =
            std::make_shared<Matter>(device, inputs_.regions, needsOf(settings, sources), earlierMatter);
        tallies_ = std::make_shared<Tallies>(device, *matter_, settings, inputs_.doses, 0);
        pulses_ = std::make_unique<PulseHeights>(device, inputs_.regions, sources, nullptr);
        yields_ = std::make_shared<Buffer<std::uint64_t>>(device, kYieldBins);
        hasNewTallies_ = true;
    }
    checkRates(step);

    std::size_t largest = 0;
    for (const std::shared_ptr<const Particles>& source : sources) {
        static_assert(sizeof(TrackCounters) == 40, "Its bytes are a part of the checkpoint format.");
        ParticleStore& store = source->store();
        primaries_.push_back(
            {source, store.column<Vec3d>("emission.start_x"), store.column<Vec3d>("emission.start_u"),
             store.column<TrackCounters>("emission.ledgers", Lifetime::State),
             store.column<ResumePoint>("emission.resume_points"),
             inputs_.canBeAbsorbed ? store.column<double>(kTimesLeftColumn) : Column<double>(),
             settings.follow ? store.column<std::uint64_t>("emission.handed_over")
                             : Column<std::uint64_t>()});
        largest = std::max(largest, store.count());
    }
    const bool fits = earlier != nullptr && earlier->capacity() == capacity &&
                      earlier->recorder_->maxPrimaries() == largest;
    recorder_ = fits ? earlier->recorder_ : makeRecorder(device, largest, capacity);
}

void Emission::checkRates(double step) const {
    for (std::size_t i = 0; i < inputs_.regions.size(); ++i) {
        const double path = std::min(kLightSpeed * step, 2 * length(solidOf(inputs_.regions[i]).half));
        const double mean = matter_->highestRate(i) * path / static_cast<double>(inputs_.settings.thinning);
        if (mean > kMaxPoissonMean) {
            throw InputError(
                "region.{}.rate: one primary could emit {:.2g} secondaries in one step, which would take "
                "years. Lower the rate, or set emission.thinning.",
                i, mean);
        }
    }
}

void Emission::addListener(const SecondaryListener& listener) {
    std::erase_if(listeners_, [&](const std::weak_ptr<const BatchSink>& other) {
        return other.expired() || other.lock() == listener;
    });
    listeners_.push_back(listener);
}

void Emission::restartCountingFrom(std::uint64_t origin) {
    if (origin != plan_.firstTicket)
        tallies_ = std::make_shared<Tallies>(*device_, *matter_, inputs_.settings, inputs_.doses, origin);
    plan_.firstTicket = origin;
    beginTallies(true);
}

void Emission::beginTallies(bool isNewRun) {
    tallies_->clear();
    pulses_->clear();
    yields_->zero();
    for (const Primaries& primaries : primaries_)
        forEach(*device_, primaries.source->count(),
                ResetTrackCounters{primaries.trackCounters.data(), isNewRun, plan_.firstTicket});
    hasNewTallies_ = false;
    cost_ = {};
}

void Emission::beginRound(Stepper& stepper) {
    device_->finish();
    const Stopwatch watch;
    if (hasNewTallies_) beginTallies(false);
    for (std::size_t i = 0; i < primaries_.size(); ++i) {
        const auto& [source, startX, startU, trackCounters, resumePoints, timesLeft, handedOver] =
            primaries_[i];
        forEach(*device_, 3 * stepper.moving(i).count,
                KeepStarts{source->view(), stepper.moving(i), startX.data(), startU.data()});
        if (!stepper.isFirstRound() || !stepper.scales().sources[i].life.recycle) continue;
        pulses_->closeLives(i, trackCounters.data());
        forEach(*device_, source->count(), CloseLife{source->view(), trackCounters.data(), yields_->data()});
    }
    device_->finish();
    cost_.seconds += watch.seconds();
}

WalkContext Emission::walkContextOf(const Stepper& stepper, std::size_t source, Interval step) const {
    const Primaries& primaries = primaries_[source];
    const Population& population = primaries.source->population();
    const EmissionSettings& settings = inputs_.settings;
    const LifeRules& life = stepper.scales().sources[source].life;
    const Species& species = population.species;
    const Projectile projectile = projectileOf(species).value_or(Projectile{});
    // The field cuts a step off the chord into no more pieces than this.
    constexpr double kMaxPieces = 4096;
    const Tracker tracker{matter_->view(),
                          rulesOf(settings),
                          projectile,
                          matter_->media().heavyTablesOf(projectile),
                          static_cast<float>(step.length / kMaxPieces),
                          {life.center, life.bounds}};
    return {{tracker, projectile.kind, species.mass / kElectronMass, step.end, step.length, life.lifetime},
            {matter_->view(), inputs_.seed, static_cast<double>(settings.thinning),
             static_cast<double>(settings.forcing), settings.follow, species.restEnergy() / kElectronVolt},
            primaries.source->view(),
            primaries.startX.data(),
            primaries.startU.data(),
            primaries.trackCounters.data(),
            primaries.resumePoints.data(),
            tallies_->sums(),
            tallies_->sumCopies(),
            population.localIds().first,
            population.source.firstStream,
            stepper.roundOf(source, step),
            primaries.timesLeftAtStop.data(),
            stepper.field().uniformElectric(),
            stepper.forceOn(source).local,
            tallies_->doses().view(),
            pulses_->openPulsesOf(source),
            {primaries.handedOver.data(), handedOverCounts_.data() + source}};
}

BatchSink Emission::drainFor(std::size_t source, const Stopwatch& watch) {
    return [this, source, &watch, batches = 0](RecordBatch batch) mutable {
        batch.source = source;
        if (tallying_) tallies_->add(batch);
        for (const std::weak_ptr<const BatchSink>& listener : listeners_) {
            if (const SecondaryListener sink = listener.lock()) (*sink)(batch);
        }
        if (++batches % 64 == 0) device_->finish();  // So that the clock follows the work.
        if (watch.seconds() > kPatienceSeconds) device_->throwIfInterrupted();
    };
}

void Emission::apply(Stepper& stepper, Interval step) {
    device_->finish();
    const Stopwatch watch;
    const std::uint64_t launchesBefore = recorder_->launches();
    bool wasAbandoned = false;
    for (std::size_t i = 0; i < primaries_.size(); ++i) {
        const WalkContext context = walkContextOf(stepper, i, step);
        try {
            // A walk through matter can take thousands of substeps, so a launch gets only so many.
            const ActiveList moving = recorder_->walkersAmong(context, stepper.moving(i));
            const std::size_t slice = matter_->view().hasMatter ? device_->maxHeavyItems() : moving.count;
            for (std::size_t first = 0; first < moving.count; first += slice) {
                if (watch.seconds() > kPatienceSeconds) device_->throwIfInterrupted();
                recorder_->step(context, moving.slice(first, slice), plan_, drainFor(i, watch));
            }
        } catch (const Interrupted&) {
            if (throwsIfStepIsLost_) throw StepLost();
            recorder_->abandonStep(context);
            wasAbandoned = true;
        }
    }
    if (wasAbandoned) return beginTallies(false);
    tallies_->carry();
    device_->finish();
    cost_ = {cost_.seconds + watch.seconds(), cost_.launches + recorder_->launches() - launchesBefore,
             recorder_->bytesUsedBy(plan_)};
}

std::uint64_t Emission::takeHandedOver(std::size_t source) const {
    const std::uint64_t count = handedOverCounts_.read(source, 1).front();
    if (count > 0) device_->zero(handedOverCounts_.data() + source, sizeof count);
    return count;
}

bool Emission::addBursts(const SecondaryMaker& maker, std::size_t source, const Buffer<Burst>& bursts,
                         const Buffer<std::uint64_t>& sizes, std::size_t count, const Stopwatch& watch) {
    try {
        recorder_->expandAll(maker, bursts.data(), sizes, 0, count, drainFor(source, watch));
        if (watch.seconds() > kPatienceSeconds) device_->throwIfInterrupted();
    } catch (const Interrupted&) {
        if (throwsIfStepIsLost_) throw StepLost();
        return false;
    }
    return true;
}

void Emission::endCascade(bool wasGivenUp, double seconds, std::uint64_t launches) {
    if (wasGivenUp) return beginTallies(false);
    tallies_->carry();
    tallies_->carryCascadeSums();
    cost_.seconds += seconds;
    cost_.launches += launches;
}

void Emission::exchangeCounts(const CountsVisitor& change) {
    if (hasNewTallies_) beginTallies(false);
    tallies_->exchangeCounts(change);
    std::vector<std::uint64_t> yields = yields_->read();
    change("yields", yields);
    yields_->write(yields);
}

void Emission::serialize(Archive& archive) {
    exchangeCounts([&](const std::string& name, std::vector<std::uint64_t>& counts) {
        if (archive.has("emission." + name) || name != "later") archive.counts("emission." + name, counts);
    });
    recorder_->serialize(archive);
    pulses_->serialize(archive);
}

void Emission::fillIn(std::vector<RegionSettings>& regions, EmissionSettings& settings) const {
    settings.buffer = static_cast<std::int64_t>(capacity());
    settings.tapes = static_cast<std::int64_t>(plan_.tapes);
    if (plan_.strategy == Strategy::Auto) settings.strategy = recorder_->favourite();
    for (std::size_t i = 0; i < regions.size(); ++i) {
        RegionSettings& region = regions[i];
        region.name = regionName(regions, i);
        if (!region.hasMaterial()) continue;
        const Material material = materialOf(region);
        region.emits = namesOf(processesOf(region, material));
        region.density = material.density;
    }
}

const Doses& Emission::currentDoses() {
    if (hasNewTallies_) beginTallies(false);
    return tallies_->doses();
}

EmissionTotals Emission::totals(std::size_t channels) {
    if (hasNewTallies_) beginTallies(false);
    EmissionTotals totals = tallies_->totals(channels);
    openYields_.zero();
    for (const Primaries& primaries : primaries_) {
        const std::size_t count = primaries.source->count();
        forEach(*device_, (count + CountOpenLives::kRun - 1) / CountOpenLives::kRun,
                CountOpenLives{primaries.source->view(), primaries.trackCounters.data(), count,
                               openYields_.data()},
                256);
    }
    totals.yields = yields_->read();
    std::ranges::transform(totals.yields, openYields_.read(), totals.yields.begin(), std::plus());
    return totals;
}

}  // namespace gyro
