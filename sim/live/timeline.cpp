#include "sim/live/timeline.hpp"

#include "sim/flow/flow_action.hpp"
#include "sim/live/commands.hpp"
#include "sim/live/frame_rate.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

/// A state is saved after this much computing, which is then the longest replay into the recent past.
constexpr double kWorkBetweenStates = 0.25;
/// Older states are thinned out by the square of their age.
constexpr double kRecentSeconds = 10;
constexpr std::size_t kMaxStates = 128, kMaxLogBytes = std::size_t{64} << 20;
/// Changes of one key that are at most this many steps apart are one drag, and get one mark.
constexpr std::int64_t kStepsOfADrag = 20;

std::size_t roughBytesOf(const Scene* scene) {
    if (scene == nullptr) return 200;
    return sizeof(Scene) + std::span(scene->field.turbulence.edits).size_bytes() +
           std::span(scene->regions).size_bytes() + std::span(scene->field.parts).size_bytes() +
           std::span(scene->sources).size_bytes();
}

std::string_view keyOf(std::string_view setting) {
    return setting.substr(0, setting.find('='));
}

}  // namespace

void Timeline::begin(bool isFresh) {
    states_.clear();
    stepEnds_.clear();
    changes_.clear();
    changesMade_ = logBytes_ = stateBytes_ = 0;
    work_ = clock_ = workAtSave_ = savingSeconds_ = 0;
    firstStep_ = stepAtSave_ = simulation_.stepsTaken();
    scene_ = std::make_shared<Scene>(simulation_.scene());
    const Device& device = simulation_.device();
    usualBudget_ = device.backend() == Backend::Cuda
                       ? std::min(device.availableBytes() / 4, std::size_t{8} << 30)
                       : std::min(device.availableBytes() / 8, std::size_t{1} << 30);
    if (!isFresh) return save();
    states_.push_back({firstStep_, 0, scene_, simulation_.scales(), 0, 0, nullptr});
}

std::size_t Timeline::budget() const {
    const std::optional<double>& given = simulation_.scene().view.rewindGigabytes;
    return given ? static_cast<std::size_t>(*given * 1e9) : usualBudget_;
}

std::size_t Timeline::usedBytes() const {
    std::size_t bytes = 0;
    for (const State& state : states_) bytes += state.saved ? state.saved->bytes() : 0;
    return bytes;
}

/// The first state stays, as the log begins there.
void Timeline::thinOut(std::size_t roomNeeded) {
    while (states_.size() > 1 && (usedBytes() + roomNeeded > budget() || states_.size() >= kMaxStates)) {
        const auto lossOf = [this](std::size_t i) {
            const double gap = (i + 1 < states_.size() ? states_[i + 1].work : work_) - states_[i - 1].work;
            return gap / square(std::max(1.0, (clock_ - states_[i].clock) / kRecentSeconds));
        };
        std::size_t cheapest = 1;
        for (std::size_t i = 2; i < states_.size(); ++i)
            cheapest = lossOf(i) < lossOf(cheapest) ? i : cheapest;
        states_.erase(states_.begin() + static_cast<std::ptrdiff_t>(cheapest));
    }
}

void Timeline::save() {
    const Stopwatch watch;
    workAtSave_ = work_;
    stepAtSave_ = simulation_.stepsTaken();
    if (stateBytes_ > budget()) return;
    thinOut(stateBytes_);
    auto saved =
        std::make_unique<SavedState>(simulation_.device(), budget() - std::min(budget(), usedBytes()));
    try {
        simulation_.serialize(*saved);
        painter_.serialize(*saved);
    } catch (const GpuOutOfMemory&) {
        usualBudget_ = usedBytes() / 2;  // Something else has taken the memory, and the run matters more.
        return thinOut(0);
    }
    saved->close();
    stateBytes_ = saved->bytes();
    if (saved->isWhole())
        states_.push_back(
            {stepAtSave_, changesMade_, scene_, simulation_.scales(), work_, clock_, std::move(saved)});
    savingSeconds_ = watch.seconds();
}

void Timeline::shortenLog() {
    if (logBytes_ + stepEnds_.size() * sizeof(double) < kMaxLogBytes) return;
    if (states_.size() < 2) return begin(false);
    states_.erase(states_.begin());
    const std::size_t dropped = states_.front().changes;
    stepEnds_.erase(stepEnds_.begin(), stepEnds_.begin() + (states_.front().step - firstStep_));
    firstStep_ = states_.front().step;
    for (const Change& change : std::span(changes_).first(dropped))
        logBytes_ -= roughBytesOf(change.scene.get());
    changes_.erase(changes_.begin(), changes_.begin() + static_cast<std::ptrdiff_t>(dropped));
    changesMade_ -= dropped;
    for (State& state : states_) state.changes -= dropped;
}

void Timeline::noteSteps(std::span<const double> ends, double seconds) {
    // A step that was left open is finished together with the next, which the log cannot repeat.
    if (simulation_.stepsTaken() != lastStep() + std::ssize(ends)) return begin(false);
    stepEnds_.insert(stepEnds_.end(), ends.begin(), ends.end());
    work_ += seconds;
    clock_ += std::max(seconds, 1 / kFramesPerSecond);
    const double work = work_ - workAtSave_;
    if ((work > kWorkBetweenStates || lastStep() > stepAtSave_ + 500) && work > 20 * savingSeconds_) save();
    shortenLog();
}

void Timeline::dropFuture() {
    if (!isInPast()) return;
    const std::int64_t now = simulation_.stepsTaken();
    stepEnds_.resize(static_cast<std::size_t>(now - firstStep_));
    for (; changes_.size() > changesMade_; changes_.pop_back())
        logBytes_ -= roughBytesOf(changes_.back().scene.get());
    std::erase_if(states_, [now](const State& state) { return state.step > now; });
    workAtSave_ = states_.back().work;
    stepAtSave_ = states_.back().step;
    work_ = std::min(work_, workAtSave_ + kWorkBetweenStates);
    clock_ = states_.back().clock;
}

void Timeline::note(std::string label, std::shared_ptr<const Scene> scene, const Stir& stir) {
    dropFuture();
    const Flow* flow = flowOf(simulation_);
    logBytes_ += roughBytesOf(scene.get());
    changes_.push_back(
        {{simulation_.stepsTaken(), simulation_.time(), flow != nullptr ? flow->time() : 0, std::move(label)},
         std::move(scene),
         stir});
    changesMade_ = changes_.size();
    shortenLog();
}

void Timeline::noteEdit(const Scene& before) {
    const Scene& after = simulation_.scene();
    if (after.view.rewindGigabytes != before.view.rewindGigabytes) thinOut(0);
    const Scene comparable = withViewOf(before, after);
    if (comparable == after) return;
    const bool editsModes = before.field.turbulence.edits != after.field.turbulence.edits;
    const Words settings = editsModes ? Words() : settingsBetween(comparable, after);
    scene_ = std::make_shared<Scene>(after);
    note(editsModes ? "the modes" : (settings.empty() ? "an edit" : settings.front()), scene_, {});
}

void Timeline::noteStir(const Stir& stir) {
    note("stirred", nullptr, stir);
}

void Timeline::adopt(const std::shared_ptr<const Scene>& scene) {
    if (scene == scene_) return;
    simulation_.apply(withViewOf(*scene, simulation_.scene()));
    painter_.followEdit();
    scene_ = scene;
    ++replayedScenes_;
}

void Timeline::makeDueChanges() {
    for (; changesMade_ < changes_.size() && changes_[changesMade_].mark.step <= simulation_.stepsTaken();
         ++changesMade_) {
        const Change& change = changes_[changesMade_];
        if (change.scene) adopt(change.scene);
        if (!change.scene) flowOf(simulation_)->stir(change.stir.point, change.stir.velocity);
    }
}

void Timeline::replaySteps(std::int64_t most) {
    const std::int64_t now = simulation_.stepsTaken();
    const std::int64_t due = changesMade_ < changes_.size() ? changes_[changesMade_].mark.step : lastStep();
    const std::int64_t steps = std::max<std::int64_t>(1, std::min(most, due - now));
    const auto first = stepEnds_.begin() + (now - firstStep_);
    painter_.expectSteps(steps);
    simulation_.advanceThrough(std::vector(first, first + steps));
    const Device::Uninterrupted whole(simulation_.device());
    painter_.recordSteps(simulation_.stepsTaken() - now);
    makeDueChanges();
}

void Timeline::restore(const State& state) {
    const Device::Uninterrupted whole(simulation_.device());
    adopt(state.scene);
    simulation_.resetWith(state.scales);
    painter_.forgetRun();
    if (state.saved) {
        simulation_.serialize(*state.saved);
        painter_.serialize(*state.saved);
    }
    changesMade_ = state.changes;
    makeDueChanges();
}

std::int64_t Timeline::approach(std::int64_t step, bool mustRestore) {
    const std::int64_t now = simulation_.stepsTaken();
    if (states_.empty()) return now;
    step = std::clamp(step, states_.front().step, lastStep());
    const State& last = *std::prev(std::ranges::upper_bound(states_, step, {}, &State::step));
    if (mustRestore || now > step || now < last.step) restore(last);
    return step;
}

TimelineView Timeline::view() const {
    TimelineView view{states_.empty() ? lastStep() : states_.front().step,
                      lastStep(),
                      stepEnds_.empty() ? simulation_.time() : stepEnds_.back(),
                      usedBytes(),
                      budget(),
                      {},
                      scene_,
                      replayedScenes_};
    for (const Change& change : changes_) {
        if (!view.marks.empty() && change.mark.step <= view.marks.back().step + kStepsOfADrag &&
            keyOf(change.mark.label) == keyOf(view.marks.back().label))
            view.marks.pop_back();
        view.marks.push_back(change.mark);
    }
    return view;
}

}  // namespace gyro
