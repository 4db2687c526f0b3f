#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

namespace gyro {

/// A count that is in units of 1/forcing. Without forcing it stays an integer.
inline nlohmann::ordered_json weightedCount(std::uint64_t count, std::uint64_t forcing) {
    if (forcing == 1) return count;
    return static_cast<double>(count) / static_cast<double>(forcing);
}

inline nlohmann::ordered_json weightedCount(double count) {
    if (count == std::floor(count)) return static_cast<std::uint64_t>(count);
    return count;
}

}  // namespace gyro
