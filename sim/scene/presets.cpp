#include "sim/scene/presets.hpp"

#include <algorithm>
#include <filesystem>

#include "sim/base/embedded.hpp"
#include "sim/base/text.hpp"

namespace gyro {

const std::vector<Preset>& presets() {
    static const std::vector<Preset> all = [] {
        std::vector<Preset> list;
        for (const auto& [name, text] : simFiles()) {
            if (!name.starts_with("assets/presets/")) continue;
            constexpr std::string_view kTopicMark = "# Topic: ";
            const std::size_t mark = text.find(kTopicMark);
            const std::string_view topic =
                mark != std::string_view::npos ? text.substr(mark + kTopicMark.size()) : "Other";
            Preset preset{std::filesystem::path(name).stem().string(), trim(text.substr(1, text.find('\n'))),
                          text, topic.substr(0, topic.find('\n'))};
            const auto place = preset.name == kDefaultPreset ? list.begin() : list.end();
            list.insert(place, std::move(preset));
        }
        return list;
    }();
    return all;
}

const Preset* findPreset(std::string_view name) {
    const auto found = std::ranges::find(presets(), name, &Preset::name);
    return found != presets().end() ? &*found : nullptr;
}

}  // namespace gyro
