#include "sim/field/table/survey.hpp"

#include <algorithm>

#include "sim/compute/random.hpp"
#include "sim/field/table/filling.hpp"

namespace gyro {
namespace {

constexpr std::size_t kSurveyedPoints = 4096;

/// Random places between the outer nodes, counted in cells.
std::vector<Vec3d> placesIn(const TableView& table) {
    std::vector<Vec3d> places(kSurveyedPoints);
    for (std::size_t i = 0; i < places.size(); ++i) {
        RandomStream random(0, Purpose::Sample, i);
        for (int axis = 0; axis < 3; ++axis)
            places[i][axis] = random.uniform() * (table.shape.nodes[axis] - 1);
    }
    return places;
}

std::vector<Vec3d> placedAt(std::vector<Vec3d> places, Vec3d origin, Vec3d step) {
    for (Vec3d& place : places) place = origin + scaled(place, step);
    return places;
}

std::vector<Vec3d> pointsIn(const TableView& table) {
    const GridFrame& frame = table.frames[table.firstGrid];
    return placedAt(placesIn(table), frame.origin, reciprocal(frame.nodesPerMetre));
}

double meanSquare(std::span<const Vec3d> values, std::span<const Vec3d> less = {}) {
    double sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
        sum += square(length(less.empty() ? values[i] : values[i] - less[i]));
    return sum / static_cast<double>(values.size());
}

double rootOfRatio(double a, double b) {
    return b > 0 ? std::sqrt(a / b) : 0;
}

/// Mean squares of the interpolated field's derivatives.
struct Slopes {
    double divergence = 0, gradient = 0;
};

Slopes slopesOf(const TableProbe& probe) {
    // Central differences over an eighth of a cell, which stay inside that cell.
    const GridFrame& frame = probe.table.frames[probe.table.firstGrid];
    std::vector<Vec3d> places = placesIn(probe.table);
    for (Vec3d& place : places) {
        for (int axis = 0; axis < 3; ++axis) place[axis] += (0.5 - std::fmod(place[axis], 1.0)) / 8;
    }
    const Vec3d spacing = reciprocal(frame.nodesPerMetre);
    std::vector<double> divergences(places.size());
    Slopes slopes;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3d step;
        step[axis] = spacing[axis] / 8;
        const std::vector<Vec3d> here = probe(placedAt(places, frame.origin - step / 2, spacing));
        const std::vector<Vec3d> there = probe(placedAt(places, frame.origin + step / 2, spacing));
        slopes.gradient += meanSquare(there, here) / square(step[axis]);
        for (std::size_t i = 0; i < here.size(); ++i)
            divergences[i] += (there[i][axis] - here[i][axis]) / step[axis];
    }
    for (const double divergence : divergences)
        slopes.divergence += square(divergence) / static_cast<double>(places.size());
    return slopes;
}

/// Along a line of length L, the mean of the fluctuation has the variance of the field times l/L.
double correlationLengthOf(const TableProbe& probe, Vec3d mean) {
    constexpr std::size_t kLines = 192;
    const TableView& table = probe.table;
    const std::vector<Vec3d> starts = pointsIn(table);
    double integrals = 0;
    double squares = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (table.shape.nodes[axis] == 1) continue;
        const auto steps = static_cast<std::size_t>(std::min(table.shape.nodes[axis], 256));
        const double extent = table.shape.nodes[axis] / table.frames[0].nodesPerMetre[axis];
        std::vector<Vec3d> points;
        for (std::size_t i = 0; i < kLines * steps; ++i) {
            points.emplace_back(starts[i / steps])[axis] =
                table.frames[0].origin[axis] +
                extent * static_cast<double>(i % steps) / static_cast<double>(steps);
        }
        const std::vector<Vec3d> values = probe(points);
        for (std::size_t line = 0; line < kLines; ++line) {
            Vec3d average;
            for (const Vec3d value : std::span(values).subspan(line * steps, steps)) {
                average += (value - mean) / static_cast<double>(steps);
                squares += square(length(value - mean)) / static_cast<double>(steps);
            }
            integrals += dot(average, average) * extent;
        }
    }
    return squares > 0 ? integrals / squares : 0;
}

}  // namespace

std::vector<Vec3d> TableProbe::operator()(std::span<const Vec3d> points) const {
    const Buffer<Vec3d> onDevice(device, points);
    const Buffer<Vec3d> field(device, points.size());
    reader.evaluate(table, {onDevice.data(), field.data(), points.size()}, {});
    return field.read();
}

TableStatistics surveyTable(const TableProbe& probe) {
    const std::vector<Vec3d> values = probe(pointsIn(probe.table));
    TableStatistics statistics{.rms = std::sqrt(meanSquare(values))};
    Vec3d mean;
    for (const Vec3d value : values) {
        mean += value / static_cast<double>(values.size());
        statistics.peak = std::max(statistics.peak, length(value));
    }
    const double variance = meanSquare(values, std::vector(values.size(), mean));
    if (variance <= 1e-10 * square(statistics.rms)) return statistics;
    const Slopes slopes = slopesOf(probe);
    statistics.wavelength = kTwoPi * rootOfRatio(variance, slopes.gradient);
    statistics.divergence = rootOfRatio(slopes.divergence, slopes.gradient);
    statistics.correlationLength = std::max(correlationLengthOf(probe, mean), statistics.wavelength / kTwoPi);
    return statistics;
}

BandReport surveyBand(TableProbe probe, const BakePlan& plan, int grid) {
    const BakeBand& band = plan.bands.at(static_cast<std::size_t>(grid));
    probe.table.firstGrid = grid;
    probe.table.endGrid = grid + 1;
    const Buffer<Vec3d> points(probe.device, placedAt(placesIn(probe.table), band.first, band.step));
    const Buffer<Vec3d> field(probe.device, points.size());
    BandField(probe.device, plan, band).evaluate(points.data(), field.data(), points.size());
    const std::vector<Vec3d> exact = field.read();
    const std::vector<Vec3d> found = probe(pointsIn(probe.table));
    const double power = meanSquare(exact);
    const Slopes slopes = slopesOf(probe);
    return {.shortest = band.shortest,
            .longest = band.longest,
            .spacing = band.widestSpacing,
            .modes = band.modes,
            .powerKept = band.powerCarried * (power > 0 ? meanSquare(found) / power : 1),
            .error = std::sqrt(std::lerp(1.0, square(rootOfRatio(meanSquare(found, exact), power)),
                                         std::min(1.0, band.powerCarried))),
            .divergence = rootOfRatio(slopes.divergence, slopes.gradient),
            .shift = band.shift};
}

double differenceBetween(const TableProbe& probe, const TableProbe& exact) {
    const std::vector<Vec3d> points = pointsIn(exact.table);
    const std::vector<Vec3d> expected = exact(points);
    return rootOfRatio(meanSquare(probe(points), expected), meanSquare(expected));
}

}  // namespace gyro
