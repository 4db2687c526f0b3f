#pragma once

#include "app/widgets/ui.hpp"

// The panels that keep no state of their own. Each has its own file.

namespace gyro {

class VertexUpload;

void drawTopBar(Ui& ui, Area area);
void drawStatusBar(Ui& ui, const VertexUpload& upload, double framesPerSecond, Area area);
void drawNotices(Ui& ui, Area scene, bool onlyMessages = false);
void drawFieldPanel(Ui& ui);
void drawTablePanel(Ui& ui);
void drawReadPaths(Ui& ui);
void drawParticlesPanel(Ui& ui);
void drawRegionsPanel(Ui& ui);
void drawStrategies(Ui& ui);
void drawComparison(Ui& ui, Area scene);
void drawEmissionPlots(Ui& ui);
void drawFlowPanel(Ui& ui);
void drawFlowPlots(Ui& ui);
void drawViewPanel(Ui& ui);
void drawPlotsPanel(Ui& ui, Area area);
void drawOrbitPlot(Ui& ui);
void drawLessonMenu(Ui& ui);
void drawLessonPanel(Ui& ui, Area area);
void handleLessonKeys(Ui& ui);

/// Brings the whole cloud back into view.
void fitView(Ui& ui);

}  // namespace gyro
