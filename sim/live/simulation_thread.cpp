#include "sim/live/simulation_thread.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/scene/compare.hpp"

namespace gyro {
namespace {

/// Work that has run this long gives way to an edit. Shorter steps finish, so motion goes on under a slider.
constexpr double kPatienceSeconds = 0.25;

/// A snapshot that the window has not taken is replaced after this long.
constexpr double kStaleSeconds = 0.1;

/// Whether going from one scene to the other changes the values of a table.
bool changesTables(const Scene& before, const Scene& after) {
    const bool bakes = before.field.isBaked();
    return (bakes && before.seed != after.seed) ||
           differ(before, after, [bakes](const SceneTable& /*table*/, const Key& key) {
               return key.role == Role::Physics &&
                      (key.effect == Effect::Reload || (bakes && key.effect == Effect::Rebuild));
           });
}

template <typename T>
void append(std::vector<T>& to, std::vector<T> from) {
    to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
}

}  // namespace

SimulationThread::SimulationThread(Device& device, const Scene& scene)
    : device_(device), run_(device, scene), thread_([this](const std::stop_token& stop) { loop(stop); }) {}

SimulationThread::~SimulationThread() {
    thread_.request_stop();
    thread_.join();
}

void SimulationThread::send(Command order) {
    const std::scoped_lock lock(mutex_);
    auto* edit = std::get_if<command::Edit>(&order);
    const auto* last = queue_.empty() ? nullptr : std::get_if<command::Edit>(&queue_.back());
    if (edit != nullptr && last != nullptr && !last->resumed) {
        edit->restart = edit->restart || last->restart;
        edit->isOfView = edit->isOfView && last->isOfView;
        queue_.pop_back();
    }
    if (edit != nullptr || std::holds_alternative<command::Reset>(order) ||
        std::holds_alternative<command::Seek>(order))
        urgent_ = true;
    if (std::holds_alternative<command::Pause>(order)) isPauseDue_ = true;
    if (edit != nullptr) endsBench_ = true;
    queue_.push_back(std::move(order));
    arrived_.notify_one();
}

Reports SimulationThread::takeReports() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(reports_, {});
}

std::vector<Command> SimulationThread::waitForCommands(const std::stop_token& stop) {
    // It wakes now and then even when paused, for a compilation's progress or a snapshot that was held back.
    const double idle = std::min(run_.secondsToNextStep(), run_.hasNews() ? 0.004 : kStaleSeconds);
    Reports fresh = run_.takeReports();

    std::unique_lock lock(mutex_);
    append(reports_.refusals, std::move(fresh.refusals));
    append(reports_.news, std::move(fresh.news));
    append(reports_.orbitPoints, std::move(fresh.orbitPoints));
    append(reports_.replayedPoints, std::move(fresh.replayedPoints));
    if (idle > 0)
        arrived_.wait_for(lock, stop, std::chrono::duration<double>(idle),
                          [this] { return !queue_.empty() || dueBench_; });
    urgent_ = isPauseDue_ = false;
    return std::exchange(queue_, {});
}

void SimulationThread::measure(std::optional<BenchOrder> order, std::uint64_t number) {
    const std::scoped_lock lock(mutex_);
    urgent_ = urgent_ || order.has_value();
    dueBench_ = std::move(order);
    benchNumber_ = number;
    endsBench_ = true;
    arrived_.notify_one();
}

void SimulationThread::runBenchIfDue(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!dueBench_ || !queue_.empty()) return;
    const BenchOrder order = std::exchange(dueBench_, std::nullopt).value_or(BenchOrder{});
    BenchReport end{benchNumber_, {}, ""};
    endsBench_ = false;
    lock.unlock();

    device_.setInterrupt([&] { return endsBench_ || stop.stop_requested(); });
    try {
        runBench(device_, order, [&](const BenchRow& row) {
            const std::scoped_lock reporting(mutex_);
            reports_.bench.push_back({end.number, row, ""});
        });
    } catch (const Interrupted&) {
        end.problem = "An edit has stopped the benchmark.";
    } catch (const std::exception& failure) {
        end.problem = failure.what();
    }
    device_.setInterrupt({});
    lock.lock();
    reports_.bench.push_back(end);
}

std::optional<Progress> SimulationThread::progress() {
    const std::scoped_lock lock(mutex_);
    return progress_;
}

void SimulationThread::execute(const Command& order, const std::stop_token& stop) {
    const auto* edit = std::get_if<command::Edit>(&order);
    const auto outdatesTable = [edit](const Command& later) {
        const auto* next = std::get_if<command::Edit>(&later);
        return edit != nullptr && next != nullptr && changesTables(edit->scene, next->scene);
    };
    cancelled_ = false;
    device_.setProgressSink([&](std::string_view task, double done) {
        const std::scoped_lock lock(mutex_);
        progress_ = Progress{std::string(task), done};
        if (cancelled_) throw InputError("{} was cancelled.", lowerCase(task));
        if (stop.stop_requested() || std::ranges::any_of(queue_, outdatesTable)) throw Interrupted();
    });
    run_.execute(order);
    device_.setProgressSink({});
    const std::scoped_lock lock(mutex_);
    progress_.reset();
}

void SimulationThread::work(const std::vector<Command>& orders, const std::stop_token& stop) {
    device_.setInterrupt({});
    for (const Command& order : orders) execute(order, stop);

    // Giving up a step through regions costs the tallies, so a pause waits for it.
    device_.setInterrupt([this, stop, hasTallies = run_.hasTallies(), working = Stopwatch()] {
        return stop.stop_requested() ||
               ((urgent_ || (isPauseDue_ && !hasTallies)) && working.seconds() > kPatienceSeconds);
    });
    // A new start is shown before its first step, however long that takes.
    if (!run_.hasUnseenStart() && run_.secondsToNextStep() == 0) run_.step();

    const bool stale = sinceSnapshot_.seconds() > kStaleSeconds;
    const bool wanted = run_.hasUnseenStart() || stale || !snapshots_.hasFresh();
    if (run_.hasNews() ? wanted : stale && run_.isMeasuring()) {
        run_.describe(snapshots_.draft());
        snapshots_.publish();
        sinceSnapshot_.lap();
    }
}

void SimulationThread::loop(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        try {
            work(waitForCommands(stop), stop);
            runBenchIfDue(stop);
        } catch (const Interrupted&) {
            continue;
        } catch (const std::exception& failure) {
            run_.fail(failure);
        }
    }
    device_.setInterrupt({});
}

}  // namespace gyro
