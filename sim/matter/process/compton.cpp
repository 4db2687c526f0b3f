#include "sim/matter/process/compton.hpp"

#include <xraylib.h>

#include <algorithm>

#include "sim/matter/process/photon_data.hpp"

namespace gyro {

double comptonCrossSection(int z, double energy) {
    const double kev = energy * kElectronRestKev;
    const double read = std::clamp(kev, kLowestTabulatedKev, kHighestTabulatedKev);
    const double tabulated = CSb_Compt(z, read, nullptr);
    if (kev <= read) return tabulated * kSquareMetresPerBarn;
    // What binding takes from the free electrons' cross section falls as 1/E².
    const double bound = (1 - tabulated / (z * CS_KN(read, nullptr))) * square(read / kev);
    return z * CS_KN(kev, nullptr) * (1 - bound) * kSquareMetresPerBarn;
}

std::vector<float> incoherentFunctionOf(const Material& material) {
    std::vector<float> shares;
    for (int node = 0; node < PhotonTables::TransferGrid::kNodes; ++node) {
        const double transfer = std::sqrt(PhotonTables::TransferGrid::valueAt(node)) * kTransferPerMomentum;
        double electrons = 0;
        for (const Constituent& element : material.elements)
            electrons +=
                material.atomDensityOf(element) * std::max(0.0, SF_Compt(element.z, transfer, nullptr));
        shares.push_back(static_cast<float>(electrons / material.electronDensity()));
    }
    return shares;
}

}  // namespace gyro
