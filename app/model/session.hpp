#pragma once

#include "app/model/bench_runner.hpp"
#include "app/model/editor.hpp"
#include "app/model/selection.hpp"
#include "sim/scene/presets.hpp"

namespace gyro {

struct SessionOptions {
    std::string scene{kDefaultPreset};
    Words settings;
    bool fullSize = false;
    std::string recording;
};

/// Owns the window's model, which has no widgets, and passes the simulation's reports to the parts that they
/// concern. A panel is handed only the parts that it uses.
class Session {
public:
    /// Throws if the first scene cannot start.
    Session(Device& device, const LoadedScene& first, const SessionOptions& options, bool softwareGl);

    /// Takes in what the simulation thread has to say. Tells whether the playback has a new snapshot.
    bool update(double framesPerSecond);

    /// In steps a second, for a scene that names none.
    double usualSpeed() const { return usualSpeed_; }
    /// While anything holds it, the speed does not follow view.speed. After that it does again.
    void holdSpeed(bool holds) {
        speedHolders_ += holds ? 1 : -1;
        sceneSpeed_ = 0;
    }

    Messages& messages() { return messages_; }
    Playback& playback() { return playback_; }
    Editor& editor() { return editor_; }
    BenchRunner& bench() { return bench_; }
    Selection& selection() { return selection_; }

private:
    void followSceneSpeed();

    double usualSpeed_, sceneSpeed_ = 0;
    int speedHolders_ = 0;
    std::uint64_t opening_ = 0;
    Messages messages_;
    Selection selection_;
    // These three use the device, so they are built before the playback gives it to the simulation thread.
    Measurements firstMeasurements_;
    AutoScaler autoScaler_;
    Document firstDocument_;
    Playback playback_;
    Editor editor_;
    BenchRunner bench_;
};

}  // namespace gyro
