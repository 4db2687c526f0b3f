#pragma once

#include "sim/base/host_device.hpp"
#include "sim/compute/buffer.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {

inline constexpr std::size_t kReductionFanIn = 32;

template <typename Result>
struct AddPartial;

/// Folds one run of items into one partial result, through `add(result, i)`.
template <typename Result, typename Add>
struct FoldRun {
    Add add;
    std::size_t count;
    Result* partials;

    /// On a GPU. The partial results are few and large, and a whole warp's would queue for one cache.
    static unsigned threadsInBlock() { return std::is_same_v<Add, AddPartial<Result>> ? 4 : 64; }

    GYRO_HOST_DEVICE void operator()(std::size_t run) const {
        Result result{};
        for (std::size_t i = run * kReductionFanIn; i < (run + 1) * kReductionFanIn && i < count; ++i)
            add(result, i);
        partials[run] = result;
    }
};

template <typename Result>
struct AddPartial {
    const Result* partials;

    GYRO_HOST_DEVICE void operator()(Result& result, std::size_t i) const { result.merge(partials[i]); }
};

/// Reduces on the device through a tree of fixed shape, so that no thread count changes a bit.
template <typename Result>
class Reduction {
public:
    template <typename Add>
    Result operator()(Device& device, std::size_t count, const Add& add) {
        std::size_t span = kReductionFanIn;
        while (span * kReductionFanIn < count) span *= kReductionFanIn;
        return merged(branches(device, count, add, span));
    }

    /// The tree's branches of `span` items each, which is a power of kReductionFanIn.
    template <typename Add>
    std::vector<Result> branches(Device& device, std::size_t count, const Add& add, std::size_t span) {
        std::size_t runs = runsIn(count);
        from_.reserve(device, runs);
        to_.reserve(device, runsIn(runs));
        forEach(device, runs, FoldRun<Result, Add>{add, count, from_.data()}, 64);
        const Buffer<Result>* filled = &from_;
        for (const Buffer<Result>* other = &to_; (span /= kReductionFanIn) > 1; std::swap(filled, other)) {
            const FoldRun<Result, AddPartial<Result>> fold{{filled->data()}, runs, other->data()};
            runs = runsIn(runs);
            forEach(device, runs, fold, 64);
        }
        return filled->read(0, runs);
    }

    /// The rest of the tree, on the host.
    static Result merged(std::vector<Result> branches) {
        while (branches.size() > 1) {
            std::vector<Result> above(runsIn(branches.size()));
            for (std::size_t i = 0; i < branches.size(); ++i) above[i / kReductionFanIn].merge(branches[i]);
            branches = std::move(above);
        }
        return branches.empty() ? Result{} : branches.front();
    }

private:
    static std::size_t runsIn(std::size_t count) { return (count + kReductionFanIn - 1) / kReductionFanIn; }

    Buffer<Result> from_, to_;
};

}  // namespace gyro
