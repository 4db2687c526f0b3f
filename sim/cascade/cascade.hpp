#pragma once

#include "sim/cascade/cascade_loops.hpp"
#include "sim/emission/emission.hpp"

namespace gyro {

class Crossings;

/// Follows the primaries that have left their chords to the end of the step, and all of their descendants to
/// their own ends, in a fixed amount of memory. It comes after Emission, whose tallies it adds to.
class Cascade final : public StepAction {
public:
    /// `crossings` is null in a scene without detectors and electrodes. Both it and `emission` belong to the
    /// same assembly. It goes on with the memory of `earlier`, which may be null, if that still fits.
    Cascade(Device& device, Emission& emission, Crossings* crossings, const Sources& sources,
            const Field& field, const Cascade* earlier);

    Phase phase() const override { return Phase::Interact; }
    void apply(Stepper& stepper, Interval step) override;

    Words warnings(const Stepper& stepper, std::span<const Moments> moments) const override;

    /// The sink must outlive this, or be replaced.
    void traceInto(const TrackSink& sink) { tracks_ = sink; }

private:
    struct Memory;

    FollowTracks bodyFor(Stepper& stepper, std::size_t source, Interval step) const;
    void follow(Stepper& stepper, FollowTracks body);
    void launch(const FollowTracks& body) const;
    void share(FollowTracks& body, CascadeProgress& progress) const;
    void sampleField(const Field& field, const FollowTracks& body) const;
    void shine(const RecordBatch& batch);

    Device& device_;
    Emission& emission_;
    Crossings* crossings_;
    Sources sources_;
    std::shared_ptr<Memory> memory_;
    Vec3d center_;
    double radius_ = 0;  ///< Of the ball that a secondary has escaped from.
    Buffer<FieldFeature> features_;
    FieldReach reach_;
    TrackSink tracks_;
    SecondaryListener lightListener_;
};

// In cascade_loops.cu.
std::size_t residentLanesOf(Device& device);
void launchLanes(Device& device, std::size_t lanes, const FollowTracks& body);

}  // namespace gyro
