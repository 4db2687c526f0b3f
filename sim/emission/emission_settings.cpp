#include "sim/emission/emission_settings.hpp"

namespace gyro {
namespace {

// clang-format off
Keys<EmissionSettings> declareEmissionKeys() {
    Keys<EmissionSettings> keys(Effect::Live);
    using E = EmissionSettings;
    keys.add("strategy", "Strategy", &E::strategy).role(Role::Method).oneOf({"auto", "atomic", "suspend", "cache", "tapes", "count", "balanced"})
        .help("How records get their place in the buffer. It changes the time and no record.");
    keys.add("buffer", "Buffer", &E::buffer).role(Role::Method).within(1, 1e12).logSlider(1, 1e8)
        .help("Records of 120 bytes that are held at a time. A full buffer is drained, and work goes on. "
              "Default: 4,194,304 on a GPU and 65,536 on the CPU.");
    keys.add("tapes", "Tapes", &E::tapes).role(Role::Method).within(1, 1e12).logSlider(1, 1e6)
        .help("With strategy = tapes, the number of parts that the buffer is cut into, each with its own counter. At most one per "
              "primary is used. Default: 256 on a GPU and 16 on the CPU.");
    keys.add("records", "Write records", &E::records).help("Makes simulate write every record to secondaries.npy.");
    keys.add("follow", "Follow all", &E::follow)
        .help("Photons and knock-on electrons travel on, and so do their own secondaries. Without it, photons are only recorded, and "
              "knock-on electrons deposit their energy on the spot.");
    keys.add("cutoff", "Cutoff", &E::cutoff).in(Unit::Joule).within(100 * kElectronVolt, 1e9 * kElectronVolt).logSlider()
        .help("Below this, a particle in matter deposits its energy where it is. A higher cutoff is quicker.");
    keys.add("forcing", "Forcing", &E::forcing).within(1, 1e6).logSlider(1, 1e5)
        .help("Electrons emit X-ray lines and bremsstrahlung this many times as often, and each such photon counts as that much less.");
    keys.add("energy_loss", "Energy loss", &E::energyLoss)
        .help("Matter slows charged particles and stops them. Without it, what they would lose is still tallied, and still shines.");
    keys.add("scattering", "Scattering", &E::scattering).help("Matter deflects charged particles.");
    keys.add("thinning", "Thinning", &E::thinning).within(1, 1e12).logSlider(1, 1e6)
        .help("Emits one secondary in this many, with this weight. The tallies count the weights. Photons that are followed are not thinned.");
    keys.add("map_cells", "Map cells", &E::mapCells).within(1, 512).logSlider(1, 512)
        .help("Voxels along each side of the emission map.");
    keys.check([](const E& own, const Checker& checker) {
        checker.require(!own.follow || own.energyLoss, "follow", fmt::format("needs {}, or no secondary would ever stop.", checker.keyOf("energy_loss")));
    });
    return keys;
}
// clang-format on

}  // namespace

const Keys<EmissionSettings>& emissionKeys() {
    static const Keys<EmissionSettings> keys = declareEmissionKeys();
    return keys;
}

}  // namespace gyro
