#include "sim/diagnostics/flow_tables.hpp"

#include <nlohmann/json.hpp>

#include "sim/io/csv.hpp"
#include "sim/particles/moments.hpp"

namespace gyro {
namespace {

/// From a force in the flow's own units to one of its results. In two dimensions that is for a unit of the
/// span.
double forceUnitOf(const Flow& flow) {
    const ResultUnits units = ResultUnits::of(flow);
    const FlowBox& box = flow.setup().box;
    return units.pressure * units.length * (box.isFlat() ? 1 / box.cellSize : units.length);
}

/// Taylor and Green's vortex is judged by -dE/dt, which also counts what the scheme itself dissipates. The
/// slope is taken over 0.1 L/U each way, to even out sound. Near the ends, the loss over the nearest such
/// span scales the rest.
void takeDissipationFromEnergy(std::vector<FlowSample>& rows) {
    constexpr double kReach = 0.1 * (1 - 1e-9);
    const double end = rows.back().time;
    if (end < 4 * kReach) return;
    const auto rowAt = [&](double time) {
        return *std::min(std::ranges::lower_bound(rows, time, {}, &FlowSample::time), rows.end() - 1);
    };
    std::vector<double> factors;
    for (const FlowSample& row : rows) {
        const double middle = std::clamp(row.time, 2 * kReach, end - kReach);
        const FlowSample before = rowAt(middle - kReach * (1 + 2e-9));
        const FlowSample after = rowAt(middle + kReach);
        const double loss = (before.energy() - after.energy()) / (after.time - before.time);
        factors.push_back(
            after.time > before.time && rowAt(middle).dissipation > 0 ? loss / rowAt(middle).dissipation : 1);
    }
    for (std::size_t i = 1; i < rows.size(); ++i) rows[i].dissipation *= factors[i];
}

/// The mean of the rows of a run's second half, and its standard error. Neighbouring rows are not
/// independent, so the error comes from the means of four blocks.
std::pair<double, double> meanOf(std::span<const FlowSample> rows,
                                 const std::function<double(const FlowSample&)>& value) {
    Tally all;
    Tally blocks;
    for (std::size_t block = 0; block < 4; ++block) {
        Tally own;
        for (std::size_t i = rows.size() * block / 4; i < rows.size() * (block + 1) / 4; ++i)
            own.add(value(rows[i]));
        all.merge(own);
        if (own.count > 0) blocks.add(own.mean());
    }
    return {all.mean(), blocks.error()};
}

}  // namespace

ResultUnits ResultUnits::of(const Flow& flow) {
    const FlowSettings& settings = flow.settings();
    if (settings.units == FlowUnits::Case) return {};
    return {settings.length, settings.speed, settings.length / settings.speed,
            settings.density * square(settings.speed)};
}

std::string flowCsv(const Flow& flow, std::vector<FlowSample> rows) {
    for (FlowSample& row : rows) row.resolvedDissipation = row.dissipation;
    const FlowSetup& setup = flow.setup();
    const bool decaysFreely = setup.start.kind == FlowCase::TaylorGreen && !setup.box.isFlat() &&
                              setup.fluid.force == Vec3f{} && setup.periodic() == Int3{1, 1, 1};
    if (decaysFreely) takeDissipationFromEnergy(rows);

    const ResultUnits units = ResultUnits::of(flow);
    const double energy = square(units.speed);
    CsvColumns columns;
    const auto add = [&](std::string name, double unit,
                         const std::function<double(const FlowSample&)>& value) {
        std::vector<double>& column = columns.emplace_back(std::move(name), std::vector<double>()).second;
        for (const FlowSample& row : rows) column.push_back(value(row) * unit);
    };
    add("t", units.time, &FlowSample::time);
    add("energy", energy, &FlowSample::energy);
    add("dissipation", energy / units.time, &FlowSample::dissipation);
    if (flow.obstacle() != nullptr) {
        add("drag", 1, &FlowSample::drag);
        add("lift", 1, &FlowSample::lift);
    }
    add("max_vorticity", 1 / units.time, &FlowSample::maxVorticity);
    if (setup.magnetic) {
        add("max_current", 1 / units.time, &FlowSample::maxCurrent);
        add("max_divergence", 1 / units.time, &FlowSample::maxDivergence);
        add("kinetic_energy", energy, &FlowSample::kinetic);
        add("magnetic_energy", energy, &FlowSample::magnetic);
    }
    if (decaysFreely) add("resolved_dissipation", energy / units.time, &FlowSample::resolvedDissipation);
    if (flow.obstacle() == nullptr) return csvTable(columns);
    for (int a = 0; a < 3; ++a)
        add(fmt::format("f{}", "xyz"[a]), forceUnitOf(flow),
            [a](const FlowSample& row) { return row.force[a]; });
    for (int a = 0; a < 3; ++a)
        add(fmt::format("m{}", "xyz"[a]), forceUnitOf(flow) * units.length,
            [a](const FlowSample& row) { return row.torque[a]; });
    add("cd", 1, &FlowSample::cd);
    add("cl", 1, &FlowSample::cl);
    return csvTable(columns);
}

std::string probesCsv(const Flow& flow, std::span<const FlowSample> rows, std::span<const Node> probes) {
    const ResultUnits units = ResultUnits::of(flow);
    const std::size_t count = flow.settings().probes.size();

    std::string text = "t,probe,ux,uy,uz,pressure\n";
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const Vec3d u = vecCast<double>(probes[i].vector) * units.speed;
        text += csvRow({rows[i / count].time * units.time, static_cast<double>(i % count), u.x, u.y, u.z,
                        probes[i].scalar * units.pressure});
    }
    return text;
}

double sheddingFrequencyOf(std::span<const FlowSample> rows) {
    Tally lift;
    Tally drag;
    for (const FlowSample& row : rows) {
        lift.add(row.cl);
        drag.add(std::fabs(row.cd));
    }
    // A rise counts only after a clear dip, so that ripples do not.
    std::vector<double> rises;
    bool hasDipped = false;
    for (std::size_t i = 1; i < rows.size() && lift.deviation() > 2e-3 * drag.mean(); ++i) {
        hasDipped = hasDipped || rows[i - 1].cl < lift.mean() - lift.deviation() / 2;
        if (!hasDipped || rows[i].cl < lift.mean()) continue;
        rises.push_back(std::lerp(rows[i - 1].time, rows[i].time,
                                  (lift.mean() - rows[i - 1].cl) / (rows[i].cl - rows[i - 1].cl)));
        hasDipped = false;
    }
    return rises.size() > 1 ? static_cast<double>(rises.size() - 1) / (rises.back() - rises.front()) : NAN;
}

nlohmann::ordered_json flowSummary(const Flow& flow, const FlowSample& end,
                                   std::span<const FlowSample> rows) {
    const ResultUnits units = ResultUnits::of(flow);
    const FlowBox& box = flow.setup().box;
    const auto listOf = [](Vec3d v) { return nlohmann::ordered_json{v.x, v.y, v.z}; };
    nlohmann::ordered_json summary{{"solid_cells", flow.solver().obstacle().solidCells()},
                                   {"steps", flow.steps()},
                                   {"time", end.time * units.time},
                                   {"cell_size", box.cellSize * units.length},
                                   {"low", listOf(box.low * units.length)},
                                   {"mass_error", end.massExcess}};
    if (const Obstacle* obstacle = flow.obstacle()) {
        const std::span late(std::ranges::lower_bound(rows, end.time / 2, {}, &FlowSample::time), rows.end());
        summary["force"] = listOf(end.force * (units.pressure * square(units.length)));
        summary["frontal_area"] = obstacle->frontalArea * square(units.length);
        summary["reference_area"] = obstacle->referenceArea * forceUnitOf(flow) / units.pressure;
        for (const auto& [name, member] : {std::pair("cd", &FlowSample::cd), {"cl", &FlowSample::cl}}) {
            const auto [mean, error] = meanOf(late, member);
            summary[name] = mean;
            summary[fmt::format("{}_error", name)] = error;
        }
        for (const auto& [name, member] :
             {std::pair("mean_force", &FlowSample::force), {"mean_torque", &FlowSample::torque}}) {
            const double unit = forceUnitOf(flow) * (member == &FlowSample::torque ? units.length : 1);
            for (int a = 0; a < 3; ++a) {
                const auto [mean, error] =
                    meanOf(late, [a, own = member](const FlowSample& row) { return (row.*own)[a]; });
                summary[name].push_back(mean * unit);
                summary[fmt::format("{}_error", name)].push_back(error * unit);
            }
        }
        summary["strouhal"] = sheddingFrequencyOf(late) * obstacle->size;
    }
    summary["reynolds"] = filledIn(flow.settings()).reynolds.value_or(NAN);
    summary["units"] = flowKeys().nameOf("units", flow.settings().units);
    return summary;
}

}  // namespace gyro
