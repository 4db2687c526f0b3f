#pragma once

// Measures the field in a table by sampling it.

#include "sim/field/table/bake_plan.hpp"
#include "sim/field/table/reader.hpp"
#include "sim/field/table/report.hpp"

namespace gyro {

/// A table seen through one reader.
struct TableProbe {
    Device& device;
    TableView table;
    TableReader& reader;

    std::vector<Vec3d> operator()(std::span<const Vec3d> points) const;
};

TableStatistics surveyTable(const TableProbe& probe);

BandReport surveyBand(TableProbe probe, const BakePlan& plan, int grid);

/// The rms difference between two ways of reading one table, over the rms of its field.
double differenceBetween(const TableProbe& probe, const TableProbe& exact);

}  // namespace gyro
