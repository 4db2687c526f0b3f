#pragma once

#include <cmath>

#include "sim/compute/random.hpp"

namespace gyro {

/// ln P(k) of a Poisson distribution. Stirling's series is taken apart so that no large terms cancel.
GYRO_HOST_DEVICE double logPoisson(double k, double mean) {
    if (k < 10) {
        double factorial = 1;
        for (int factor = 2; factor <= k; ++factor) factorial *= factor;
        return k * std::log(mean) - mean - std::log(factorial);
    }
    const double series = (1.0 / 12 - (1.0 / 360 - 1 / (1260 * k * k)) / (k * k)) / k;
    return k * std::log1p((mean - k) / k) + (k - mean) - std::log(kTwoPi * k) / 2 - series;
}

/// Hörmann's transformed rejection (Insurance: Mathematics and Economics 12 (1993) 39), for a mean from 10
/// up.
GYRO_HOST_DEVICE double drawLargePoisson(EventRng& rng, double mean) {
    const double b = 0.931 + 2.53 * std::sqrt(mean);
    const double a = -0.059 + 0.02483 * b;
    for (;;) {
        const double u = rng.fine() - 0.5;
        const double v = rng.fine();
        const double edge = 0.5 - std::fabs(u);
        const double k = std::floor((2 * a / edge + b) * u + mean + 0.43);
        if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return k;
        if (k < 0 || (edge < 0.013 && v > edge)) continue;
        const double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
        if (std::log(height) <= logPoisson(k, mean)) return k;
    }
}

/// No mean may be larger: a double no longer tells all counts apart.
inline constexpr double kMaxPoissonMean = 1e15;

/// cuRAND's own never emits below a mean of 5e-8, and wraps near 5e9. This one holds from 1e-13 up.
GYRO_HOST_DEVICE std::uint64_t drawPoisson(EventRng& rng, double mean) {
    if (!(mean > 0)) return 0;
    if (mean >= 10)
        return static_cast<std::uint64_t>(drawLargePoisson(rng, std::fmin(mean, kMaxPoissonMean)));
    double rest = rng.fine();
    if (rest < 1 - mean) return 0;  // As exp(-mean) is larger still.
    std::uint64_t k = 0;
    double chance = std::exp(-mean);
    while (rest > chance && k < 100) {
        rest -= chance;
        chance *= mean / static_cast<double>(++k);
    }
    return k;
}

}  // namespace gyro
