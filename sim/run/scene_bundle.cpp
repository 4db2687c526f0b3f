#include "sim/run/scene_bundle.hpp"

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/io/numbers.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

/// The size of a file, and as much of it as a bundle keeps. The size is past any file's where there is none.
std::pair<std::uintmax_t, std::string> keptOf(const fs::path& file) {
    std::error_code problem;
    const std::uintmax_t size = fs::file_size(file, problem);
    if (problem) return {size, ""};
    std::string bytes(size <= SceneBundle::kMaxBytesOfFile ? size : std::size_t{1} << 16, ' ');
    atPlace(file.string(), [&] { openForReading(file).read(bytes.data(), std::ssize(bytes)); });
    return {size, std::move(bytes)};
}

/// Where the file of `key` can be read, as it was.
fs::path placeOfInput(SectionReader& archive, const fs::path& folder, const std::string& key) {
    const fs::path original = (folder / archive.text("path." + key)).lexically_normal();
    const std::vector<std::uint64_t> size = archive.list<std::uint64_t>("size." + key);
    if (size.size() != 1) archive.refuse("size." + key);
    const std::pair<std::uintmax_t, std::string> wanted(size.front(), archive.text("file." + key));
    for (const fs::path& place : {original, folder / original.filename()}) {
        if (keptOf(place) == wanted) return place;
    }
    if (wanted.second.size() != wanted.first) {
        throw InputError(
            "{}: {} is gone or has changed, and was too large for the checkpoint to hold. Put it back, or "
            "beside the checkpoint.",
            key, original.string());
    }
    fs::path copy = platform::configFolder() / "inputs" /
                    fmt::format("{:08x}-{}", checksumOf(wanted.second), wanted.first) / original.filename();
    std::error_code ignored;
    fs::create_directories(copy.parent_path(), ignored);
    writeFile(copy, wanted.second);
    return copy;
}

/// Of a section that ends each word with a zero byte.
Words wordsIn(SectionReader& archive, const std::string& name) {
    Words words;
    const std::string text = archive.text(name);
    for (std::size_t start = 0; start < text.size(); start += words.back().size() + 1)
        words.emplace_back(text.c_str() + start);
    return words;
}

}  // namespace

SceneBundle::SceneBundle(Scene scene, Words settings)
    : scene_(std::move(scene)), settings_(std::move(settings)) {
    for (const Parameter& parameter : filesOf(scene_)) {
        const fs::path path = std::get<std::string>(parameter.get(scene_));
        auto [size, bytes] = keptOf(path);
        inputs_.push_back({parameter.key, path, size, std::move(bytes)});
    }
}

void SceneBundle::write(SectionWriter& archive, const fs::path& folder) const {
    archive.add("scene", toToml(scene_, folder));
    archive.begin("settings");
    for (const std::string& setting : settings_) archive.write(setting + '\0');
    archive.begin("inputs");
    for (const Input& input : inputs_) archive.write(input.key + '\0');
    for (const Input& input : inputs_) {
        archive.add("path." + input.key, fs::proximate(input.path, folder).string());
        archive.add("size." + input.key, bytesOf(std::vector<std::uint64_t>{input.size}));
        archive.add("file." + input.key, input.bytes);
    }
}

Scene bundledScene(SectionReader& archive, const fs::path& path, const Words& settings) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(path).parent_path());
    Words overrides;
    for (const std::string& key : wordsIn(archive, "inputs"))
        overrides.push_back(fmt::format("{}=\"{}\"", key, placeOfInput(archive, folder, key).string()));
    overrides.insert(overrides.end(), settings.begin(), settings.end());
    return parseScene(archive.text("scene"), path.string(), folder, overrides).scene;
}

Words bundledSettings(SectionReader& archive) {
    return wordsIn(archive, "settings");
}

bool isSameInput(const fs::path& a, const fs::path& b) {
    return a == b || keptOf(a) == keptOf(b);
}

}  // namespace gyro
