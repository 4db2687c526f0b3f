#include "sim/push/fused_steps.hpp"

#include "sim/compute/cpu_device.hpp"
#include "sim/push/fly.hpp"

namespace gyro {
namespace {

/// With more waves than these, a tuned pass gains more than fusing saves.
constexpr std::size_t kMaxWavesOnCpu = 1024, kMaxWavesForAThread = 512;
/// With more particles, a pass hides the wait for a table's memory better than a stride does.
constexpr std::size_t kMaxParticlesInATable = 100'000;
/// A map of safe cells takes 3.4 MB, so later sources do without.
constexpr std::size_t kMaxCellMaps = 8;

std::size_t wavesOf(const Field& field) {
    return field.modeSum() != nullptr ? field.modes()->used.size() : 0;
}

/// Of all ranks, so that their number changes no result.
std::size_t allParticlesOf(const Sources& sources) {
    return sources.back()->population().firstId + sources.back()->population().count;
}

bool suitsTeams(const Field& field, const Sources& sources) {
    const std::size_t particles = allParticlesOf(sources);
    const std::size_t waves = wavesOf(field);
    if (waves <= kMaxWavesForAThread) return waves >= 64 && particles <= 4096;
    return std::max<std::size_t>(particles, 1000) * waves <= 10'000'000;
}

}  // namespace

bool FusedSteps::paysOff(const Device& device, const Field& field, const Sources& sources) {
    if (device.backend() == Backend::Cpu) return wavesOf(field) <= kMaxWavesOnCpu;
    if (!field.tables().empty() && allParticlesOf(sources) > kMaxParticlesInATable) return false;
    return wavesOf(field) <= kMaxWavesForAThread || suitsTeams(field, sources);
}

FusedSteps::FusedSteps(Device& device, const Field& field, const Sources& sources, const Pusher& pusher,
                       const Boundaries& boundaries)
    : device_(device),
      field_(device, field, suitsTeams(field, sources)),
      pusher_(pusher),
      boundaries_(boundaries),
      times_(device, 2 * (Stepper::kLongestStride + 1)),
      taken_(device, 1),
      maps_(std::min(sources.size(), kMaxCellMaps)) {}

Flight FusedSteps::flightOf(Stepper& stepper, std::size_t source, std::span<const double> times) {
    const int steps = static_cast<int>(times.size()) - 1;
    double longest = 0;
    for (std::size_t step = 1; step < times.size(); ++step)
        longest = std::max(longest, times[step] - times[step - 1]);
    const Particles& particles = *stepper.sources()[source];
    const LifeRules& rules = stepper.scales().sources[source].life;
    Flight flight{particles.view(),
                  particles.active(),
                  stepper.forceOn(source),
                  stepper.electricColumn(source),
                  pusher_.control(),
                  stepper.laggards().fill(source),
                  particles.source(),
                  rules,
                  rules.hasLimits(),
                  boundaries_.absorbers().data(),
                  boundaries_.absorbers().size(),
                  stepper.footprints(source),
                  pusher_.stoppedFlag(),
                  times_.data(),
                  times_.data() + times.size(),
                  steps,
                  longest,
                  stepper.direction(),
                  false,
                  steps + 2};
    if (source < maps_.size()) flight.cells = cellsFor(flight, maps_[source]);
    return flight;
}

SafeCells FusedSteps::cellsFor(const Flight& flight, CellMap& map) const {
    if (field_.view().formulas.count == 0 || fliesInVectors(flight)) return {};
    if (map.marks.size() == 0) map.marks = Buffer<std::uint8_t>(device_, SafeCells::kSize);
    if (flight.longest > map.longest || flight.longest < map.longest / 2) {
        map.longest = 1.001 * flight.longest;  // The steps of a run differ by rounding.
        map.marks.zero();
    }
    return {map.marks.data(), field_.originOfFormulas(), map.longest};
}

bool FusedSteps::fliesInVectors(const Flight& flight) const {
    return device_.backend() == Backend::Cpu && (flight.active.count > 2 || field_.hasWavesOrTable());
}

void FusedSteps::launch(const Flight& flight) const {
    auto* cpu = dynamic_cast<CpuDevice*>(&device_);
    if constexpr (kCudaBuild) {
        if (cpu == nullptr) return flyOnGpu(device_, pusher_.integrator(), flight, field_, taken_.data());
    }
    if (fliesInVectors(flight)) return flyInVectors(*cpu, pusher_.integrator(), flight, field_);
    const AnyForms forms{field_.view()};
    withMethod(pusher_.integrator(), [&]<typename Method>() {
        for (std::size_t slot = 0; slot < flight.active.count; ++slot)
            fly<Method>(flight, slot, {flight.active.count, nullptr}, Alone<AnyForms>{forms});
    });
}

void FusedSteps::sweep(Flight flight, bool& isInterrupted) const {
    const ActiveList all = flight.active;
    const std::size_t work = static_cast<std::size_t>(flight.steps) * field_.cost();
    const std::size_t items = device_.maxHeavyItems();
    // A GPU's slice must still fill it.
    const std::size_t slice = device_.backend() == Backend::Cuda ? std::max(4 * items, 2048 * items / work)
                                                                 : items / 8 + 128 * items / work;
    for (std::size_t first = 0; first < all.count; first += slice) {
        if (first > 0 && !isInterrupted) {
            device_.finish();
            isInterrupted = device_.isInterrupted();
        }
        if (isInterrupted) flight.substeps = -1;
        flight.active = all.slice(first, slice);
        launch(flight);
    }
}

void FusedSteps::take(Stepper& stepper, std::span<const double> times, bool isResumed) {
    std::vector<double> withLengths(times.begin(), times.end());
    for (std::size_t step = 1; step < times.size(); ++step)
        withLengths.push_back(stepper.direction() * (times[step] - times[step - 1]));
    withLengths.push_back(0);
    times_.write(withLengths);
    Laggards& laggards = stepper.laggards();
    bool isInterrupted = false;
    if (isResumed) laggards.relist();
    for (std::size_t i = 0; i < stepper.sources().size() && !isResumed; ++i)
        sweep(flightOf(stepper, i, times), isInterrupted);
    while (laggards.countNext()) {
        if (isInterrupted || (!std::exchange(isResumed, false) && device_.isInterrupted()))
            throw Interrupted();
        laggards.beginRound();
        for (std::size_t i = 0; i < stepper.sources().size(); ++i) {
            Flight flight = flightOf(stepper, i, times);
            flight.active = laggards.present(i);
            flight.isResumed = true;
            const std::size_t affordable =
                64 * device_.maxHeavyItems() / (field_.cost() * (flight.active.count + 64));
            flight.substeps = static_cast<int>(std::clamp<std::size_t>(affordable, 2, 4096));
            sweep(flight, isInterrupted);
        }
    }
}

}  // namespace gyro
