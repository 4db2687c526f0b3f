#pragma once

#include "sim/compute/cpu_device.hpp"
#include "sim/field/table/report.hpp"
#include "sim/flow/flow.hpp"
#include "sim/live/picture.hpp"
#include "sim/push/scales.hpp"
#include "sim/run/strategy_trial.hpp"

namespace gyro {

/// What the plots show of one moment.
struct Sample {
    double time = 0;
    double parallel = 0, parallelError = 0, across = 0,
           acrossError = 0;                             ///< Running diffusion coefficients, m²/s.
    double drift = 0, driftSpread = 0;                  ///< Of kinetic energy, relative.
    double flying = 0, kinetic = 0, kineticSpread = 0;  ///< The energies are in rest energies.
    double x = 0, y = 0, z = 0;                         ///< The centre of the cloud.
};

/// The figures of one source.
struct SourceSnapshot {
    IdRange ids;
    double restEnergy = 0;
    Moments moments;
    std::vector<Sample> history;
    std::vector<double> energies, gyroRadii;  ///< Of its first few particles, if the plot radii is asked for.
};

/// What a field pass costs. A figure is absent until it has been measured.
struct PassCost {
    std::optional<double> seconds;
    std::optional<double> ceilingShare;  ///< Of the GPU's hardware cosine rate.
    std::optional<double> error;         ///< Against double precision, over the field's rms.
};

/// |B| on a square through the source, in tesla, row by row from the lowest.
struct FieldSlice {
    static constexpr int kSide = 96;

    int normalAxis = 2;
    double halfWidth = 0;
    std::vector<double> strengths;
};

/// One particle, with what acts on it. SI units.
struct Inspection {
    std::int64_t id = 0;
    bool isFlying = false;
    Vec3d x, velocity, magnetic, electric, force;
    double kinetic = 0, gyroRadius = 0;
};

/// The field at a point that the window has asked about.
struct ProbeReading {
    Vec3d point;
    FieldValue value;
};

/// An edit, or a stir of the flow.
struct TimelineMark {
    std::int64_t step = 0;
    double time = 0, flowTime = 0;
    std::string label;
};

/// The steps that the run can go to.
struct TimelineView {
    std::int64_t first = 0, last = 0;
    double lastTime = 0;
    std::size_t bytes = 0, budget = 0;
    std::vector<TimelineMark> marks;
    std::shared_ptr<const Scene> scene;  ///< As it was at the present step, but for its view.
    std::uint64_t replayedScenes = 0;    ///< Counts the times that going back or replaying has changed it.
};

/// One moment of a running simulation, for the window.
struct Snapshot {
    Picture picture;
    std::uint64_t revision = 0;  ///< The last edit that it reflects.
    std::uint64_t run = 0;       ///< Counts restarts.
    bool hasEnded = false;       ///< It was to run to its end, and stands there.
    double time = 0;
    std::int64_t steps = 0;
    double stepsPerSecond = 0;
    bool fusesSteps = false;
    Scales scales;
    std::vector<std::string> warnings;
    Moments moments;  ///< Of all sources, pooled.
    std::vector<SourceSnapshot> sources{1};
    std::shared_ptr<const ModeList> modes;
    std::shared_ptr<const FieldSlice> slice;
    std::vector<std::int64_t> followed;
    std::vector<Inspection> inspections;  ///< Of the followed particles.
    std::optional<ProbeReading> probe;
    Vec3d fieldAtSource;  ///< The smooth part of B at the first source, or where there is none, in the middle
                          ///< of the view.
    TimelineView timeline;
    bool isSeeking = false;
    EmissionTotals emission;     ///< Its spectrum goes up to 200 keV.
    double emissionSeconds = 0;  ///< Of a recent step.
    std::vector<StrategyTrial> trials;
    bool isComparing = false;

    FlowSample flow;
    std::vector<FlowSample> flowHistory;
    std::vector<Node> flowProbes;
    Launch3D flowLaunch;
    double cellUpdatesPerSecond = 0;

    std::shared_ptr<const TableReport> table;
    bool timesPaths = false;
    std::vector<PathSpeed> paths;  ///< Those timed so far.
    double copyBandwidth = 0;      ///< Their ceiling, in bytes a second.

    KernelReport kernel;
    PassCost cost;
    CpuOptions cpu;
};

}  // namespace gyro
