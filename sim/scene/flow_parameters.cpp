// The keys of [flow] and [flow.obstacle], each declared once.

#include "sim/flow/flow_case.hpp"
#include "sim/scene/parameter_builder.hpp"

namespace gyro {
namespace {

bool isConducting(const Scene& scene) {
    return filledIn(scene.flow).magneticReynolds.has_value();
}

// clang-format off
void addFlow(ParameterList& list) {
    using F = FlowSettings;
    const auto fixed = adderFor(list, "flow", &Scene::flow, Effect::Restart);
    const auto live = adderFor(list, "flow", &Scene::flow, Effect::Live);
    fixed("case", "Case", &F::kind).oneOf({"cavity", "taylor-green", "cylinder", "tunnel", "orszag-tang", "hartmann", "box"})
        .help("Sets the box, its walls and how the flow starts. Lengths are in its L, speeds in its U and times in L/U.");
    fixed("cells", "Cells", &F::cells).whole().within(1, 1e6)
        .help("Cubic cells along x, y and z. One in z makes the flow two-dimensional. Absent: the case's own.");
    live("reynolds", "Reynolds", &F::reynolds).within(1e-3, 1e12).logSlider(1, 1e6).help("UL/ν. Absent: the case's own.");
    live("duration", "Duration", &F::duration).within(1e-9, 1e12).logSlider()
        .help("The time that simulate and render cover, in L/U, where the scene has no particles. Absent: the case's own.");
    live("subgrid", "Subgrid model", &F::subgrid).within(0, 1)
        .help("Smagorinsky's constant, for eddies smaller than a cell: 0.1 to 0.17 is usual, and 0 is off.");
    live("magnetic_reynolds", "Magnetic Re", &F::magneticReynolds).within(1e-3, 1e12).logSlider(1, 1e5)
        .help("UL/η. It makes the fluid conduct. Absent: it does not, but in orszag-tang and hartmann it equals reynolds.");
    fixed("hartmann", "Hartmann", &F::hartmann).within(0, 1e4).logSlider(0.1, 100)
        .onlyIf([](const Scene& scene) { return scene.flow.kind == FlowCase::Hartmann; })
        .help("The Hartmann number, which sets the field across the channel.");
    fixed("mean_field", "Mean field", &F::meanField).within(-1e3, 1e3).onlyIf(isConducting)
        .help("A uniform field that is added at the start and that walls hold, as its Alfvén speed in U.");
    live("force", "Body force", &F::force).within(-1e6, 1e6).help("A uniform force on the fluid's mass, in U²/L.");
    fixed("wave", "Shear wave", &F::wave).within(-10, 10).help("Starts one wave of this speed, with its motion along y and its length along x.");
    fixed("boundaries", "Boundaries", &F::boundaries).oneOf({"periodic", "wall", "moving", "inflow", "outflow"})
        .help("The six faces: low x, high x, low y, high y, low z, high z. A moving wall slides at U along x, or if it is "
              "an x face, along y. Absent: the case's own.");
    live("tracers", "Tracers", &F::tracers).within(0, 1e9).logSlider(1, 1e6).help("Passive points that the flow carries.");
    live("frames", "VTK frames", &F::frames).within(0, 9999).logSlider(1, 1000)
        .help("VTK files that simulate writes through the run. Absent: 10, or as few as keep them under 200 MB.");

    fixed("storage", "Storage", &F::storage).oneOf({"fp32", "fp16"})
        .help("How populations are held. fp16 halves the memory and the traffic, and keeps three digits. Arithmetic is in fp32.");
    fixed("ghost", "Ghost layers", &F::ghost).whole().within(0, 64)
        .help("Layers of cells around the grids of velocity and field, on all axes or on each. They change the memory's layout and no result.");
    fixed("courant", "Courant", &F::courant).within(1e-9, 0.4).logSlider(0.005, 0.2)
        .help("The cells that U covers in a step. Errors of compressibility go with its square. Absent: 0.02 to 0.1 by the "
              "case, and less at a low Reynolds number.");
    live("threads", "Block", &F::threads).whole().within(1, 1024)
        .help("The threads of a block along x, y and z. Absent: launch.threads along x, or 256 in rows of whole warps.");
    live("blocks", "Blocks", &F::blocks).whole().within(1, 65'535)
        .help("The blocks that stride over the cells. Absent: launch.blocks over y and z, or as many as cover them once.");

    live("length", "L", &F::length).in(Unit::Metre).within(kShortest, kLongest).logSlider().help("L in the particles' world.");
    live("speed", "U", &F::speed).in(Unit::Speed).within(1e-20, kLightSpeed).logSlider().help("U in the particles' world.");
    live("field", "Unit of B", &F::field).in(Unit::Tesla).within(0, kStrongestField).logSlider().onlyIf(isConducting)
        .help("The field whose Alfvén speed is U. The flow's B, and its E = -u×B, are a part of the particles' field.");
    live("origin", "Origin", &F::origin).in(Unit::Metre).within(-kLongest, kLongest).help("Where the flow's origin lies in the particles' world.");
    live("time_scale", "Time scale", &F::timeScale).within(1e-20, 1e30).logSlider()
        .help("How much faster than the particles' clock the flow runs; 1 is physical.");
}

void addObstacle(ParameterList& list) {
    using O = ObstacleSettings;
    const auto add = adderFor(list, "flow.obstacle", &Scene::obstacle, Effect::Live);
    const std::string file = "flow.obstacle.file";
    const auto hasFlow = [](const Scene& scene) { return scene.flow.enabled; };
    add("shape", "Shape", &O::shape).oneOf({"box", "sphere", "cylinder"}).replacedBy(file).onlyIf(hasFlow)
        .help("A cylinder's axis is its own z. Absent: a sphere, or in the case cylinder, that.");
    add("file", "Mesh", &O::file).onlyIf(hasFlow).help("An STL or OBJ file, instead of a shape.");
    add("center", "Centre", &O::center).within(-1e6, 1e6).onlyIf(hasFlow).help("The centre of its bounding box, in L. Absent: as suits the case.");
    add("size", "Size", &O::size).within(1e-6, 1e6).logSlider().onlyIf(hasFlow)
        .help("Its longest edge, in L. In the tunnel that is L itself, and the tunnel is 5 / size high. Absent: 1 there and "
              "in cylinder, or else a quarter of the box.");
    add("proportions", "Proportions", &O::proportions).within(1e-9, 1e9).replacedBy(file).onlyIf(hasFlow)
        .help("The ratios of a box's edges. A cylinder takes the first for its diameter, and the last for its length.");
    add("rotation", "Rotation", &O::rotation).in(Unit::Radian).within(-1e3, 1e3).onlyIf(hasFlow)
        .help("Turns it about its centre: around x, then y, then z.");
}
// clang-format on

}  // namespace

void addFlowParameters(ParameterList& list) {
    addFlow(list);
    addObstacle(list);
}

}  // namespace gyro
