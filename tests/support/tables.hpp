#pragma once

#include <fmt/format.h>

#include "sim/compute/random.hpp"
#include "sim/field/field.hpp"
#include "sim/io/files.hpp"
#include "sim/io/npy.hpp"
#include "sim/run/run.hpp"
#include "tests/support/support.hpp"

namespace gyro {

using FieldFormula = std::function<Vec3d(Vec3d)>;

/// `formula` at whole coordinates, with z running fastest, or else x.
inline std::vector<Vec3d> samplesOf(Int3 nodes, const FieldFormula& formula, bool xFastest = false) {
    std::vector<Vec3d> values;
    values.reserve(static_cast<std::size_t>(volumeOf(nodes)));
    for (std::int64_t i = 0; i < volumeOf(nodes); ++i)
        values.push_back(formula(vecCast<double>(TableShape{nodes, 1, xFastest}.nodeAt(i))));
    return values;
}

inline std::string npyOf(Int3 nodes, const FieldFormula& formula) {
    const auto [nx, ny, nz] = vecCast<std::size_t>(nodes);
    return npyHeader("'<f8'", {nx, ny, nz, 3}).append(bytesOf(samplesOf(nodes, formula)));
}

/// A scene with a table from `file`. The settings are keys of field.table, without that prefix.
inline Scene tableScene(const std::string& file, const std::vector<std::string>& settings = {}) {
    std::vector<std::string> all{"field.table.file=" + file};
    for (const std::string& each : settings) all.push_back("field.table." + each);
    return sceneWith(all);
}

inline double worstError(const Field& field, const std::vector<Vec3d>& points, const FieldFormula& formula) {
    const std::vector<Vec3d> found = field.probe(points);
    double worst = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double error = length(found[i] - formula(points[i]));
        if (!(error <= worst)) worst = error;
    }
    return worst;
}

/// Random points between the first and the last of `nodes`, at a spacing of 1.
inline std::vector<Vec3d> pointsAmong(Int3 nodes, std::size_t count) {
    std::vector<Vec3d> points(count);
    for (std::size_t i = 0; i < count; ++i) {
        RandomStream random(5, Purpose::Sample, i);
        for (int axis = 0; axis < 3; ++axis) points[i][axis] = random.uniform() * (nodes[axis] - 1);
    }
    return points;
}

}  // namespace gyro
