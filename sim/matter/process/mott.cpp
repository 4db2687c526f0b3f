// Mott's series (Proc. R. Soc. A 135 (1932) 429), in the form of Sherman (Phys. Rev. 103 (1956) 1601).

#include "sim/matter/process/mott.hpp"

#include <array>
#include <complex>
#include <map>
#include <mutex>
#include <utility>

#include "sim/base/constants.hpp"
#include "sim/base/vec3.hpp"

namespace gyro {
namespace {

using Complex = std::complex<double>;

constexpr std::size_t kMottAngles = 16, kMottSpeeds = 20, kMottTerms = 160;
/// By speed and by sin(θ/2), both in even steps from 0 to 1.
using MottTable = std::array<std::array<double, kMottAngles + 1>, kMottSpeeds + 1>;

/// Γ(x - iq) / Γ(x + iq), by Stirling's series eight steps on.
Complex gammaRatio(double x, double q) {
    Complex z(x, -q);
    Complex product = 1;
    for (int i = 0; i < 8; ++i, z += 1) product *= z;
    const Complex logarithm = (z - 0.5) * std::log(z) - z + 1.0 / (12.0 * z) - 1.0 / (360.0 * z * z * z);
    return std::polar(1.0, 2 * (logarithm.imag() - std::arg(product)));
}

std::array<double, kMottAngles + 1> mottRow(int z, double beta) {
    const double coupling = z * kFineStructure;
    const double q = coupling / beta;
    const auto wave = [q](double rho) {
        return std::polar(1.0, -kPi * rho) * gammaRatio(rho, q) / Complex(rho, q);
    };
    std::array<Complex, kMottTerms + 1> differences{};  // Each times its k.
    for (std::size_t term = 1; term <= kMottTerms; ++term) {
        const auto k = static_cast<double>(term);
        differences[term] = k * (wave(k) - wave(std::sqrt(k * k - square(coupling))));
    }

    std::array<double, kMottAngles + 1> row{1};
    for (std::size_t angle = 1; angle <= kMottAngles; ++angle) {
        const double sine2 = square(std::min(static_cast<double>(angle) / kMottAngles, 0.9995));
        Complex f = std::polar(1.0, q * std::log(sine2)) * gammaRatio(1, q);
        Complex g = f * Complex(0, -q * (1 - sine2) / sine2);
        double legendre = 1;  // Of -cos θ.
        double before = 0;
        for (std::size_t term = 0; term < kMottTerms; ++term) {
            const auto k = static_cast<double>(term);
            // The series converges only in the mean, which this window takes.
            const double weight = legendre * std::exp(-square(square(k / 80)));
            f += (differences[term] + differences[term + 1]) * weight;
            g += (k * differences[term] - (k + 1) * differences[term + 1]) * weight;
            before =
                std::exchange(legendre, ((2 * k + 1) * (2 * sine2 - 1) * legendre - k * before) / (k + 1));
        }
        row[angle] =
            sine2 * ((1 - beta * beta) * std::norm(f) + sine2 * std::norm(g) / (q * q * (1 - sine2)));
    }
    return row;
}

const MottTable& mottTableOf(int z) {
    static std::mutex mutex;
    static std::map<int, MottTable> tables;
    const std::scoped_lock lock(mutex);
    const auto [place, isNew] = tables.try_emplace(z);
    for (std::size_t speed = 0; isNew && speed <= kMottSpeeds; ++speed)
        place->second[speed] = mottRow(z, std::max(static_cast<double>(speed), 1.0) / kMottSpeeds);
    return place->second;
}

}  // namespace

double mottRatio(int z, double beta, double sine) {
    const MottTable& table = mottTableOf(z);
    const auto split = [](double share, std::size_t steps) {
        const double place = share * static_cast<double>(steps);
        const std::size_t node = std::min(static_cast<std::size_t>(place), steps - 1);
        return std::pair(node, place - static_cast<double>(node));
    };
    const auto [speed, alongSpeed] = split(beta, kMottSpeeds);
    const auto [angle, alongAngle] = split(sine, kMottAngles);
    return std::lerp(std::lerp(table[speed][angle], table[speed][angle + 1], alongAngle),
                     std::lerp(table[speed + 1][angle], table[speed + 1][angle + 1], alongAngle), alongSpeed);
}

}  // namespace gyro
