#pragma once

#include <cstdint>

#ifdef __CUDACC__
#include <curand_kernel.h>
#endif

#include "sim/base/constants.hpp"
#include "sim/base/vec3.hpp"

namespace gyro {

struct RandomBlock {
    std::uint32_t x, y, z, w;
};

/// Block `counter` of Philox4x32-10 (Salmon et al. 2011), numbered as cuRAND numbers them.
/// The device asks cuRAND; the host repeats the ten rounds, so that it needs no CUDA toolkit.
GYRO_HOST_DEVICE RandomBlock philox(std::uint64_t seed, std::uint64_t subsequence, std::uint64_t counter) {
#ifdef __CUDA_ARCH__
    curandStatePhilox4_32_10_t state;
    curand_init(seed, subsequence, counter * 4, &state);
    const uint4 words = curand4(&state);
    return {words.x, words.y, words.z, words.w};
#else
    const auto low = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
    const auto high = [](std::uint64_t value) { return static_cast<std::uint32_t>(value >> 32); };
    RandomBlock block{low(counter), high(counter), low(subsequence), high(subsequence)};
    for (std::uint32_t round = 0; round < 10; ++round) {
        const std::uint64_t first = std::uint64_t{0xD2511F53} * block.x;
        const std::uint64_t second = std::uint64_t{0xCD9E8D57} * block.z;
        block = {high(second) ^ block.y ^ (low(seed) + round * 0x9E3779B9), low(second),
                 high(first) ^ block.w ^ (high(seed) + round * 0xBB67AE85), low(first)};
    }
    return block;
#endif
}

/// What a stream is for. The numbers decide every stored seed's result: append, never reorder.
enum class Purpose : std::uint8_t {
    Mode = 0,
    Start = 1,
    Release = 2,
    Sample = 3,
    Substep = 4,
    Secondary = 5,
    Tracer = 6,
    GyroPhase = 7,
    Glow = 8,
    Pairing = 9
};

/// Random numbers that depend on the seed, the purpose and the item, and on no thread or launch.
class RandomStream {
public:
    /// `life` counts the times that a recycled particle has started again.
    GYRO_HOST_DEVICE RandomStream(std::uint64_t seed, Purpose purpose, std::uint64_t item,
                                  std::uint32_t life = 0)
        : seed_(seed),
          item_(item),
          counter_(static_cast<std::uint64_t>(purpose) << 56 | std::uint64_t{life} << 24) {}

    /// Uniform in (0, 1), with 52 random bits.
    GYRO_HOST_DEVICE double uniform() {
        if (!halfUsed_) block_ = philox(seed_, item_, counter_++);
        const std::uint64_t bits =
            halfUsed_ ? std::uint64_t{block_.w} << 32 | block_.z : std::uint64_t{block_.y} << 32 | block_.x;
        halfUsed_ = !halfUsed_;
        return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52;
    }

    GYRO_HOST_DEVICE double angle() { return kTwoPi * uniform(); }

    /// Uniform over the directions within `halfAngle` of the unit vector `axis`.
    GYRO_HOST_DEVICE Vec3d inCone(Vec3d axis, double halfAngle) {
        const double drop = 2 * square(std::sin(halfAngle / 2)) * uniform();  // 1 - cos, exact for thin cones
        return axis * (1 - drop) + perpendicular(axis, angle()) * std::sqrt(drop * (2 - drop));
    }

    GYRO_HOST_DEVICE Vec3d onSphere() { return inCone({0, 0, 1}, kPi); }

    GYRO_HOST_DEVICE Vec3d inBall() {
        const double radius = std::cbrt(uniform());
        return onSphere() * radius;
    }

private:
    std::uint64_t seed_, item_, counter_;
    RandomBlock block_{};
    bool halfUsed_ = false;
};

/// The few random numbers of one event, such as a secondary, which any thread can draw in any order of
/// events.
class EventRng {
public:
    /// `serial` counts the item's events, up to 2^48.
    GYRO_HOST_DEVICE EventRng(std::uint64_t seed, Purpose purpose, std::uint64_t item, std::uint64_t serial)
        : seed_(seed),
          item_(item),
          counter_(static_cast<std::uint64_t>(purpose) << 56 | (serial << 16) >> 8) {}

    /// Uniform in (0, 1), with 32 random bits.
    GYRO_HOST_DEVICE double uniform() { return (word() + 0.5) * 0x1p-32; }

    /// The same with 52 bits, for events rarer than one in a billion.
    GYRO_HOST_DEVICE double fine() {
        const std::uint64_t high = word();
        return (static_cast<double>(high << 20 | word() >> 12) + 0.5) * 0x1p-52;
    }

    GYRO_HOST_DEVICE std::uint64_t bits() {
        const std::uint64_t high = word();
        return high << 32 | word();
    }

private:
    GYRO_HOST_DEVICE std::uint32_t word() {
        if (used_++ % 4 == 0) block_ = philox(seed_, item_, counter_++);
        const std::uint32_t next = block_.x;
        block_ = {block_.y, block_.z, block_.w, 0};
        return next;
    }

    std::uint64_t seed_, item_, counter_;
    RandomBlock block_{};
    std::uint32_t used_ = 0;
};

}  // namespace gyro
