#pragma once

#include <implot.h>

#include <span>
#include <string>

#include "app/widgets/theme.hpp"
#include "app/widgets/ui.hpp"
#include "sim/base/units.hpp"
#include "sim/io/csv.hpp"

namespace gyro {

struct PlotInfo {
    std::string name;  ///< Its landmark, and the name of its exported files.
    std::string title, help;
    bool hasLegend = false;
    bool hasHandles = false;
};

/// Begins a plot as wide as its panel, under its title and its buttons. A negative height fills the panel. If
/// it returns true, close it with endPlot(). The functions below act on that plot.
bool beginPlot(Ui& ui, const PlotInfo& info, float height);
/// `columns` is called if the user exports the plot's numbers.
void endPlot(const std::function<CsvColumns()>& columns);

/// A button that exports a table, in line.
void exportButton(Ui& ui, const std::string& name, const std::function<std::string()>& csv);

/// Gives an axis its title, with the unit, and its range, unless the user has zoomed. While curves are kept
/// for comparison, the range still covers what it covered then.
void setAxis(ImAxis axis, const std::string& title, double low, double high, Unit unit,
             bool logarithmic = false);
/// The width of the area inside the axes over its height, as it was in the last frame.
double plotAspect();
/// The x axis of a plot over the run, or over the flow's own time. Each edit is marked on it.
void setTimeAxis(double low, double high, bool isOfFlow = false);

/// Makes a curve one that can be kept for comparison, and draws its ghost if it has been. plotLine() does
/// this itself.
void plotGhost(const char* label, std::span<const double> x, std::span<const double> y,
               bool asPoints = false);
void plotLine(const char* label, std::span<const double> x, std::span<const double> y, ImVec4 colour);

void plotPoints(const char* label, std::span<const double> x, std::span<const double> y, ImVec4 colour);

/// A line inside a band of ± `spread`.
void plotBand(const char* label, std::span<const double> x, std::span<const double> y,
              std::span<const double> spread, ImVec4 colour);

}  // namespace gyro
