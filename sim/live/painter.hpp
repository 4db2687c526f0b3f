#pragma once

#include "sim/live/flow_painter.hpp"
#include "sim/live/picture.hpp"
#include "sim/live/picture_loops.hpp"
#include "sim/live/sparks.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// Makes pictures of a simulation, on its device. It keeps what they need beyond the present state:
/// trails, field lines, sparks, and colour scales that do not flicker.
class Painter {
public:
    /// The picture shows at most `maxSparks` of the secondaries.
    explicit Painter(Simulation& simulation, std::size_t maxSparks = 1'000'000)
        : simulation_(simulation), sparks_(simulation, maxSparks) {}

    /// Call after every step.
    void recordStep();

    /// Call when the particles have started again.
    void forgetRun() {
        recorded_ = 0;
        sparks_.forget();
    }

    /// `moments` are the simulation's present ones. The picture is complete on return.
    void paint(const Moments& moments, Picture& picture);

private:
    TrailRing ring() const { return {trailPoints_.data(), trailLength_, recorded_}; }
    void fitTrails();
    void recordTrails();
    void frame(const Moments& moments);
    void traceFieldLinesIfStale();

    Simulation& simulation_;
    Sparks sparks_;
    FlowPainter flowPainter_;
    Encoding encoding_;

    Buffer<Appearance> trailPoints_;
    std::size_t trails_ = 0, trailLength_ = 0, recorded_ = 0;
    Reduction<Box> trailBox_;

    FieldLines lines_;
    std::shared_ptr<const ModeList> tracedField_;  ///< Each field has its own list, even an empty one.
    Vec3d tracedCenter_;
    double tracedRadius_ = 0;
};

}  // namespace gyro
