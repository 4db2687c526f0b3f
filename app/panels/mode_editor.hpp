#pragma once

#include "app/panels/mode_plots.hpp"
#include "app/widgets/form.hpp"

namespace gyro {

/// The drawer under the scene: every mode in a table, and plots of what they add up to.
class ModeEditor {
public:
    void draw(const Form& form, Playback& playback, bool& isShown, Area area);

    /// Call in each frame in which it is not drawn.
    void rest(Playback& playback) { slice_.rest(playback); }

private:
    SpectrumPlot spectrum_;
    IsotropyPlot isotropy_;
    SlicePlot slice_;
};

void drawModeTable(const Form& form);

}  // namespace gyro
