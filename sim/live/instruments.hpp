#pragma once

#include <deque>

#include "sim/base/stopwatch.hpp"
#include "sim/live/snapshot.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// The slice of |B| that the window wants to see.
struct SliceRequest {
    int normalAxis = 2;
    double halfWidth = 0;  ///< Metres; 0 asks for none.

    bool operator==(const SliceRequest&) const = default;
};

/// The measurements that go with a snapshot: the history for the plots, the cost of a pass, a slice of the
/// field.
class Instruments {
public:
    explicit Instruments(Simulation& simulation);

    void setSlice(SliceRequest request) { request_ = request; }

    /// From now on, each read() times one read path of the table, until all are known.
    void timePaths() { timesPaths_ = true; }

    /// Call when the particles have started again.
    void forgetRun();

    /// Call when the run has left the course that it took from here before.
    void forgetFuture();

    /// Call when a pass has come to cost something else.
    void forgetCost();

    /// Whether read() has more to find out, once the field has stopped changing.
    bool hasWorkLeft();

    /// `moments` are each source's.
    /// Only fresh moments, which are those of the present step, go into the histories.
    void read(std::span<const Moments> moments, bool areFresh, Snapshot& snapshot);

private:
    void recordSources(std::span<const Moments> moments, bool areFresh, Snapshot& snapshot);
    void measureRadii(SourceSnapshot& source) const;
    void recordFlow(Snapshot& snapshot);
    void noticeNewField();
    void takeSlice();
    bool hasPathsToTime();
    void readTable(Snapshot& snapshot);

    Simulation& simulation_;
    std::optional<double> ceiling_;

    /// One source's samples. They are thinned out as the run goes on.
    struct History {
        std::vector<Sample> samples;
        std::int64_t sampledStep = 0, stride = 1;

        void record(std::int64_t step, double time, const Moments& moments, Vec3d source);
    };

    std::vector<History> histories_;
    std::vector<FlowSample> flowHistory_;
    double flowInterval_ = 0;

    std::shared_ptr<const ModeList> field_;
    Placement placement_ = Placement::Auto;
    Stopwatch sinceFieldChanged_;
    std::int64_t stepOfChange_ = 0;  ///< If no step has followed it, none has timed the new pass.
    std::optional<double> error_;
    std::deque<double> passTimes_;  ///< The last few. The least is a pass that drawing did not interrupt.

    bool timesPaths_ = false;
    double copyBandwidth_ = 0;
    std::shared_ptr<const TableReport> timedTable_;
    std::vector<PathSpeed> paths_;

    SliceRequest request_;
    std::shared_ptr<const FieldSlice> slice_;
};

}  // namespace gyro
