#include "app/model/session.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/scene_writer.hpp"
#include "sim/scene/validate.hpp"

namespace gyro {
namespace {

/// Of each followed particle: about half an hour at the usual speed.
constexpr std::size_t kMaxOrbitPoints = 100'000;

/// Steps a second where the CPU also draws.
constexpr double kSoftwareSpeed = 30;

/// Whether the simulation thread has to hear of a change. It keeps the scene for checkpoints, so it also
/// hears of keys that are out of use.
bool concernsSimulation(const Scene& before, Scene after) {
    for (const Key& key : viewKeys().keys) {
        if (key.effect == Effect::Redraw) key.set(&after, key.get(&before));
    }
    return after != before;
}

/// A table can take long, so it follows once the window can show its progress. Only its header is checked
/// first.
Scene withoutTable(Scene scene) {
    if (scene.field.table.isInUse() && !scene.field.table.file.empty())
        atPlace(scene.field.table.file, [&] { openGrid(scene.field.table); });
    scene.field.table = {};
    return scene;
}

}  // namespace

Session::Session(Device& device, const LoadedScene& first, const Options& options, bool softwareGl)
    : backend_(device.backend()),
      deviceName_(device.name()),
      measurements_(device),
      autoScaler_(device, softwareGl, !options.fullSize),
      document_(documentFor(first, options.scene, options.settings)),
      thread_(device, withoutTable(document_.scene)) {
    if (!options.recording.empty()) measurements_.loadRecording(options.recording);
    if (scene().field.table.isInUse()) submit(true);
    setSpeed(softwareGl ? kSoftwareSpeed : command::SetSpeed{}.stepsPerSecond);
}

Document Session::documentFor(const LoadedScene& loaded, const std::string& fileOrPreset,
                              std::span<const std::string> settings) {
    if (!loaded.isPreset) {
        autoScaler_.standDown();
        const std::filesystem::path file = std::filesystem::absolute(fileOrPreset);
        return {loaded.scene, file.filename().string(), file, loaded.scene, {}};
    }
    const Scene fitted = autoScaler_.fit(loaded.scene, settings);
    return {fitted,
            fileOrPreset,
            {},
            fitted,
            fitted == loaded.scene ? std::nullopt : std::optional(loaded.scene)};
}

bool Session::update(double framesPerSecond) {
    const Snapshot* fresh = thread_.takeSnapshot();
    if (fresh != nullptr) snapshot_ = fresh;
    const Reports reports = thread_.takeReports();
    for (const Refusal& refusal : reports.refusals) takeRefusal(refusal);
    for (const std::string& news : reports.news) tell(news);
    takeOrbits(reports.orbitPoints);
    for (const BenchReport& report : reports.bench) {
        const bool wasRunning = measurements_.running().has_value();
        measurements_.take(report);
        if (wasRunning && !measurements_.running() && !report.problem.empty())
            message_ = Message{report.problem, true, {}};
    }
    if (isRunningToEnd_ && isUpToDate() && snapshot_->hasEnded) {
        isRunningToEnd_ = false;
        paused_ = true;
    }
    if (isUpToDate()) isOpening_ = false;

    if (paused_ || speed_ < kSoftwareSpeed) autoScaler_.standDown();  // Then it is slow by choice.
    if (!isUpToDate() || measurements_.running()) autoScaler_.wait();
    if (std::optional<Scene> smaller =
            autoScaler_.review(scene(), snapshot_->stepsPerSecond, framesPerSecond)) {
        if (!document_.otherSize) document_.otherSize = scene();
        if (!document_.isUnsaved()) document_.stored = *smaller;
        document_.scene = *smaller;
        submit(false);
    }
    return fresh != nullptr;
}

void Session::takeRefusal(const Refusal& refusal) {
    message_ = Message{refusal.message, true, {}, refusal.isOfGpu};
    paused_ = paused_ || refusal.paused;
    if (refusal.paused || refusal.revision == revision_) isRunningToEnd_ = false;
    if (refusal.revision != revision_) return;  // A later edit is on its way.
    if (refusal.isOfGpu) return;                // The scene is not at fault, and stays as the user wants it.
    if (std::exchange(isOpening_, false) && previous_) {
        document_ = *previous_;
        previous_.reset();
    }
    // The first scene runs on without its table, and must not be saved over its file like that.
    if (refusal.revision == 1 && scene().field.table.isInUse() && !refusal.running.field.table.isInUse())
        document_.file.clear();
    const ViewSettings kept = view();
    document_.scene = refusal.running;
    view() = kept;
    if (!refusal.paused) history_.dropIfUndone(scene());
}

void Session::takeOrbits(const std::vector<OrbitPoint>& points) {
    // Points can run ahead of the snapshot that first lists their particle, so only one that has left the
    // list goes.
    for (const std::int64_t id : std::exchange(followed_, snapshot_->followed)) {
        if (std::ranges::count(followed_, id) == 0) orbits_.erase(id);
    }
    for (const OrbitPoint& point : points) {
        std::vector<OrbitPoint>& orbit = orbits_[point.particle.id];
        if (!orbit.empty() && point.time <= orbit.back().time) orbit.clear();
        if (orbit.size() == kMaxOrbitPoints) orbit.erase(orbit.begin(), orbit.begin() + kMaxOrbitPoints / 10);
        orbit.push_back(point);
    }
}

std::span<const OrbitPoint> Session::orbitOf(std::int64_t id) const {
    const auto found = orbits_.find(id);
    return found != orbits_.end() ? found->second : std::span<const OrbitPoint>();
}

void Session::submit(bool restart) {
    sinceEdit_.lap();
    if (restart) isRunningToEnd_ = false;
    thread_.send(command::Edit{scene(), ++revision_, restart, std::exchange(dueCheckpoint_, nullptr)});
}

bool Session::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        message_ = Message{error.what(), true, {}, isOfGpu(error)};
        return false;
    }
}

void Session::edit(const std::function<void(Scene&)>& change) {
    attempt([&] {
        Scene changed = scene();
        change(changed);
        validate(changed, [&](const std::string& key) {
            return Address::of(key).name.empty() ? key : parameterFor(key, changed).label;
        });
        if (changed != scene())
            history_.record(document_, withCameraOf(changed, scene()) == changed
                                           ? History::Change::Edit
                                           : History::Change::CameraEdit);
        const bool alike = !concernsSimulation(scene(), changed);
        if (changed.particles.count != scene().particles.count ||
            changed.field.turbulence.modes != scene().field.turbulence.modes ||
            changed.flow.cells != scene().flow.cells ||
            changed.field.table.gigabytes != scene().field.table.gigabytes)
            keepSize();
        document_.scene = std::move(changed);
        if (alike) return;
        message_.reset();
        autoScaler_.standDown();
        submit(false);
    });
}

void Session::undo() {
    if (history_.canUndo()) returnTo(history_.undo(document_));
}

void Session::redo() {
    if (history_.canRedo()) returnTo(history_.redo(document_));
}

void Session::returnTo(History::Step step) {
    autoScaler_.standDown();
    if (step.change == History::Change::Opening) return replaceDocument(std::move(step.document));
    const Scene wanted = step.change == History::Change::Edit ? withCameraOf(step.document.scene, scene())
                                                              : step.document.scene;
    const bool alike = !concernsSimulation(scene(), wanted);
    document_.scene = wanted;
    document_.otherSize = step.document.otherSize;
    message_.reset();
    if (!alike) submit(false);
}

void Session::forgetHistory() {
    history_ = {};
    previous_.reset();
}

void Session::resume(std::shared_ptr<Checkpoint> checkpoint) {
    const Scene saved = checkpoint->pinned(checkpoint->scene(), deviceName_);
    const std::string name = checkpoint->path().filename().string();
    autoScaler_.standDown();
    dueCheckpoint_ = std::move(checkpoint);
    openDocument({saved, name, {}, saved, {}});
}

void Session::takeOver(Document document) {
    const Scene fitted = autoScaler_.fit(document.scene, {});
    if (fitted != document.scene) {
        if (!document.isUnsaved()) document.stored = fitted;
        document.otherSize = std::exchange(document.scene, fitted);
    }
    replaceDocument(std::move(document));
    forgetHistory();
}

void Session::openDocument(Document document) {
    history_.record(document_, History::Change::Opening);
    replaceDocument(std::move(document));
}

void Session::replaceDocument(Document document) {
    if (!isOpening_ && !document_.isOfLesson) previous_ = document_;
    document_ = std::move(document);
    isOpening_ = true;
    message_.reset();
    ++opening_;
    submit(true);
}

bool Session::open(const std::string& fileOrPreset) {
    return attempt([&] {
        if (isCheckpointName(fileOrPreset)) return resume(std::make_shared<Checkpoint>(fileOrPreset));
        const LoadedScene loaded = loadScene(fileOrPreset);
        openDocument(documentFor(loaded, fileOrPreset, {}));
        if (!loaded.warnings.empty()) tell(loaded.warnings.front());
    });
}

void Session::openForLesson(const std::string& fileOrPreset, std::span<const std::string> settings) {
    attempt([&] {
        Document document = documentFor(loadScene(fileOrPreset, settings), fileOrPreset, settings);
        autoScaler_.standDown();
        openDocument({std::move(document.scene), document.name, {}, {}, {}, true});
    });
}

bool Session::runToEnd(std::span<const std::string> settings) {
    return attempt([&] {
        const std::filesystem::path here = std::filesystem::current_path();
        document_.scene = parseScene(toToml(scene(), here), name(), here, settings).scene;
        message_.reset();
        submit(true);
        thread_.send(command::RunToEnd{});
        paused_ = false;
        isRunningToEnd_ = true;
    });
}

void Session::stopMeasuring() {
    measurements_.abandon();
    thread_.measure(std::nullopt);
}

void Session::loadRecording(const std::filesystem::path& file) {
    attempt([&] { measurements_.loadRecording(file); });
}

void Session::goBack() {
    autoScaler_.standDown();
    if (previous_) openDocument(*previous_);
}

bool Session::save(const std::filesystem::path& file) {
    return attempt([&] {
        const std::string backup = document_.backUp(file).filename().string();
        saveScene(scene(), file);
        document_.stored = scene();
        document_.file = std::filesystem::absolute(file);
        document_.name = file.filename().string();
        tell(fmt::format("Saved {}.{}", document_.file.string(),
                         backup.empty() ? "" : fmt::format(" What it held is beside it, in {}.", backup)));
    });
}

void Session::switchSize() {
    if (!document_.otherSize) return;
    const Scene present = scene();
    const bool wasUnsaved = document_.isUnsaved();
    edit([other = *document_.otherSize](Scene& changed) {
        changed.particles.count = other.particles.count;
        changed.field.turbulence.modes = other.field.turbulence.modes;
        changed.flow.cells = other.flow.cells;
        changed.flow.tracers = other.flow.tracers;
        changed.field.table.gigabytes = other.field.table.gigabytes;
    });
    document_.otherSize = present;
    if (!wasUnsaved && file().empty()) document_.stored = scene();
}

void Session::setPaused(bool paused) {
    paused_ = paused;
    thread_.send(command::Pause{paused});
}

void Session::step() {
    paused_ = true;
    thread_.send(command::Step{});
}

void Session::setSpeed(double stepsPerSecond) {
    speed_ = stepsPerSecond;
    thread_.send(command::SetSpeed{stepsPerSecond});
}

}  // namespace gyro
