#include "sim/field/turbulence/mode.hpp"

#include <algorithm>
#include <array>

#include "sim/base/constants.hpp"

namespace gyro {

Vec3d referenceSum(std::span<const Mode> modes, Vec3d x) {
    Vec3d sum;
    for (const Mode& mode : modes) sum += mode.at(x);
    return sum;
}

ModeStatistics statisticsOf(std::span<const Mode> modes) {
    ModeStatistics result;
    double power = 0;
    double wavePower = 0;
    double powerOverK = 0;
    for (const Mode& mode : modes) {
        const double b2 = dot(mode.b, mode.b);
        const double k = length(mode.k);
        power += b2;
        if (k == 0) continue;  // A constant, which has no wavelength.
        wavePower += b2;
        powerOverK += b2 / k;
        result.shortest = result.longest > 0 ? std::min(result.shortest, kTwoPi / k) : kTwoPi / k;
        result.longest = std::max(result.longest, kTwoPi / k);
        result.worstObliquity = std::max(result.worstObliquity, std::fabs(dot(mode.k / k, unit(mode.b))));
    }
    result.rms = std::sqrt(power / 2);
    result.correlationLength = wavePower > 0 ? kPi * powerOverK / wavePower : 0;
    return result;
}

double anisotropyOf(std::span<const Mode> modes) {
    std::array<Vec3d, 3> tensor{};
    for (const Mode& mode : modes) {
        tensor[0] += mode.b * mode.b.x;
        tensor[1] += mode.b * mode.b.y;
        tensor[2] += mode.b * mode.b.z;
    }
    const double trace = tensor[0].x + tensor[1].y + tensor[2].z;
    if (trace == 0) return 0;
    double squares = 0;
    for (const Vec3d row : tensor) squares += dot(row / trace, row / trace);
    return std::sqrt(std::max(0.0, 1.5 * (squares - 1.0 / 3)));
}

}  // namespace gyro
