#pragma once

#include <optional>
#include <string>
#include <string_view>

// Things that are slow to make and safe to lose, kept in the user's cache folder. A damaged entry
// reads as missing, and a folder that cannot be written costs only time.

namespace gyro {

std::optional<std::string> readCache(std::string_view key);

/// Drops the oldest entries once the folder passes 256 MiB.
void writeCache(std::string_view key, std::string_view content);

}  // namespace gyro
