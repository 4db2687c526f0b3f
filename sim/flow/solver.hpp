#pragma once

#include "sim/compute/archive.hpp"
#include "sim/flow/obstacle_cells.hpp"
#include "sim/parallel/communicator.hpp"

namespace gyro {

/// Owns a slab's moments, and steps them. It works in lattice units.
class Solver {
public:
    /// What decides its arrays.
    struct Format {
        Slab slab;
        Int3 ghost;  ///< Of the fields.
        Storage storage = Storage::Fp32;
        bool magnetic = false;
        bool operator==(const Format&) const = default;

        int moments() const { return magnetic ? kMoments<true> : kMoments<false>; }
        GridLayout layout() const { return GridLayout::of(slab.cells, slab.ghost()); }
        /// Of the velocity and the field.
        GridLayout fieldLayout() const;
        /// Of one cell in one copy.
        std::size_t bytesPerCell(const Device& device) const;
        /// Of one copy. The idle one holds the fields while the flow is looked at.
        std::size_t bytesPerCopy(const Device& device) const;
    };

    /// Every one of `ranks` must make the same calls.
    Solver(Device& device, const Format& format, Communicator& ranks);

    void start(const FlowSetup& setup);
    void stir(Vec3d center, Vec3d velocity, double radius);
    /// Gives the solid cells the obstacle's motion, so that it can jump away from them.
    void calmSolids(const FlowSetup& setup, const ObstacleMotion& motion);

    /// `loads` is null, or gets the force and the torque on the obstacle added to it.
    void step(const FlowSetup& setup, const ObstacleMotion& motion, std::uint64_t* loads);

    /// The obstacle must have been placed.
    void serialize(Archive& archive, const Fluid& fluid);

    Lattice lattice() const { return latticeOf(current_, scale_); }
    /// The idle copy's memory, until the next step.
    void* spare() const { return copies_.at(1 - current_).data(); }
    const Format& format() const { return format_; }
    ObstacleCells& obstacle() { return obstacle_; }
    const ObstacleCells& obstacle() const { return obstacle_; }

private:
    Lattice latticeOf(std::size_t copy, float scale) const;
    /// A layer's moments on the host, in the form of MoveLayer.
    std::vector<float> readLayer(int layer);
    void writeLayer(int layer, std::span<const float> values);
    void stepLayers(LatticeStep step, int first, int end, const Launch3D& shape) const;
    void stepSplit(const LatticeStep& step, const Launch3D& shape);

    Device* device_;
    Communicator* ranks_;
    Format format_;
    std::array<Buffer<char>, 2> copies_;
    std::size_t current_ = 0;
    Buffer<FaceRule> rules_;
    std::optional<Faces> ruled_;
    Buffer<float> layer_;
    ObstacleCells obstacle_;
    float scale_ = 0x1p15F;
    std::uint64_t scalings_ = 0;
};

/// Sends a slab's first and last layers to the ranks beside it, and returns theirs in the same order. One is
/// empty at a face of the box.
std::array<std::string, 2> exchangeLayers(Communicator& ranks, const Slab& slab,
                                          const std::array<std::string_view, 2>& own);

}  // namespace gyro
