#include "sim/flow/flow_settings.hpp"

#include "sim/flow/flow_case.hpp"
#include "sim/geometry/naca.hpp"

namespace gyro {
namespace {

// clang-format off
Keys<FlowSettings> declareFlowKeys() {
    Keys<FlowSettings> keys(Effect::Live);
    using F = FlowSettings;
    const auto isConducting = [](const F& flow) { return filledIn(flow).magneticReynolds.has_value(); };

    keys.add("case", "Case", &F::kind).onEdit(Effect::Restart).oneOf({"cavity", "taylor-green", "cylinder", "tunnel", "orszag-tang", "hartmann", "box"})
        .help("Sets the box, its walls and how the flow starts. Each case defines a length L and a speed U, such as a cavity's width "
              "and its lid's speed. The flow's lengths are in units of L, its speeds in U and its times in L/U.");
    keys.add("cells", "Cells", &F::cells).onEdit(Effect::Restart).whole().within(1, 1e6)
        .help("Cubic cells along x, y and z. One in z makes the flow two-dimensional. Default: the case's own.");
    keys.add("reynolds", "Reynolds", &F::reynolds).within(1e-3, 1e12).logSlider(1, 1e6).replacedBy("viscosity").help("UL/ν. Default: the case's own.");
    keys.add("viscosity", "Viscosity", &F::viscosity).absentIs("by Reynolds").within(1e-30, 1e30).logSlider(1e-7, 1e-2)
        .help("The kinematic viscosity in m²/s, instead of reynolds. The Reynolds number is then speed × length / viscosity. Air has "
              "1.5e-5, and water 1e-6.");
    keys.add("duration", "Duration", &F::duration).within(1e-9, 1e12).logSlider()
        .help("The time that simulate and render cover, in L/U, where the scene has no particles. Default: the case's own.");
    keys.add("subgrid", "Subgrid model", &F::subgrid).within(0, 1)
        .help("Smagorinsky's constant, which models eddies smaller than a cell. 0.1 to 0.17 is usual. At 0 the model is off, except "
              "that a coarse two-dimensional tunnel uses 0.17 and warns.");
    keys.add("magnetic_reynolds", "Magnetic Re", &F::magneticReynolds).within(1e-3, 1e12).logSlider(1, 1e5)
        .help("UL/η. It makes the fluid conduct. Default: it does not, but in orszag-tang and hartmann it equals reynolds.");
    keys.add("hartmann", "Hartmann", &F::hartmann).onEdit(Effect::Restart).within(0, 1e4).logSlider(0.1, 100)
        .onlyIf([](const F& flow) { return flow.kind == FlowCase::Hartmann; })
        .help("The Hartmann number, which sets the field across the channel.");
    keys.add("mean_field", "Uniform B", &F::meanField).onEdit(Effect::Restart).within(-1e3, 1e3).onlyIf(isConducting)
        .help("A uniform field that is added at the start and that walls hold, as its Alfvén speed in U.");
    keys.add("force", "Body force", &F::force).within(-1e6, 1e6).help("A uniform force on the fluid's mass, in U²/L.");
    keys.add("wave", "Shear wave", &F::wave).onEdit(Effect::Restart).within(-10, 10)
        .help("Adds a shear wave at the start: a velocity along y of this amplitude, in units of U, which varies as one period of a "
              "sine along x.");
    keys.add("boundaries", "Boundaries", &F::boundaries).onEdit(Effect::Restart).oneOf({"periodic", "wall", "moving", "inflow", "outflow"})
        .help("The six faces: low x, high x, low y, high y, low z, high z. A moving wall slides at U along x, or if it is "
              "an x face, along y. Default: the case's own.");
    keys.add("tracers", "Tracers", &F::tracers).within(0, 1e9).logSlider(1, 1e6).help("Passive points that the flow carries.");
    keys.add("frames", "VTK frames", &F::frames).within(0, 9999).logSlider(1, 1000)
        .help("How many VTK files simulate writes during the run. Default: as many as fit in 200 MB, from 1 to 10.");

    keys.add("units", "Results in", &F::units).oneOf({"case", "si"}).help("The units of the result files: the case's L and U, or SI units by length, speed and density.");
    keys.add("density", "Density", &F::density).in(Unit::Density).within(1e-30, 1e30).logSlider(0.01, 1e4).help("The fluid's, for forces and pressures in SI units.");

    keys.add("storage", "Storage", &F::storage).onEdit(Effect::Restart).oneOf({"fp32", "fp16"})
        .help("How the moments are held. fp16 halves the memory and the traffic, and keeps three digits. Arithmetic is in fp32.");
    keys.add("ghost", "Ghost layers", &F::ghost).onEdit(Effect::Restart).whole().within(0, 64)
        .help("Layers of cells around the grids of velocity and field, on all axes or on each. They change the memory's layout and no result.");
    keys.add("courant", "Courant", &F::courant).onEdit(Effect::Restart).within(1e-9, 0.4).logSlider(0.005, 0.2)
        .help("The cells that U covers in a step. Errors of compressibility go with its square. Default: 0.02 to 0.1 by the "
              "case, and less at a low Reynolds number.");
    keys.add("threads", "Block", &F::threads).role(Role::Method).whole().within(1, 1024)
        .help("The size in cells of the tile that one GPU block updates, along x and y. The third number multiplies the second. "
              "Default: launch.threads by 1 if that is set, or else 32 by 16 (32 by 8 in a conducting fluid).");
    keys.add("blocks", "Blocks", &F::blocks).role(Role::Method).whole().within(1, 65'535)
        .help("The number of GPU blocks along x, y and z. Along x and y the blocks stride over the tiles; along z each takes a share of "
              "the layers. Default: launch.blocks spread over y and z if that is set, or else one block for each tile and 32 layers.");

    keys.add("length", "L", &F::length).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider().help("L in the particles' world, and for results in SI units.");
    keys.add("speed", "U", &F::speed).in(Unit::Speed).within(1e-20, kLightSpeed).logSlider().help("U in the particles' world, and for results in SI units.");
    keys.add("field", "Unit of B", &F::field).in(Unit::Tesla).within(0, kMaxMagneticField).logSlider().onlyIf(isConducting)
        .help("The field whose Alfvén speed is U. The flow's B, and its E = -u×B, are a part of the particles' field.");
    keys.add("origin", "Origin", &F::origin).in(Unit::Metre).within(-kMaxLength, kMaxLength).help("Where the flow's origin lies in the particles' world.");
    keys.add("time_scale", "Time scale", &F::timeScale).within(1e-20, 1e30).logSlider()
        .help("How much faster than the particles' clock the flow runs; 1 is physical.");
    keys.check(checkFlow);
    return keys;
}
// clang-format on

}  // namespace

const Keys<FlowSettings>& flowKeys() {
    static const Keys<FlowSettings> keys = declareFlowKeys();
    return keys;
}

namespace {

// clang-format off
Keys<ObstacleSettings> declareObstacleKeys() {
    Keys<ObstacleSettings> keys(Effect::Live);
    using O = ObstacleSettings;
    const std::string file = "file";

    keys.add("shape", "Shape", &O::shape).oneOf({"box", "sphere", "cylinder", "naca"}).replacedBy(file)
        .help("A cylinder's axis is its own z. A naca wing has its chord along x and its span along z. Default: a cylinder if flow.case is cylinder, or else a sphere.");
    keys.add("profile", "Profile", &O::profile).onlyIf([](const O& own) { return own.shape == ObstacleShape::Naca && own.file.empty(); })
        .help("NACA's four digits: the camber in percent of the chord, its place in tenths, and the thickness in percent.");
    keys.add("file", "Mesh", &O::file).file(".stl .obj").help("An STL or OBJ file, instead of a shape.");
    keys.add("center", "Centre", &O::center).within(-1e6, 1e6).help("The centre of its bounding box, in L. Default: as suits the case.");
    keys.add("size", "Size", &O::size).within(1e-6, 1e6).logSlider()
        .help("The obstacle's longest edge, or a wing's chord, in units of L. In the tunnel case the obstacle is always L long, and "
              "size instead makes the tunnel 5 / size high. Default: 1 in the tunnel and cylinder cases, or else a quarter of the box's "
              "width or height, whichever is less.");
    keys.add("proportions", "Proportions", &O::proportions).within(1e-9, 1e9).replacedBy(file)
        .help("The ratios of a box's edges. A cylinder takes the first for its diameter, and the last for its length. A wing takes them for its chord and its span.");
    keys.add("rotation", "Rotation", &O::rotation).in(Unit::Radian).within(-1e3, 1e3)
        .help("Turns it about its centre: around x, then y, then z. A negative angle around z lifts a wing towards +y.");
    keys.add("velocity", "Velocity", &O::velocity).within(-100, 100).help("It is towed at this velocity, in U.");
    keys.add("spin", "Spin", &O::spin).within(-1e3, 1e3).help("It turns about its centre, around x, y and z, in radians for each L/U.");
    keys.add("reference_area", "Reference area", &O::referenceArea).within(1e-12, 1e12).logSlider(0.01, 10)
        .help("For cd and cl: in L², or in two dimensions in L. Default: a wing's planform, or else the frontal area before any rotation.");
    keys.check([](const O& own, const Checker& checker) {
        checker.require(isNacaProfile(own.profile), "profile", "needs four digits in quotes, such as \"2412\". A wing needs a thickness, and a camber needs its place.");
    });
    return keys;
}
// clang-format on

}  // namespace

const Keys<ObstacleSettings>& obstacleKeys() {
    static const Keys<ObstacleSettings> keys = declareObstacleKeys();
    return keys;
}

const Keys<FlowProbe>& flowProbeKeys() {
    static const Keys<FlowProbe> keys = [] {
        Keys<FlowProbe> own(Effect::Live);
        own.add("position", "Position", &FlowProbe::position)
            .within(-1e6, 1e6)
            .help("Where probes.csv follows the velocity and the pressure, in L.");
        return own;
    }();
    return keys;
}

}  // namespace gyro
