#include "sim/field/table/bake_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <tuple>

#include "sim/base/constants.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/field/analytic/closed_form_field.hpp"
#include "sim/field/table/store.hpp"

namespace gyro {
namespace {

constexpr int kUsualSide = 128;

/// At six samples a wave, trilinear interpolation keeps 83% of a band's shortest wave and 97% of the whole.
constexpr double kSamplesPerWave = 6, kMinSamplesPerWave = 4;

/// With four of its longest waves in a period, a band's wave vectors move by 7% at worst in the rms.
constexpr double kWavesPerPeriod = 4;

/// The least and the greatest of `values` along the axes on which any wave varies; on all, if there is none.
std::pair<double, double> rangeAlongWaves(Vec3d values, std::span<const Mode> modes) {
    std::vector<double> along;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::ranges::any_of(modes, [axis](const Mode& mode) { return mode.k[axis] != 0; }))
            along.push_back(values[axis]);
    }
    if (along.empty()) along = {values.x, values.y, values.z};
    return {std::ranges::min(along), std::ranges::max(along)};
}

Int3 sidesFor(const TableSettings& settings, int grids, std::size_t room) {
    if (settings.cells) return vecCast<int>(*settings.cells);
    if (!settings.gigabytes) return {kUsualSide, kUsualSide, kUsualSide};
    double bytes = *settings.gigabytes * 1e9;
    while (bytes > static_cast<double>(room)) bytes /= 2;
    const double nodes = bytes / grids / static_cast<double>(bytesPerNode(settings.storage));
    const int side = std::max(8, static_cast<int>(std::ceil(std::cbrt(nodes) - 1e-9)));
    return {side, side, side};
}

/// The mean of B² over space. Waves of one wave vector interfere, and the others do not.
double powerOf(std::vector<Mode> modes) {
    const auto keyOf = [](const Mode& mode) { return std::tie(mode.k.x, mode.k.y, mode.k.z); };
    for (Mode& mode : modes) {
        if (keyOf(mode) < std::tuple(0.0, 0.0, 0.0)) mode = {mode.k * -1, mode.b, -mode.phase};
    }
    std::ranges::stable_sort(modes, {}, keyOf);
    double power = 0;
    for (auto mode = modes.begin(); mode != modes.end();) {
        const Vec3d k = mode->k;
        Vec3d cosine;
        Vec3d sine;
        for (; mode != modes.end() && mode->k == k; ++mode) {
            cosine += mode->b * std::cos(mode->phase);
            sine += mode->b * std::sin(mode->phase);
        }
        power += k == Vec3d{} ? dot(cosine, cosine) : (dot(cosine, cosine) + dot(sine, sine)) / 2;
    }
    return power;
}

/// Moves each wave to the nearest wave vector that the period holds. It keeps its phase at the origin and its
/// strength, and its amplitude is turned with it.
BakeBand periodicBand(std::span<const Mode> modes, Int3 nodes, Vec3d spacing, Vec3d origin) {
    const Vec3d sides = vecCast<double>(nodes);
    const Vec3d period = scaled(sides, spacing);
    const ModeStatistics given = statisticsOf(modes);
    BakeBand band{spacing,
                  rangeAlongWaves(spacing, modes).second,
                  given.shortest,
                  given.longest,
                  std::ssize(modes),
                  {},
                  {},
                  reciprocal(sides)};
    std::vector<Mode> carried;
    double shifts = 0;
    for (const Mode& mode : modes) {
        Vec3d turns;
        bool fits = true;
        for (int axis = 0; axis < 3; ++axis) {
            turns[axis] = std::round(mode.k[axis] * period[axis] / kTwoPi);
            fits = fits && 2 * std::fabs(turns[axis]) < sides[axis];
        }
        if (!fits || (turns == Vec3d{} && mode.k != Vec3d{})) continue;
        const Vec3d k = scaled(turns, reciprocal(period)) * kTwoPi;
        const double along = dot(mode.b, unit(mode.k));
        const Vec3d across = mode.b - unit(mode.k) * along;
        const Vec3d b = unit(across - unit(k) * dot(across, unit(k))) * length(across) + unit(k) * along;
        carried.push_back(mode);
        band.waves.push_back({turns * kTwoPi, b, std::fmod(mode.phase + dot(mode.k, origin), kTwoPi)});
        if (k != Vec3d{}) shifts += dot(mode.b, mode.b) / 2 * square(length(k - mode.k) / length(mode.k));
    }

    // Waves that now share a wave vector interfere, so the band is brought back to the power that it had.
    const double before = powerOf(carried);
    const double after = powerOf(band.waves);
    for (Mode& wave : band.waves) wave.b = wave.b * (after > 1e-12 * before ? std::sqrt(before / after) : 1);
    band.powerCarried =
        carried.size() < modes.size() ? before / std::max(powerOf({modes.begin(), modes.end()}), 1e-300) : 1;
    band.shift = before > 0 ? std::sqrt(shifts / before) : 0;
    return band;
}

/// How a range of wavelengths is cut into bands, and the spacing of each.
class BandLayout {
public:
    BandLayout(const TableSettings& settings, std::span<const Mode> modes, int count, Int3 nodes)
        : sides_(vecCast<double>(nodes)),
          side_(rangeAlongWaves(sides_, modes).first),
          finest_(settings.spacing),
          count_(count) {
        const ModeStatistics waves = statisticsOf(modes);
        longest_ = waves.longest;
        // A spacing that the scene gives is the finest grid's, which then takes all the waves that it can.
        const int evenBands = finest_ ? count - 1 : count;
        const double end = finest_ ? rangeAlongWaves(scaled(sides_, *finest_), modes).first / kWavesPerPeriod
                                   : waves.shortest;
        span_ = std::max(1.0, longest_ / end);
        ratio_ = evenBands > 0 ? std::pow(span_, 1.0 / evenBands) : span_;
    }

    /// Whether every band has enough samples for its shortest wave, and enough room for its longest.
    bool isAmple() const {
        return finest_ && count_ == 1 ? span_ == 1
                                      : ratio_ <= std::max(1.5, side_ / (kSamplesPerWave * kWavesPerPeriod));
    }

    std::size_t bandOf(const Mode& mode) const {
        const double below = std::log(longest_ * length(mode.k) / kTwoPi);
        const double place = ratio_ > 1 ? below / std::log(ratio_) : count_;
        return place > 0 ? static_cast<std::size_t>(std::min(place, count_ - 1.0)) : 0;
    }

    Vec3d spacingOf(int band) const {
        if (finest_ && band == count_ - 1) return *finest_;
        // What is to spare, or lacking, is shared between the two ends. No two periods have a simple ratio,
        // so the sum never repeats.
        const double slack = side_ / (ratio_ * kSamplesPerWave * kWavesPerPeriod);
        const double wavesPerPeriod = std::max(1.5, kWavesPerPeriod * std::sqrt(slack));
        const double detuning = 1 - 0.02 * std::fmod(band * std::numbers::phi, 1.0);
        return reciprocal(sides_) * (longest_ / std::pow(ratio_, band) * wavesPerPeriod * detuning);
    }

private:
    Vec3d sides_;
    double side_, longest_, span_, ratio_;
    std::optional<Vec3d> finest_;
    int count_;
};

void planNestedGrids(BakePlan& plan, const TableSettings& settings, std::span<const Mode> modes,
                     std::size_t room) {
    const ModeStatistics waves = statisticsOf(modes);
    const auto layoutOf = [&](int count) {
        return BandLayout(settings, modes, count, sidesFor(settings, count, room));
    };
    auto count = static_cast<int>(settings.bands.value_or(1));
    while (!settings.bands && count < kMaxBands && !layoutOf(count).isAmple()) ++count;

    const BandLayout layout = layoutOf(count);
    std::vector<std::vector<Mode>> sorted(static_cast<std::size_t>(count));
    for (const Mode& mode : modes) sorted[layout.bandOf(mode)].push_back(mode);
    plan.shape.nodes = sidesFor(settings, count, room);
    plan.origin = settings.origin.value_or(Vec3d{});
    plan.bandsPlanned = count;
    plan.tesla = waves.rms;
    for (int band = 0; const std::vector<Mode>& ofBand : sorted) {
        if (!ofBand.empty())
            plan.bands.push_back(periodicBand(ofBand, plan.shape.nodes, layout.spacingOf(band), plan.origin));
        ++band;
    }
    plan.shape.grids = static_cast<int>(plan.bands.size());
}

/// A cube around the first localised field, grown to hold any other whose centre it would miss. With no such
/// field, it is around the particles' start.
std::pair<Vec3d, double> cubeAround(std::span<const FieldShape> shapes, Vec3d start, double longestWave) {
    if (shapes.empty()) return {start, longestWave > 0 ? longestWave : 100};
    Vec3d center = shapes.front().center;
    double side = shapes.front().side;
    for (const FieldShape& shape : shapes) {
        const Vec3d offset = shape.center - center;
        if (largestOf(offset) <= side / 2) continue;
        Bounds both;
        both.include(center, Vec3d{1, 1, 1} * (side / 2));
        both.include(shape.center, Vec3d{1, 1, 1} * (shape.side / 2));
        const Vec3d size = both.high - both.low;
        center = (both.low + both.high) / 2;
        side = std::max({size.x, size.y, size.z});
    }
    return {center, side};
}

void planBox(BakePlan& plan, const TableSettings& settings, const BakeInputs& inputs, std::size_t room) {
    const std::span<const Mode> modes = inputs.modes;
    const ModeStatistics waves = statisticsOf(modes);
    const std::vector<FieldShape> shapes = shapesOf(inputs.closedForms, inputs.start);
    const auto [center, side] = cubeAround(shapes, inputs.start, waves.longest);
    plan.shape.nodes = sidesFor(settings, 1, room);
    const Vec3d cells = vecCast<double>(plan.shape.nodes) - Vec3d{1, 1, 1};
    const Vec3d spacing =
        settings.spacing.value_or(Vec3d{1, 1, 1} * (side / std::max({1.0, cells.x, cells.y, cells.z})));
    plan.origin = settings.origin.value_or(center - scaled(cells, spacing) / 2);
    plan.closedForms = inputs.closedForms;
    plan.bands = {{spacing,
                   rangeAlongWaves(spacing, modes).second,
                   waves.shortest,
                   waves.longest,
                   std::ssize(modes),
                   {modes.begin(), modes.end()},
                   plan.origin,
                   spacing}};
    double strongest = waves.rms;
    for (const FieldShape& shape : shapes) strongest = std::max(strongest, shape.strength);
    plan.tesla = strongest > 0 ? strongest : 1;
}

void warnOfCoarseGrids(BakePlan& plan, std::span<const Mode> modes) {
    const auto metres = [](double value) { return formatQuantity(value, Unit::Metre); };
    const auto samplesOf = [](const BakeBand& band) {
        return band.shortest > 0 ? band.shortest / band.widestSpacing : INFINITY;
    };
    const BakeBand& coarsest = *std::ranges::min_element(plan.bands, {}, samplesOf);
    if (samplesOf(coarsest) < kMinSamplesPerWave) {
        plan.warnings.push_back(
            fmt::format("field.table: a grid with a spacing of {} cannot resolve its shortest wave, {}, "
                        "which needs {} samples and has "
                        "{:.2g}. Raise field.table.cells{}, or lower field.table.spacing.",
                        metres(coarsest.widestSpacing), metres(coarsest.shortest), kMinSamplesPerWave,
                        samplesOf(coarsest), plan.closedForms ? "" : " or field.table.bands"));
    }
    const BakeBand& first = plan.bands.front();
    const double period =
        rangeAlongWaves(scaled(vecCast<double>(plan.shape.nodes), first.spacing), modes).first;
    if (!plan.closedForms && period < 2 * first.longest) {
        plan.warnings.push_back(fmt::format(
            "field.table: the grid repeats after {}, which distorts or drops the longest wave, {}. "
            "Raise field.table.cells or field.table.bands.",
            metres(period), metres(first.longest)));
    }
}

}  // namespace

std::vector<Mode> BakePlan::bakedModes() const {
    std::vector<Mode> modes;
    for (const BakeBand& band : bands) {
        for (const Mode& wave : band.waves) {
            const Vec3d k = scaled(wave.k, scaled(band.step, reciprocal(band.spacing)));
            modes.push_back({k, wave.b, wave.phase - dot(k, origin)});
        }
    }
    return modes;
}

BakePlan planBake(const TableSettings& settings, const BakeInputs& inputs, std::size_t room) {
    const std::span<const Mode> modes = inputs.modes;
    const ModeStatistics waves = statisticsOf(modes);
    const bool hasWaves = waves.rms > 0 && waves.longest > 0;
    BakePlan plan;
    plan.storage = settings.storage;
    plan.outside = settings.outside.value_or(hasWaves ? Outside::Periodic : Outside::Zero);
    if (hasWaves && plan.outside == Outside::Periodic) {
        planNestedGrids(plan, settings, modes, room);
    } else {
        planBox(plan, settings, inputs, room);
    }
    warnOfCoarseGrids(plan, modes);
    return plan;
}

}  // namespace gyro
