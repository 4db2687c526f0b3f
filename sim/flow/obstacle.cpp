#include "sim/flow/obstacle.hpp"

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/geometry/naca.hpp"

namespace gyro {
namespace {

/// One that spans the whole ring is not cut off.
bool crossesPeriodicFace(const Solid& solid, Int3 cells, Int3 periodic) {
    for (int a = 0; a < 3; ++a) {
        const bool below = solid.center[a] - solid.reach()[a] < -0.5;
        const bool above = solid.center[a] + solid.reach()[a] > cells[a] + 0.5;
        if (periodic[a] != 0 && cells[a] > 1 && below != above) return true;
    }
    return false;
}

/// The area of the shadow along x of what lies inside the box.
double frontalAreaOf(const Obstacle& obstacle, const Solid& solid, const FlowBox& box) {
    const bool isRound = !obstacle.mesh && solid.shape != Shape::Box;
    const bool spansDepth = box.isFlat() || solid.half.z >= box.size().z;
    if (isRound && spansDepth && solid.rotation.z.z == 1) return 2 * solid.half.x * box.size().z;
    if (isRound && solid.shape == Shape::Sphere) return kPi * square(solid.half.x);

    Vec3d low = solid.center - solid.reach();
    Vec3d size;
    for (int a = 1; a < 3; ++a) {
        low[a] = a == 2 && box.isFlat() ? box.low.z : std::max(low[a], box.low[a]);
        size[a] =
            a == 2 && box.isFlat()
                ? box.cellSize
                : std::max(0.0,
                           std::min(solid.center[a] + solid.reach()[a], box.low[a] + box.size()[a]) - low[a]);
    }
    const PlacedObstacle placed{
        {solid,
         obstacle.tree ? MeshView{obstacle.tree->nodes.data(), obstacle.tree->facets.data()} : MeshView{}},
        nullptr,
        {},
        {},
        {}};
    const Int3 rays = box.isFlat() ? Int3{1, 4096, 1} : Int3{1, 128, 128};
    const double depth = length(solid.half);
    double hits = 0;
    traverse(rays, {}, {1, 1, 1}, [&](Int3 ray) {
        const Vec3d start{solid.center.x - 2 * depth, low.y + size.y * (ray.y + 0.5) / rays.y,
                          low.z + size.z * (ray.z + 0.5) / rays.z};
        hits += placed.reachAlong(start, {4 * depth, 0, 0}, 0) < kInfinity ? 1 : 0;
    });
    return size.y * size.z * hits / static_cast<double>(volumeOf(rays));
}

double referenceAreaOf(const Obstacle& obstacle, const ObstacleSettings& settings, const FlowBox& box) {
    if (settings.referenceArea) return *settings.referenceArea * (box.isFlat() ? box.cellSize : 1);
    Solid upright = obstacle.solid;
    upright.rotation = {};
    const double planform = 2 * upright.half.x * std::min(2 * upright.half.z, box.size().z);
    if (settings.file.empty() && settings.shape == ObstacleShape::Naca) return planform;
    // A sheet that lies along the stream has no frontal area.
    const double frontal = frontalAreaOf(obstacle, upright, box);
    return frontal > 0 ? frontal : planform;
}

void loadMesh(Obstacle& obstacle, const FlowInputs& inputs, const ObstacleSettings& settings,
              const Obstacle* earlier) {
    const bool isWing = settings.file.empty() && settings.shape == ObstacleShape::Naca;
    // In two dimensions a wing has no ends.
    const double span = FlowBox::of(inputs.flow, inputs.obstacle).isFlat()
                            ? 1
                            : settings.proportions.z / settings.proportions.x;
    obstacle.source = isWing ? fmt::format("NACA {} {}", settings.profile, span) : settings.file;
    if (obstacle.source.empty()) return;
    const bool isKnown = earlier != nullptr && earlier->source == obstacle.source;
    obstacle.mesh =
        isKnown ? earlier->mesh
                : std::make_shared<Mesh>(isWing ? nacaWing(settings.profile, span) : readMesh(settings.file));
    obstacle.tree = isKnown ? earlier->tree : std::make_shared<MeshTree>(treeOf(*obstacle.mesh));
    if (obstacle.mesh->openEdges > 0)
        obstacle.warnings.push_back(
            fmt::format("{} is not closed: it has {}. It is filled as far as it has an inside.",
                        std::filesystem::path(settings.file).filename().string(),
                        formatCount(static_cast<std::int64_t>(obstacle.mesh->openEdges), "open edge")));
}

/// Refuses an obstacle that the grid cannot see, and warns where its forces will be rough.
void checkResolution(Obstacle& obstacle, const FlowInputs& inputs, const FlowBox& box) {
    const double across = obstacle.size / box.cellSize;
    if (across < 0.5)
        throw InputError(
            "flow.obstacle.size: the obstacle is {:.2g} cells long, so the grid cannot see it. Raise its "
            "size or flow.cells.",
            across);
    // The layer at its surface is about one over the root of its Reynolds number thick.
    const double reynolds = filledIn(inputs.flow).reynolds.value_or(1) * obstacle.size;
    if (const double needed = std::max(8.0, 0.9 * std::sqrt(reynolds)); across < needed * (1 - 1e-9))
        obstacle.warnings.push_back(
            fmt::format("the grid is too coarse for accurate forces: the obstacle is {:.3g} cells long, and "
                        "at Re {:.0f} it needs {:.0f}. Raise flow.cells.",
                        across, reynolds, std::ceil(needed)));
    if (const double blocked = obstacle.frontalArea / (box.size().y * box.size().z);
        inputs.flow.kind == FlowCase::Tunnel && blocked > 0.1001)
        obstacle.warnings.push_back(
            fmt::format("the tunnel is too narrow: the obstacle blocks {:.0f}% of it, so the forces are "
                        "higher than in the open. Lower flow.obstacle.size.",
                        100 * blocked));
}

}  // namespace

Solid Obstacle::untied(Solid pose) const {
    pose.half = pose.half * (mesh ? 1 - 1e-5 : 1 - 1e-9);
    if (mesh) pose.center += Vec3d{1.23e-7, 2.72e-7, 3.14e-7};
    return pose;
}

std::shared_ptr<const Obstacle> Obstacle::of(const FlowInputs& inputs, const Obstacle* earlier) {
    const ObstacleSettings settings = filledIn(inputs.obstacle, inputs.flow);
    if (!settings.enabled) return nullptr;
    const FlowBox box = FlowBox::of(inputs.flow, inputs.obstacle);
    Obstacle obstacle;
    obstacle.size = inputs.flow.kind == FlowCase::Tunnel ? 1 : settings.size.value_or(1);
    loadMesh(obstacle, inputs, settings, earlier);
    obstacle.solid = solidOf(inputs, obstacle.mesh ? obstacle.mesh->extent : Vec3d{});
    obstacle.frontalArea = frontalAreaOf(obstacle, obstacle.solid, box);
    obstacle.referenceArea = referenceAreaOf(obstacle, settings, box);
    if (box.isFlat() && (settings.velocity.z != 0 || settings.spin.x != 0 || settings.spin.y != 0))
        throw InputError(
            "flow.obstacle: in two dimensions it can only move along x and y, and spin around z.");

    const Solid inCells = inCellsOf(box, obstacle.solid);
    Int3 periodic = FlowSetup::of(inputs).periodic();
    bool isOutside = false;
    for (int a = 0; a < 3; ++a) {
        obstacle.wraps[a] =
            settings.velocity[a] != 0 && 2 * inCells.reach()[a] + 8 < box.cells[a] ? periodic[a] : 0;
        periodic[a] -= obstacle.wraps[a];
        isOutside =
            isOutside || (obstacle.wraps[a] == 0 && std::fabs(inCells.center[a] - box.cells[a] / 2.0) >
                                                        inCells.reach()[a] + box.cells[a] / 2.0);
    }
    const bool mayFill = inCells.gapTo(vecCast<double>(box.cells) - Vec3d{0.5, 0.5, 0.5}) < 0 &&
                         inCells.gapTo({0.5, 0.5, 0.5}) < 0;
    if (mayFill && obstacle.voxelsAt(inCells, box.cells).count() == volumeOf(box.cells))
        throw InputError("flow.obstacle.size: the obstacle fills the whole box.");
    if (isOutside) obstacle.warnings.emplace_back("the obstacle lies outside the flow's box.");
    if (crossesPeriodicFace(inCells, box.cells, periodic))
        obstacle.warnings.emplace_back(
            "the obstacle is cut off at a periodic face: it does not come back in on the other side.");
    checkResolution(obstacle, inputs, box);
    return std::make_shared<Obstacle>(std::move(obstacle));
}

}  // namespace gyro
