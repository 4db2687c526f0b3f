#include "sim/flow/obstacle.hpp"

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// A solid that is thinner than the lattice's links are long would let the flow through.
void thicken(Solid& solid) {
    for (int a = 0; a < 3; ++a) {
        const Vec3d axis = solid.rotation.axis(a);
        const bool isRound = solid.shape == Shape::Sphere || (solid.shape == Shape::Cylinder && a < 2);
        const double min = isRound ? 0.87 : (std::fabs(axis.x) + std::fabs(axis.y) + std::fabs(axis.z)) / 2;
        if (solid.half[a] < min * (1 - 1e-9)) solid.half[a] = min * (1 + 1e-6);
    }
}

/// One that spans the whole ring is not cut off.
bool crossesPeriodicFace(const Solid& solid, Int3 cells, Int3 periodic) {
    for (int a = 0; a < 3; ++a) {
        const bool below = solid.center[a] - solid.reach()[a] < -0.5;
        const bool above = solid.center[a] + solid.reach()[a] > cells[a] + 0.5;
        if (periodic[a] != 0 && cells[a] > 1 && below != above) return true;
    }
    return false;
}

double frontalAreaOf(const Obstacle& obstacle, const FlowBox& box) {
    const Solid& solid = obstacle.solid;
    const bool isRound = !obstacle.mesh && solid.shape != Shape::Box;
    const bool spansDepth = box.isFlat() || solid.half.z >= box.size().z;
    if (isRound && spansDepth && solid.rotation.z.z == 1) return 2 * solid.half.x * box.size().z;
    if (isRound && solid.shape == Shape::Sphere) return kPi * square(solid.half.x);
    return static_cast<double>(obstacle.voxels.frontalCells()) * square(box.cellSize);
}

}  // namespace

std::shared_ptr<const Obstacle> Obstacle::of(const FlowInputs& inputs, const Obstacle* earlier) {
    if (!filledIn(inputs.obstacle, inputs.flow).enabled) return nullptr;
    const FlowBox box = FlowBox::of(inputs.flow, inputs.obstacle);
    Obstacle obstacle;
    obstacle.file = inputs.obstacle.enabled ? inputs.obstacle.file : "";
    if (!obstacle.file.empty())
        obstacle.mesh = earlier != nullptr && earlier->file == obstacle.file
                            ? earlier->mesh
                            : std::make_shared<Mesh>(readMesh(obstacle.file));
    obstacle.solid = solidOf(inputs, obstacle.mesh ? obstacle.mesh->extent : Vec3d{});

    Solid inCells = obstacle.solid;
    inCells.center = (inCells.center - box.low) / box.cellSize;
    inCells.half = inCells.half / box.cellSize;
    if (!obstacle.mesh) {
        thicken(inCells);
        obstacle.surface = inCells;
    }
    obstacle.voxels =
        obstacle.mesh ? voxelise(*obstacle.mesh, inCells, box.cells) : voxelise(inCells, box.cells);
    obstacle.solidCells = obstacle.voxels.count();
    obstacle.frontalArea = frontalAreaOf(obstacle, box);

    if (obstacle.solidCells == volumeOf(box.cells))
        throw InputError("flow.obstacle.size: the obstacle fills the whole box.");
    if (obstacle.solidCells == 0)
        obstacle.warnings.emplace_back(
            "the obstacle fills no cell: it lies outside the flow's box, or is far smaller than a cell.");
    if (crossesPeriodicFace(inCells, box.cells, FlowSetup::of(inputs).periodic()))
        obstacle.warnings.emplace_back(
            "the obstacle is cut off at a periodic face: it does not come back in on the other side.");
    if (obstacle.mesh && obstacle.mesh->openEdges > 0) {
        obstacle.warnings.push_back(
            fmt::format("{} is not closed: it has {}. It is filled as far as it has an inside.",
                        std::filesystem::path(obstacle.file).filename().string(),
                        formatCount(static_cast<std::int64_t>(obstacle.mesh->openEdges), "open edge")));
    }
    return std::make_shared<Obstacle>(std::move(obstacle));
}

}  // namespace gyro
