// The keys of the run, the particles, the field, the launch and the view, each declared once.

#include "sim/scene/parameter_builder.hpp"

namespace gyro {
namespace {

auto sourceIs(SourceShape shape) {
    return [shape](const Scene& scene) { return scene.particles.source == shape; };
}

// clang-format off
void addRun(ParameterList& list) {
    ParameterBuilder(list, "seed", "Seed", Effect::Restart, [](auto& scene) -> auto& { return scene.seed; })
        .within(0, 0x1p63).help("Decides the modes and the particles' starts. One seed gives one result.");

    using Run = RunSettings;
    const auto add = adderFor(list, "run", &Scene::run, Effect::Live);
    add("integrator", "Integrator", &Run::integrator).oneOf({"rk4", "nystrom", "boris"})
        .help("RK4 and Nyström are of fourth order, in four and three field passes a step. "
              "Boris is of second order, in one pass, and keeps energy exactly in a magnetic field.");
    add("steps_per_orbit", "Steps an orbit", &Run::stepsPerOrbit).within(1, 1e9).logSlider(2, 1000)
        .onlyIf([](const Scene& scene) { return !scene.run.steps; })
        .help("Sets the step where run.steps is absent: this many to a gyro-period, and at least a quarter as "
              "many to cross a correlation length. Absent: 64, or more where RK4 or Nyström would drift in energy.");
    add("duration", "Duration", &Run::duration).in(Unit::Second).within(kBriefest, kLongestTime).logSlider()
        .help("The time that simulate and render cover; the window runs on past it. Absent: 20 gyro-periods, or with no field, twice the time to pass the regions.");
    add("steps", "Steps", &Run::steps).within(1, 1e15).logSlider()
        .help("Equal steps in the duration. Absent: chosen from the gyro-period and the correlation length.");
}

void addParticles(ParameterList& list) {
    using P = ParticleSettings;
    const auto add = adderFor(list, "particles", &Scene::particles, Effect::Restart);
    const auto powerLaw = [](const Scene& scene) { return scene.particles.spectrum == Spectrum::PowerLaw; };
    const std::string file = "particles.file";
    add("species", "Species", &P::species).oneOf({"electron", "positron", "proton"}).replacedBy("particles.mass")
        .help("The kind of particle. For another, give mass and charge instead.");
    add("mass", "Mass", &P::mass).in(Unit::Kilogram).within(1e-40, 1e6).logSlider()
        .help("Rest mass, with charge, instead of a species.");
    add("charge", "Charge", &P::charge).in(Unit::Coulomb).within(-1e6, 1e6)
        .help("Signed charge, with mass, instead of a species.");
    add("count", "Count", &P::count).within(0, 1e15).logSlider(1, 1e7).replacedBy(file)
        .help("The number of particles.");
    add("energy", "Energy", &P::energy).in(Unit::Joule).within(0, kMaxEnergy).logSlider().replacedBy(file)
        .help("Kinetic energy: of every particle, at the low end of a power law, or kT of a thermal source.");
    add("spectrum", "Spectrum", &P::spectrum).oneOf({"single", "power-law", "thermal"}).replacedBy(file)
        .help("How energies are drawn. Thermal is the relativistic Maxwell-Jüttner distribution.");
    add("energy_max", "Highest energy", &P::energyMax).in(Unit::Joule).within(kMinEnergy, kMaxEnergy).logSlider()
        .replacedBy(file).onlyIf(powerLaw).help("The high end of a power law.");
    add("energy_index", "Energy index", &P::energyIndex).within(-4, 8).replacedBy(file).onlyIf(powerLaw)
        .help("A power law has dN/dE in proportion to E^-index.");
    add("source", "Source", &P::source).oneOf({"point", "beam", "ball", "box"}).replacedBy(file)
        .help("Where particles start. All but a beam send them equally in all directions.");
    add("position", "Position", &P::position).in(Unit::Metre).within(-kLongest, kLongest).replacedBy(file)
        .help("The source's centre.");
    add("direction", "Direction", &P::direction).replacedBy(file).onlyIf(sourceIs(SourceShape::Beam))
        .help("Where a beam points. Its length does not matter.");
    add("width", "Width", &P::width).in(Unit::Metre).within(0, kLongest).logSlider().replacedBy(file)
        .onlyIf(sourceIs(SourceShape::Beam)).help("A beam's diameter.");
    add("spread", "Spread", &P::spread).in(Unit::Radian).within(0, kPi).replacedBy(file)
        .onlyIf(sourceIs(SourceShape::Beam)).help("The half-angle of a beam's cone.");
    add("radius", "Radius", &P::radius).in(Unit::Metre).within(0, kLongest).logSlider().replacedBy(file)
        .onlyIf(sourceIs(SourceShape::Ball)).help("A ball's radius.");
    add("size", "Size", &P::size).in(Unit::Metre).within(0, kLongest).replacedBy(file)
        .onlyIf(sourceIs(SourceShape::Box)).help("A box's full edge lengths.");
    add("file", "File", &P::file)
        .help("A CSV file of starts, instead of a source: columns x,y,z,ux,uy,uz, with u = γv/c.");
    add("recycle", "Recycle", &P::recycle)
        .help("A particle that stops, leaves the bounds or outlives its lifetime starts again, so the source keeps shining.");
    add("bounds", "Bounds", &P::bounds).in(Unit::Metre).within(kShortest, kLongest).logSlider()
        .help("A particle this far from the source's centre has escaped. Absent: no bounds, or with recycling "
              "and no lifetime, just past the regions, or else 20 gyro-radii past the source.");
    add("lifetime", "Lifetime", &P::lifetime).in(Unit::Second).within(kBriefest, kLongestTime).logSlider()
        .help("A particle this old has ended. Absent: it never does.");
    add("release", "Release time", &P::release).in(Unit::Second).within(0, kLongestTime).logSlider()
        .help("Particles set out evenly over this time. Absent: all at once, or with recycling, over a lifetime "
              "or the time to reach the bounds.");
}

void addTurbulence(ParameterList& list) {
    using T = TurbulenceSettings;
    const auto add = adderFor(list, "field.turbulence", &Scene::turbulence, Effect::Rebuild);
    const std::string file = "field.turbulence.file";
    add("modes", "Modes", &T::modes).within(0, 1e7).logSlider(1, 1e5).replacedBy(file)
        .help("Plane waves, evenly spaced in log k. Each takes seven constants.");
    add("rms", "Strength", &T::rms).in(Unit::Tesla).within(0, kStrongestField).logSlider().replacedBy(file)
        .help("Root mean square of the turbulent field.");
    add("longest", "Longest wave", &T::longest).in(Unit::Metre).within(kShortest, kLongest).logSlider().replacedBy(file)
        .help("The longest wavelength.");
    add("shortest", "Shortest wave", &T::shortest).in(Unit::Metre).within(kShortest, kLongest).logSlider().replacedBy(file)
        .help("The shortest wavelength.");
    add("index", "Spectral index", &T::index).within(-4, 8).replacedBy(file)
        .help("The energy spectrum falls as k^-index: 5/3 is Kolmogorov's, 3/2 Kraichnan's.");
    add("bend_over", "Bend-over scale", &T::bendOver).in(Unit::Metre).within(0, kLongest).logSlider().replacedBy(file)
        .help("The spectrum turns over where k is one over this length. Zero is a pure power law.");
    add("geometry", "Geometry", &T::geometry).oneOf({"isotropic", "slab", "2d", "composite"}).replacedBy(file)
        .help("Wave vectors point anywhere, along the mean field, across it, or some along and some across. "
              "With no mean field the axis is z.");
    add("slab_share", "Slab share", &T::slabShare).within(0, 1).replacedBy(file)
        .onlyIf([](const Scene& scene) { return scene.turbulence.geometry == Geometry::Composite; })
        .help("The slab part's share of a composite field's energy.");
    add("file", "File", &T::file)
        .help("A CSV file of modes, instead of drawn ones: columns kx,ky,kz,bx,by,bz,phase, with B the sum of "
              "b cos(k·x + phase). They are used exactly as given.");
    add("placement", "Placement", &T::placement)
        .oneOf({"auto", "shared", "readonly", "global", "constant", "split", "literal", "texture", "tensor"})
        .help("Where the GPU keeps the modes' constants. Tensor takes them as operands of tensor cores, from Ampere on. Auto is the fastest on this card. The CPU ignores it.");
    add("trigonometry", "Trigonometry", &T::trigonometry).oneOf({"hardware", "library", "double"})
        .help("How cosines are taken: by the GPU's special unit (a polynomial on the CPU), by the single-precision "
              "library, or with the whole sum in double precision.");
}

void addField(ParameterList& list) {
    const auto uniform = adderFor(list, "field", &Scene::uniform, Effect::Rebuild);
    uniform("uniform", "Mean field", &UniformSettings::magnetic).in(Unit::Tesla).within(-kStrongestField, kStrongestField)
        .help("A uniform magnetic field. The parts of the field add up.");
    uniform("electric", "Electric field", &UniformSettings::electric).in(Unit::VoltPerMetre).within(-1e20, 1e20)
        .help("A uniform electric field.");

    addTurbulence(list);

    using D = DipoleSettings;
    const auto dipole = adderFor(list, "field.dipole", &Scene::dipole, Effect::Rebuild);
    dipole("strength", "Strength", &D::strength).in(Unit::Tesla).within(0, kStrongestField).logSlider()
        .help("The field on the equator at the body's radius. The default is the Earth's.");
    dipole("radius", "Radius", &D::radius).in(Unit::Metre).within(kShortest, kLongest).logSlider()
        .help("The body's radius. Inside it the field is uniform, as in a magnetised sphere.");
    dipole("absorbs", "Absorbs", &D::absorbs).help("A particle that enters the body stops there.");
    dipole("center", "Centre", &D::center).in(Unit::Metre).within(-kLongest, kLongest).help("The body's centre.");
    dipole("axis", "Axis", &D::axis).help("The direction of the field on the equator: north, for the Earth.");

    using M = MirrorSettings;
    const auto mirror = adderFor(list, "field.mirror", &Scene::mirror, Effect::Rebuild);
    mirror("strength", "Strength", &M::strength).in(Unit::Tesla).within(0, kStrongestField).logSlider()
        .help("The field at the centre of the bottle.");
    mirror("ratio", "Mirror ratio", &M::ratio).within(1, 1000).logSlider(1, 100)
        .help("The field in a throat over that at the centre.");
    mirror("length", "Length", &M::length).in(Unit::Metre).within(kShortest, kLongest).logSlider()
        .help("The distance between the two throats.");
    mirror("center", "Centre", &M::center).in(Unit::Metre).within(-kLongest, kLongest).help("The bottle's centre.");
    mirror("axis", "Axis", &M::axis).help("The direction of the field along the bottle.");
}

void addLaunch(ParameterList& list) {
    using L = LaunchSettings;
    const auto add = adderFor(list, "launch", &Scene::launch, Effect::Rebuild);
    add("points", "Points a thread", &L::points).within(1, 8)
        .help("Points that share each fetch of a mode: 1, 2, 4 or 8. Absent: tuned. No launch setting changes a result.");
    add("threads", "Threads a block", &L::threads).within(1, 0x1p31 - 1).logSlider(1, 1024)
        .help("Threads in a block of the GPU's mode sum, and as far as they fit, of its passes through a table and through regions. Absent: tuned.");
    add("blocks", "Blocks", &L::blocks).within(1, 0x1p31 - 1).logSlider(1, 1e5)
        .help("Blocks that stride over the points. Absent: as many as cover them once.");
}

void addView(ParameterList& list) {
    using V = ViewSettings;
    const auto add = adderFor(list, "view", &Scene::view, Effect::Live);
    add("colour", "Colour by", &V::colour).oneOf({"energy", "pitch", "field"})
        .help("Kinetic energy, pitch angle or field strength. A pixel shows the mean of its particles.");
    add("exposure", "Exposure", &V::exposure).within(-4, 4).help("Stops above or below the automatic exposure.");
    add("bloom", "Glow", &V::bloom).within(0, 1).help("How far bright places glow into their surroundings.");
    add("trails", "Trails", &V::trails).within(0, 1024).logSlider(1, 1024).help("How many particles leave a trail.");
    add("field_lines", "Field lines", &V::fieldLines).within(0, 256).logSlider(1, 256)
        .help("How many field lines are traced through the cloud.");
    const auto glows = [](const Scene& scene) { return !scene.regions.empty(); };
    add("particles", "Particles", &V::particles).within(0, 1).onlyIf(glows)
        .help("The brightness of the particles themselves, beside the light that they make.");
    add("afterglow", "Afterglow", &V::afterglow).within(1, 1000).logSlider(1, 1000).onlyIf(glows)
        .help("The steps over which a secondary's flash fades.");
    add("light_flight", "Light flight", &V::lightFlight).within(0, 2).onlyIf(glows)
        .help("How far a flash is drawn to travel in its own direction as it fades, in radii of the view. It shows "
              "cones and fans, and changes no result.");
    const auto flows = [](const Scene& scene) { return scene.flow.enabled; };
    add("flow", "Show", &V::flow).oneOf({"speed", "vorticity", "pressure", "current"}).onlyIf(flows)
        .help("What the flow's slice and volume show. A flow with no field shows its vorticity for the current.");
    add("slice", "Slice across", &V::slice).oneOf({"none", "x", "y", "z"}).onlyIf(flows)
        .help("The axis that a slice of the flow cuts. A two-dimensional flow is always shown.");
    add("slice_place", "Slice at", &V::slicePlace).within(0, 1).onlyIf(flows).help("How far through the box the slice lies.");
    add("volume", "Volume", &V::volume).within(0, 1).onlyIf(flows).help("How densely the whole flow glows where the quantity is large.");
    add("vortices", "Vortices", &V::vortices).within(0, 1).onlyIf(flows)
        .help("Shows surfaces of the Q criterion, coloured by speed: none at 0, and ever weaker vortices up to 1.");
    add("guides", "Guides", &V::guides).help("Shows the scale bar, the axes, the legend and the outlines of regions.");
    add("azimuth", "Azimuth", &V::azimuth).in(Unit::Radian).within(-kTwoPi, kTwoPi)
        .help("The camera's angle about z, from the x axis.");
    add("elevation", "Elevation", &V::elevation).in(Unit::Radian).within(-kPi / 2, kPi / 2)
        .help("The camera's angle above the x-y plane.");
    add("zoom", "Zoom", &V::zoom).within(1e-3, 1e6).logSlider(0.1, 100).help("Magnification; 1 fits the cloud.");
}
// clang-format on

}  // namespace

std::span<const Parameter> parameters() {
    static const ParameterList all = [] {
        ParameterList list;
        for (const auto add : {addRun, addParticles, addField, addTableParameters, addEmissionParameters,
                               addFlowParameters, addLaunch, addView})
            add(list);
        return list;
    }();
    return all;
}

}  // namespace gyro
