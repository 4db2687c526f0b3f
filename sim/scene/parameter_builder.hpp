#pragma once

#include <type_traits>
#include <utility>

#include "sim/scene/parameter.hpp"

namespace gyro {

/// Lets parameter_table.cpp declare a parameter in one sentence.
class ParameterBuilder {
public:
    /// Appends a parameter to `list`. `reach` leads from a scene to the value.
    template <typename Reach>
    ParameterBuilder(std::vector<Parameter>& list, std::string key, std::string label, Effect effect,
                     Reach reach)
        : parameter_(list.emplace_back()) {
        using Stored = std::remove_cvref_t<decltype(reach(std::declval<Scene&>()))>;
        parameter_.key = std::move(key);
        parameter_.label = std::move(label);
        parameter_.effect = effect;
        describe(Stored{});
        parameter_.get = [reach](const Scene& scene) { return toValue(reach(scene)); };
        parameter_.set = [reach](Scene& scene, const Value& value) { assign(reach(scene), value); };
    }

    ParameterBuilder& help(std::string text) { return with(parameter_.help, std::move(text)); }
    ParameterBuilder& in(Unit unit) { return with(parameter_.unit, unit); }
    ParameterBuilder& within(double min, double max) {
        return with(parameter_.min, min).with(parameter_.max, max);
    }
    ParameterBuilder& oneForAll() { return with(parameter_.oneForAll, true); }
    ParameterBuilder& whole() { return oneForAll().with(parameter_.whole, true); }
    ParameterBuilder& logSlider() { return with(parameter_.logarithmic, true); }
    ParameterBuilder& logSlider(double low, double high) {
        return logSlider().with(parameter_.sliderLow, low).with(parameter_.sliderHigh, high);
    }
    ParameterBuilder& oneOf(std::vector<std::string> names) {
        return with(parameter_.choices, std::move(names));
    }
    ParameterBuilder& replacedBy(std::string key) {
        parameter_.replacedBy.push_back(std::move(key));
        return *this;
    }
    /// For a string that is no file's name.
    ParameterBuilder& asText() { return with(parameter_.kind, Kind::Text); }
    ParameterBuilder& onlyIf(std::function<bool(const Scene&)> test) {
        return with(parameter_.matters, std::move(test));
    }

private:
    template <typename T>
    ParameterBuilder& with(T& property, T value) {
        property = std::move(value);
        return *this;
    }

    template <typename T>
    void describe(const T& /*stored*/) {
        if constexpr (std::is_enum_v<T>) parameter_.kind = Kind::Choice;
        if constexpr (std::is_same_v<T, bool>) parameter_.kind = Kind::Flag;
        if constexpr (std::is_same_v<T, std::int64_t>) parameter_.kind = Kind::Integer;
        if constexpr (std::is_same_v<T, Words>) parameter_.kind = Kind::List;
        if constexpr (std::is_same_v<T, Vec3d>) parameter_.kind = Kind::Vector;
        if constexpr (std::is_same_v<T, std::string>)
            with(parameter_.kind, Kind::Path).with(parameter_.optional, true);
    }
    template <typename T>
    void describe(const std::optional<T>& /*stored*/) {
        with(parameter_.optional, true).describe(T{});
    }

    template <typename T>
    static Value toValue(const T& stored) {
        if constexpr (std::is_enum_v<T>) {
            return static_cast<std::int64_t>(stored);
        } else {
            return stored;
        }
    }
    template <typename T>
    static Value toValue(const std::optional<T>& stored) {
        return stored ? toValue(*stored) : Value();
    }
    static Value toValue(const std::string& path) { return path.empty() ? Value() : Value(path); }

    template <typename T>
    static void assign(T& stored, const Value& value) {
        if constexpr (std::is_enum_v<T>) {
            stored = static_cast<T>(std::get<std::int64_t>(value));
        } else {
            stored = isAbsent(value) ? T{} : std::get<T>(value);
        }
    }
    template <typename T>
    static void assign(std::optional<T>& stored, const Value& value) {
        if (isAbsent(value)) return stored.reset();
        assign(stored.emplace(), value);
    }

    Parameter& parameter_;
};

using ParameterList = std::vector<Parameter>;

// Wide enough for nuclei and for clusters of galaxies; narrow enough that no product overflows.
inline constexpr double kShortest = 1e-18, kLongest = 1e28;
inline constexpr double kBriefest = 1e-30, kLongestTime = 1e25;
inline constexpr double kStrongestField = 1e15;
inline constexpr double kMinEnergy = 1e-12 * kElectronVolt, kMaxEnergy = 1e22 * kElectronVolt;

/// A function that adds the members of one of the scene's tables.
template <typename Table>
auto adderFor(ParameterList& list, std::string prefix, Table Scene::* table, Effect effect) {
    return [&list, prefix = std::move(prefix), table, effect](const char* name, const char* label,
                                                              auto Table::* member) {
        return ParameterBuilder(list, prefix + "." + name, label, effect,
                                [table, member](auto& scene) -> auto& { return scene.*table.*member; });
    };
}

void addTableParameters(ParameterList& list);
void addEmissionParameters(ParameterList& list);
void addFlowParameters(ParameterList& list);

}  // namespace gyro
