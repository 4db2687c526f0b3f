#pragma once

#include "app/widgets/plotting.hpp"
#include "sim/live/snapshot.hpp"

namespace gyro {

/// What a plot is drawn from.
struct PlotContext {
    Ui& ui;
    const Scene& scene;
    const Snapshot& snapshot;
    std::size_t source, detector;  ///< Those that the plots describe.
    float height;
};

// One for each of kPlotNames. plots_panel.cpp says when each is on offer.
void plotRadii(const PlotContext& context);
void plotPosition(const PlotContext& context);
void plotEnergy(const PlotContext& context);
void plotConfined(const PlotContext& context);
void plotDiffusion(const PlotContext& context);
void plotPitch(const PlotContext& context);
void plotDrift(const PlotContext& context);
void plotLight(const PlotContext& context);
void plotYields(const PlotContext& context);
void plotDetectorImage(const PlotContext& context);
void plotDetectorProfile(const PlotContext& context);
void plotDetectorSpectrum(const PlotContext& context);
void plotTimeOfFlight(const PlotContext& context);
void plotAngles(const PlotContext& context);
void plotDepthCurves(const PlotContext& context);
void plotPulses(const PlotContext& context);
void plotForces(const PlotContext& context);
void plotFlowProfile(const PlotContext& context);
void plotFlowEnergy(const PlotContext& context);
void plotDissipation(const PlotContext& context);

/// A histogram of energies in eV, with the names of the X-ray lines in it. It must not be empty.
void plotXraySpectrum(const PlotContext& context, const PlotInfo& info, const Histogram& spectrum);

// The figures that stand above the plots.
void drawParticleFigures(const PlotContext& context);
void drawEmissionFigures(const EmissionTotals& totals);
void drawFlowFigures(const Snapshot& snapshot);

}  // namespace gyro
