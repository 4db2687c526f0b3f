#include "sim/schema/section.hpp"

#include <algorithm>
#include <filesystem>

namespace gyro {

const Key* Section::find(std::string_view name, const void* settings) const {
    const Key* found = nullptr;
    for (const Key& key : keys) {
        if (key.name == name && (found == nullptr || (settings != nullptr && uses(key, settings))))
            found = &key;
    }
    return found;
}

bool Section::isReplaced(const Key& key, const void* settings) const {
    return std::ranges::any_of(key.replacedBy, [&](const std::string& other) {
        return !isAbsent(find(other, settings)->get(settings));
    });
}

bool Section::uses(const Key& key, const void* settings) const {
    return !isReplaced(key, settings) && (!key.applies || key.applies(settings));
}

void Section::validate(const void* settings, const Checker& checker) const {
    for (const Key& key : keys) {
        const Value value = key.get(settings);
        if (isAbsent(value) || !uses(key, settings)) continue;
        try {
            checkLimits(key, value);
        } catch (const InputError& error) {
            checker.require(false, key.name, error.what());
        }
        if (key.kind == Kind::Path) {
            std::error_code ignored;
            const auto& path = std::get<std::string>(value);
            checker.require(std::filesystem::exists(path, ignored), key.name,
                            "there is no file " + path + ".");
        }
        if (key.isDirection)
            checker.require(length(std::get<Vec3d>(value)) > 0, key.name, "a direction cannot be [0, 0, 0].");
    }
    for (const auto& check : checks) check(settings, checker);
}

}  // namespace gyro
