#include "sim/geometry/naca.hpp"

#include <algorithm>

#include "sim/base/constants.hpp"

namespace gyro {

bool isNacaProfile(std::string_view digits) {
    return digits.size() == 4 &&
           std::ranges::all_of(digits, [](char digit) { return digit >= '0' && digit <= '9'; }) &&
           digits.substr(2) != "00" && (digits[0] == '0' || digits[1] != '0');
}

Mesh nacaWing(std::string_view digits, double span) {
    constexpr int kStations = 64;
    const double camber = (digits[0] - '0') / 100.0;
    const double crest = (digits[1] - '0') / 10.0;
    const double thickness = (10 * (digits[2] - '0') + digits[3] - '0') / 100.0;
    const auto pointAt = [&](int station, double side, double z) {
        const double x = (1 - std::cos(kPi * station / kStations)) / 2;
        if (station % kStations == 0) return Vec3d{x, 0, z};
        const double half =
            5 * thickness * (0.2969 * std::sqrt(x) - x * (0.126 + x * (0.3516 - x * (0.2843 - 0.1036 * x))));
        const double bend = camber / square(x < crest ? crest : 1 - crest);
        return Vec3d{x, camber - bend * square(x - crest), z} +
               unit(Vec3d{2 * bend * (x - crest), 1, 0}) * (side * half);
    };
    std::vector<Triangle> triangles;
    const auto addQuad = [&](Vec3d a, Vec3d b, Vec3d c, Vec3d d) {
        if (a != b && b != c) triangles.push_back({a, b, c});
        if (c != d && d != a) triangles.push_back({a, c, d});
    };
    for (int i = 0; i < kStations; ++i) {
        for (const double side : {-1.0, 1.0})
            addQuad(pointAt(i, side, 0), pointAt(i + 1, side, 0), pointAt(i + 1, side, span),
                    pointAt(i, side, span));
        for (const double z : {0.0, span})
            addQuad(pointAt(i, -1, z), pointAt(i + 1, -1, z), pointAt(i + 1, 1, z), pointAt(i, 1, z));
    }
    return meshOf(std::move(triangles));
}

}  // namespace gyro
