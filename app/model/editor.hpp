#pragma once

#include "app/model/auto_scaler.hpp"
#include "app/model/history.hpp"
#include "app/model/messages.hpp"
#include "app/model/playback.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {

/// The document for a scene that was just loaded. A preset is scaled down to suit the machine.
Document documentFor(const LoadedScene& loaded, const std::string& fileOrPreset,
                     std::span<const std::string> settings, AutoScaler& autoScaler);

/// The scene as the user wants it, with undo, opening and saving. It submits every change to the playback.
/// Nothing here throws for bad input: that becomes a message, and the scene runs on as it was.
class Editor {
public:
    Editor(Document document, Playback& playback, Messages& messages, AutoScaler& autoScaler)
        : playback_(playback), messages_(messages), autoScaler_(autoScaler), document_(std::move(document)) {}

    const Document& document() const { return document_; }
    /// The same, but with the edits that the timeline has gone back past, which are not to be lost.
    const Document& latestDocument() const { return beforeRewinding_ ? *beforeRewinding_ : document_; }
    const Scene& scene() const { return document_.scene; }
    const std::string& name() const { return document_.name; }
    const std::filesystem::path& file() const { return document_.file; }
    /// The scene's own, or else a preset's description.
    std::string caption() const;
    /// The scene after KEY=VALUE settings. It throws if they are not valid.
    Scene sceneWith(std::span<const std::string> settings) const;
    /// Counts the scenes that were opened.
    std::uint64_t opening() const { return opening_; }

    /// Applies `change` to a copy of the scene, and keeps the copy if it is valid.
    void edit(const std::function<void(Scene&)>& change);
    /// For moves of the camera, which are not edits and which the simulation need not hear of.
    ViewSettings& view() { return document_.scene.view; }
    History& history() { return history_; }
    void undo();
    void redo();
    void forgetHistory();

    /// Opens a scene file, a preset or a checkpoint. Tells whether it could be read.
    bool open(const std::string& fileOrPreset);
    /// The same with a lesson's settings. The user's own scene stays the one to go back to.
    void openForLesson(const std::string& fileOrPreset, std::span<const std::string> settings);
    void openEmpty();
    void resume(std::shared_ptr<Checkpoint> checkpoint);
    /// It is not scaled down.
    void openAsItIs(Document document);
    /// Goes on with a document from another device, scaled down if need be.
    void takeOver(Document document);
    /// Applies KEY=VALUE settings, starts again, and pauses at the scene's end. Tells whether the settings
    /// were valid.
    bool runToEnd(std::span<const std::string> settings);
    /// A file with comments, which saving would lose, is first copied to NAME.bak. Tells whether it
    /// succeeded.
    bool save(const std::filesystem::path& file);

    /// The scene that the last opening replaced is kept, with its edits. Its name is empty if there is none.
    std::string previousName() const { return previous_ ? previous_->name : ""; }
    void goBack();

    /// For a preset that was scaled down, the size that is not running: as written, or as scaled down.
    const std::optional<Scene>& otherSize() const { return document_.otherSize; }
    void switchSize();

    /// Replaces the scene by a smaller one, which is no edit of the user's.
    void scaleDownTo(const Scene& smaller);

    /// Goes back to the scene that is running, if the simulation has refused the last edit.
    void takeRefusal(const Refusal& refusal);
    /// Takes on the scene as it was at the step to which the timeline has gone. All edits must have been
    /// answered.
    void followTimeline(const TimelineView& timeline);
    /// The simulation has accepted all edits so far.
    void noteAccepted() { isOpening_ = false; }

private:
    void openDocument(Document document);
    void replaceDocument(Document document, std::shared_ptr<Checkpoint> resumed = nullptr);
    void returnTo(History::Step step);
    void replaceScene(Scene wanted);

    Playback& playback_;
    Messages& messages_;
    AutoScaler& autoScaler_;
    Document document_;
    std::optional<Document> previous_;
    History history_;
    std::uint64_t opening_ = 0, replayedScenes_ = 0;
    std::optional<Document> beforeRewinding_;  ///< While the last change of the scene came from the timeline.
    bool isOpening_ = false;  ///< The simulation has yet to accept the scene that was opened.
};

}  // namespace gyro
