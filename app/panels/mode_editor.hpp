#pragma once

#include "app/panels/mode_plots.hpp"

namespace gyro {

/// The drawer under the scene: every mode in a table, and plots of what they add up to.
class ModeEditor {
public:
    void draw(Ui& ui, Area area);

    /// Call in each frame in which it is not drawn.
    void rest(Session& session) { slice_.rest(session); }

private:
    SpectrumPlot spectrum_;
    IsotropyPlot isotropy_;
    SlicePlot slice_;
};

void drawModeTable(Ui& ui);

}  // namespace gyro
