#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "sim/compute/cpu_device.hpp"

namespace gyro {

/// Runs jobs that are each too small to fill a device, several at a time and in order. Each worker opens a
/// device of its own: a stream of the GPU, or a share of the CPU's threads.
template <typename Result>
class SideBySide {
public:
    /// A job reports the share that it has done, which may throw to abandon it.
    using Progress = std::function<void(double)>;
    using Job = std::function<Result(Device&, const Progress&)>;

    SideBySide(const Device& like, std::vector<Job> jobs) : jobs_(std::move(jobs)), states_(jobs_.size()) {
        constexpr std::size_t kStreams = 8;
        const auto* cpu = dynamic_cast<const CpuDevice*>(&like);
        const std::size_t room = cpu != nullptr ? static_cast<std::size_t>(cpu->options().threads) : kStreams;
        const std::size_t workers = std::min(room, jobs_.size());
        for (State& state : states_) state.result = state.promise.get_future();
        for (std::size_t i = 0; i < workers; ++i)
            workers_.emplace_back([this, backend = like.backend(), gpu = like.ordinal(),
                                   threads = static_cast<int>(room / workers)](const std::stop_token& stop) {
                work(backend, threads, gpu, stop);
            });
    }

    /// Waits for a job, and passes on what it threw. Meanwhile `progress` hears of it.
    Result take(std::size_t job, const Progress& progress) {
        State& state = states_.at(job);
        do {
            progress(state.done);
        } while (state.result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready);
        return state.result.get();
    }

private:
    struct State {
        std::promise<Result> promise;
        std::future<Result> result;
        std::atomic<double> done = 0;
    };

    void work(Backend backend, int threads, int gpu, const std::stop_token& stop) {
        std::unique_ptr<Device> device;
        for (std::size_t job = 0; !stop.stop_requested() && (job = next_++) < jobs_.size();) {
            State& state = states_[job];
            try {
                if (!device) device = openDevice(backend, threads, gpu);
                device->setInterrupt([&stop] { return stop.stop_requested(); });
                state.promise.set_value(jobs_[job](*device, [&](double done) {
                    state.done = done;
                    device->throwIfInterrupted();
                }));
            } catch (...) {
                state.promise.set_exception(std::current_exception());
            }
        }
    }

    std::vector<Job> jobs_;
    std::vector<State> states_;
    std::atomic<std::size_t> next_ = 0;
    std::vector<std::jthread> workers_;  ///< They come last, so that they stop first.
};

}  // namespace gyro
