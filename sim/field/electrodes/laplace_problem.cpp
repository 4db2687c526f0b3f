#include "sim/field/electrodes/laplace_problem.hpp"

#include "sim/compute/flags.hpp"
#include "sim/compute/for_each_cell.hpp"
#include "sim/field/electrodes/multigrid.hpp"
#include "sim/field/electrodes/potential.hpp"

namespace gyro {
namespace {

/// Each region's shape, whether it is an electrode, and its mesh, whose file may have been saved anew.
auto shapesOfRegions(std::span<const Conductor> conductors) {
    std::vector<std::tuple<PlacedShape, bool, std::shared_ptr<const MeshTree>>> shapes;
    shapes.reserve(conductors.size());
    for (const auto& [shape, voltage, scale, stops] : conductors)
        shapes.emplace_back(shape, voltage.has_value(), shape.hasMesh() ? meshTreeOf(shape.mesh) : nullptr);
    return shapes;
}

void requireRoom(const Device& device, const NodeBox& box, std::size_t bytesPerNode) {
    const std::size_t bytes =
        static_cast<std::size_t>(GridLayout::of(box.nodes(), {1, 1, 1}).stride) * bytesPerNode;
    if (bytes > device.availableBytes() / 10 * 9)
        throw InputError("field.electrodes.cells: {} × {} × {} cells need {} of memory, and {} are free.",
                         box.cells.x, box.cells.y, box.cells.z, formatBytes(bytes),
                         formatBytes(device.availableBytes()));
}

constexpr std::size_t kBytesToSolve = Multigrid::kBytesPerNode + Stencil::kComponents * sizeof(float);

}  // namespace

LaplaceProblem::LaplaceProblem(Device& device, const NodeBox& box, std::span<const Conductor> conductors)
    : device_(device),
      box_(box),
      shapes_(shapesOfRegions(conductors)),
      electrodes_(static_cast<std::size_t>(
          std::ranges::count_if(conductors, [](const Conductor& each) { return each.voltage.has_value(); }))),
      conductors_(device, conductors) {
    requireRoom(device, box, 7 * sizeof(std::int16_t) + 7 * sizeof(float) + kBytesToSolve);
    const Int3 nodes = box.nodes();
    const GridLayout layout = GridLayout::of(nodes, {1, 1, 1});
    owners_ = Grid<std::int16_t>(device, layout);
    cutBy_ = Grid<std::int16_t>(device, layout, 6);
    cutAt_ = Grid<float>(device, layout, 6);
    isWhole_ = Grid<std::uint8_t>(device, layout);

    const Flags contacts(device, electrodes_ * electrodes_);
    for (int axis = 0; axis < 3; ++axis)
        forEach(device, static_cast<std::size_t>(volumeOf(nodes) / nodes[axis]),
                CutLine{grid(), conductors_.view(), axis, static_cast<int>(electrodes_), contacts.at(0)},
                256);
    if (box.walls == Walls::Grounded) forEachCell(device, nodes, {}, GroundWalls{grid()});
    forEachCell(device, box.cells, {}, MarkWholeCell{grid(), isWhole_.view()});
    contacts_ = contacts.read();
}

bool LaplaceProblem::isOf(const NodeBox& box, std::span<const Conductor> conductors) const {
    return box == box_ && shapesOfRegions(conductors) == shapes_;
}

bool LaplaceProblem::meets(int electrode) const {
    for (int other = 0; std::cmp_less(other, electrodes_); ++other) {
        if (contact(other, electrode)) return true;
    }
    return false;
}

void LaplaceProblem::solve(const std::vector<Group>& groups) {
    // A few that are out of use are kept, for a voltage that is dragged through zero or through another's.
    if (solutions_.size() > groups.size() + 4)
        std::erase_if(solutions_,
                      [&](const auto& known) { return std::ranges::count(groups, known.first) == 0; });
    std::vector<Group> missing = groups;
    std::erase_if(missing, [this](const Group& group) { return solutions_.contains(group); });
    if (missing.empty()) return;

    requireRoom(device_, box_, kBytesToSolve + missing.size() * sizeof(float));
    const Grid<float> weights(device_, owners_.view().layout, Stencil::kComponents);
    forEachCell(device_, box_.nodes(), {}, BuildStencil{grid(), weights.view()});
    Multigrid multigrid(device_, weights.view(), box_.spacing());
    for (const Group& group : missing) {
        std::vector<double> volts(electrodes_ + CutGrid::kFirstElectrode);
        for (const int electrode : group)
            volts[static_cast<std::size_t>(electrode) + CutGrid::kFirstElectrode] = 1;
        const Buffer<double> onDevice(device_, volts);
        forEachCell(device_, box_.nodes(), {},
                    BuildSources{grid(), weights.view(), onDevice.data(), multigrid.sources()});
        solutions_.emplace(group, multigrid.solve());
        iterations_ = multigrid.iterations();
        ++solves_;
    }
}

}  // namespace gyro
