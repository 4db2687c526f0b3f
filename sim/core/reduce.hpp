#pragma once

#include "sim/core/buffer.hpp"
#include "sim/core/for_each.hpp"
#include "sim/core/host_device.hpp"

namespace gyro {

inline constexpr std::size_t kReductionFanIn = 32;

/// Folds one run of items into one partial result, through `add(result, i)`.
template <typename Result, typename Add>
struct FoldRun {
    Add add;
    std::size_t count;
    Result* partials;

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
        std::size_t runs = runsIn(count);
        from_.reserve(device, runs);
        to_.reserve(device, runsIn(runs));
        forEach(device, runs, FoldRun<Result, Add>{add, count, from_.data()}, 64);

        const Buffer<Result>* filled = &from_;
        for (const Buffer<Result>* other = &to_; runs > kReductionFanIn; std::swap(filled, other)) {
            const FoldRun<Result, AddPartial<Result>> fold{{filled->data()}, runs, other->data()};
            runs = runsIn(runs);
            forEach(device, runs, fold, 64);
        }
        Result total{};
        for (const Result& partial : filled->read(0, runs)) total.merge(partial);
        return total;
    }

private:
    static std::size_t runsIn(std::size_t count) { return (count + kReductionFanIn - 1) / kReductionFanIn; }

    Buffer<Result> from_, to_;
};

}  // namespace gyro
