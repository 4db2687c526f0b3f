#include "sim/bench/benches.hpp"
#include "sim/compute/cpu_device.hpp"
#include "sim/run/sweep.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

constexpr const char* kBelt = R"(
run = { integrator = "boris", steps_per_orbit = 64 }
particles = { species = "proton", energy = "150 MeV", source = "ball", position = ["14000 km", 0, 0], radius = "1500 km" }
)";
constexpr const char* kDipole = "field.dipole = { strength = '31 uT', radius = '6371 km' }";
constexpr const char* kFormula = R"toml(
[[field.part]]
type = "formula"
constants = { m = 8.0165e15 }
bx = "-3*m*x*z/(x^2+y^2+z^2)^2.5"
by = "-3*m*y*z/(x^2+y^2+z^2)^2.5"
bz = "m*(x^2+y^2-2*z^2)/(x^2+y^2+z^2)^2.5"
)toml";

std::string wavesOf(int modes) {
    return fmt::format(
        "field.turbulence = {{ modes = {}, rms = '3 uT', shortest = '100 km', longest = '1e5 km' }}", modes);
}

/// Times whole runs with their diffusion log, each of about `work` particle-steps.
void measureRun(const BenchRun& run, const std::string& variant, const std::string& field, std::int64_t count,
                double work) {
    if (!run.wants(variant)) return;
    const auto steps =
        std::max<std::int64_t>(4, std::llround(work / static_cast<double>(count) / (run.quick ? 100 : 1)));
    Words settings{fmt::format("particles.count={}", count), fmt::format("run.steps={}", steps),
                   fmt::format("run.duration={}", 4e-4 * static_cast<double>(steps))};
    settings.insert(settings.end(), run.settings.begin(), run.settings.end());
    Simulation simulation(run.device, parseScene(kBelt + field, variant, ".", settings).scene);
    const auto timed = [&] {
        simulation.reset();
        const Stopwatch watch;
        runToEnd(simulation, Communicator::alone(),
                 [&](double /*done*/) { run.device.throwIfInterrupted(); });
        return watch.seconds();
    };
    const Timing timing = repeatUntilSteady(run.device, timed, 0);

    // Boris keeps the energy, and the particles must have left the ball in which they began.
    const Moments moments = momentsOf(simulation);
    const double error = std::hypot(moments.drift.mean(), moments.drift.deviation());
    const bool haveMoved = moments.offset[1].max - moments.offset[1].min > 3e6 || run.quick;
    const double stepRate = static_cast<double>(simulation.stepsTaken()) / timing.seconds;
    const double rate = stepRate * static_cast<double>(simulation.particleCount());
    const auto modes = static_cast<double>(simulation.field().modes()->used.size());
    run.sink(
        {"steps", variant, run.device.name(), 1 / stepRate, modes > 0 ? rate * modes : rate,
         modes > 0 ? "evaluations/s" : "particle-steps/s",
         modes > 0 ? measureCosineCeiling(run.device) : std::nullopt, error < 1e-9 && haveMoved, error,
         timing.spread,
         fmt::format("{}, {}", formatCount(static_cast<std::int64_t>(simulation.particleCount()), "particle"),
                     simulation.fusesSteps() ? "fused" : "staged")});
}

/// Four energies of cosmic rays. The CPU takes a fiftieth of their time, and a quick run a hundredth of that.
void measureSweep(const BenchRun& run) {
    if (!run.wants("sweep")) return;
    const double kiloyears = 40.0 / (run.isOnGpu() ? 1 : 50) / (run.quick ? 100 : 1);
    const int realisations = run.isOnGpu() ? 8 : 2;
    std::vector<Scene> scenes;
    for (const int energy : {1, 3, 10, 30})
        scenes.push_back(loadScene("cosmic-rays", Words{"particles.count=2000", "particles.radius=1 kpc",
                                                        "field.turbulence.modes=1024",
                                                        fmt::format("run.duration={} kyr", kiloyears),
                                                        fmt::format("particles.energy={} PeV", energy)})
                             .scene);
    std::vector<double> diffusion;
    const Stopwatch watch;
    sweepScenes(
        run.device, scenes, realisations, [&](double /*done*/) { run.device.throwIfInterrupted(); },
        [&](std::size_t /*scene*/, const std::vector<SweepPoint>& points) {
            diffusion.push_back(points.front().diffusion.mean);
        });
    const double seconds = watch.seconds();
    run.sink({"steps",
              "sweep",
              run.device.name(),
              seconds,
              4 * realisations / seconds,
              "runs/s",
              {},
              diffusion.front() > 0 && diffusion.back() > diffusion.front(),
              {},
              {},
              fmt::format("{} realisations of {} kyr, with 2000 particles and 1024 modes", realisations,
                          kiloyears)});
}

}  // namespace

void benchSteps(const BenchRun& run) {
    const auto* cpu = dynamic_cast<const CpuDevice*>(&run.device);
    const std::int64_t many = cpu != nullptr ? std::int64_t{4096} * cpu->options().threads : 1'000'000;
    const double steps = cpu != nullptr ? 1e4 : 1e5;
    const double work = steps * static_cast<double>(many);
    measureRun(run, "dipole", kDipole, many, work);
    measureRun(run, "few in a dipole", kDipole, 1000, cpu != nullptr ? work : 4e8);
    measureRun(run, "staged dipole", std::string(kDipole) + "\nlaunch.stepping = 'staged'", many, work / 10);
    measureRun(run, "formula", kFormula, many, work);
    measureRun(run, "128 modes", wavesOf(128), many, work / 5);
    measureRun(run, "1024 modes", wavesOf(1024), 1000, cpu != nullptr ? work / 20 : 4e8);
    measureSweep(run);
}

}  // namespace gyro
