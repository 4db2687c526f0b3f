#pragma once

#include <filesystem>
#include <vector>

#include "sim/field/turbulence/mode.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// A scene's modes: drawn or imported, and then edited.
struct ModeList {
    struct Row {
        Mode mode;
        std::int64_t number = 0;  ///< What a ModeEdit calls it.
        ModeState state = ModeState::On;
        bool edited = false;
    };

    std::vector<Row> rows;        ///< All that are not deleted, as they would be used; added ones first.
    std::vector<Mode> used;       ///< Those that make the field: not muted, and solo if any is.
    std::int64_t unedited = 0;    ///< How many were drawn or imported.
    std::int64_t strayEdits = 0;  ///< Edits of modes past the last. They wait for the count to rise again.
    ModeStatistics statistics;    ///< Of `used`.
};

ModeList modesOf(const Scene& scene);

std::vector<Mode> readModes(const std::filesystem::path& file);
void writeModes(const std::filesystem::path& file, std::span<const Mode> modes);

}  // namespace gyro
