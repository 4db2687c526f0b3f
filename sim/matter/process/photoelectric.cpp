#include "sim/matter/process/photoelectric.hpp"

#include <xraylib.h>

#include <algorithm>

#include "sim/matter/process/photon_data.hpp"

namespace gyro {
namespace {

/// Sauter's cross section of the K shell, up to a factor.
double sauterCrossSection(double energy) {
    const double gamma = energy + 1;
    const double momentum = std::sqrt(energy * (energy + 2));
    return std::pow(momentum, 3) / std::pow(energy, 5) *
           (4.0 / 3 +
            gamma * (gamma - 2) / (gamma + 1) * (1 - std::log(gamma + momentum) / (gamma * momentum)));
}

/// xraylib's tables place an edge up to 1% away from where its list of edges does. So they are read this far
/// from it, on the side on which `kev` lies.
double clearOfEdges(int z, double kev) {
    for (int shell = K_SHELL; shell <= M5_SHELL; ++shell) {
        const double edge = EdgeEnergy(z, shell, nullptr);
        if (std::fabs(kev - edge) < 0.01 * edge) return edge * (kev >= edge ? 1.01 : 0.99);
    }
    return kev;
}

}  // namespace

double photoelectricCrossSection(int z, double energy) {
    const double kev = energy * kElectronRestKev;
    const double read = std::clamp(clearOfEdges(z, kev), kLowestTabulatedKev, kHighestTabulatedKev);
    const double change = kev > kHighestTabulatedKev
                              ? sauterCrossSection(energy) / sauterCrossSection(read / kElectronRestKev)
                              : std::pow(read / std::max(kev, kLowestTabulatedKev), 2.7);
    return CSb_Photo(z, read, nullptr) * kSquareMetresPerBarn * change;
}

double shellShareOf(int z, int shell, double energy) {
    constexpr double kHighestWithShells = 250;
    const double kev =
        std::clamp(clearOfEdges(z, energy * kElectronRestKev), kLowestTabulatedKev, kHighestWithShells);
    if (energy * kElectronRestKev < EdgeEnergy(z, shell, nullptr)) return 0;
    const double own = CSb_Photo_Partial(z, shell, kev, nullptr) * ElectronConfig(z, shell, nullptr);
    return own > 0 ? own / CSb_Photo_Total(z, kev, nullptr) : 0;
}

}  // namespace gyro
