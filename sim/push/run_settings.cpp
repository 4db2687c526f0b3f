#include "sim/push/run_settings.hpp"

namespace gyro {
namespace {

// clang-format off
Keys<RunSettings> declareRunKeys() {
    Keys<RunSettings> keys(Effect::Live);
    using Run = RunSettings;
    keys.add("integrator", "Integrator", &Run::integrator).oneOf({"rk4", "nystrom", "boris", "higuera-cary", "guiding-centre"})
        .help("RK4 and Nyström are of fourth order, in four and three field passes per step. "
              "Boris is of second order, in one pass, and keeps energy exactly in a magnetic field. "
              "Higuera-Cary is like Boris, and also exact where the electric and magnetic forces cancel. "
              "The guiding centre leaves out the gyration, and takes far longer steps where the field is smooth.");
    keys.add("tolerance", "Tolerance", &Run::tolerance).within(1e-12, 0.1).logSlider(1e-8, 0.1)
        .help("The relative error allowed in a step. A particle for which the step is too long takes substeps. "
              "Default: 0.001, or with run.steps or run.steps_per_orbit, a fixed step and no substeps.");
    keys.add("steps_per_orbit", "Steps per orbit", &Run::stepsPerOrbit).within(1, 1e9).logSlider(2, 1000)
        .onlyIf([](const Run& run) { return !run.steps; })
        .help("Steps per gyro-period, if run.steps is absent. The step is shortened where needed, so that crossing the field's "
              "structure, such as a correlation length, takes at least a quarter as many steps. Default: 64, or more for a tight "
              "tolerance.");
    keys.add("duration", "Duration", &Run::duration).in(Unit::Second).within(kMinTime, kMaxTime).logSlider()
        .help("The time that simulate and render cover; the window runs on past it. Default: 20 gyro-periods of the first source, or twice its time to pass the regions if that is longer.");
    keys.add("steps", "Steps", &Run::steps).within(1, 1e15).logSlider()
        .help("Equal steps in the duration. Default: chosen from the gyro-period and the correlation length.");
    keys.add("radiation", "Radiation", &Run::radiation).help("Particles lose energy to synchrotron radiation, by the force of Landau and Lifshitz.");
    keys.add("backward", "Backward", &Run::backward).onEdit(Effect::Restart)
        .help("Traces each particle into the past, from a start that is where and how it arrives. Times in the results count how long ago.");
    keys.add("snapshots", "Snapshots", &Run::snapshots).within(0, 9000).logSlider(1, 1000)
        .help("How many times simulate writes the particles, the flow and the dose maps into an openPMD series. They are evenly spaced, and the last is at the end.");
    keys.check([](const Run& run, const Checker& checker) {
        checker.require(!run.backward || !run.radiation, "backward", "a loss of energy cannot be traced backward. Switch off run.radiation.");
    });
    return keys;
}
// clang-format on

}  // namespace

const Keys<RunSettings>& runKeys() {
    static const Keys<RunSettings> keys = declareRunKeys();
    return keys;
}

}  // namespace gyro
