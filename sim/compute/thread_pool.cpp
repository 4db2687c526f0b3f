#include "sim/compute/thread_pool.hpp"

#include <algorithm>

namespace gyro {

ThreadPool::ThreadPool(int threads) {
    for (int i = 1; i < threads; ++i) {
        workers_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
}

void ThreadPool::Loop::drain() {
    for (std::size_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
        (*body)(begin, std::min(begin + grain, count));
    }
}

void ThreadPool::run(std::size_t count, std::size_t grain, const Body& body) {
    Loop loop{count, std::max<std::size_t>(grain, 1), &body};
    if (count <= grain || workers_.empty()) return loop.drain();

    std::unique_lock lock(mutex_);
    loop_ = &loop;
    ++loopNumber_;
    lock.unlock();
    started_.notify_all();
    loop.drain();

    // A worker that has not woken by now has nothing left to do, and is not waited for.
    lock.lock();
    loop_ = nullptr;
    finished_.wait(lock, [this] { return busy_ == 0; });
}

void ThreadPool::serve(const std::stop_token& stop) {
    std::uint64_t served = 0;
    std::unique_lock lock(mutex_);
    while (started_.wait(lock, stop, [&] { return loop_ != nullptr && loopNumber_ != served; })) {
        served = loopNumber_;
        Loop* loop = loop_;
        ++busy_;
        lock.unlock();
        loop->drain();
        lock.lock();
        if (--busy_ == 0) finished_.notify_one();
    }
}

}  // namespace gyro
