#pragma once

#include "sim/compute/counter.hpp"
#include "sim/particles/particles.hpp"

namespace gyro {

/// What a loop needs to put particles on the list of the next round.
struct LaggardsView {
    double *lags = nullptr, *lengths = nullptr;
    std::uint64_t *next = nullptr,
                  *nextCount = nullptr;  ///< Null for a loop that sees to its laggards itself.
    std::uint32_t* stepsLeft = nullptr;  ///< Of a stride, with the one in which it lags.

    GYRO_HOST_DEVICE void list(std::size_t i) const { next[fetchAdd(*nextCount, 1)] = i; }
    GYRO_HOST_DEVICE void setLag(std::size_t i, double lag) const {
        lags[i] = lag;
        if (lag > 0 && next != nullptr) list(i);
    }
    GYRO_HOST_DEVICE void setStepsLeft(std::size_t i, std::uint32_t steps) const {
        stepsLeft[i] = steps;
        if (steps > 0) list(i);
    }
};

struct ListLaggard {
    LaggardsView laggards;
    std::uint32_t stepsLeft;  ///< If it is not 0, only those that lag in that step of a stride are listed.

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const bool lags = laggards.lags[i] > 0;
        if (stepsLeft > 0 ? lags && laggards.stepsLeft[i] == stepsLeft : lags || laggards.stepsLeft[i] > 0)
            laggards.list(i);
    }
};

/// Lets rounds of substeps take the first step of an open stride. Before them, it makes the particles that
/// have yet to take that step lag by it. After them, it counts the step for those that have caught up.
struct StageStepOfStride {
    ParticleView particles;
    LaggardsView laggards;
    double end, length;
    std::uint32_t stepsLeft;
    bool hasRun;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        if (laggards.stepsLeft[i] != stepsLeft || laggards.lags[i] > 0) return;
        if (hasRun) {
            --laggards.stepsLeft[i];
        } else if (particles.status[i] == Status::Waiting) {
            laggards.lags[i] = std::fmax(0.0, std::fmin(length, end - particles.birth[i].time));
        } else if (particles.status[i] == Status::Flying) {
            laggards.lags[i] = length;
        }
    }
};

/// The particles of all sources that have not reached the end of the present step. A list's order is
/// arbitrary, and no result depends on it.
class Laggards {
public:
    static constexpr std::size_t kBytesEach =
        2 * sizeof(double) + 2 * sizeof(std::uint64_t) + sizeof(std::uint32_t);

    Laggards() = default;
    /// It finds the lags of any earlier one on the same stores.
    Laggards(Device& device, const Sources& sources);

    /// A loop may fill the next lists through this.
    LaggardsView fill(std::size_t source);
    /// Counts the next lists, and tells whether any holds a particle.
    bool countNext();
    /// The lists that were counted become the present ones.
    void beginRound();
    /// Fills the next lists from the lags, for a step that was interrupted. See ListLaggard.
    void relist(std::uint32_t stepsLeft = 0);
    void clear();

    ActiveList present(std::size_t source) const {
        return {own_[source].lists[turn_].data(), presentCounts_[source]};
    }
    double* lags(std::size_t source) const { return own_[source].lags.data(); }
    const double* lengths(std::size_t source) const { return own_[source].lengths.data(); }

private:
    struct OfSource {
        std::size_t particles;
        Column<double> lags, lengths;
        std::array<Column<std::uint64_t>, 2> lists;
        Column<std::uint32_t> stepsLeft;
    };

    Device* device_ = nullptr;
    std::vector<OfSource> own_;
    Buffer<std::uint64_t> counters_;
    std::vector<std::uint64_t> presentCounts_, nextCounts_;
    std::size_t turn_ = 0;
    bool wasFilled_ = false;
};

}  // namespace gyro
