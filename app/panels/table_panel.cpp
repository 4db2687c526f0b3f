#include <fmt/format.h>

#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/field/table/reader.hpp"

namespace gyro {
namespace {

const char* ideaOf(ReadPath path) {
    switch (path) {
        case ReadPath::Auto: return "Plain loads of eight nodes.";
        case ReadPath::Bytes: return "64 loads of one byte.";
        case ReadPath::Words32: return "16 loads of four bytes.";
        case ReadPath::Ldg8: return "8 loads of eight bytes, through the read-only cache.";
        case ReadPath::Ldg16: return "4 loads of sixteen bytes, through the read-only cache.";
        case ReadPath::Memcpy:
            return "memcpy into registers, which the compiler turns into its widest loads.";
        case ReadPath::Lanes:
            return "Four lanes load a quarter each of one chunk, and then trade what they hold.";
        case ReadPath::Texture: return "One 1D texture of 16-byte texels.";
        case ReadPath::Textures: return "Several 1D textures, end to end.";
        case ReadPath::Texture2d: return "One 2D texture over the same memory.";
        default: return "A second copy as a 3D texture, which the hardware interpolates with 8-bit weights.";
    }
}

/// Where the scene leaves a key open, its control shows what the running table has. A choice that the others
/// do not allow puts them back to their defaults.
void tableControls(const Form& form, std::initializer_list<std::string_view> names) {
    Scene running;
    if (const auto& table = form.snapshot().table) running.field.table = table->settings;
    for (const std::string_view name : names) {
        Parameter parameter = parameterFor(fmt::format("field.table.{}", name));
        const Value found = parameter.get(running);
        const bool needsValue = parameter.kind == Kind::Vector || parameter.kind == Kind::Choice;
        if (needsValue && isAbsent(found) && isAbsent(parameter.get(form.scene()))) continue;
        parameter.get = [get = parameter.get, found, needsValue](const Scene& scene) {
            return needsValue && isAbsent(get(scene)) ? found : get(scene);
        };
        parameter.set = [set = parameter.set, setsStorage = name == "storage"](Scene& scene,
                                                                               const Value& value) {
            TableSettings& table = scene.field.table;
            const bool wasChunked = isChunked(table.storage);
            set(scene, value);
            if (setsStorage && isChunked(table.storage) != wasChunked) {
                table.read = ReadPath::Auto;
                table.interpolation.reset();
            }
            if (table.interpolation == Interpolation::Tricubic) table.read = ReadPath::Auto;
        };
        control(form, parameter);
    }
}

void headings(std::initializer_list<std::pair<const char*, const char*>> columns) {
    for (const auto& [title, help] : columns) {
        ImGui::TableNextColumn();
        text(title, theme::colours().quiet);
        tooltip(help);
    }
}

void drawBands(const TableReport& table) {
    if (!ImGui::BeginTable("bands", 4, ImGuiTableFlags_SizingStretchProp)) return;
    headings({{"Waves", "The wavelengths on each grid."},
              {"Power", "The mean of B² that the interpolated band keeps."},
              {"Error", "The rms difference from the field that was sampled, over its rms."},
              {"div B", "The rms divergence, over the rms of the whole gradient. A true field has none."}});
    for (const BandReport& band : table.bands) {
        tableCell(band.modes == 0 ? "none"
                                  : fmt::format("{} – {}", formatQuantity(band.shortest, Unit::Metre, 2),
                                                formatQuantity(band.longest, Unit::Metre, 2)));
        tooltip(fmt::format("{}, {} between samples. Wave vectors moved by {:.1f}% to fit the grid's period.",
                            formatCount(band.modes, "mode"), formatQuantity(band.spacing, Unit::Metre),
                            100 * band.shift));
        tableCell(fmt::format("{:.1f}%", 100 * band.powerKept),
                  std::fabs(band.powerKept - 1) < 0.1 ? theme::colours().text : theme::colours().warning);
        tableCell(fmt::format("{:.1f}%", 100 * band.error));
        tableCell(fmt::format("{:.1f}%", 100 * band.divergence));
    }
    ImGui::EndTable();
}

void drawPath(const Form& form, const PathSpeed& speed, bool isRunning) {
    const std::string name = speed.path == ReadPath::Auto ? "loads" : nameOf(speed.path);
    ImGui::TableNextColumn();
    if (ImGui::Selectable(name.c_str(), isRunning, ImGuiSelectableFlags_SpanAllColumns))
        form.edit([&](Scene& scene) { scene.field.table.read = speed.path; });
    form.ui.mark("path " + name);
    tooltip(speed.refusal.empty() ? fmt::format("{} Click to use it.", ideaOf(speed.path))
                                  : "Refused: " + speed.refusal);
    const double ceiling = form.snapshot().copyBandwidth;
    for (const double rate : {speed.inOrder, speed.atRandom}) {
        const bool isRefused = !speed.refusal.empty();
        tableCell(isRefused ? "refused" : fmt::format("{:.{}f}", rate / 1e9, rate < 1e11 ? 1 : 0),
                  isRefused ? theme::colours().warning : theme::colours().text);
        tableCell(isRefused ? "" : fmt::format("{:.0f}%", 100 * rate / ceiling), theme::colours().accent);
    }
}

}  // namespace

void drawTableKeys(const Form& form) {
    const TableSettings settings = form.scene().field.table;
    if (!settings.file.empty())
        text(std::filesystem::path(settings.file).filename().string(), theme::colours().quiet);
    const std::shared_ptr<const TableReport> table = form.snapshot().table;
    if (table)
        figure(describe(table->shape), formatBytes(table->bytes), "The table's samples, and their memory.");
    if (table && !table->bands.empty()) drawBands(*table);
    if (table && table->bands.empty()) {
        figure("Strength", formatQuantity(table->statistics.rms, Unit::Tesla),
               "The rms of the table's field.");
        figure("div B", fmt::format("{:.1f}%", 100 * table->statistics.divergence),
               "The rms divergence, over the rms of the whole gradient.");
    }
    if (settings.file.empty())
        tableControls(form, {settings.gigabytes && !settings.cells ? "gigabytes" : "cells", "bands"});
    tableControls(form, {"unit", "storage"});
    if (!isChunked(settings.storage)) tableControls(form, {"interpolation"});
    tableControls(form, {"outside", "origin", "spacing"});
}

void drawReadPaths(const Form& form, Playback& playback) {
    const Snapshot& snapshot = form.snapshot();
    if (!snapshot.table) return;
    if (!snapshot.timesPaths) playback.send(command::TimePaths{});
    const TableSettings& table = snapshot.table->settings;
    const bool isListed = std::ranges::count(snapshot.paths, table.read, &PathSpeed::path) > 0;
    const ReadPath running = isListed ? table.read : usualPathFor(table.storage, form.playback.backend());
    if (ImGui::BeginTable("paths", 5, ImGuiTableFlags_SizingStretchProp)) {
        const char* share =
            "Of the bandwidth of a plain copy, as measured on this device. A table that fits a cache can "
            "pass it.";
        headings(
            {{"GB/s", "Each path reads and interpolates the running table's cells, and does nothing else."},
             {"In order", "Cell after cell, as they lie in memory."},
             {"share", share},
             {"At random", "As scattered particles read them."},
             {"share", share}});
        for (const PathSpeed& speed : snapshot.paths) drawPath(form, speed, speed.path == running);
        ImGui::EndTable();
    }
    form.ui.mark("field.table.read");
    for (const PathSpeed& speed : snapshot.paths) {
        if (speed.error)
            figure("Error of " + nameOf(speed.path), fmt::format("{:.1e}", *speed.error),
                   "The rms difference from plain loads, over the field's rms.");
    }
    if (!isChunked(table.storage)) remark("A table stored as chunks has more ways to be read.");
    tableControls(form, {"sort"});
    if (snapshot.cost.seconds)
        figure("Time per pass", formatQuantity(*snapshot.cost.seconds, Unit::Second),
               "The whole field at every particle, once.");
}

}  // namespace gyro
