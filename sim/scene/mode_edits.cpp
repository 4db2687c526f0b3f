#include "sim/scene/mode_edits.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {
namespace {

const std::vector<std::string>& stateNames() {
    static const std::vector<std::string> names{"on", "muted", "solo", "deleted"};
    return names;
}

template <typename T>
T parseAs(std::string_view name, std::string_view text, Kind kind, Unit unit, double min, double max) {
    Parameter parameter;
    parameter.kind = kind;
    parameter.unit = unit;
    parameter.min = min;
    parameter.max = max;
    parameter.choices = stateNames();
    return atPlace(fmt::format("{}.{}", kModeEditsKey, name),
                   [&] { return std::get<T>(parseValue(parameter, text)); });
}

std::string tableOf(const ModeEdit& edit) {
    std::string text = fmt::format("\n[[{}]]\n", kModeEditsKey);
    if (edit.mode >= 0) text += fmt::format("mode = {}\n", edit.mode);
    if (edit.state != ModeState::On) {
        text += fmt::format("state = \"{}\"\n", stateNames().at(static_cast<std::size_t>(edit.state)));
    }
    if (edit.k) text += fmt::format("k = [{}, {}, {}]\n", edit.k->x, edit.k->y, edit.k->z);
    if (edit.b) text += fmt::format("b = [{}, {}, {}]\n", edit.b->x, edit.b->y, edit.b->z);
    if (edit.phase) text += fmt::format("phase = {}\n", *edit.phase);
    return text;
}

}  // namespace

ModeEdit& editOf(std::vector<ModeEdit>& edits, std::int64_t mode) {
    auto place = std::ranges::lower_bound(edits, mode, {}, &ModeEdit::mode);
    if (place == edits.end() || place->mode != mode) {
        place = edits.emplace(place);
        place->mode = mode;
    }
    return *place;
}

ModeEdit& addMode(std::vector<ModeEdit>& edits) {
    return editOf(edits, std::min<std::int64_t>(edits.empty() ? 0 : edits.front().mode, 0) - 1);
}

bool changesNothing(const ModeEdit& edit) {
    return edit.state == ModeState::On && !edit.k && !edit.b && !edit.phase;
}

void setEditValue(ModeEdit& edit, std::string_view name, std::string_view text) {
    if (name == "mode") {
        edit.mode = parseAs<std::int64_t>(name, text, Kind::Integer, Unit::None, 0, 1e9);
    } else if (name == "state") {
        edit.state =
            static_cast<ModeState>(parseAs<std::int64_t>(name, text, Kind::Choice, Unit::None, 0, 3));
    } else if (name == "k") {
        edit.k = parseAs<Vec3d>(name, text, Kind::Vector, Unit::None, -1e20, 1e20);
    } else if (name == "b") {
        edit.b = parseAs<Vec3d>(name, text, Kind::Vector, Unit::Tesla, -1e15, 1e15);
    } else if (name == "phase") {
        edit.phase = parseAs<double>(name, text, Kind::Real, Unit::Radian, -1e6, 1e6);
    } else {
        throw InputError("unknown key {} in an edit, which has mode, state, k, b and phase.", inQuotes(name));
    }
}

std::string toToml(const std::vector<ModeEdit>& edits) {
    std::string added;
    std::string changed;
    for (const ModeEdit& edit : edits) {
        if (edit.mode < 0) added.insert(0, tableOf(edit));
        if (edit.mode >= 0) changed += tableOf(edit);
    }
    return changed + added;
}

}  // namespace gyro
