#include "sim/bench/benches.hpp"
#include "sim/compute/kernel_facts.hpp"
#include "sim/emission/emission.hpp"
#include "sim/run/simulation.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

/// A pencil beam meets a slab with a depth curve of 20 layers. The slab makes no visible light.
struct SlabCase {
    const char *name, *species, *energy, *material;
    double thickness;
    const char* cutoff;  ///< It changes the depth curve and the backscatter by a few percent at most.
    std::int64_t historiesOnCpu;
};

constexpr auto kSlabCases =
    std::to_array<SlabCase>({{"electrons-water", "electron", "10 MeV", "water", 0.06, "200 keV", 16'000},
                             {"electrons-copper", "electron", "20 keV", "Cu", 0.02, "4 keV", 32'000},
                             {"photons-water", "photon", "1.25 MeV", "water", 0.2, "100 keV", 64'000},
                             {"shower-lead", "electron", "1 GeV", "Pb", 0.112, "500 keV", 200}});

std::string sceneOf(const SlabCase& slab, std::int64_t histories) {
    return fmt::format(R"(
        run = {{ integrator = "boris", duration = "20 ns", steps = 1 }}
        particles = {{ count = {0}, species = "{1}", energy = "{2}", source = "beam", position = [-1e-3, 0, 0] }}
        emission = {{ follow = true, cutoff = "{3}" }}
        region = [{{ material = "{4}", center = [{5}, 0, 0], size = [{6}, 10, 10], emits = ["xray", "bremsstrahlung"] }}]
        dose = [{{ center = [{5}, 0, 0], size = [{6}, 10, 10], cells = [20, 1, 1] }}])",
                       histories, slab.species, slab.energy, slab.cutoff, slab.material, slab.thickness / 2,
                       slab.thickness);
}

}  // namespace

void benchTransport(const BenchRun& run) {
    for (const SlabCase& slab : kSlabCases) {
        if (!run.wants(slab.name)) continue;
        const std::int64_t histories =
            slab.historiesOnCpu * (run.isOnGpu() ? processorsOf(run.device) : 1) / (run.quick ? 16 : 1);
        Simulation simulation(run.device,
                              parseScene(sceneOf(slab, histories), slab.name, ".", run.settings).scene);
        const auto timed = [&] {
            simulation.reset();
            run.device.finish();
            const Stopwatch watch;
            simulation.takeStep(1);
            run.device.finish();
            return watch.seconds();
        };
        const Timing timing = repeatUntilSteady(run.device, timed, run.quick ? 0 : 0.5);

        const Particles& beam = *simulation.sources().front();
        const auto count = static_cast<double>(beam.count());
        const EmissionTotals totals = emissionTotalsOf(simulation, 0);
        double left = 0;
        for (const ParticleRecord& particle : beam.read(0, beam.count()))
            left += kineticOf(particle.u) * beam.population().species.restEnergy();
        const double error = std::fabs((totals.regions.front().deposited + totals.escaped + left) /
                                           (count * beam.population().highestEnergy()) -
                                       1);
        run.sink({"transport",
                  slab.name,
                  run.device.name(),
                  timing.seconds,
                  count / timing.seconds,
                  "histories/s",
                  {},
                  error < 1e-6,
                  error,
                  timing.spread,
                  fmt::format("{} {}s in {}, cutoff {}", slab.energy, slab.species, slab.material,
                              formatQuantity(simulation.scene().emission.cutoff, Unit::Joule))});
    }
}

}  // namespace gyro
