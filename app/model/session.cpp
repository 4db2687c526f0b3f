#include "app/model/session.hpp"

#include "sim/field/table/grid_file.hpp"

namespace gyro {
namespace {

/// Steps per second where the CPU also draws.
constexpr double kSoftwareSpeed = 30;

/// Tables can take long, so they follow once the window can show their progress. Only their headers are
/// checked first.
Scene withoutTables(Scene scene) {
    for (const TableSettings* table : scene.field.tables()) {
        if (!table->file.empty()) atPlace(table->file, [&] { openGrid(*table); });
    }
    scene.field.table = {};
    std::erase_if(scene.field.parts, [](const FieldPart& part) {
        const auto* table = std::get_if<TablePart::Settings>(&part.settings);
        return table != nullptr && table->isInUse();
    });
    return scene;
}

Measurements measurementsFor(Device& device, const std::string& recording) {
    Measurements measurements(device);
    if (!recording.empty()) measurements.loadRecording(recording);
    return measurements;
}

}  // namespace

Session::Session(Device& device, const LoadedScene& first, const SessionOptions& options, bool softwareGl)
    : usualSpeed_(softwareGl ? kSoftwareSpeed : command::SetSpeed{}.stepsPerSecond),
      firstMeasurements_(measurementsFor(device, options.recording)),
      autoScaler_(device, softwareGl, !options.fullSize),
      firstDocument_(documentFor(first, options.scene, options.settings, autoScaler_)),
      playback_(device, withoutTables(firstDocument_.scene)),
      editor_(std::move(firstDocument_), playback_, messages_, autoScaler_),
      bench_(std::move(firstMeasurements_), playback_, messages_) {
    if (!editor_.scene().field.tables().empty()) playback_.submit(editor_.scene(), true);
    followSceneSpeed();
}

void Session::followSceneSpeed() {
    if (std::exchange(opening_, editor_.opening()) != editor_.opening()) sceneSpeed_ = 0;
    const double speed = editor_.scene().view.speed.value_or(usualSpeed_);
    if (speedHolders_ == 0 && std::exchange(sceneSpeed_, speed) != speed) playback_.setSpeed(speed);
}

bool Session::update(double framesPerSecond) {
    const bool isFresh = playback_.takeSnapshot();
    const Reports reports = playback_.takeReports();
    for (const Refusal& refusal : reports.refusals) editor_.takeRefusal(refusal);
    for (const std::string& news : reports.news) messages_.tell(news);
    for (const BenchReport& report : reports.bench) bench_.take(report);
    if (playback_.isUpToDate()) {
        editor_.noteAccepted();
        editor_.followTimeline(playback_.snapshot().timeline);
    }

    followSceneSpeed();
    if (playback_.isPaused() || playback_.speed() < kSoftwareSpeed)
        autoScaler_.standDown();  // It is slow by choice.
    if (!playback_.isUpToDate() || bench_.measurements().running()) autoScaler_.wait();
    if (const std::optional<Scene> smaller =
            autoScaler_.review(editor_.scene(), playback_.snapshot().stepsPerSecond, framesPerSecond))
        editor_.scaleDownTo(*smaller);
    return isFresh;
}

}  // namespace gyro
