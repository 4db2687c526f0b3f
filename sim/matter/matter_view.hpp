// The regions and their matter, as the loops read them from a device's memory.

#pragma once

#include "sim/geometry/volume.hpp"
#include "sim/matter/material.hpp"
#include "sim/matter/stopping.hpp"

namespace gyro {

/// A run of items in one of MatterView's arrays.
struct Slice {
    std::uint32_t first = 0, end = 0;
};

struct LineChoice {
    double upTo = 0;    ///< The share of this line and those before it.
    double energy = 0;  ///< eV.
    std::int64_t line = 0;
};

struct GlowingShell {
    ShellIonisation ionisation;
    double weight = 0;  ///< Atoms in a cubic metre, times photons for each vacancy.
    Slice lines;
};

/// What fills a region.
struct Medium {
    CollisionLoss collisions;  ///< Its scale is zero where there is a rate and no matter.
    double perRadiationLength = 0;
    double rate = 0;                      ///< Per metre.
    double airYield = 0, lightYield = 0;  ///< Photons for each mc² deposited.
    double decayTime = 0, peak = 0, refractiveIndex = 0;
    Slice elements, shells;
    Slice lines;  ///< Of the rate, or of air.
    std::uint64_t processes = 0;

    GYRO_HOST_DEVICE bool isMatter() const { return collisions.scale > 0; }
    GYRO_HOST_DEVICE bool emits(int process) const { return (processes >> process & 1) != 0; }
};

/// Rates in equal cells that fill a box, with z running fastest.
struct VoxelRates {
    const float* rates = nullptr;
    Vec3d cells;

    GYRO_HOST_DEVICE double cellOf(double position, double half, int axis) const {
        return std::fmax(
            0.0, std::fmin(std::floor((position + half) / (2 * half) * cells[axis]), cells[axis] - 1));
    }

    /// `point` is in the box's own frame.
    GYRO_HOST_DEVICE double at(Vec3d point, Vec3d half) const {
        double index = 0;
        for (int a = 0; a < 3; ++a) index = index * cells[a] + cellOf(point[a], half[a], a);
        return rates[static_cast<std::size_t>(index)];
    }

    /// The distance to the next face between cells that is farther than `slack`.
    GYRO_HOST_DEVICE double toNextFace(Vec3d point, Vec3d heading, Vec3d half, double slack) const {
        double nearest = kInfinity;
        for (int a = 0; a < 3; ++a) {
            if (heading[a] == 0) continue;
            const double pitch = 2 * half[a] / cells[a];
            const double face = (cellOf(point[a], half[a], a) + (heading[a] > 0 ? 1 : 0)) * pitch - half[a];
            const double gap = heading[a] > 0 ? face - point[a] : point[a] - face;
            nearest = std::fmin(nearest,
                                (gap > slack ? gap : std::fmax(gap + pitch, slack)) / std::fabs(heading[a]));
        }
        return nearest;
    }
};

struct Region : Volume {
    VoxelRates voxels;
    Medium medium;
};

/// Per metre, in mc².
struct Losses {
    double collision = 0, radiative = 0;
};

struct MatterView {
    const Region* regions = nullptr;
    const RadiativeLoss* elements = nullptr;
    const GlowingShell* shells = nullptr;
    const LineChoice* lines = nullptr;
    int regionCount = 0;
    Bounds bounds;
    /// False where every region is convex and has only a rate. A GPU has leaner kernels for that case.
    bool hasMatter = true;

    GYRO_HOST_DEVICE Stretch stretchFrom(Vec3d point, Vec3d direction) const {
        Stretch stretch = stretchThrough(regions, regionCount, point, direction, !hasMatter);
        if (stretch.region < 0 || regions[stretch.region].voxels.rates == nullptr) return stretch;
        const Region& region = regions[stretch.region];
        const Solid& solid = region.solid;
        const double slack = slackAt(point, solid) + 0x1p-50 * taxicabLength(solid.half);
        stretch.length = std::fmin(
            stretch.length, region.voxels.toNextFace(solid.toBody(point), solid.rotation.toBody(direction),
                                                     solid.half, slack));
        return stretch;
    }

    GYRO_HOST_DEVICE Losses lossesIn(const Medium& medium, double tau, bool positron) const {
        if (tau <= kSlowest) return {medium.collisions.at(kSlowest, positron), 0};
        Losses losses{medium.collisions.at(tau, positron), 0};
        for (std::uint32_t e = medium.elements.first; e < medium.elements.end; ++e)
            losses.radiative += elements[e].at(tau);
        return losses;
    }

    /// Fluorescence photons a metre, from one shell and from all.
    GYRO_HOST_DEVICE double xrayRate(std::uint32_t shell, double tau) const {
        return shells[shell].weight * shells[shell].ionisation.at(tau);
    }

    GYRO_HOST_DEVICE double xrayRate(const Medium& medium, double tau) const {
        double rate = 0;
        for (std::uint32_t shell = medium.shells.first; shell < medium.shells.end; ++shell)
            rate += xrayRate(shell, tau);
        return rate;
    }
};

}  // namespace gyro
