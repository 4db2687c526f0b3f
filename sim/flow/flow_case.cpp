#include "sim/flow/flow_case.hpp"

#include <algorithm>
#include <array>

#include "sim/base/error.hpp"

// filledIn() leaves no key absent that is read here.
// NOLINTBEGIN(bugprone-unchecked-optional-access)
namespace gyro {
namespace {

struct CaseDefaults {
    Vec3d cells;
    double reynolds, duration;
    double courant;  ///< Such that the fastest fluid moves about a tenth of a cell a step.
    std::array<const char*, 6> sides;
};

const CaseDefaults& defaultsOf(FlowCase kind) {
    constexpr const char* kRing = "periodic";
    static constexpr std::array<CaseDefaults, 7> kCases{{
        {{128, 128, 1}, 1000, 60, 0.1, {"wall", "wall", "wall", "moving", "wall", "wall"}},
        {{128, 128, 128}, 1600, 20, 0.08, {kRing, kRing, kRing, kRing, kRing, kRing}},
        {{440, 82, 1}, 100, 120, 0.04, {"inflow", "outflow", "wall", "wall", kRing, kRing}},
        {{192, 96, 96}, 100, 40, 0.06, {"inflow", "outflow", "moving", "moving", "moving", "moving"}},
        {{256, 256, 1}, 50, 1, 0.02, {kRing, kRing, kRing, kRing, kRing, kRing}},
        {{8, 64, 1}, 10, 0, 0.08, {kRing, kRing, "wall", "wall", kRing, kRing}},
        {{64, 64, 1}, 100, 10, 0.05, {kRing, kRing, kRing, kRing, kRing, kRing}},
    }};
    return kCases.at(static_cast<std::size_t>(kind));
}

/// The obstacle's size is L, and one of size 1 leaves twice that to each wall.
constexpr double kTunnelHeight = 5;
/// Above this viscosity in lattice units, a wall's place depends on it.
constexpr double kMaxViscosity = 0.2;

/// The field and the force that give Hartmann's profile a speed of 1 in its centre.
void addHartmannDrive(const FlowSettings& flow, Vec3d& field, Vec3d& force) {
    const double h = flow.hartmann;
    field.y += h / std::sqrt(*flow.reynolds * *flow.magneticReynolds);
    force.x += (h > 1e-6 ? h / std::tanh(h / 2) : 2) / *flow.reynolds;
}

Side sideNamed(const std::string& name, std::size_t face) {
    if (name == "moving") return face < 2 ? Side::SlidesAlongY : Side::SlidesAlongX;
    return name == "wall"
               ? Side::Wall
               : (name == "inflow" ? Side::Inflow : (name == "outflow" ? Side::Outflow : Side::Periodic));
}

Launch3D launchOf(const FlowInputs& inputs, Int3 cells) {
    const FlowSettings& flow = inputs.flow;
    Launch3D launch{vecCast<int>(flow.threads.value_or(Vec3d{})),
                    vecCast<int>(flow.blocks.value_or(Vec3d{}))};
    if (!flow.threads && inputs.launch.threads)
        launch.threads = {static_cast<int>(std::min<std::int64_t>(*inputs.launch.threads, 1024)), 1, 1};
    if (!flow.blocks && inputs.launch.blocks) {
        const auto rows = std::min<std::int64_t>({*inputs.launch.blocks, cells.y, 65'535});
        launch.blocks = {1, static_cast<int>(rows),
                         static_cast<int>(std::min<std::int64_t>(*inputs.launch.blocks / rows, 65'535))};
    }
    return launch;
}

}  // namespace

FlowSettings filledIn(const FlowSettings& flow) {
    const CaseDefaults& usual = defaultsOf(flow.kind);
    FlowSettings filled = flow;
    filled.cells = flow.cells.value_or(usual.cells);
    filled.reynolds =
        flow.viscosity ? flow.speed * flow.length / *flow.viscosity : flow.reynolds.value_or(usual.reynolds);
    filled.duration = flow.duration.value_or(usual.duration);
    if (flow.kind == FlowCase::OrszagTang || flow.kind == FlowCase::Hartmann)
        filled.magneticReynolds = flow.magneticReynolds.value_or(*filled.reynolds);
    if (flow.kind == FlowCase::Hartmann && !flow.duration) {
        // Long enough for the start to fade to about 1e-5.
        filled.duration = 80 * std::max(*filled.reynolds, *filled.magneticReynolds) /
                          (kPi * kPi + std::min(square(flow.hartmann), 8 * flow.hartmann));
    }
    if (!flow.boundaries) {
        Words& sides = filled.boundaries.emplace(usual.sides.begin(), usual.sides.end());
        if (filled.cells->z == 1) sides[4] = sides[5] = "periodic";
    }
    return filled;
}

ObstacleSettings filledIn(const ObstacleSettings& given, const FlowSettings& flow) {
    const ObstacleSettings obstacle = given.enabled ? given : ObstacleSettings{};
    const bool isCylinder = flow.kind == FlowCase::Cylinder;
    const bool isTunnel = flow.kind == FlowCase::Tunnel;
    const FlowBox box = FlowBox::of(flow, obstacle);
    const Vec3d size = box.size();
    ObstacleSettings filled = obstacle;
    filled.enabled = obstacle.enabled || isCylinder || isTunnel;
    filled.shape = obstacle.shape.value_or(isCylinder ? ObstacleShape::Cylinder : ObstacleShape::Sphere);
    filled.size = obstacle.size.value_or(isCylinder || isTunnel ? 1 : std::min(size.x, size.y) / 4);
    const Vec3d usual =
        isCylinder ? Vec3d{2, 2, size.z / 2} : Vec3d{size.x / (isTunnel ? 4 : 2), size.y / 2, size.z / 2};
    filled.center = obstacle.center.value_or(box.low + usual);
    return filled;
}

FlowBox FlowBox::of(const FlowSettings& flow, const ObstacleSettings& obstacle) {
    const Vec3d cells = flow.cells.value_or(defaultsOf(flow.kind).cells);
    FlowBox box{vecCast<int>(cells), 1 / cells.x, {}, flow.origin, flow.length};
    switch (flow.kind) {
        case FlowCase::TaylorGreen:
        case FlowCase::OrszagTang: box.cellSize = kTwoPi / cells.x; break;
        case FlowCase::Cylinder: box.cellSize = 4.1 / cells.y; break;
        case FlowCase::Tunnel:
            box.cellSize = kTunnelHeight / (obstacle.enabled ? obstacle.size.value_or(1) : 1) / cells.y;
            break;
        case FlowCase::Hartmann:
            box.cellSize = 2 / cells.y;
            box.low.y = -1;
            break;
        default: break;
    }
    return box;
}

Solid solidOf(const FlowInputs& inputs, Vec3d meshExtent) {
    const ObstacleSettings obstacle = filledIn(inputs.obstacle, inputs.flow);
    const FlowBox box = FlowBox::of(inputs.flow, inputs.obstacle);
    const bool isWing = obstacle.file.empty() && obstacle.shape == ObstacleShape::Naca;
    const bool isMesh = isWing || !obstacle.file.empty();
    const Shape shape = isMesh ? Shape::Box : static_cast<Shape>(*obstacle.shape);
    Vec3d extent = isMesh ? meshExtent : obstacle.proportions;
    if (shape == Shape::Sphere) extent = {1, 1, 1};
    if (shape == Shape::Cylinder) extent.y = extent.x;
    const double size = inputs.flow.kind == FlowCase::Tunnel ? 1 : obstacle.size.value_or(1);
    Solid solid{obstacle.center.value_or(Vec3d{}),
                extent * (size / 2 / (isWing ? extent.x : std::max({extent.x, extent.y, extent.z}))),
                shape == Shape::Sphere ? Rotation{} : Rotation::fromAngles(obstacle.rotation), shape};
    if (box.isFlat()) solid.center.z = box.cellSize / 2;
    // In two dimensions, and in Schäfer and Turek's channel, a cylinder has no ends.
    if (shape == Shape::Cylinder && (box.isFlat() || inputs.flow.kind == FlowCase::Cylinder))
        solid.half.z = std::max(solid.half.z, box.size().z);
    return solid;
}

Int3 FlowSetup::periodic() const {
    const auto ring = [&](int face) { return faces.sides[face] == Side::Periodic ? 1 : 0; };
    return {ring(0), ring(2), ring(4)};
}

FlowSetup FlowSetup::of(const FlowInputs& inputs, std::optional<double> runningSpeed) {
    const FlowSettings flow = filledIn(inputs.flow);
    FlowSetup setup;
    const FlowBox& box = setup.box = FlowBox::of(flow, inputs.obstacle);
    setup.magnetic = flow.magneticReynolds.has_value();
    Vec3d field = setup.magnetic ? flow.meanField : Vec3d{};
    Vec3d force = flow.force;
    if (flow.kind == FlowCase::Hartmann) addHartmannDrive(flow, field, force);

    const double minReynolds = std::min(*flow.reynolds, flow.magneticReynolds.value_or(kInfinity));
    const ObstacleSettings obstacle = filledIn(inputs.obstacle, flow);
    const double towing =
        length(obstacle.velocity - Vec3d{flow.boundaries->front() == "inflow" ? 1.0 : 0, 0, 0});
    const double surfaceSpeed =
        std::max(length(obstacle.velocity), towing) + length(obstacle.spin) * solidOf(inputs).half.x;
    const double safe =
        std::min(defaultsOf(flow.kind).courant /
                     std::max({1.0, 1.5 * length(field), std::fabs(flow.wave), surfaceSpeed / 1.5}),
                 kMaxViscosity * minReynolds * box.cellSize);
    // The step is shortened a little, so that a whole number of them ends the run.
    const double steps =
        std::ceil(*flow.duration / (flow.courant.value_or(safe) * box.cellSize) * (1 - 1e-12));
    if (steps > 1e15) throw InputError("flow.duration: it would take {:.2g} steps. Shorten it.", steps);

    setup.speed = *flow.duration / steps / box.cellSize;
    if (!flow.courant && runningSpeed && *runningSpeed < 5 * safe && *runningSpeed > safe / 5)
        setup.speed = *runningSpeed;
    if (flow.courant && runningSpeed) setup.speed = *runningSpeed;
    setup.stepTime = setup.speed * box.cellSize;
    // A flow that has kept its step through an edit needs another number of them.
    setup.steps = std::max<std::int64_t>(1, std::llround(std::min(*flow.duration / setup.stepTime, 1e15)));

    const double diffusion = setup.speed / box.cellSize;
    // In two dimensions eddies do not break up, and those of a wake grow until the lattice cannot carry them.
    double subgrid = flow.subgrid;
    if (subgrid == 0 && flow.kind == FlowCase::Tunnel && box.isFlat() &&
        *flow.reynolds * box.cellSize > 160) {
        subgrid = 0.17;
        setup.warnings.emplace_back(
            "flow.subgrid: a wake in two dimensions would blow up on so coarse a grid, so 0.17 is used. Set "
            "a "
            "value above 0 to choose another.");
    }
    setup.fluid = {static_cast<float>(0.5 + 3 * diffusion / *flow.reynolds),
                   static_cast<float>(0.5 + 4 * diffusion / flow.magneticReynolds.value_or(1)),
                   static_cast<float>(square(subgrid)),
                   vecCast<float>(force * (setup.speed * setup.stepTime))};
    for (std::size_t face = 0; face < 6; ++face)
        setup.faces.sides[face] = sideNamed(flow.boundaries->at(face), face);
    setup.faces.speed = static_cast<float>(setup.speed);
    setup.faces.isParabolic = flow.kind == FlowCase::Cylinder;
    setup.faces.field = vecCast<float>(field * setup.speed);
    // The nudge would make a wing's lift ring, and a wing or a spin needs none.
    const bool breaksSymmetry =
        obstacle.spin != Vec3d{} || (obstacle.shape == ObstacleShape::Naca && obstacle.file.empty());
    setup.start = {flow.kind,
                   box.size(),
                   field,
                   flow.wave,
                   solidOf(inputs).center - box.low + Vec3d{1.5, 0, 0},
                   box.isFlat(),
                   setup.faces.sides[0] == Side::Inflow,
                   flow.kind == FlowCase::Cylinder,
                   (flow.kind == FlowCase::Tunnel || flow.kind == FlowCase::Cylinder) && !breaksSymmetry};
    setup.launch = launchOf(inputs, box.cells);

    if (diffusion / minReynolds > 5 * kMaxViscosity) {
        setup.warnings.push_back(
            fmt::format("flow.courant: {:.2g} is too long a step for so low a Reynolds number. Remove it, or "
                        "set it below {:.2g}.",
                        setup.speed, safe));
    } else if (minReynolds < *flow.reynolds && diffusion / *flow.reynolds < 1e-5 &&
               *flow.reynolds * box.cellSize < 1000) {
        setup.warnings.emplace_back(
            "flow.magnetic_reynolds: it needs so short a step that viscosity is lost in rounding. Raise it, "
            "or lower flow.reynolds.");
    }
    if (flow.kind == FlowCase::Cylinder && std::fabs(box.size().x / 22 - 1) > 0.05) {
        setup.warnings.push_back(
            fmt::format("flow.cells: the channel is {:.3g} diameters long, and Schäfer and Turek's is 22. "
                        "That takes {:.0f} cells along x.",
                        box.size().x, 22 / box.cellSize));
    }
    return setup;
}

void coarsen(FlowSettings& flow, double maxCells) {
    Vec3d cells = vecCast<double>(FlowBox::of(flow, {}).cells);
    if (cells.x * cells.y * cells.z <= maxCells) return;
    while (cells.x * cells.y * cells.z > std::max(maxCells, 1.0)) {
        for (int a = 0; a < 3; ++a) cells[a] = std::ceil(cells[a] / 2);
    }
    flow.cells = cells;
}

void checkFlow(const FlowSettings& given, const Checker& checker) {
    const FlowSettings flow = filledIn(given);
    const auto complain = [&](const char* name, std::string_view complaint) {
        checker.require(false, name, complaint);
    };
    const Vec3d cells = *flow.cells;
    const bool isVortex = flow.kind == FlowCase::TaylorGreen || flow.kind == FlowCase::OrszagTang;
    if (isVortex && (cells.y != cells.x || (cells.z != cells.x && cells.z != 1)))
        complain(
            "cells",
            fmt::format("this case is a square or a cube. Try [{0}, {0}, {0}] or [{0}, {0}, 1].", cells.x));
    if (flow.threads && (flow.threads->x * flow.threads->y * flow.threads->z > 1024 || flow.threads->z > 64))
        complain("threads", "a block has at most 1024 threads, and at most 64 along z.");

    if (flow.viscosity && !(*flow.reynolds >= 1e-3 && *flow.reynolds <= 1e12))
        complain("viscosity", fmt::format("with length and speed it gives a Reynolds number of {:.3g}, which "
                                          "must be from 0.001 to 1e12.",
                                          *flow.reynolds));

    const Words& sides = *flow.boundaries;
    if (sides.size() != 6) complain("boundaries", "needs six: low x, high x, low y, high y, low z, high z.");
    for (std::size_t face = 0; face < 6; ++face) {
        if ((sides[face] == "periodic") != (sides[face ^ 1] == "periodic"))
            complain("boundaries", "opposite faces are periodic together.");
        if ((sides[face] == "inflow" && (face != 0 || sides[1] != "outflow")) ||
            (sides[face] == "outflow" && face != 1))
            complain("boundaries", "the inflow is the first face, and needs the outflow as the second.");
    }
}

}  // namespace gyro
// NOLINTEND(bugprone-unchecked-optional-access)
