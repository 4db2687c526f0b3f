#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/io/section_file.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// A scene with the files that it reads, as they were when it started, so that a checkpoint stands alone.
class SceneBundle {
public:
    /// A file past this size stays where it is, and is known again by its size and its first bytes.
    static constexpr std::uintmax_t kMaxBytesOfFile = std::uintmax_t{256} << 20;

    /// `settings` are the KEY=VALUE that were given beside the scene's name.
    explicit SceneBundle(Scene scene, Words settings = {});

    /// `folder` is the archive's own.
    void write(SectionWriter& archive, const std::filesystem::path& folder) const;

private:
    struct Input {
        std::string key;
        std::filesystem::path path;
        std::uintmax_t size;
        std::string bytes;  ///< All, or the first.
    };

    Scene scene_;
    Words settings_;
    std::vector<Input> inputs_;
};

/// The scene in `archive`, with `settings` applied. A file that has since changed or gone is unpacked into
/// the configuration folder.
Scene bundledScene(SectionReader& archive, const std::filesystem::path& path, const Words& settings = {});
Words bundledSettings(SectionReader& archive);

/// Whether two files would be taken for each other in a bundle.
bool isSameInput(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace gyro
