#pragma once

#include "sim/field/table/table_view.hpp"

namespace gyro {

/// What baking cost one band, measured at random points through the table's own interpolation.
struct BandReport {
    double shortest = 0, longest = 0, spacing = 0;  ///< Metres.
    std::int64_t modes = 0;
    double powerKept = 1;  ///< The mean of B², over that of the band's waves.
    double error = 0;      ///< The rms difference from the waves as moved, and those dropped, over their rms.
    double divergence = 0;  ///< The rms of div B, over that of the whole gradient.
    double shift = 0;       ///< How far wave vectors moved to fit the period: rms, and relative.
};

/// The field in a table, from samples. SI units; a length that it does not have is zero.
struct TableStatistics {
    double rms = 0, peak = 0;
    double wavelength = 0;         ///< 2π times the rms of its fluctuations, over that of its gradient.
    double correlationLength = 0;  ///< Two-sided, along the axes.
    double divergence = 0;         ///< As for a band.
};

/// A table as it runs.
struct TableReport {
    TableSettings settings;  ///< With what the file or the bake decided filled in.
    TableShape shape;
    std::size_t bytes = 0;
    TableStatistics statistics;
    std::vector<BandReport> bands;      ///< Empty for a file.
    std::optional<double> filterError;  ///< Of the 3D texture, where that is the read path.
    std::vector<std::string> warnings;
};

/// How fast one read path is, in bytes a second.
struct PathSpeed {
    ReadPath path = ReadPath::Auto;
    double inOrder = 0, atRandom = 0;
    std::optional<double> error;  ///< Of a path that is not exact.
    std::string refusal;
};

}  // namespace gyro
