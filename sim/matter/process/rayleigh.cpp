#include "sim/matter/process/rayleigh.hpp"

#include <xraylib.h>

#include <algorithm>

#include "sim/matter/process/photon_data.hpp"

namespace gyro {

double rayleighCrossSection(int z, double energy) {
    const double kev = energy * kElectronRestKev;
    const double read = std::clamp(kev, kLowestTabulatedKev, kHighestTabulatedKev);
    return CSb_Rayl(z, read, nullptr) * kSquareMetresPerBarn * square(read / std::max(kev, read));
}

std::vector<float> coherentIntegralOf(const Material& material) {
    std::vector<float> integral;
    double sum = 0;
    double low = 0;
    for (int node = 0; node < PhotonTables::TransferGrid::kNodes; ++node) {
        const double high = PhotonTables::TransferGrid::valueAt(node);
        for (const Constituent& element : material.elements) {
            const double form =
                FF_Rayl(element.z, std::sqrt((low + high) / 2) * kTransferPerMomentum, nullptr);
            sum += material.atomDensityOf(element) / material.electronDensity() * square(form) * (high - low);
        }
        integral.push_back(static_cast<float>(sum));
        low = high;
    }
    return integral;
}

}  // namespace gyro
