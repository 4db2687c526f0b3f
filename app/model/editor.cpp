#include "app/model/editor.hpp"

#include "app/model/things.hpp"
#include "sim/live/scale_down.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_writer.hpp"
#include "sim/scene/validate.hpp"

namespace gyro {
namespace {

/// Whether the simulation thread has to hear of a change. It keeps the scene for checkpoints, so it also
/// hears of keys that are out of use.
bool concernsSimulation(const Scene& before, Scene after) {
    for (const Key& key : viewKeys().keys) {
        if (key.effect == Effect::Redraw) key.set(&after, key.get(&before));
    }
    return after != before;
}

}  // namespace

Document documentFor(const LoadedScene& loaded, const std::string& fileOrPreset,
                     std::span<const std::string> settings, AutoScaler& autoScaler) {
    if (!loaded.isPreset) {
        autoScaler.standDown();
        const std::filesystem::path file = std::filesystem::absolute(fileOrPreset);
        return {loaded.scene, file.filename().string(), file, loaded.scene, {}};
    }
    const Scene fitted = autoScaler.fit(loaded.scene, settings);
    return {fitted,
            fileOrPreset,
            {},
            fitted,
            fitted == loaded.scene ? std::nullopt : std::optional(loaded.scene)};
}

void Editor::takeRefusal(const Refusal& refusal) {
    messages_.complain(refusal.message, refusal.isOfGpu);
    if (refusal.revision != playback_.revision()) return;  // A later edit is on its way.
    if (refusal.isOfGpu) return;  // The scene is not at fault, and stays as the user wants it.
    if (std::exchange(isOpening_, false) && previous_ && withViewOf(refusal.running, scene()) != scene()) {
        document_ = *previous_;
        previous_.reset();
    }
    // The first scene runs on without its tables, and must not be saved over its file like that.
    if (refusal.revision == 1 && scene().field.tables().size() > refusal.running.field.tables().size())
        document_.file.clear();
    const ViewSettings kept = view();
    document_.scene = refusal.running;
    view() = kept;
    if (!refusal.paused) history_.dropIfUndone(scene());
}

void Editor::edit(const std::function<void(Scene&)>& change) {
    messages_.attempt([&] {
        Scene changed = scene();
        change(changed);
        validate(changed, [&](const std::string& key) {
            return Address::of(key).name.empty() ? key : parameterFor(key, changed).label;
        });
        if (changed != scene())
            history_.record(document_, withCameraOf(changed, scene()) == changed
                                           ? History::Change::Edit
                                           : History::Change::CameraEdit);

        if (particleCountOf(changed) != particleCountOf(scene()) ||
            changed.field.turbulence.modes != scene().field.turbulence.modes ||
            changed.flow.cells != scene().flow.cells ||
            changed.field.table.gigabytes != scene().field.table.gigabytes)
            document_.otherSize.reset();
        replaceScene(std::move(changed));
    });
}

void Editor::replaceScene(Scene wanted) {
    const Scene before = std::exchange(document_.scene, std::move(wanted));
    if (!concernsSimulation(before, scene())) return;
    messages_.dismiss();
    autoScaler_.standDown();
    if (withViewOf(before, scene()) == scene()) return playback_.submitView(scene());
    beforeRewinding_.reset();
    playback_.submit(scene(), false);
}

void Editor::followTimeline(const TimelineView& timeline) {
    if (std::exchange(replayedScenes_, timeline.replayedScenes) == timeline.replayedScenes) return;
    Scene replayed = withViewOf(*timeline.scene, scene());
    // These lists name things by their numbers.
    if (thingsOf(replayed).size() != thingsOf(scene()).size()) {
        replayed.view.hidden = timeline.scene->view.hidden;
        replayed.view.glass = timeline.scene->view.glass;
    }
    if (replayed == scene()) return;
    // One undo brings back the scene as it was before the user went back in time.
    if (!beforeRewinding_) history_.record(beforeRewinding_.emplace(document_), History::Change::Edit);
    document_.scene = replayed;
    if (withViewOf(beforeRewinding_->scene, replayed) != replayed) return;
    history_.dropIfUndone(replayed);
    beforeRewinding_.reset();
}

void Editor::openEmpty() {
    Scene empty;
    empty.view.grid = true;
    empty.view.trails = 0;
    empty.view.azimuth = -1.1;
    empty.view.elevation = 0.5;
    openAsItIs({empty, "untitled", {}, empty, {}});
}

std::string Editor::caption() const {
    const Preset* preset = file().empty() && !document_.isOfLesson ? findPreset(name()) : nullptr;
    return scene().view.caption.empty() && preset != nullptr ? std::string(preset->summary)
                                                             : scene().view.caption;
}

Scene Editor::sceneWith(std::span<const std::string> settings) const {
    const std::filesystem::path here = std::filesystem::current_path();
    return parseScene(toToml(scene(), here), name(), here, settings).scene;
}

void Editor::undo() {
    if (history_.canUndo()) returnTo(history_.undo(document_));
}

void Editor::redo() {
    if (history_.canRedo()) returnTo(history_.redo(document_));
}

void Editor::returnTo(History::Step step) {
    beforeRewinding_.reset();
    autoScaler_.standDown();
    if (step.change == History::Change::Opening) return replaceDocument(std::move(step.document));
    const Scene wanted = step.change == History::Change::Edit ? withCameraOf(step.document.scene, scene())
                                                              : step.document.scene;

    document_.otherSize = step.document.otherSize;
    messages_.dismiss();
    replaceScene(wanted);
}

void Editor::forgetHistory() {
    history_ = {};
    previous_.reset();
}

void Editor::resume(std::shared_ptr<Checkpoint> checkpoint) {
    const Scene saved = checkpoint->pinned(checkpoint->scene(), playback_.deviceName());
    const std::string name = checkpoint->path().filename().string();
    autoScaler_.standDown();
    history_.record(document_, History::Change::Opening);
    playback_.setPaused(true);
    replaceDocument({saved, name, {}, saved, {}}, std::move(checkpoint));
}

void Editor::takeOver(Document document) {
    const Scene fitted = autoScaler_.fit(document.scene, {});
    if (fitted != document.scene) {
        if (!document.isUnsaved()) document.stored = fitted;
        document.otherSize = std::exchange(document.scene, fitted);
    }
    replaceDocument(std::move(document));
    forgetHistory();
}

void Editor::openDocument(Document document) {
    history_.record(document_, History::Change::Opening);
    replaceDocument(std::move(document));
    if (!document_.isOfLesson) playback_.setPaused(false);
}

void Editor::replaceDocument(Document document, std::shared_ptr<Checkpoint> resumed) {
    if (!isOpening_ && !document_.isOfLesson) previous_ = document_;
    document_ = std::move(document);
    isOpening_ = true;
    messages_.dismiss();
    ++opening_;
    beforeRewinding_.reset();
    playback_.keep(false);
    playback_.submit(scene(), true, std::move(resumed));
}

bool Editor::open(const std::string& fileOrPreset) {
    return messages_.attempt([&] {
        if (isCheckpointName(fileOrPreset)) return resume(std::make_shared<Checkpoint>(fileOrPreset));
        const LoadedScene loaded = loadScene(fileOrPreset);
        openDocument(documentFor(loaded, fileOrPreset, {}, autoScaler_));
        if (!loaded.warnings.empty()) messages_.tell(loaded.warnings.front());
    });
}

void Editor::openForLesson(const std::string& fileOrPreset, std::span<const std::string> settings) {
    messages_.attempt([&] {
        Document document =
            documentFor(loadScene(fileOrPreset, settings), fileOrPreset, settings, autoScaler_);
        openAsItIs({std::move(document.scene), document.name, {}, {}, {}, true});
    });
}

bool Editor::runToEnd(std::span<const std::string> settings) {
    return messages_.attempt([&] {
        document_.scene = sceneWith(settings);
        messages_.dismiss();
        playback_.submit(scene(), true);
        playback_.runToEnd();
    });
}

void Editor::openAsItIs(Document document) {
    autoScaler_.standDown();
    openDocument(std::move(document));
}

void Editor::goBack() {
    if (previous_) openAsItIs(*previous_);
}

bool Editor::save(const std::filesystem::path& file) {
    return messages_.attempt([&] {
        const std::string backup = document_.backUp(file).filename().string();
        saveScene(scene(), file);
        document_.stored = scene();
        document_.file = std::filesystem::absolute(file);
        document_.name = file.filename().string();
        messages_.tell(
            fmt::format("Saved {}.{}", document_.file.string(),
                        backup.empty() ? "" : fmt::format(" What it held is beside it, in {}.", backup)));
    });
}

void Editor::switchSize() {
    if (!document_.otherSize) return;
    const Scene present = scene();
    const bool wasUnsaved = document_.isUnsaved();
    edit([other = *document_.otherSize](Scene& changed) {
        for (std::size_t i = 0; i < std::min(changed.sourceCount(), other.sourceCount()); ++i)
            changed.source(i).count = other.source(i).count;
        changed.field.turbulence.modes = other.field.turbulence.modes;
        changed.flow.cells = other.flow.cells;
        changed.flow.tracers = other.flow.tracers;
        changed.field.table.gigabytes = other.field.table.gigabytes;
    });
    document_.otherSize = present;
    if (!wasUnsaved && file().empty()) document_.stored = scene();
}

void Editor::scaleDownTo(const Scene& smaller) {
    if (!document_.otherSize) document_.otherSize = scene();
    if (!document_.isUnsaved()) document_.stored = smaller;
    document_.scene = smaller;
    playback_.submit(scene(), false);
}

}  // namespace gyro
