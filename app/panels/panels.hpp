#pragma once

#include "app/model/new_things.hpp"
#include "app/model/selection.hpp"
#include "app/widgets/form.hpp"
#include "render/camera.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {

// The panels that keep no state of their own. Each has its own file, and is handed only what it reads or
// changes.

class VertexUpload;

/// The list of everything in the scene.
void drawSceneList(const Form& form, Selection& selection);
/// The entries of the Add menu.
void drawAddMenu(const Form& form, Selection& selection);
void addThing(const Form& form, Selection& selection, const NewThing& thing);
void duplicateSelected(const Form& form, Selection& selection);
void deleteSelected(const Form& form, Selection& selection);

// The keys of one thing.
void drawSourceKeys(const Form& form, std::size_t index);
void drawUniformKeys(const Form& form);
void drawTurbulenceKeys(const Form& form, bool& showsModeEditor);
void drawTableKeys(const Form& form);
void drawRegionKeys(const Form& form, std::size_t index);
void drawFlowKeys(const Form& form, bool& stirs);
void drawObstacleKeys(const Form& form);
void drawRakeKeys(const Form& form);
/// The length of field.uniform, so that one slider turns it up and down.
const Parameter& uniformStrength();

void drawReadPaths(const Form& form, Playback& playback);
/// Tells whether the user has asked to compare the strategies.
bool drawStrategies(const Form& form);
void drawComparison(const Form& form, bool& isShown, Area scene);
/// The settings that belong to no one thing.
void drawRunPanel(const Form& form, Selection& selection);
void drawViewPanel(const Form& form, Camera& camera);

void drawPlotsPanel(const Form& form, Playback& playback, Selection& selection, Area area);
/// The scene's first plots side by side, for a lesson.
void drawPlotStrip(const Form& form, const Selection& selection, Area area);
bool hasPlots(const Form& form);
void drawOrbitPlot(Ui& ui, Playback& playback);

/// The playback's controls and the timeline.
void drawTimelineBar(Ui& ui, Playback& playback, bool isFlowAlone, Area area);
void drawStatusBar(const Form& form, bool isMeasuring, const VertexUpload& upload, double framesPerSecond,
                   Area area);

/// Brings the whole cloud back into view.
void fitView(Editor& editor, Camera& camera);

}  // namespace gyro
