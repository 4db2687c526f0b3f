#include "sim/matter/process/impact.hpp"

#include <xraylib.h>

#include <algorithm>
#include <array>

#include "sim/matter/process/relaxation.hpp"

namespace gyro {

/// The weights are fitted to Bote and Salvat (At. Data Nucl. Data Tables 95 (2009) 871), as functions of the
/// edge: for K from boron on, for L from chromium, and for M from lanthanum.
ShellIonisation ionisationOf(int z, int shell) {
    struct Fit {
        double dipole, dipolePower, close, closePower;
        std::array<double, 3> first, second;
    };
    constexpr std::array<Fit, kInnerShells> kFits{
        {{0.757, -0.098, 1.136, -0.027, {-0.269, 0.233, -0.008}, {0.248, -0.08, 0.031}},
         {0.542, -0.095, 1.091, 0.0, {-0.04, 0.185, -0.023}, {0.133, -0.054, 0.042}},
         {0.762, -0.157, 1.246, 0.046, {-0.012, 0.202, -0.019}, {0.426, -0.164, 0.006}},
         {0.697, -0.196, 1.353, 0.072, {0.094, 0.247, -0.023}, {0.276, -0.198, 0.02}},
         {0.382, -0.127, 1.055, 0.013, {0.119, -0.224, -0.162}, {0.393, 0.742, 0.338}},
         {0.552, -0.091, 1.098, -0.036, {-0.16, -0.127, -0.124}, {0.628, 0.609, 0.269}},
         {0.725, -0.002, 1.156, -0.018, {-0.063, 0.009, -0.077}, {0.748, 0.687, 0.279}},
         {0.983, -0.169, 1.349, 0.105, {-0.13, -0.072, -0.133}, {1.627, 1.048, 0.393}},
         {0.94, -0.187, 1.436, 0.126, {-0.153, -0.135, -0.154}, {1.779, 1.268, 0.455}}}};
    constexpr std::array<double, kInnerShells> kElectrons{2, 2, 2, 4, 2, 2, 4, 4, 6};
    constexpr double kBarn = 1e-28;
    const Fit& fit = kFits.at(static_cast<std::size_t>(shell));
    const double edgeKev = EdgeEnergy(z, shell, nullptr);
    if (edgeKev <= 0) return {};
    const auto binding = static_cast<float>(1000 * edgeKev / kElectronRestEv);
    const double area =
        kTwoPi * square(kElectronRadius) / kBarn * kElectrons.at(static_cast<std::size_t>(shell)) / binding;
    const double x =
        std::log(std::max(edgeKev, shell == 0 ? 0.18 : (shell < kFirstMShell ? 0.55 : 0.8)) / 10);
    const auto valueOf = [x](const std::array<double, 3>& terms) {
        return static_cast<float>(terms[0] + x * (terms[1] + x * terms[2]));
    };
    return {binding, static_cast<float>(area * fit.dipole * std::exp(x * fit.dipolePower)),
            static_cast<float>(area * fit.close * std::exp(x * fit.closePower)), valueOf(fit.first),
            valueOf(fit.second)};
}

}  // namespace gyro
