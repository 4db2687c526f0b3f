#pragma once

#include "sim/flow/course.hpp"
#include "sim/flow/observation.hpp"
#include "sim/flow/solver.hpp"

namespace gyro {

/// The flow at one time, in its own units. Energies and the dissipation are means over the whole box.
struct FlowSample {
    double time = 0;
    double kinetic = 0, magnetic = 0, dissipation = 0;
    double massExcess = 0;  ///< The fluid's mean density, less one.
    Vec3d force;            ///< On the obstacle.
    double drag = 0, lift = 0;
    double maxSpeed = 0, maxVorticity = 0, maxCurrent = 0, maxDivergence = 0;
    double meanPressure = 0, rmsPressure = 0, rmsVorticity = 0, rmsCurrent = 0, meanAbsoluteQ = 0;
    double resolvedDissipation = 0;  ///< Kept by flow.csv, where it puts -dE/dt for the dissipation.

    Vec3d torque;           ///< About the obstacle's centre.
    double cd = 0, cl = 0;  ///< Over its reference area.

    double energy() const { return kinetic + magnetic; }
};

/// A scene's flow in motion. Lengths are in L, speeds in U and times in L/U.
class Flow {
public:
    /// What a scene asks of a flow. Making one refuses what cannot be done, and changes nothing.
    struct Plan {
        /// `running` may be null. Unless `restart` is set, it goes on if it can.
        /// The flow is split among `sharers` if it can be.
        Plan(Device& device, const FlowInputs& inputs, const Flow* running, bool restart,
             Communicator& sharers = Communicator::alone());

        Communicator* ranks;  ///< Those that hold its slabs.
        Solver::Format format;
        FlowSetup setup;
        std::shared_ptr<const Obstacle> obstacle;
        FlowSettings settings;
        ObstacleSettings obstacleSettings;
        std::uint64_t seed;
        std::optional<Buffer<Vec3d>>
            newTracers;  ///< For the running flow, so that applying the plan cannot fail for them.
        bool restarts = true;
        bool needsOwnArrays = true;  ///< If not, the running flow can take it on.
    };

    Flow(Device& device, Plan plan);
    void apply(Plan plan);
    void restart();

    /// Takes the steps up to `step`, counted from the start. The device may interrupt it between steps.
    void advanceTo(std::int64_t step);
    /// Draws the fluid around `point` towards `velocity`.
    void stir(Vec3d point, Vec3d velocity);

    /// Brings fields() and the tracers up to date. Refuses a flow that has blown up, and says what to change.
    const FlowSample& observe();
    /// The velocity and the pressure at each of the scene's probes, for the root.
    std::vector<Node> readProbes();
    void serialize(Archive& archive);

    /// Of this rank's slab. They are valid from observe() until the next step.
    FlowFields fields() const;
    CarriedField carriedField() const;
    /// In cells from the box's low corner.
    const Buffer<Vec3d>& tracers() const { return tracers_; }

    Device& device() const { return *device_; }
    /// The VTK frames of a run where flow.frames is absent.
    std::int64_t usualFrames() const;
    const FlowSettings& settings() const { return plan_.settings; }
    const FlowSetup& setup() const { return plan_.setup; }
    const Obstacle* obstacle() const { return plan_.obstacle.get(); }
    const Solver& solver() const { return solver_; }
    /// Where the obstacle is now, in L.
    Solid obstaclePose() const;
    const Slab& slab() const { return plan_.format.slab; }
    Communicator& ranks() const { return *plan_.ranks; }
    std::vector<std::string> warnings() const;
    std::int64_t steps() const { return steps_; }
    double time() const { return static_cast<double>(steps_) * plan_.setup.stepTime; }
    /// Of the particles' clock, for one step.
    double secondsPerStep() const;

    /// Writes what was left to the program into the settings.
    void fillIn(FlowSettings& flow, ObstacleSettings& obstacle) const;

private:
    /// Moves the obstacle's cells to its pose for the next step.
    void placeObstacle(bool anew);
    void makeRoomForSums();
    void fillGhosts(const Faces& faces);
    /// The force and the torque, in lattice units.
    std::array<Vec3d, 2> loads();
    FlowSums sumOverCells();
    void restoreFirstReleasesLoads(Archive& archive);
    void takeSample();
    void moveTracers();
    [[noreturn]] void refuseBlownUp() const;

    Device* device_;
    Plan plan_;
    Solver solver_;
    Course course_;
    double placingStep_ = 0;
    /// The force and the torque of each of the last steps that measured them, by its number modulo
    /// kLoadSlots.
    static constexpr int kLoadSlots = 64;
    Buffer<std::uint64_t> loads_;
    int loadsMeasured_ = 0;  ///< In a row.
    Buffer<FlowSums> stripSums_;
    Buffer<FlowSums> foldedSums_;
    Buffer<Vec3d> tracers_;
    std::uint32_t tracerRounds_ = 0;
    std::int64_t steps_ = 0, observedStep_ = 0;
    FlowSample sample_;
    bool isObserved_ = false, hasBlownUp_ = false;
};

}  // namespace gyro
