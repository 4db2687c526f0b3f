// What fills a region, as the loops read it from a device's memory. Rates are per metre.

#pragma once

#include "sim/matter/particle.hpp"

namespace gyro {

/// A run of items in an array.
struct Slice {
    std::uint32_t first = 0, end = 0;
};

struct LineChoice {
    double upTo = 0;    ///< The share of this line and those before it.
    double energy = 0;  ///< eV.
    std::int32_t line = 0;
    std::int32_t next = -1;  ///< The AbsorbingShell that the vacancy moves to, if there is one.
};

/// A place among `choices`. It is the end of `lines` if `draw` lies past all of their shares.
GYRO_HOST_DEVICE std::uint32_t pickLine(const LineChoice* choices, Slice lines, double draw) {
    std::uint32_t choice = lines.first;
    while (choice < lines.end && choices[choice].upTo < draw) ++choice;
    return choice;
}

/// The energies of the charged particles' tables: from 1 keV to 1 TeV.
using ChargedGrid = OctaveGrid<-9, 21, 3>;
/// Below this the formulas fail, and a particle spends the rest at a constant rate.
inline constexpr float kSlowest = 0x1p-9F;

/// What matter does to one species at one energy. Soft collisions are condensed, and hard ones are events.
struct alignas(16) ChargedRates {
    float stopping = 0;    ///< The soft loss, with its radiative part.
    float radiative = 0;   ///< That part.
    float straggling = 0;  ///< The variance of the soft loss.
    float scattering = 0;  ///< The mean 1 - cos θ of the soft deflections.
    float elastic = 0, knockOn = 0, bremsstrahlung = 0, xray = 0, annihilation = 0;
    float allElastic = 0;  ///< If no deflection were soft.
    float screening = 0;   ///< Molière's parameter.
    float hardLoss = 0;    ///< The least loss of a hard collision.
};

/// A nucleus that a heavy particle can bounce off.
struct Nucleus {
    float weight = 0, mass = 0;
};

struct ChargedTables {
    /// Thin layers need softer collisions as events. Each level doubles the rate of elastic ones.
    static constexpr int kLevels = 17;
    /// The rate of all deflections beyond an angle, over `elastic`.
    using TailGrid = OctaveGrid<-24, kLevels - 1, 0>;
    static constexpr int kSpectrumNodes = 17;

    // Each of these has a row for each node of ChargedGrid.
    const ChargedRates* rates = nullptr;
    const float* scattering = nullptr;  ///< By level.
    const float* tails = nullptr;       ///< 1 / (sin²(θ/2) + screening) at each node of TailGrid.
    const float* spectra = nullptr;     ///< Bremsstrahlung's k dσ/dk over its peak, evenly in k.
    float lastStopping = 0;             ///< Below kSlowest.

    GYRO_HOST_DEVICE float hardLossAt(OctavePlace place) const {
        return between(rates[place.node].hardLoss, rates[place.node + 1].hardLoss, place.share);
    }
};

/// An inner shell's cross section for ionisation by electrons.
struct ShellIonisation {
    float binding = 0;
    float dipole = 0, close = 0;  ///< The weights of its two terms, in barn.
    float first = 0, second = 0;  ///< It is multiplied by 1 + first/u + second/u², at u times the edge.
};

struct GlowingShell {
    ShellIonisation ionisation;
    float weight = 0;  ///< Atoms in a barn metre, times photons for each vacancy.
    Slice lines;
};

struct AbsorbingShell {
    float binding = 0;
    Slice lines;  ///< The first photon that follows a vacancy. The shares that are missing give none.
};

struct PhotonRates {
    float energy = 0;
    float photoelectric = 0, compton = 0, rayleigh = 0, pair = 0;
};

struct PhotonTables {
    /// The square of the momentum transfer.
    using TransferGrid = OctaveGrid<-24, 8, 2>;

    const PhotonRates* rates = nullptr;  ///< By rising energy, with a node on each side of every edge.
    const float* shellShares = nullptr;  ///< For each node: of each shell and those before it.
    const AbsorbingShell* shells = nullptr;
    const float* incoherent = nullptr;  ///< The scattering function, on TransferGrid.
    const float* coherent = nullptr;    ///< The integral of the squared form factor, on TransferGrid.
    int nodes = 0, shellCount = 0;
};

struct Medium {
    double rate = 0;
    double airYield = 0, lightYield = 0;  ///< Photons for each mc² deposited.
    double decayTime = 0, peak = 0, refractiveIndex = 0;
    Slice lines;  ///< Of the rate, or of air.
    std::uint32_t processes = 0;
    bool isGas = false;
    bool absorbs = false;  ///< As an electrode without a material does.

    float collisionScale =
        0;                  ///< 2π r_e² times the density of electrons. It is zero where there is no matter.
    float softestLoss = 0;  ///< No collision that takes less is an event.
    /// For electrons, positrons, and then each heavy species. Those that the scene cannot have are empty.
    const ChargedTables* charged = nullptr;
    const PhotonTables* photons = nullptr;
    const GlowingShell* shells = nullptr;
    const Nucleus* nuclei = nullptr;
    int shellCount = 0, nucleusCount = 0;

    GYRO_HOST_DEVICE bool isMatter() const { return collisionScale > 0; }
    GYRO_HOST_DEVICE bool emits(Process process) const {
        return (processes >> static_cast<int>(process) & 1) != 0;
    }
};

}  // namespace gyro
