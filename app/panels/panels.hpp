#pragma once

#include "app/model/selection.hpp"
#include "app/widgets/form.hpp"
#include "render/camera.hpp"

namespace gyro {

// The panels that keep no state of their own. Each has its own file, and is handed only what it reads or
// changes.

class VertexUpload;

void drawFieldPanel(const Form& form, Selection& selection, bool& showsModeEditor);
void drawTablePanel(const Form& form);
void drawReadPaths(const Form& form, Playback& playback);
void drawParticlesPanel(const Form& form, Selection& selection);
void drawRegionsPanel(const Form& form, Selection& selection);
/// Tells whether the user has asked to compare the strategies.
bool drawStrategies(const Form& form);
void drawComparison(const Form& form, bool& isShown, Area scene);
void drawFlowPanel(const Form& form, bool& stirs);
void drawViewPanel(const Form& form, Camera& camera);

void drawPlotsPanel(Ui& ui, const Scene& scene, Playback& playback, Selection& selection, Area area);
void drawOrbitPlot(Ui& ui, Playback& playback);
void drawEmissionPlots(Ui& ui, const EmissionTotals& totals);
void drawDetectorPlots(Ui& ui, const Scene& scene, const Picture& picture, Selection& selection);
void drawFlowPlots(Ui& ui, const Snapshot& snapshot, bool isAlone);

void drawStatusBar(const Scene& scene, const Playback& playback, bool isMeasuring, const VertexUpload& upload,
                   double framesPerSecond, Area area);

/// Brings the whole cloud back into view.
void fitView(ViewSettings& view, Camera& camera);

}  // namespace gyro
