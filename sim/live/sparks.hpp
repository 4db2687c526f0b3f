#pragma once

#include "sim/emission/emission.hpp"
#include "sim/live/picture.hpp"
#include "sim/live/spark_loops.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// A sample of a simulation's recent secondaries, for the picture. However many there are, it keeps a fixed
/// number.
class Sparks {
public:
    Sparks(Simulation& simulation, std::size_t max);
    Sparks(const Sparks&) = delete;
    Sparks& operator=(const Sparks&) = delete;
    ~Sparks() = default;

    /// Call after every edit, which may have given the scene its first region.
    void listen();
    /// Call after every step.
    void endStep();
    void forget();
    void serialize(Archive& archive);
    /// Sets the picture's flags for the kinds of photon.
    void describe(Picture& picture);

    std::size_t count() const { return emissionOf(simulation_) != nullptr ? std::min(taken_, max_) : 0; }
    /// Writes count() vertices.
    void encode(const Encoding& encoding, Vertex* vertices) const;

private:
    /// Those that are followed have tracks instead.
    bool showsXrays() const {
        return !simulation_.scene().emission.follow || simulation_.scene().view.trails == 0;
    }
    double recordsPerSpark(double recordsPerStep) const;
    void sample(const RecordBatch& batch);

    Simulation& simulation_;
    std::size_t max_;
    SecondaryListener listener_;
    Buffer<Spark> ring_;
    std::size_t taken_ = 0;
    std::uint32_t step_ = 0;
    bool hasLight_ = false, hasXrays_ = false;
    double due_ = 0;               ///< The fraction of a spark that the last batch left over.
    double seen_ = 0, usual_ = 0;  ///< Records in this step so far, and in a recent one.
};

}  // namespace gyro
