#pragma once

#include <implot.h>

#include <span>
#include <string>

#include "app/widgets/theme.hpp"
#include "app/widgets/ui.hpp"
#include "sim/base/units.hpp"
#include "sim/io/csv.hpp"

namespace gyro {

inline constexpr ImPlotFlags kQuietPlot = ImPlotFlags_NoTitle | ImPlotFlags_NoMenus |
                                          ImPlotFlags_NoBoxSelect | ImPlotFlags_NoMouseText |
                                          ImPlotFlags_NoFrame;

void plotHeading(const std::string& title, const std::string& help);

/// Begins a plot as wide as its panel, which the mouse wheel scrolls past. If true, close it with
/// endPlot().
bool beginPlot(const char* id, float height, ImPlotFlags flags = ImPlotFlags_NoInputs);

/// Ends a plot, and gives it a button that exports `columns` as NAME.csv. `name` is also its landmark.
void endPlot(Ui& ui, const std::string& name, const std::function<CsvColumns()>& columns);

/// Such a button, in line.
void exportButton(Ui& ui, const std::string& name, const std::function<std::string()>& csv);

/// Fixes an axis to a range, and labels its ticks with their unit.
void setAxis(ImAxis axis, double low, double high, Unit unit, bool logarithmic = false);

void plotLine(const char* label, std::span<const double> x, std::span<const double> y, ImVec4 colour);

/// A line inside a band of ± `spread`.
void plotBand(const char* label, std::span<const double> x, std::span<const double> y,
              std::span<const double> spread, ImVec4 colour);

}  // namespace gyro
