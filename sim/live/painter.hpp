#pragma once

#include "sim/live/field_painter.hpp"
#include "sim/live/flow_painter.hpp"
#include "sim/live/picture.hpp"
#include "sim/live/picture_loops.hpp"
#include "sim/live/readings.hpp"
#include "sim/live/sparks.hpp"
#include "sim/live/tracks.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// Makes pictures of a simulation, on its device. It keeps what they need beyond the present state:
/// trails, field lines, sparks, and colour scales that do not flicker.
class Painter {
public:
    /// No trail or spark is older than this many steps.
    static constexpr std::size_t kLongestMemory = 2048;

    /// The picture shows at most `maxSparks` of the secondaries.
    explicit Painter(Simulation& simulation, std::size_t maxSparks = 1'000'000)
        : simulation_(simulation),
          sparks_(simulation, maxSparks),
          tracks_(simulation, std::clamp<std::size_t>(maxSparks / 8, 12'000, 120'000)),
          fieldPainter_(simulation),
          readings_(simulation) {}

    /// Call after every edit.
    void followEdit();
    /// Call before a stride, so that the trails get all of its steps.
    void expectSteps(std::int64_t steps);
    /// Call after every step or stride.
    void recordSteps(std::int64_t steps = 1);

    /// Call when the particles have started again.
    void forgetRun() {
        recorded_ = 0;
        sparks_.forget();
        tracks_.forget();
        flowPainter_.forgetRun();
    }
    /// Saves the trails, the tracks, the sparks and the dye in the device's memory, or restores those that
    /// fit the present view.
    void serialize(Archive& archive);
    /// Leaves the present trails as ghosts, and holds the framing and the colours as they were last painted.
    void keep(bool keeps);

    /// `moments` are the present ones of all sources, pooled. The picture is complete on return. With
    /// `mayLag`, parts that are costly may be those of a recent picture.
    void paint(const Moments& moments, Picture& picture, bool mayLag = false);
    /// Whether the last picture was such, and the next should come soon.
    bool isBehind() const { return fieldPainter_.isBehind(); }

private:
    /// The trails from the one numbered `first` on.
    TrailRing ring(std::size_t first = 0) const {
        return {trailPoints_.data() + first * trailLength_, trailLength_, recorded_};
    }
    void fitTrails();
    void recordTrails(std::size_t steps);
    void frame(const Moments& moments);

    void encodeParticles(const Picture& picture) const;

    Simulation& simulation_;
    Sparks sparks_;
    Tracks tracks_;
    FieldPainter fieldPainter_;
    Readings readings_;
    FlowPainter flowPainter_;
    Encoding encoding_;

    Buffer<Appearance> trailPoints_;
    std::vector<std::size_t> trailsBySource_;
    std::size_t trails_ = 0, trailLength_ = 0, recorded_ = 0;
    Reduction<Box> trailBox_;

    std::shared_ptr<const ModeList> paintedField_;  ///< Each field has its own list, even an empty one.
    std::shared_ptr<const Polylines> streamlines_, ghosts_;
};

}  // namespace gyro
