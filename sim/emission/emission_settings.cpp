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
        .help("Counters of the strategy tapes, which takes at most one per primary. Default: 256 on a GPU and 16 on the CPU.");
    keys.add("records", "Write records", &E::records).help("Makes simulate write every record to secondaries.npy.");
    keys.add("energy_loss", "Energy loss", &E::energyLoss)
        .help("Matter slows particles and stops them. Without it, what they would lose is still tallied, and still shines.");
    keys.add("scattering", "Scattering", &E::scattering).help("Matter deflects particles.");
    keys.add("thinning", "Thinning", &E::thinning).within(1, 1e12).logSlider(1, 1e6)
        .help("Emits one secondary in this many, with this weight. The tallies count the weights.");
    keys.add("map_cells", "Map cells", &E::mapCells).within(1, 512).logSlider(1, 512)
        .help("Voxels along each side of the emission map.");
    return keys;
}
// clang-format on

}  // namespace

const Keys<EmissionSettings>& emissionKeys() {
    static const Keys<EmissionSettings> keys = declareEmissionKeys();
    return keys;
}

}  // namespace gyro
