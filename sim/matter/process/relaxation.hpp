// The photons that follow a vacancy in an inner shell, from xraylib's yields and rates.

#pragma once

#include <array>
#include <string>
#include <vector>

namespace gyro {

struct SpectralLine {
    std::string name;
    double energy = 0;  ///< eV.
    double yield = 0;
};

/// K, L1 to L3, and M1 to M5 are shells 0 to 8.
inline constexpr int kInnerShells = 9, kFirstMShell = 4;

/// One element's cascade. A vacancy moves outwards by radiative, Coster-Kronig and Auger transitions.
struct Relaxation {
    struct Line {
        std::string name;
        double energy = 0;  ///< eV.
        int shell = 0;      ///< That it fills.
        int next = 0;       ///< That it empties, which may be past the inner shells.
    };

    std::vector<Line> lines;  ///< By the shell that they fill.
    /// For a vacancy in each shell, by line: the chance that it is the first photon, and its mean number.
    std::array<std::vector<double>, kInnerShells> first, mean;
};

Relaxation relaxationOf(int z);

}  // namespace gyro
