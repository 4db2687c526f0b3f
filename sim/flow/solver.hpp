#pragma once

#include "sim/flow/obstacle.hpp"

namespace gyro {

/// Owns the populations, and steps them. It works in lattice units.
class Solver {
public:
    /// What decides its arrays.
    struct Format {
        Int3 cells, ghost;
        Storage storage = Storage::Fp32;
        bool magnetic = false;
        bool operator==(const Format&) const = default;

        /// Of the populations. They have no ghosts, as a step closes each axis by index.
        GridLayout layoutOn(const Device& device) const;
        int slots() const { return magnetic ? kSlots<true> : kSlots<false>; }
        /// The populations and the cell's kind.
        std::size_t bytesPerCell() const {
            return static_cast<std::size_t>(slots()) *
                       (storage == Storage::Fp32 ? sizeof(float) : sizeof(Half)) +
                   1;
        }
    };

    Solver(Device& device, const Format& format);

    void start(const FlowSetup& setup);
    /// Finds the solid cells and the edges anew. The next step must be even. A cell that an obstacle uncovers
    /// goes on from where it was covered.
    void place(const FlowSetup& setup, const Obstacle* obstacle);
    /// The next step must be even.
    void stir(const FlowSetup& setup, Vec3d center, Vec3d velocity, double radius);

    void step(const FlowSetup& setup, bool measuresForce);

    /// The mean force on the obstacle over the last two steps that measured it, as an even and an odd one may
    /// differ.
    Vec3d force() const;

    /// The obstacle must have been placed.
    void serialize(Archive& archive);

    Populations populations() const {
        return {full_.view().data, half_.view().data, kinds_.view(), periodic_, odd_, scale_};
    }
    const Format& format() const { return format_; }

private:
    template <bool Magnetic>
    void stepAs(const FlowSetup& setup, std::uint64_t* force);

    Device* device_;
    Format format_;
    Grid<float> full_;
    Grid<Half> half_;
    Grid<CellKind> kinds_;
    Buffer<EdgeCell> edges_;
    std::size_t edgeCount_ = 0;
    Buffer<std::uint64_t>
        counters_;  ///< The force of an even step, that of an odd one, and the count of edges.
    int forcesMeasured_ = 0;
    Int3 periodic_;
    bool odd_ = false;
    HalfScale scale_;
    std::uint64_t scalings_ = 0;
};

/// Calls `action` with a compile-time flag for a run-time one.
template <typename Action>
void withFlag(bool flag, Action action) {
    if (flag) return action(std::true_type());
    action(std::false_type());
}

}  // namespace gyro
