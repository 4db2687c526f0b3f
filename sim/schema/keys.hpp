#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>

#include "sim/schema/section.hpp"

namespace gyro {

// Converts between the members of settings structs and values.
namespace stored {

template <typename T>
Value toValue(const T& member) {
    if constexpr (std::is_enum_v<T>) {
        return static_cast<std::int64_t>(member);
    } else {
        return member;
    }
}

inline Value toValue(const std::string& text) {
    return text.empty() ? Value() : Value(text);
}

template <typename T>
Value toValue(const std::optional<T>& member) {
    return member ? toValue(*member) : Value();
}

template <typename T>
void assign(T& member, const Value& value) {
    if constexpr (std::is_enum_v<T>) {
        member = static_cast<T>(std::get<std::int64_t>(value));
    } else {
        member = isAbsent(value) ? T{} : std::get<T>(value);
    }
}

template <typename T>
void assign(std::optional<T>& member, const Value& value) {
    if (isAbsent(value)) return member.reset();
    assign(member.emplace(), value);
}

template <typename T>
void describe(KeyInfo& key, const T& /*member*/) {
    if constexpr (std::is_enum_v<T>) key.kind = Kind::Choice;
    if constexpr (std::is_same_v<T, bool>) key.kind = Kind::Flag;
    if constexpr (std::is_same_v<T, std::int64_t>) key.kind = Kind::Integer;
    if constexpr (std::is_same_v<T, Words>) key.kind = Kind::List;
    if constexpr (std::is_same_v<T, Vec3d>) key.kind = Kind::Vector;
    if constexpr (std::is_same_v<T, std::vector<Vec3d>>) key.kind = Kind::Points;
    if constexpr (std::is_same_v<T, std::string>) {
        key.kind = Kind::Text;
        key.optional = true;
    }
}

template <typename T>
void describe(KeyInfo& key, const std::optional<T>& /*member*/) {
    key.optional = true;
    describe(key, T{});
}

}  // namespace stored

/// Completes the declaration of one key. KeyInfo says what each property means.
template <typename Settings>
class KeyBuilder {
public:
    explicit KeyBuilder(Key& key) : key_(key) {}

    KeyBuilder& help(std::string text) { return with(key_.help, std::move(text)); }
    KeyBuilder& absentIs(std::string label) { return with(key_.absentLabel, std::move(label)); }
    KeyBuilder& in(Unit unit) { return with(key_.unit, unit); }
    KeyBuilder& within(double min, double max) { return with(key_.min, min).with(key_.max, max); }
    KeyBuilder& role(Role role) { return with(key_.role, role); }
    KeyBuilder& onEdit(Effect effect) { return with(key_.effect, effect); }
    KeyBuilder& required() { return with(key_.required, true); }
    KeyBuilder& readFirst() { return with(key_.readFirst, true); }
    KeyBuilder& oneForAll() { return with(key_.oneForAll, true); }
    KeyBuilder& whole() { return oneForAll().with(key_.whole, true); }
    KeyBuilder& pair() { return with(key_.components, 2); }
    KeyBuilder& constants() { return with(key_.kind, Kind::Constants); }
    KeyBuilder& direction() { return with(key_.isDirection, true); }
    KeyBuilder& logSlider() { return with(key_.logarithmic, true); }
    KeyBuilder& logSlider(double low, double high) {
        return logSlider().with(key_.sliderLow, low).with(key_.sliderHigh, high);
    }
    KeyBuilder& oneOf(Words names) { return with(key_.choices, std::move(names)); }
    /// Makes a text the name of a file.
    KeyBuilder& file(std::string extensions) {
        return with(key_.kind, Kind::Path).with(key_.extensions, std::move(extensions));
    }
    KeyBuilder& replacedBy(std::string name) {
        key_.replacedBy.push_back(std::move(name));
        return *this;
    }
    template <typename Test>
    KeyBuilder& onlyIf(Test test) {
        key_.applies = [test](const void* settings) { return test(*static_cast<const Settings*>(settings)); };
        return *this;
    }

private:
    template <typename T>
    KeyBuilder& with(T& property, T value) {
        property = std::move(value);
        return *this;
    }

    Key& key_;
};

/// The keys and checks of `Settings`. Each module declares its own, once, in this form:
///
///     keys.add("rms", "Strength", &TurbulenceSettings::rms).in(Unit::Tesla).within(0, 1e15).help("...");
template <typename Settings>
class Keys : public Section {
public:
    /// Every key has this effect and this role, unless its declaration names another.
    explicit Keys(Effect effect, Role role = Role::Physics) : effect_(effect), role_(role) {}

    /// `member` is a pointer to a member, or a function that returns a reference to one.
    template <typename Member>
    KeyBuilder<Settings> add(const char* name, const char* label, Member member) {
        Key& key = keys.emplace_back();
        key.name = name;
        key.label = label;
        key.effect = effect_;
        key.role = role_;
        key.get = [member](const void* settings) {
            return stored::toValue(std::invoke(member, of(settings)));
        };
        key.set = [member](void* settings, const Value& value) {
            stored::assign(std::invoke(member, of(settings)), value);
        };
        const Settings defaults{};
        stored::describe(key, std::invoke(member, defaults));
        key.defaultValue = key.get(&defaults);
        return KeyBuilder<Settings>(key);
    }

    /// Adds the keys and checks of a struct inside `Settings`, to which `reach` returns a reference.
    template <typename Inner, typename Reach>
    void include(const Keys<Inner>& inner, Reach reach) {
        const auto in = [reach](const void* settings) -> const Inner* { return &reach(of(settings)); };
        for (const Key& original : inner.keys) {
            Key& key = keys.emplace_back(original);
            key.get = [in, get = original.get](const void* settings) { return get(in(settings)); };
            key.set = [reach, set = original.set](void* settings, const Value& value) {
                set(static_cast<Inner*>(&reach(of(settings))), value);
            };
            if (original.applies)
                key.applies = [in, test = original.applies](const void* settings) {
                    return test(in(settings));
                };
        }
        for (const auto& test : inner.checks)
            checks.emplace_back(
                [in, test](const void* settings, const Checker& checker) { test(in(settings), checker); });
    }

    /// Adds a check of several keys against each other.
    void check(void (*test)(const Settings&, const Checker&)) {
        checks.emplace_back(
            [test](const void* settings, const Checker& checker) { test(of(settings), checker); });
    }

    /// Whether the two differ in method and view keys at most.
    bool haveSamePhysics(const Settings& a, const Settings& b) const {
        return std::ranges::all_of(
            keys, [&](const Key& key) { return key.role != Role::Physics || key.get(&a) == key.get(&b); });
    }

    /// The word by which a scene file gives `choice` to the key `name`.
    template <typename Enum>
    const std::string& nameOf(std::string_view name, Enum choice) const {
        return find(name, nullptr)->choices.at(static_cast<std::size_t>(choice));
    }

private:
    static Settings& of(void* settings) { return *static_cast<Settings*>(settings); }
    static const Settings& of(const void* settings) { return *static_cast<const Settings*>(settings); }

    Effect effect_;
    Role role_;
};

}  // namespace gyro
