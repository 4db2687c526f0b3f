#pragma once

#include <deque>

#include "sim/live/painter.hpp"
#include "sim/live/saved_state.hpp"
#include "sim/live/snapshot.hpp"

namespace gyro {

/// The past of a live run: a log of every step, edit and stir, and some saved states. To go to a step, it
/// restores the last state before that and replays the log, which gives the same bits again.
class Timeline {
public:
    struct Stir {
        Vec3d point, velocity;  ///< In the flow's own units.
    };

    Timeline(Simulation& simulation, Painter& painter) : simulation_(simulation), painter_(painter) {}

    /// Forgets all, and begins at the present moment. `isFresh` says that a reset leads to this moment.
    void begin(bool isFresh);

    // Each of these follows what it notes. In the past, it first drops the rest of the log.
    void noteSteps(std::span<const double> ends, double seconds);
    void noteEdit(const Scene& before);
    void noteStir(const Stir& stir);

    /// Frees all saved states but the first.
    void shedStates() { thinOut(budget() + 1); }

    /// Whether the log goes on past the simulation's present step.
    bool isInPast() const { return simulation_.stepsTaken() < lastStep(); }
    /// Takes up to `most` of the log's next steps, and makes the changes that followed them.
    void replaySteps(std::int64_t most);
    /// Goes to the best moment from which to replay up to `step`, which may be the present one unless
    /// `mustRestore`. Returns the nearest step that the log holds.
    std::int64_t approach(std::int64_t step, bool mustRestore);

    TimelineView view() const;

private:
    struct Change {
        TimelineMark mark;
        std::shared_ptr<const Scene> scene;  ///< Null for a stir.
        Stir stir;
    };

    struct State {
        std::int64_t step;
        std::size_t changes;  ///< Of the log, that had been made.
        std::shared_ptr<const Scene> scene;
        Scales scales;
        double work, clock;
        std::unique_ptr<SavedState> saved;  ///< Null for a start that a reset gives.
    };

    std::int64_t lastStep() const { return firstStep_ + std::ssize(stepEnds_); }
    std::size_t budget() const;
    std::size_t usedBytes() const;
    void note(std::string label, std::shared_ptr<const Scene> scene, const Stir& stir);
    void dropFuture();
    void save();
    void thinOut(std::size_t roomNeeded);
    void shortenLog();
    void restore(const State& state);
    void adopt(const std::shared_ptr<const Scene>& scene);
    void makeDueChanges();

    Simulation& simulation_;
    Painter& painter_;

    std::int64_t firstStep_ = 0;
    std::deque<double> stepEnds_;
    std::vector<Change> changes_;
    std::size_t changesMade_ = 0, logBytes_ = 0;
    std::vector<State> states_;
    std::shared_ptr<const Scene> scene_;
    std::uint64_t replayedScenes_ = 0;

    /// The seconds that all steps took to compute, and about how long they took to watch.
    double work_ = 0, clock_ = 0;
    double workAtSave_ = 0, savingSeconds_ = 0;
    std::int64_t stepAtSave_ = 0;
    std::size_t stateBytes_ = 0, usualBudget_ = 0;
};

}  // namespace gyro
