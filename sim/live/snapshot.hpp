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
};

/// The figures of one source.
struct SourceSnapshot {
    IdRange ids;
    double restEnergy = 0;
    Moments moments;
    std::vector<Sample> history;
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

/// One moment of a running simulation, for the window.
struct Snapshot {
    Picture picture;
    std::uint64_t revision = 0;  ///< The last edit that it reflects.
    std::uint64_t run = 0;       ///< Counts restarts.
    bool hasEnded = false;       ///< It was to run to its end, and stands there.
    double time = 0;
    std::int64_t steps = 0;
    double stepsPerSecond = 0;
    Scales scales;
    std::vector<std::string> warnings;
    Moments moments;  ///< Of all sources, pooled.
    std::vector<SourceSnapshot> sources{1};
    std::shared_ptr<const ModeList> modes;
    std::shared_ptr<const FieldSlice> slice;
    std::vector<std::int64_t> followed;
    EmissionTotals emission;     ///< Its spectrum goes up to 200 keV.
    double emissionSeconds = 0;  ///< Of a recent step.
    std::vector<StrategyTrial> trials;
    bool isComparing = false;

    FlowSample flow;
    std::vector<FlowSample> flowHistory;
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
