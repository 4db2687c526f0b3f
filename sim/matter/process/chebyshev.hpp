#pragma once

#include <array>
#include <cmath>
#include <span>

namespace gyro {

/// A sum of products of Chebyshev polynomials, with `terms` of them in each variable. The coefficients of the
/// last variable run fastest.
inline double chebyshev(std::span<const double> coefficients, std::span<const std::size_t> terms,
                        std::span<const double> variables) {
    const std::size_t stride = coefficients.size() / terms.front();
    const double x = variables.front();
    double sum = 0;
    double polynomial = 1;
    double before = x;
    for (std::size_t n = 0; n < terms.front(); ++n) {
        sum += polynomial * (stride == 1 ? coefficients[n]
                                         : chebyshev(coefficients.subspan(n * stride, stride),
                                                     terms.subspan(1), variables.subspan(1)));
        const double next = 2 * x * polynomial - before;
        before = polynomial;
        polynomial = next;
    }
    return sum;
}

template <std::size_t kVariables>
double chebyshevFit(std::span<const double> coefficients, const std::array<std::size_t, kVariables>& terms,
                    const std::array<double, kVariables>& variables) {
    return chebyshev(coefficients, terms, variables);
}

/// The atomic number as a variable of such a fit.
inline double fitVariableOf(int z) {
    return 2 * std::sqrt(z / 98.0) - 1;
}

}  // namespace gyro
