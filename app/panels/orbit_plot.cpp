#include <fmt/format.h>

#include "app/panels/panels.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/field/turbulence/spectrum.hpp"

namespace gyro {
namespace {

constexpr std::size_t kPlottedPoints = 1500;

void exportOrbits(Ui& ui, const Playback& playback) {
    std::vector<OrbitPoint> points;
    for (const std::int64_t id : playback.snapshot().followed) {
        const std::span<const OrbitPoint> orbit = playback.orbitOf(id);
        points.insert(points.end(), orbit.begin(), orbit.end());
    }
    ui.filePrompt.toSave("Export the followed orbits", "orbits.csv",
                         [&ui, points](const std::filesystem::path& file) {
                             if (ui.messages.attempt([&] { writeOrbits(file, points); }))
                                 ui.messages.tell(fmt::format("Wrote {}.", file.string()));
                         });
}

/// The recent part of each orbit, as seen along the third axis, to one scale on both.
void plot(Ui& ui, const Playback& playback, int across, int up) {
    std::vector<Curve> curves;
    Box box;
    for (const std::int64_t id : playback.snapshot().followed) {
        Curve& curve = curves.emplace_back();
        const std::span<const OrbitPoint> orbit = playback.orbitOf(id);
        for (const OrbitPoint& point : orbit.last(std::min(orbit.size(), kPlottedPoints))) {
            if (point.particle.life != orbit.back().particle.life) continue;
            box.add({curve.x.emplace_back(point.particle.x[across]),
                     curve.y.emplace_back(point.particle.x[up]), 0});
        }
    }
    const float height = em(11);

    if (!beginPlot(ui, {"orbit", "Followed orbits", "Their recent parts, as seen along the third axis."},
                   height))
        return;
    const double aspect = plotAspect();
    const double half = 0.55 * std::max({(box.x.max - box.x.min) / aspect, box.y.max - box.y.min,
                                         playback.snapshot().scales.viewLength()});
    const auto nameOf = [](int axis) { return std::string(1, static_cast<char>('x' + axis)); };
    setAxis(ImAxis_X1, nameOf(across), (box.x.min + box.x.max) / 2 - half * aspect,
            (box.x.min + box.x.max) / 2 + half * aspect, Unit::Metre);
    setAxis(ImAxis_Y1, nameOf(up), (box.y.min + box.y.max) / 2 - half, (box.y.min + box.y.max) / 2 + half,
            Unit::Metre);
    for (std::size_t i = 0; i < curves.size(); ++i)
        plotLine(std::to_string(i).c_str(), curves[i].x, curves[i].y, theme::ofScene(theme::orbitColour(i)));
    endPlot([&] {
        CsvColumns columns{{nameOf(across), {}}, {nameOf(up), {}}};
        for (const Curve& curve : curves) {
            std::ranges::copy(curve.x, std::back_inserter(columns[0].second));
            std::ranges::copy(curve.y, std::back_inserter(columns[1].second));
        }
        return columns;
    });
}

}  // namespace

void drawOrbitPlot(Ui& ui, Playback& playback) {
    if (playback.snapshot().followed.empty()) return remark("Click a particle to follow its orbit.");

    int& plane = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("plane"), 0);
    constexpr std::array kPlanes{"x-y", "x-z", "y-z"};
    ImGui::Spacing();
    for (int i = 0; const char* name : kPlanes) {
        if (toggle(ui, name, plane == i, "The plane that the orbits are drawn in.")) plane = i;
        ImGui::SameLine(0, em(0.2F));
        ++i;
    }
    ImGui::SameLine();
    if (button(ui, "Export orbits...", "Write every step of the followed particles to a CSV file.", -FLT_MIN))
        exportOrbits(ui, playback);
    plot(ui, playback, plane == 2 ? 1 : 0, plane == 0 ? 1 : 2);

    for (std::size_t index = 0; const Inspection& particle : playback.snapshot().inspections) {
        ImGui::PushID(static_cast<int>(index));
        if (ImGui::SmallButton("×")) playback.send(command::Unfollow{particle.id});
        ui.mark("unfollow");
        tooltip("Stop following it.");
        ImGui::PopID();
        ImGui::SameLine();
        text(fmt::format("Particle {}, {}", particle.id, formatQuantity(particle.kinetic, Unit::Joule)),
             theme::ofScene(theme::orbitColour(index++)));
    }
}

}  // namespace gyro
