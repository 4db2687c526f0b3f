#include "app/widgets/parameter_widgets.hpp"

#include <algorithm>

#include "app/widgets/widgets.hpp"
#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// How far a slider reaches each way from its centre, where the descriptor gives it no ends.
constexpr double kSliderReach = 100;

std::string helpOf(const Parameter& parameter) {
    return fmt::format("{}{}{}\n\n{}", parameter.help,
                       parameter.effect == Effect::Restart ? " Changing it restarts the run." : "",
                       parameter.unit != Unit::None ? "\n\n" + unitsOf(parameter.unit) : "", parameter.key);
}

/// What an empty field stands for.
const char* hintOf(const Parameter& parameter) {
    return parameter.absentLabel.empty() ? "auto" : parameter.absentLabel.c_str();
}

void assign(const Form& form, const Parameter& parameter, const Value& value) {
    form.edit([&](Scene& scene) { parameter.set(scene, value); });
}

void assignText(const Form& form, const Parameter& parameter, std::string typed) {
    form.ui.sliderCenters.erase(parameter.key);
    // A count is shown with its digits grouped, and may be typed so.
    if (parameter.kind == Kind::Integer) {
        std::string digits = replaceAll(typed, ",", "");
        if (const std::optional<double> number = parseNumber(digits);
            number && std::fabs(*number) < 1e15 &&
            formatCount(static_cast<std::int64_t>(*number)) == trim(typed)) {
            typed = std::move(digits);
        }
    }
    form.edit([&](Scene& scene) {
        const bool removes = parameter.optional && (trim(typed).empty() || trim(typed) == "auto");
        parameter.set(scene, removes ? Value() : atPlace(parameter.label, [&] {
                          return parseValue(parameter, typed);
                      }));
    });
}

/// Something of this unit's kind in the running scene, for a slider whose value gives no clue.
double naturalSize(const Snapshot& snapshot, Unit unit) {
    const Scales& scales = snapshot.scales;
    double size = 1;
    if (unit == Unit::Metre) size = snapshot.picture.encoding.unit;
    if (unit == Unit::Second) size = 100 * scales.openStep;
    if (unit == Unit::Tesla) size = scales.first().field > 0 ? scales.first().field : 1e-3;
    if (unit == Unit::Speed) size = scales.first().speed / 100;
    if (unit == Unit::Volt) size = 100;
    if (unit == Unit::Density) size = 1000;
    if (unit == Unit::Joule) size = 1e6 * kElectronVolt;
    return size > 0 ? size : 1;
}

/// Maps a slider's travel, from 0 to 1, to a value.
Range sliderRange(const Form& form, const Parameter& parameter, double value) {
    if (parameter.sliderHigh > parameter.sliderLow) return {parameter.sliderLow, parameter.sliderHigh, true};
    if (!parameter.logarithmic) return {parameter.min, parameter.max, false};
    if (form.snapshot().run == 0 && value == 0) return {1, 2, true};
    const double center =
        form.ui.sliderCenters
            .try_emplace(parameter.key, value > 0 ? value : naturalSize(form.snapshot(), parameter.unit))
            .first->second;
    return {std::max(center / kSliderReach, parameter.min), std::min(center * kSliderReach, parameter.max),
            true};
}

void slider(const Form& form, const Parameter& parameter, double value, float width) {
    const Range range = sliderRange(form, parameter, value);
    auto travel =
        static_cast<float>(range.logarithmic && value <= 0 ? 0 : std::clamp(range.placeOf(value), 0.0, 1.0));
    ImGui::SetNextItemWidth(width);
    if (ImGui::SliderFloat("##slider", &travel, 0, 1, "",
                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
        // Values land on round figures, and the left end is zero where that is allowed.
        const double raw = range.logarithmic && travel == 0 && parameter.min == 0 ? 0 : range.valueAt(travel);
        const double tidy = range.logarithmic || parameter.unit != Unit::None
                                ? parseQuantity(formatQuantity(raw, parameter.unit, 2), parameter.unit)
                                : std::round(raw * 100) / 100;
        const double chosen = std::clamp(tidy, parameter.min, parameter.max);
        assign(form, parameter,
               parameter.kind == Kind::Integer ? Value(std::int64_t{std::llround(chosen)}) : Value(chosen));
    }
    // Let go at an end, it takes that as its new centre, so that any scale is a few drags away.
    if (ImGui::IsItemDeactivated() && (travel < 0.01F || travel > 0.99F) && value > 0)
        form.ui.sliderCenters.erase(parameter.key);
    form.ui.mark(parameter.key + " slider");
    tooltip(helpOf(parameter));
    ImGui::SameLine(0, em(0.3F));
}

/// A voltage, a current and the like have a sign, which their slider keeps.
bool isSigned(const Parameter& parameter) {
    return parameter.kind == Kind::Real && parameter.min < 0 && parameter.max - parameter.min > 1e10;
}

Parameter sizeOf(Parameter parameter, double sign) {
    parameter.min = 0;
    parameter.logarithmic = true;
    parameter.set = [set = parameter.set, sign](Scene& scene, const Value& size) {
        set(scene, std::copysign(std::get<double>(size), sign) + 0.0);
    };
    return parameter;
}

void numberControl(const Form& form, const Parameter& parameter, const Value& value) {
    double number = 0;
    if (const auto* whole = std::get_if<std::int64_t>(&value)) number = static_cast<double>(*whole);
    if (const auto* real = std::get_if<double>(&value)) number = *real;
    const float sliderWidth = ImGui::GetContentRegionAvail().x - em(5.9F);
    if (isSigned(parameter) && !isAbsent(value)) {
        slider(form, sizeOf(parameter, number), std::fabs(number), sliderWidth);
    } else if (parameter.logarithmic || parameter.max - parameter.min < 100) {
        slider(form, parameter, number, sliderWidth);
    }
    const std::string shown = isAbsent(value) ? "" : formatValue(parameter, value, 4);
    if (const auto typed = textField(form.ui, "##text", shown, -FLT_MIN, hintOf(parameter)))
        assignText(form, parameter, *typed);
    form.ui.mark(parameter.key);
    tooltip(helpOf(parameter));
}

void vectorControl(const Form& form, const Parameter& parameter, Vec3d value) {
    const float gap = em(0.2F);
    const float width =
        (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(parameter.components) - gap;
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, em(0.25F));
    for (int axis = 0; axis < parameter.components; ++axis) {
        const std::string name(1, static_cast<char>('x' + axis));
        if (axis > 0) ImGui::SameLine(0, gap);
        if (const auto typed =
                textField(form.ui, ("##" + name).c_str(),
                          formatQuantity(value[axis], parameter.unit, parameter.whole ? 7 : 3), width)) {
            form.edit([&](Scene& scene) {
                value[axis] = atPlace(parameter.label, [&] { return parseQuantity(*typed, parameter.unit); });
                parameter.set(scene, value);
            });
        }
        form.ui.mark(parameter.key + " " + name);
        ImGui::GetWindowDrawList()->AddText(
            nullptr, em(0.7F), {ImGui::GetItemRectMax().x - em(0.45F), ImGui::GetItemRectMin().y - em(0.1F)},
            ImGui::GetColorU32(theme::colours().axes.at(static_cast<std::size_t>(axis))), name.c_str());
        tooltip(fmt::format("The {} component. {}", name, helpOf(parameter)));
    }
    ImGui::PopStyleVar();
}

/// An optional choice has a last entry, "auto", that removes the key.
void choiceControl(const Form& form, const Parameter& parameter, const Value& value) {
    Words choices = parameter.choices;
    if (parameter.optional) choices.emplace_back(hintOf(parameter));
    if (const auto picked = dropDown(form.ui, parameter.key, choices,
                                     isAbsent(value) ? hintOf(parameter) : formatValue(parameter, value)))
        assign(form, parameter,
               *picked < parameter.choices.size() ? Value(static_cast<std::int64_t>(*picked)) : Value());
}

void textControl(const Form& form, const Parameter& parameter, const Value& value) {
    if (const auto typed =
            textField(form.ui, "##text", isAbsent(value) ? "" : formatValue(parameter, value, 10), -FLT_MIN,
                      hintOf(parameter), false))
        assignText(form, parameter, *typed);
    form.ui.mark(parameter.key);
    tooltip(helpOf(parameter));
}

void pathControl(const Form& form, const Parameter& parameter, const Value& value) {
    if (isAbsent(value)) {
        if (button(form.ui, "Choose...", helpOf(parameter), -FLT_MIN)) {
            form.ui.filePrompt.toOpen("Choose a file", parameter.extensions,
                                      [&form, parameter](const std::filesystem::path& file) {
                                          assign(form, parameter, file.string());
                                      });
        }
        form.ui.mark(parameter.key);
        return;
    }
    if (button(form.ui, "Remove", "Stop using this file.")) assign(form, parameter, {});
    ImGui::SameLine();
    text(std::filesystem::path(std::get<std::string>(value)).filename().string());
    tooltip(std::get<std::string>(value));
}

}  // namespace

void control(const Form& form, const Parameter& parameter) {
    if (parameter.isInUse(form.scene())) usedControl(form, parameter);
}

void usedControl(const Form& form, const Parameter& parameter) {
    const Value value = parameter.get(form.scene());
    ImGui::PushID(parameter.key.c_str());
    rowLabel(parameter.label, helpOf(parameter));
    switch (parameter.kind) {
        case Kind::Flag:
            if (bool on = std::get<bool>(value); ImGui::Checkbox("##flag", &on)) assign(form, parameter, on);
            form.ui.mark(parameter.key);
            tooltip(helpOf(parameter));
            break;
        case Kind::Choice: choiceControl(form, parameter, value); break;
        case Kind::Vector:
            if (!isAbsent(value)) vectorControl(form, parameter, std::get<Vec3d>(value));
            if (isAbsent(value)) textControl(form, parameter, value);
            break;
        case Kind::Text:
        case Kind::Points:
        case Kind::Constants:
        case Kind::List: textControl(form, parameter, value); break;
        case Kind::Path: pathControl(form, parameter, value); break;
        default: numberControl(form, parameter, value); break;
    }
    for (const std::string& word :
         parameter.kind == Kind::Constants && !isAbsent(value) ? std::get<Words>(value) : Words())
        control(form, parameterFor(parameter.key + "." + splitConstant(word).first, form.scene()));
    ImGui::PopID();
}

void controls(const Form& form, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) control(form, parameterFor(key, form.scene()));
}

void controls(const Form& form, const std::string& path, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) controls(form, {fmt::format("{}.{}", path, name)});
}

void allControls(const Form& form, const std::string& path) {
    // An edit replaces the scene, so the keys are listed before any control is drawn.
    const Address address = Address::of(path);
    const TableRef table(form.scene(), *address.table, address.index.value_or(0));
    std::vector<Parameter> parameters;
    for (const Key& key : table.section().keys) {
        if (table.uses(key)) parameters.push_back(parameterOf(table, key));
    }
    for (const Parameter& parameter : parameters) control(form, parameter);
}

}  // namespace gyro
