#pragma once

#include <array>
#include <atomic>

namespace gyro {

/// Hands the newest of a series of values from one thread to another. Neither ever waits.
template <typename T>
class TripleBuffer {
public:
    /// The writer's own slot. It holds whatever was last written to it.
    T& draft() { return slots_[draft_]; }
    void publish() { draft_ = spare_.exchange(draft_ | kFresh) & ~kFresh; }
    bool hasFresh() const { return (spare_.load() & kFresh) != 0; }

    /// The newest value, or null if none has come since the last call. It stays valid until another is
    /// returned.
    const T* take() {
        if (!hasFresh()) return nullptr;
        held_ = spare_.exchange(held_) & ~kFresh;
        return &slots_[held_];
    }

private:
    static constexpr unsigned kFresh = 4;

    std::array<T, 3> slots_;
    unsigned draft_ = 0, held_ = 1;
    std::atomic<unsigned> spare_ = 2;
};

}  // namespace gyro
