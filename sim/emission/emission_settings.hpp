#pragma once

#include "sim/base/constants.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

enum class Strategy : std::uint8_t { Auto, Atomic, Suspend, Cache, Tapes, Count, Balanced };

struct EmissionSettings {
    Strategy strategy = Strategy::Auto;
    std::optional<std::int64_t> buffer, tapes;
    bool records = false;
    bool energyLoss = true;
    bool scattering = true;
    bool follow = false;
    double cutoff = 1000 * kElectronVolt;
    std::int64_t thinning = 1, forcing = 1;
    std::int64_t mapCells = 64;
    bool operator==(const EmissionSettings&) const = default;
};

const Keys<EmissionSettings>& emissionKeys();

}  // namespace gyro
