#pragma once

#include "sim/field/field_source.hpp"

namespace gyro {

/// The type "wire" of [[field.part]].
struct WirePart {
    struct Settings {
        double current = 1;
        std::optional<std::vector<Vec3d>> points;
        std::string file;

        bool operator==(const Settings&) const = default;
    };
    static constexpr const char* kType = "wire";
    static constexpr const char* kHelp =
        "A thin wire of straight segments. It is closed only if its last point repeats its first.";
    static constexpr std::size_t kMaxPoints = 100'000;

    static void declareKeys(Keys<Settings>& keys);
    static std::shared_ptr<FieldSource> make(const Settings& settings, const PartContext& context);
};

}  // namespace gyro
