#pragma once

#include <filesystem>
#include <map>

#include "app/cli/options.hpp"
#include "app/model/auto_scaler.hpp"
#include "app/model/history.hpp"
#include "app/model/measurements.hpp"
#include "sim/live/simulation_thread.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {

struct Message {
    std::string text;
    bool isError = false;
    Stopwatch age;
    bool offersCpu = false;
};

/// The window's state apart from its widgets: the scene as the user wants it, the thread that runs it, and
/// what has come back. Nothing here throws for bad input: that becomes a message, and the scene runs on.
class Session {
public:
    /// Throws if the first scene cannot start.
    Session(Device& device, const LoadedScene& first, const Options& options, bool softwareGl);

    /// Takes in what the thread has to say. Tells whether snapshot() is new.
    bool update(double framesPerSecond);

    const Document& document() const { return document_; }
    const Scene& scene() const { return document_.scene; }
    const Snapshot& snapshot() const { return *snapshot_; }
    const std::string& name() const { return document_.name; }
    const std::filesystem::path& file() const { return document_.file; }
    Backend backend() const { return backend_; }
    const std::string& deviceName() const { return deviceName_; }

    /// Whether the snapshot reflects every edit, and whether one has been waiting for a while.
    bool isUpToDate() const { return snapshot_->run > 0 && snapshot_->revision == revision_; }
    bool isBehind() const { return !isUpToDate() && sinceEdit_.seconds() > 0.5; }

    /// Counts the scenes opened.
    std::uint64_t opening() const { return opening_; }

    /// Applies `change` to a copy of the scene, and takes that on if it is valid.
    void edit(const std::function<void(Scene&)>& change);

    /// The camera's and the picture's own settings, which the simulation does not need to hear of.
    ViewSettings& view() { return document_.scene.view; }

    History& history() { return history_; }
    void undo();
    void redo();
    void forgetHistory();

    /// A scene file, a preset or a checkpoint. Tells whether it could be read.
    bool open(const std::string& fileOrPreset);

    /// The same with a lesson's settings. The user's own scene stays the one to go back to.
    void openForLesson(const std::string& fileOrPreset, std::span<const std::string> settings);

    void resume(std::shared_ptr<Checkpoint> checkpoint);
    void openDocument(Document document);

    /// Goes on with the scene of a session on another device, scaled down if need be.
    void takeOver(Document document);

    /// Applies KEY=VALUE settings, starts again, and pauses at the scene's end. Tells whether they were
    /// sound.
    bool runToEnd(std::span<const std::string> settings);
    bool isRunningToEnd() const { return isRunningToEnd_; }

    /// Benchmarks run on the simulation's thread, so that nothing else of ours disturbs them.
    void measure(const BenchOrder& order) { thread_.measure(order, measurements_.begin(order)); }
    void stopMeasuring();
    void loadRecording(const std::filesystem::path& file);
    const Measurements& measurements() const { return measurements_; }

    /// A file with comments, which saving would lose, is first copied to NAME.bak. Tells whether it
    /// succeeded.
    bool save(const std::filesystem::path& file);

    /// The scene that the last opening replaced is kept, with its edits. Its name is empty if there is none.
    std::string previousName() const { return previous_ ? previous_->name : ""; }
    void goBack();

    /// Runs `action`, and shows what it throws. Tells whether it succeeded.
    bool attempt(const std::function<void()>& action);
    void tell(std::string text) { message_ = Message{std::move(text), false, {}}; }
    const std::optional<Message>& message() const { return message_; }
    void show(std::optional<Message> message) { message_ = std::move(message); }
    void dismissMessage() { message_.reset(); }

    /// Of a preset that was scaled down, the size that is not running: as written, or as scaled down.
    const std::optional<Scene>& otherSize() const { return document_.otherSize; }
    void switchSize();
    void keepSize() { document_.otherSize.reset(); }

    std::optional<Progress> progress() { return thread_.progress(); }
    void cancel() { thread_.cancel(); }

    bool isPaused() const { return paused_; }
    void setPaused(bool paused);
    void step();
    double speed() const { return speed_; }
    void setSpeed(double stepsPerSecond);
    void send(Command order) { thread_.send(std::move(order)); }

    /// A followed particle's path since it was picked.
    std::span<const OrbitPoint> orbitOf(std::int64_t id) const;

private:
    Document documentFor(const LoadedScene& loaded, const std::string& fileOrPreset,
                         std::span<const std::string> settings);
    void replaceDocument(Document document);
    void returnTo(History::Step step);
    void submit(bool restart);
    void takeRefusal(const Refusal& refusal);
    void takeOrbits(const std::vector<OrbitPoint>& points);

    Backend backend_;
    std::string deviceName_;
    Measurements measurements_;
    AutoScaler autoScaler_;
    Document document_;
    std::optional<Document> previous_;
    History history_;
    std::shared_ptr<Checkpoint> dueCheckpoint_;  ///< Goes with the next edit.
    bool isOpening_ = false;                     ///< The thread has yet to take on the scene that was opened.
    SimulationThread thread_;

    Snapshot nothingYet_;
    const Snapshot* snapshot_ = &nothingYet_;
    std::uint64_t revision_ = 0, opening_ = 0;
    Stopwatch sinceEdit_;
    bool paused_ = false, isRunningToEnd_ = false;
    double speed_ = 0;
    std::optional<Message> message_;
    std::vector<std::int64_t> followed_;
    std::map<std::int64_t, std::vector<OrbitPoint>> orbits_;
};

}  // namespace gyro
