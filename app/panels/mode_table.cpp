#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/model/mode_edits.hpp"
#include "app/panels/mode_editor.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/error.hpp"

namespace gyro {
namespace {

/// One mode's row of cells. What is typed becomes an edit of the scene, and the row then shows the mode as
/// used.
class RowEditor {
public:
    RowEditor(const Form& form, const ModeList::Row& row)
        : form_(form),
          row_(row),
          name_(row.number < 0 ? fmt::format("+{}", -row.number) : std::to_string(row.number)) {}

    void draw() {
        const Mode& mode = row_.mode;
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ImGui::AlignTextToFramePadding();
        text(name_, row_.edited ? theme::colours().second : theme::colours().quiet);
        ImGui::TableNextColumn();
        stateButton("M", ModeState::Muted, "Mute: leave this mode out of the field.");
        ImGui::SameLine(0, 1);
        stateButton("S", ModeState::Solo, "Solo: leave out every mode that is not solo.");

        ImGui::PushStyleColor(ImGuiCol_FrameBg, {0, 0, 0, 0});
        ImGui::PushStyleColor(
            ImGuiCol_Text, row_.state == ModeState::Muted ? theme::colours().quiet : theme::colours().text);
        cell("wavelength", kTwoPi / length(mode.k), Unit::Metre, [&](ModeEdit& edit, double metres) {
            if (metres <= 0) throw InputError("must be above zero.");
            edit.k = unit(mode.k, {0, 0, 1}) * (kTwoPi / metres);
        });
        components("k", mode.k, Unit::None, &ModeEdit::k);
        cell("amplitude", length(mode.b), Unit::Tesla,
             [&](ModeEdit& edit, double tesla) { edit.b = unit(mode.b, {1, 0, 0}) * tesla; });
        components("b", mode.b, Unit::Tesla, &ModeEdit::b);
        cell("phase", mode.phase, Unit::Radian, [](ModeEdit& edit, double radians) { edit.phase = radians; });
        ImGui::PopStyleColor(2);
        ImGui::TableNextColumn();
        stateButton("×", ModeState::Deleted, "Delete this mode.");
    }

private:
    void change(const std::function<void(ModeEdit&)>& how) {
        form_.edit([&](Scene& scene) { changeMode(scene.field.turbulence.edits, row_.number, how); });
    }

    void stateButton(const char* label, ModeState state, const char* help) {
        const bool on = row_.state == state;
        if (toggle(form_.ui, label, on, help))
            change([&](ModeEdit& edit) { edit.state = on ? ModeState::On : state; });
        form_.ui.mark(fmt::format("mode {} {}", name_, label));
    }

    void cell(const std::string& column, double value, Unit unit,
              const std::function<void(ModeEdit&, double)>& apply) {
        ImGui::TableNextColumn();
        if (const auto typed =
                textField(form_.ui, ("##" + column).c_str(), formatQuantity(value, unit, 4), -FLT_MIN)) {
            change([&](ModeEdit& edit) {
                atPlace(fmt::format("mode {}, {}", name_, column),
                        [&] { apply(edit, parseQuantity(*typed, unit)); });
            });
        }
        form_.ui.mark(fmt::format("mode {} {}", name_, column));
    }

    void components(const char* name, Vec3d vector, Unit unit, std::optional<Vec3d> ModeEdit::* member) {
        for (int axis = 0; axis < 3; ++axis) {
            cell(fmt::format("{}{:c}", name, 'x' + axis), vector[axis], unit,
                 [&](ModeEdit& edit, double value) {
                     vector[axis] = value;
                     edit.*member = vector;
                 });
        }
    }

    const Form& form_;
    const ModeList::Row& row_;
    std::string name_;
};

}  // namespace

void drawModeTable(const Form& form) {
    constexpr std::array kValues{"Wavelength", "kx, rad/m", "ky", "kz",   "Amplitude",
                                 "bx",         "by",        "bz", "Phase"};
    if (!ImGui::BeginTable(
            "modes", kValues.size() + 3,
            ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchSame))
        return;
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn("Mode", ImGuiTableColumnFlags_WidthFixed, em(3.1F));
    ImGui::TableSetupColumn("##state", ImGuiTableColumnFlags_WidthFixed, em(2.7F));
    for (const char* title : kValues) ImGui::TableSetupColumn(title);
    ImGui::TableSetupColumn("##delete", ImGuiTableColumnFlags_WidthFixed, em(1.3F));
    ImGui::TableHeadersRow();

    // Only the rows in sight are built, so their number does not matter.
    const std::vector<ModeList::Row>& rows = form.snapshot().modes->rows;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.27F), em(0.14F)});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const ModeList::Row& row = rows[static_cast<std::size_t>(i)];
            ImGui::PushID(static_cast<int>(row.number));
            RowEditor(form, row).draw();
            ImGui::PopID();
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndTable();
}

}  // namespace gyro
