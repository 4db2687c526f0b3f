#pragma once

#include <filesystem>
#include <vector>

#include "sim/field/turbulence/mode.hpp"
#include "sim/field/turbulence/pairing.hpp"

namespace gyro {

/// A scene's modes: drawn or imported, and then edited.
struct ModeList {
    struct Row {
        Mode mode;
        std::int64_t number = 0;  ///< Its index as drawn or imported. Added modes are -1, -2, ...
        ModeState state = ModeState::On;
        bool edited = false;
    };

    std::vector<Row> rows;   ///< All that are not deleted, as they would be used; the last added comes first.
    std::vector<Mode> used;  ///< Those that make the field: not muted, and solo if any is.
    std::int64_t unedited = 0;    ///< How many were drawn or imported.
    std::int64_t strayEdits = 0;  ///< Edits of modes past the last. They wait for the count to rise again.
    ModeStatistics statistics;    ///< Of `used`.
    std::vector<PairedBand> pairing;  ///< Empty unless they were drawn in pairs.
};

/// Slab and 2D modes are laid out about the unit vector `axis`.
ModeList modesOf(const TurbulenceSettings& settings, std::uint64_t seed, Vec3d axis);

std::vector<Mode> readModes(const std::filesystem::path& file);
void writeModes(const std::filesystem::path& file, std::span<const Mode> modes);

}  // namespace gyro
