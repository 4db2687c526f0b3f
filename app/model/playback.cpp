#include "app/model/playback.hpp"

namespace gyro {
namespace {

/// For each followed particle. That is about half an hour at the usual speed.
constexpr std::size_t kMaxOrbitPoints = 100'000;

}  // namespace

Playback::Playback(Device& device, const Scene& first)
    : backend_(device.backend()), deviceName_(device.name()), thread_(device, first) {}

bool Playback::takeSnapshot() {
    const Snapshot* fresh = thread_.takeSnapshot();
    if (fresh != nullptr) snapshot_ = fresh;
    if (isRunningToEnd_ && isUpToDate() && snapshot_->hasEnded) {
        isRunningToEnd_ = false;
        paused_ = true;
    }
    return fresh != nullptr;
}

Reports Playback::takeReports() {
    Reports reports = thread_.takeReports();
    for (const Refusal& refusal : reports.refusals) {
        paused_ = paused_ || refusal.paused;
        if (refusal.paused || refusal.revision == revision_) isRunningToEnd_ = false;
    }
    takeOrbits(reports.orbitPoints, false);
    takeOrbits(reports.replayedPoints, true);
    return reports;
}

void Playback::takeOrbits(const std::vector<OrbitPoint>& points, bool areReplayed) {
    // Points can run ahead of the snapshot that first lists their particle, so only one that has left the
    // list goes.
    for (const std::int64_t id : std::exchange(followed_, snapshot_->followed)) {
        if (std::ranges::count(followed_, id) == 0) orbits_.erase(id);
    }
    for (const OrbitPoint& point : points) {
        std::vector<OrbitPoint>& orbit = orbits_[point.particle.id];
        if (areReplayed && !orbit.empty() && point.time <= orbit.back().time) continue;
        while (!orbit.empty() && point.time <= orbit.back().time) orbit.pop_back();
        if (orbit.size() == kMaxOrbitPoints) orbit.erase(orbit.begin(), orbit.begin() + kMaxOrbitPoints / 10);
        orbit.push_back(point);
    }
}

std::span<const OrbitPoint> Playback::orbitOf(std::int64_t id) const {
    const auto found = orbits_.find(id);
    if (found == orbits_.end()) return {};
    return {found->second.begin(),
            std::ranges::upper_bound(found->second, snapshot_->time, {}, &OrbitPoint::time)};
}

void Playback::submit(const Scene& scene, bool restart, std::shared_ptr<Checkpoint> resumed) {
    sinceEdit_.lap();
    if (restart) isRunningToEnd_ = false;
    thread_.send(command::Edit{scene, ++revision_, restart, std::move(resumed)});
}

void Playback::submitView(const Scene& scene) {
    sinceEdit_.lap();
    thread_.send(command::Edit{scene, ++revision_, false, nullptr, true});
}

void Playback::seek(std::int64_t step) {
    paused_ = true;
    thread_.send(command::Seek{step});
}

void Playback::keep(bool keeps) {
    if (keeps) ++keepings_;
    if (std::exchange(isKeeping_, keeps) || keeps) thread_.send(command::Keep{keeps});
}

void Playback::runToEnd() {
    thread_.send(command::RunToEnd{});
    paused_ = false;
    isRunningToEnd_ = true;
}

void Playback::setPaused(bool paused) {
    paused_ = paused;
    thread_.send(command::Pause{paused});
}

void Playback::step() {
    paused_ = true;
    thread_.send(command::Step{});
}

void Playback::setSpeed(double stepsPerSecond) {
    speed_ = stepsPerSecond;
    thread_.send(command::SetSpeed{stepsPerSecond});
}

}  // namespace gyro
