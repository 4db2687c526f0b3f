#include "sim/field/electrodes/electrode_field.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/compute/for_each_cell.hpp"

namespace gyro {
namespace {

struct Electrode {
    std::size_t region;
    Solid solid;
    double voltage;
    std::string scale;  ///< Empty at 0 V, where it makes no difference.
};

/// Where the grid cannot do justice to one electrode.
std::string complaintAbout(const Electrode& electrode, const NodeBox& box, bool isMet) {
    if (!isMet)
        return "is missing from the potential: it is finer than the cells, outside their box, or covered by "
               "a later region";
    const Solid& solid = electrode.solid;
    const Vec3d spacing = box.spacing();
    int thinAxes = 0;
    bool reachesWall = false;
    for (int a = 0; a < 3; ++a) {
        thinAxes += solid.half[a] < length(scaled(solid.rotation.axis(a), spacing)) ? 1 : 0;
        reachesWall = reachesWall || std::fabs(solid.center[a] - box.center[a]) + solid.reach()[a] >
                                         box.size[a] / 2 - spacing[a];
    }
    if (thinAxes > 1) return "is under two cells wide, so its field is rough. Raise field.electrodes.cells";
    if (reachesWall && box.walls == Walls::Grounded && electrode.voltage != 0)
        return "reaches the grounded walls of field.electrodes, so the field there is not that of open space";
    return {};
}

Words warningsOfGrid(const LaplaceProblem& problem, std::span<const Electrode> electrodes) {
    constexpr std::size_t kMaxWarnings = 4;
    Words warnings;
    for (std::size_t a = 0; a < electrodes.size(); ++a) {
        const Electrode& own = electrodes[a];
        if (const std::string complaint =
                complaintAbout(own, problem.grid().box, problem.meets(static_cast<int>(a)));
            !complaint.empty())
            warnings.push_back(fmt::format("the electrode region.{} {}.", own.region, complaint));
        for (std::size_t b = 0; b < a; ++b) {
            const Electrode& other = electrodes[b];
            if ((own.voltage != other.voltage || own.scale != other.scale) &&
                problem.areWithinTwoCells(static_cast<int>(a), static_cast<int>(b)))
                warnings.push_back(
                    fmt::format("the electrodes region.{} and region.{} touch or are under two cells apart, "
                                "so the field between them is rough. "
                                "Raise field.electrodes.cells, or part them.",
                                other.region, own.region));
        }
    }
    warnings.resize(std::min(warnings.size(), kMaxWarnings));
    return warnings;
}

}  // namespace

ElectrodeField::ElectrodeField(Device& device, std::shared_ptr<LaplaceProblem> problem,
                               const Voltages& voltages, bool isFirst, Words warnings)
    : device_(device),
      problem_(std::move(problem)),
      isFirst_(isFirst),
      warnings_(std::move(warnings)),
      nodes_(device, problem_->grid().owners.layout),
      curvatures_(device, problem_->grid().owners.layout) {
    const Int3 nodes = problem_->grid().box.nodes();
    const Grid<double> potential(device, nodes_.view().layout);
    std::vector<double> volts(static_cast<std::size_t>(problem_->conductors().count) +
                              CutGrid::kFirstElectrode);
    for (const auto& [group, voltage] : voltages) {
        for (const int electrode : group)
            volts[static_cast<std::size_t>(electrode) + CutGrid::kFirstElectrode] = voltage;
        forEachCell(device, nodes, {}, AddSolution{problem_->solutionOf(group), voltage, potential.view()});
    }
    drop_ = std::ranges::max(volts) - std::ranges::min(volts);
    const Buffer<double> onDevice(device, volts);
    forEachCell(device, nodes, {}, Differentiate{view(), potential.view(), onDevice.data()});
    forEachCell(device, nodes, {}, DifferentiateAcross{view()});
    device.finish();
}

PotentialView ElectrodeField::view() const {
    const CutGrid grid = problem_->grid();
    return {grid,
            problem_->conductors(),
            problem_->wholeCells(),
            nodes_.view(),
            curvatures_.view(),
            grid.box.positionOf({}),
            reciprocal(grid.box.spacing())};
}

void ElectrodeField::evaluate(const FieldPass& pass) {
    forEach(device_, pass.count, PutElectrodeField{view(), pass}, 1024);
}

void ElectrodeField::limitSteps(const StepLimits& limits) {
    forEach(device_, limits.active.count,
            LimitStepsByElectrodes{view(), isFirst_ && limits.isAdaptive, limits}, 1024);
}

FieldScales ElectrodeField::scalesAt(const StartPoints& /*starts*/) const {
    // With this length, the usual step takes the fastest particle a little less than a cell.
    const NodeBox box = problem_->grid().box;
    return {.electric = drop_ / length(box.size), .voltage = drop_, .length = 10 * box.finest()};
}

std::vector<FieldFeature> ElectrodeField::features() const {
    const NodeBox box = problem_->grid().box;
    if (!isFirst_) return {};
    return {{FieldFeature::Kind::Inside, {box.center, box.size / 2, {}}, 16 * box.finest(), box.finest()}};
}

std::vector<double> ElectrodeField::potentialsAt(std::span<const Vec3d> points) const {
    const Buffer<Vec3d> onDevice(device_, points);
    const Buffer<double> values(device_, points.size());
    forEach(device_, points.size(), ReadPotential{view(), onDevice.data(), values.data()});
    return values.read();
}

std::vector<ScaledElectrodes> electrodeFieldsOf(Device& device, const ElectrodeSettings& settings,
                                                std::span<const Conductor> conductors,
                                                const ElectrodeField* earlier) {
    std::vector<Electrode> electrodes;
    for (std::size_t i = 0; i < conductors.size(); ++i) {
        if (const std::optional<double>& voltage = conductors[i].voltage)
            electrodes.push_back(
                {i, solidOf(conductors[i].shape), *voltage, *voltage != 0 ? conductors[i].scale : ""});
    }
    if (electrodes.empty()) return {};
    const NodeBox box = NodeBox::of(settings, conductors);
    const std::shared_ptr<LaplaceProblem> problem =
        earlier != nullptr && earlier->problem()->isOf(box, conductors)
            ? earlier->problem()
            : std::make_shared<LaplaceProblem>(device, box, conductors);

    // Electrodes with the same voltage and scale are wired together, and need one solution.
    std::map<std::pair<std::string, double>, LaplaceProblem::Group> wired;
    for (int number = 0; const Electrode& electrode : electrodes) {
        if (electrode.voltage != 0) wired[{electrode.scale, electrode.voltage}].push_back(number);
        ++number;
    }
    std::vector<LaplaceProblem::Group> groups;
    std::map<std::string, ElectrodeField::Voltages> byScale;
    for (const auto& [supply, group] : wired) {
        groups.push_back(group);
        byScale[supply.first][group] = supply.second;
    }
    if (byScale.empty()) byScale[""] = {};
    problem->solve(groups);

    std::vector<ScaledElectrodes> fields;
    fields.reserve(byScale.size());
    for (const auto& [scale, voltages] : byScale) {
        const bool isFirst = fields.empty();
        fields.push_back(
            {std::make_shared<ElectrodeField>(device, problem, voltages, isFirst,
                                              isFirst ? warningsOfGrid(*problem, electrodes) : Words()),
             scale, std::ranges::find(electrodes, scale, &Electrode::scale)->region});
    }
    return fields;
}

}  // namespace gyro
