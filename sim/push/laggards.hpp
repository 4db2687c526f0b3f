#pragma once

#include "sim/compute/counter.hpp"
#include "sim/particles/particles.hpp"

namespace gyro {

/// What a loop needs to put particles on the list of the next round.
struct LaggardsView {
    double *lags = nullptr, *lengths = nullptr;
    std::uint64_t *next = nullptr, *nextCount = nullptr;

    GYRO_HOST_DEVICE void setLag(std::size_t i, double lag) const {
        lags[i] = lag;
        if (lag > 0) next[fetchAdd(*nextCount, 1)] = i;
    }
};

struct ListLaggard {
    LaggardsView laggards;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { laggards.setLag(i, laggards.lags[i]); }
};

/// The particles of all sources that have not reached the end of the present step. A list's order is
/// arbitrary, and no result depends on it.
class Laggards {
public:
    static constexpr std::size_t kBytesEach = 2 * sizeof(double) + 2 * sizeof(std::uint64_t);

    Laggards() = default;
    /// It finds the lags of any earlier one on the same stores.
    Laggards(Device& device, const Sources& sources);

    /// A loop may fill the next lists through this.
    LaggardsView fill(std::size_t source);
    /// Counts the next lists, and tells whether any holds a particle.
    bool countNext();
    /// The lists that were counted become the present ones.
    void beginRound();
    /// Fills the next lists from the lags, for a step that was interrupted.
    void relist();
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
    };

    Device* device_ = nullptr;
    std::vector<OfSource> own_;
    Buffer<std::uint64_t> counters_;
    std::vector<std::uint64_t> presentCounts_, nextCounts_;
    std::size_t turn_ = 0;
    bool wasFilled_ = false;
};

}  // namespace gyro
