#include <fmt/format.h>

#include <algorithm>

#include "app/panels/mode_plots.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

/// Where the slope's handle sits, from the longest wave (0) to the shortest (1).
constexpr double kHandlePlace = 0.75;

/// The pure power law of these settings, in units of rms² times the longest wavelength.
double powerLawAt(const TurbulenceSettings& waves, double wavelength) {
    const double span = std::max(std::log(waves.longest / waves.shortest), 0.1);
    const double slope = waves.index - 1;
    const double integral = std::fabs(slope) < 1e-6 ? span : -std::expm1(-slope * span) / slope;
    return std::pow(wavelength / waves.longest, waves.index) / (kTwoPi * integral);
}

double tidy(double metres) {
    return parseQuantity(formatQuantity(metres, Unit::Metre, 2), Unit::Metre);
}

}  // namespace

void SpectrumPlot::drawHandles(const Form& form) {
    const TurbulenceSettings waves = form.scene().field.turbulence;
    const std::array ends{waves.longest, waves.shortest};
    const std::array heights{powerLawAt(waves, waves.longest), powerLawAt(waves, waves.shortest)};
    plotLine("law", ends, heights, theme::faded(theme::colours().second, 0.7F));

    bool held = false;
    const auto handle = [&](const char* name, double& wavelength, double& height) {
        bool heldNow = false;
        const bool moved =
            ImPlot::DragPoint(static_cast<int>(ImGui::GetID(name)), &wavelength, &height,
                              theme::colours().second, em(0.4F), 0, nullptr, nullptr, &heldNow);
        form.ui.landmarks[name] = {ImPlot::PlotToPixels(wavelength, height),
                                   ImPlot::PlotToPixels(wavelength, height)};
        held = held || heldNow;
        wavelength = std::clamp(wavelength, shortest_, longest_);
        return moved;
    };
    if (double x = ends[0], y = heights[0]; handle("longest handle", x, y)) {
        form.edit([&](Scene& scene) { scene.field.turbulence.longest = std::max(tidy(x), waves.shortest); });
    }
    if (double x = ends[1], y = heights[1]; handle("shortest handle", x, y)) {
        form.edit([&](Scene& scene) { scene.field.turbulence.shortest = std::min(tidy(x), waves.longest); });
    }
    const double middle = waves.longest * std::pow(waves.shortest / waves.longest, kHandlePlace);
    ImPlot::Annotation(middle, powerLawAt(waves, middle), {0, 0, 0, 0}, {em(0.6F), -em(0.6F)}, true, "%s",
                       fmt::format("slope {:.3g}", -waves.index).c_str());
    // The law's end moves with its slope, so a drag turns about where that end was when it began.
    if (!dragging_) pivot_ = heights[0];
    if (double x = middle, y = powerLawAt(waves, middle);
        waves.shortest < waves.longest && handle("slope handle", x, y)) {
        const double index = std::log(y / pivot_) / std::log(middle / waves.longest);
        form.edit([&](Scene& scene) {
            scene.field.turbulence.index = std::clamp(std::round(index * 50) / 50, -4.0, 8.0);
        });
    }
    dragging_ = held;
}

void SpectrumPlot::draw(const Form& form) {
    const TurbulenceSettings& waves = form.scene().field.turbulence;
    const bool drawn = waves.enabled && waves.file.empty();
    if (modes_ != form.snapshot().modes) {
        modes_ = form.snapshot().modes;
        const ModeStatistics& statistics = modes_->statistics;
        measured_ = energySpectrum(modes_->used, std::clamp<std::size_t>(modes_->used.size() / 4, 1, 48));
        const double unitOfEnergy = drawn && waves.rms > 0 ? square(waves.rms) * waves.longest
                                                           : square(statistics.rms) * statistics.longest;
        for (double& energy : measured_.y) energy /= unitOfEnergy;
    }
    if (measured_.x.empty()) return remark("There are no waves in this field.");
    if (!dragging_) {
        Box box;
        for (std::size_t i = 0; i < measured_.x.size(); ++i) box.add({measured_.x[i], measured_.y[i], 0});
        for (const double end : {waves.longest, waves.shortest}) {
            if (drawn) box.add({end, powerLawAt(waves, end), 0});
        }
        shortest_ = box.x.min / 10;
        longest_ = box.x.max * 10;
        lowest_ = box.y.min / 100;
        highest_ = box.y.max * 30;
    }

    if (!beginPlot(form.ui,
                   {"mode spectrum", drawn ? "Spectrum. Drag its ends or its slope." : "Spectrum",
                    "E(k) of the modes in use, in units of rms² times the longest wavelength.", false, true},
                   -1))
        return;
    setAxis(ImAxis_X1, "Wavelength", shortest_, longest_, Unit::Metre, true);
    ImPlot::SetupAxis(ImAxis_X1, "Wavelength", ImPlotAxisFlags_Invert | ImPlotAxisFlags_NoHighlight);
    setAxis(ImAxis_Y1, "E(k), relative", lowest_, highest_, Unit::None, true);
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.14F), theme::colours().accent, 0);
    ImPlot::PlotScatter("modes", measured_.x.data(), measured_.y.data(),
                        static_cast<int>(measured_.x.size()));
    if (drawn) drawHandles(form);
    endPlot([&] { return CsvColumns{{"wavelength", measured_.x}, {"relative_energy", measured_.y}}; });
}

}  // namespace gyro
