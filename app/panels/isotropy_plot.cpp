#include <fmt/format.h>

#include "app/panels/mode_plots.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/field/turbulence/turbulence.hpp"

namespace gyro {

void IsotropyPlot::draw(const Form& form) {
    using namespace std::chrono_literals;
    if (pending_.valid() && pending_.wait_for(0s) == std::future_status::ready) curve_ = pending_.get();

    // Only the spectrum's shape bears on the curve.
    const TurbulenceSettings& waves = form.scene().field.turbulence;
    TurbulenceSettings shape;
    std::tie(shape.shortest, shape.longest, shape.index, shape.bendOver, shape.geometry, shape.slabShare,
             shape.sampling) = std::tie(waves.shortest, waves.longest, waves.index, waves.bendOver,
                                        waves.geometry, waves.slabShare, waves.sampling);
    if (!pending_.valid() && (shape != settings_ || curve_.x.empty())) {
        settings_ = shape;
        pending_ = std::async(std::launch::async, anisotropyAgainstModes, shape,
                              static_cast<std::uint64_t>(form.scene().seed), form.scene().field.meanAxis());
    }
    if (modes_ != form.snapshot().modes) {
        modes_ = form.snapshot().modes;
        present_ = anisotropyOf(modes_->used);
    }

    const PlotInfo info{"isotropy", "Too few modes leave open lanes",
                        "How far the mean of B_i B_j is from the same in all directions: 0 is isotropic, and "
                        "1 is a field along one axis. The line is the rms over several seeds. "
                        "Slab and 2D fields level off, as they should. At a gyro-radius of 10 correlation "
                        "lengths, 256 modes inflate D by 60%."};
    if (!beginPlot(form.ui, info, -1)) return;
    setAxis(ImAxis_X1, "Modes", 0.7, 2e5, Unit::None, true);
    setAxis(ImAxis_Y1, "Anisotropy", 1e-3, 1.5, Unit::None, true);
    if (waves.file.empty()) plotLine("drawn", curve_.x, curve_.y, theme::colours().accent);
    if (const auto count = static_cast<double>(modes_->used.size()); present_ > 0) {
        ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.3F), theme::colours().second, 0);
        ImPlot::PlotScatter("present", &count, &present_, 1);
        ImPlot::Annotation(count, present_, {0, 0, 0, 0}, {em(0.5F), -em(0.5F)}, true, "%s",
                           fmt::format("this field: {:.1f}%", 100 * present_).c_str());
    }
    endPlot([&] {
        return waves.file.empty() ? CsvColumns{{"modes", curve_.x}, {"anisotropy", curve_.y}}
                                  : CsvColumns{{"modes", {static_cast<double>(modes_->used.size())}},
                                               {"anisotropy", {present_}}};
    });
}

}  // namespace gyro
