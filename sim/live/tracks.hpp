#pragma once

#include "sim/live/picture.hpp"
#include "sim/live/track_loops.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// The recent tracks of a few primaries and of all their descendants, for the picture. It keeps at most `max`
/// segments.
class Tracks {
public:
    Tracks(Simulation& simulation, std::size_t max) : simulation_(simulation), max_(max) {}
    Tracks(const Tracks&) = delete;
    Tracks& operator=(const Tracks&) = delete;
    ~Tracks() { listen(0, 1); }

    /// From now on, takes the tracks of each source's first `primaries`, finely enough for a view of `radius`
    /// metres.
    void listen(std::size_t primaries, double radius);
    /// Call after every step.
    void endStep();
    void forget();
    void serialize(Archive& archive);

    std::size_t count() const { return isListening_ ? std::min(taken_, max_) : 0; }
    /// Writes two vertices for each of count() segments, and sets the picture's kinds of track.
    void encode(Picture& picture, Vertex* vertices) const;

private:
    Simulation& simulation_;
    std::size_t max_;
    Buffer<TrackSegment> ring_;
    Buffer<TrackCounts> counts_;  ///< Of the present step.
    std::size_t taken_ = 0;
    std::uint32_t kinds_ = 0;
    bool isListening_ = false;
    double time_ = 0, step_ = 0;  ///< Of the last step: its end and its length.
};

}  // namespace gyro
