#pragma once

#include "sim/compute/random.hpp"

#ifndef __CUDACC__
#include <random>
#endif

namespace gyro {

/// The simulation's own generator. Its state is a counter, so any place in any stream is one step away.
struct PhiloxSource {
    EventRng rng;

    GYRO_HOST_DEVICE explicit PhiloxSource(std::uint64_t stream) : rng(1, Purpose::Sample, stream, 0) {}
    GYRO_HOST_DEVICE double next() { return rng.uniform(); }
};

#ifdef __CUDACC__
/// cuRAND's default, XORWOW. To reach a stream it multiplies its state by matrices of 160 × 160 bits.
struct UsualSource {
    curandStateXORWOW_t state;

    __device__ explicit UsualSource(std::uint64_t stream) { curand_init(1, stream, 0, &state); }
    __device__ double next() { return curand_uniform(&state); }
};
#else
/// The Mersenne Twister. Seeding fills 624 words, and the first draw stirs them all.
struct UsualSource {
    std::mt19937 twister;

    explicit UsualSource(std::uint64_t stream) : twister(stream) {}
    double next() { return (static_cast<double>(twister()) + 0.5) * 0x1p-32; }
};
#endif

/// Each thread adds up `draws` uniform numbers.
template <bool IsPhilox, bool SeedsInLoop>
struct SumDraws {
    int draws;
    double* sums;

#ifdef __CUDACC__
    __device__
#endif
        void operator()(std::size_t i) const {
        using Generator = std::conditional_t<IsPhilox, PhiloxSource, UsualSource>;
        double sum = 0;
        if constexpr (SeedsInLoop) {
            for (int draw = 0; draw < draws; ++draw)
                sum += Generator(i * static_cast<std::size_t>(draws) + static_cast<std::size_t>(draw)).next();
        } else {
            Generator source(i);
            for (int draw = 0; draw < draws; ++draw) sum += source.next();
        }
        sums[i] = sum;
    }
};

}  // namespace gyro
