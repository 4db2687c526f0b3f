#include "app/model/new_things.hpp"

#include <ranges>

#include "app/model/flow_edits.hpp"
#include "app/model/list_edits.hpp"
#include "app/model/region_edits.hpp"
#include "app/model/table_edits.hpp"
#include "sim/base/rotation.hpp"
#include "sim/particles/species.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {
namespace {

/// A new field bends the beam, and a new beam is bent by the field, into a circle of this share of the view.
constexpr double kOrbitShare = 0.4;

/// The scene's first source, or else electrons of a classroom tube.
SourceSettings modelSource(const Scene& scene) {
    SourceSettings tube;
    tube.energy = 250 * kElectronVolt;
    return scene.hasParticles() ? scene.source(0) : tube;
}

/// p/q, with its sign, in T m.
double rigidityOf(const SourceSettings& source) {
    const Species species = speciesOf(source);
    const double kinetic = std::max(energyOf(source), kElectronVolt) / species.restEnergy();
    return momentumFor(kinetic) * species.mass * kLightSpeed /
           (species.charge != 0 ? species.charge : kElementaryCharge);
}

double teslaFor(const Scene& scene, const Surroundings& around) {
    return around.tesla > 0 ? around.tesla
                            : std::fabs(rigidityOf(modelSource(scene))) / (kOrbitShare * around.radius);
}

/// It deflects the beam, and does not stop it.
double voltsFor(const Scene& scene) {
    return tidied(0.3 * std::max(energyOf(modelSource(scene)) / kElectronVolt, 10.0), Unit::Volt, 1);
}

double lengthOf(const Surroundings& around, double share) {
    return tidied(share * around.radius, Unit::Metre, 1);
}

Vec3d onGrid(Vec3d point, const Surroundings& around) {
    const double step = lengthOf(around, 0.04);
    for (int a = 0; a < 3; ++a) point[a] = std::round(point[a] / step) * step + 0.0;
    return point;
}

/// Where the beam gets to within the view, or in half a turn, and its heading as its own z.
Pose onBeam(const Scene& scene, const Surroundings& around, double share) {
    const SourceSettings source = modelSource(scene);
    if (!scene.hasParticles() || source.source != SourceShape::Beam)
        return {onGrid(around.center + Vec3d{0.8 * share * around.radius, 0, 0}, around),
                rotationAlong({1, 0, 0})};
    const Vec3d axis = unit(around.magnetic);
    const double curvature = -length(around.magnetic) / rigidityOf(source);
    const double path = share * std::min(1.6 * around.radius, kPi / std::fabs(curvature));
    Vec3d x = source.position;
    constexpr int kPieces = 32;
    for (int i = 0; i < kPieces; ++i)
        x += turned(unit(source.direction), axis, curvature * path * (i + 0.5) / kPieces) * (path / kPieces);
    return {onGrid(x, around), rotationAlong(turned(unit(source.direction), axis, curvature * path))};
}

/// Beside the way of the particles.
Vec3d aside(const Scene& scene, const Surroundings& around) {
    const Pose way = onBeam(scene, around, 0.5);
    return onGrid(way.center + way.rotation.y * (0.35 * around.radius), around);
}

std::string addSource(Scene& scene, const Surroundings& around, SourceShape shape) {
    const SourceSettings model = modelSource(scene);
    SourceSettings source;
    source.species = model.species;
    source.mass = model.mass;
    source.charge = model.charge;
    source.count = std::min(model.count, source.count);
    source.energy = energyOf(model);
    source.source = shape;
    source.position = onGrid(around.center, around);
    source.radius = lengthOf(around, 0.2);
    if (!scene.hasParticles() && around.tesla > 0) {
        const double momentum =
            kElementaryCharge * around.tesla * kOrbitShare * around.radius / (kElectronMass * kLightSpeed);
        source.energy = tidied(kineticOf({momentum, 0, 0}) * Species{}.restEnergy(), Unit::Joule, 2);
    }
    if (shape == SourceShape::Beam) {
        // It crosses the view, or circles about its middle.
        const Rotation field = rotationAlong(around.magnetic);
        const double orbit = rigidityOf(source) / length(around.magnetic);
        source.direction = field.x;
        source.position =
            onGrid(around.center + (std::fabs(orbit) < around.radius ? field.y * orbit
                                                                     : field.x * (-0.8 * around.radius)),
                   around);
        source.width = lengthOf(around, 0.015);
    }
    source.recycle = true;
    source.bounds = lengthOf(around, 2.8);
    const double speed =
        length(velocityOf({momentumFor(source.energy / speciesOf(source).restEnergy()), 0, 0}));
    if (!scene.hasParticles() && !scene.run.duration && !scene.run.steps && speed > 0)
        scene.run.duration = tidied(4 * around.radius / speed, Unit::Second, 1);
    if (scene.hasParticles()) scene.view.colour.reset();
    scene.sources.push_back(source);
    return scene.sourceKey(scene.sourceCount() - 1);
}

std::string addPart(Scene& scene, const Surroundings& around, const std::string& type) {
    const std::string path = fmt::format("field.part.{}", scene.field.parts.size());
    const auto set = [&](const char* name, const Value& value) {
        parameterFor(path + "." + name, scene).set(scene, value);
    };
    const auto setRound = [&](const char* name, double value) {
        set(name, tidied(value, parameterFor(path + "." + name, scene).unit, 2));
    };
    const double tesla = teslaFor(scene, around);
    const double size = lengthOf(around, 0.3);
    const Vec3d beside = aside(scene, around);
    set("type", parseValue(parameterFor(path + ".type"), type));
    fitToView(scene, path, onGrid(around.center, around), around.radius, tesla);
    if (type == "uniform") {
        set("shape", static_cast<std::int64_t>(Shape::Box));
        set("size", Vec3d{4, 4, 1} * size);
        set("b", Vec3d{0, 0, tidied(tesla, Unit::Tesla, 2)});
    } else if (type == "loop" || type == "solenoid") {
        const double radius = lengthOf(around, type == "loop" ? 1 : 0.6);
        set("radius", radius);
        set("turns", 100.0);
        setRound("current",
                 tesla * std::hypot(2 * radius, type == "loop" ? 0 : 4 * size) / (100 * kVacuumPermeability));
    } else if (type == "wire") {
        set("center", beside);
        setRound("current", tesla * kTwoPi * size / kVacuumPermeability);
    } else if (type == "magnet") {
        set("center", beside);
        set("size", Vec3d{0.5, 0.5, 1} * size);
        setRound("polarization", 30 * tesla);
    } else if (type == "dipole") {
        set("center", beside);
        set("radius", size / 2);
        setRound("strength", 8 * tesla);
    } else if (type == "charge") {
        set("center", beside);
        setRound("charge", voltsFor(scene) * size / kCoulombConstant);
    }
    return path;
}

std::string addHelmholtzCoils(Scene& scene, const Surroundings& around) {
    const double radius = lengthOf(around, 1);
    const double current = tidied(
        teslaFor(scene, around) * radius / (std::pow(0.8, 1.5) * 100 * kVacuumPermeability), Unit::Ampere, 2);
    std::string path;
    for (const double side : {-0.5, 0.5}) {
        path = addPart(scene, around, "loop");
        scene.field.parts.back().center.z += side * radius;
        scene.field.parts.back().name = side < 0 ? "lower coil" : "upper coil";
        parameterFor(path + ".current", scene).set(scene, current);
        makeNameUnique(scene, path);
    }
    return path;
}

std::string addUniformField(Scene& scene, const Surroundings& around) {
    if (scene.field.uniform.magnetic == Vec3d{})
        scene.field.uniform.magnetic.z = tidied(teslaFor(scene, around), Unit::Tesla, 2);
    return "field";
}

std::string addTurbulence(Scene& scene, const Surroundings& around) {
    TurbulenceSettings& waves = scene.field.turbulence;
    if (waves == TurbulenceSettings{}) {
        waves.modes = 128;
        waves.rms = tidied(teslaFor(scene, around) * (around.tesla > 0 ? 0.3 : 1), Unit::Tesla, 1);
        waves.longest = lengthOf(around, 4);
        waves.shortest = waves.longest / 50;
    }
    waves.enabled = true;
    return "field.turbulence";
}

std::string addRegion(Scene& scene, RegionSettings region, const char* name) {
    const std::string path = fmt::format("region.{}", scene.regions.size());
    region.name = name;
    scene.regions.push_back(std::move(region));
    makeNameUnique(scene, path);
    return path;
}

RegionSettings electrodeAt(Vec3d center, const Surroundings& around, double volts) {
    RegionSettings region = newRegion(center, 0.5 * around.radius);
    region.rate = 0;
    region.voltage = volts;
    return region;
}

std::string addElectrode(Scene& scene, const Surroundings& around) {
    RegionSettings ball = electrodeAt(aside(scene, around), around, voltsFor(scene));
    ball.shape = Shape::Sphere;
    return addRegion(scene, ball, "electrode");
}

std::string addPlates(Scene& scene, const Surroundings& around) {
    const Pose way = onBeam(scene, around, 0.4);
    const double size = lengthOf(around, 0.4);
    std::string path;
    for (const double side : {-1.0, 1.0}) {
        RegionSettings plate = electrodeAt({}, around, side * voltsFor(scene) / 2);
        plate.center = way.center + way.rotation.y * (0.3 * side * size);
        plate.size = Vec3d{1, 0.05, 1} * size;
        plate.rotation = tidyAnglesOf(way.rotation);
        path = addRegion(scene, plate, side > 0 ? "upper plate" : "lower plate");
    }
    return path;
}

std::string addMatter(Scene& scene, const Surroundings& around, const std::string& material,
                      const char* name) {
    const bool isHole = material == "vacuum" && !scene.regions.empty();
    RegionSettings region = newRegion(scene.hasParticles() && scene.source(0).source == SourceShape::Beam
                                          ? onBeam(scene, around, 0.6).center
                                          : around.center,
                                      around.radius);
    if (isHole) {
        const Solid host = solidOf(scene.regions.back());
        region = newRegion(host.center, length(host.half));
    }
    if (!material.empty()) region.rate = 0;
    region.material = material;
    return addRegion(scene, region, name);
}

std::string addDetector(Scene& scene, const Surroundings& around, DetectorShape shape) {
    const Pose way = onBeam(scene, around, 1);
    const double side = lengthOf(around, 0.5);
    DetectorSettings detector{
        {}, "screen", shape, way.center, tidyAnglesOf(way.rotation), {side, side, 0}, lengthOf(around, 0.8)};
    if (shape == DetectorShape::Sphere) {
        detector.name = "sphere";
        detector.center = modelSource(scene).position;
        detector.rotation = {};
    }
    scene.detectors.push_back(detector);
    const std::string path = fmt::format("detector.{}", scene.detectors.size() - 1);
    makeNameUnique(scene, path);
    return path;
}

/// It covers the last region of matter.
std::string addDoseMap(Scene& scene, const Surroundings& around) {
    const auto isMatter = [](const RegionSettings& region) { return region.hasMaterial(); };
    if (std::ranges::none_of(scene.regions, isMatter)) addMatter(scene, around, "water", "water");
    const Solid host = solidOf(*std::ranges::find_if(scene.regions | std::views::reverse, isMatter));
    scene.doses.push_back({"dose", host.center, host.reach() * 2, {33, 33, 33}});
    scene.view.fieldSlice = FieldQuantity::Dose;
    const std::string path = fmt::format("dose.{}", scene.doses.size() - 1);
    makeNameUnique(scene, path);
    return path;
}

/// Particles get a flow that carries a field, and any other scene a wind tunnel.
std::string addFluid(Scene& scene, const Surroundings& around) {
    if (scene.flow == FlowSettings{}) {
        addFlow(scene, around.center, around.radius, around.step);
        if (!scene.hasParticles()) switchCase(scene, FlowCase::Tunnel);
        if (around.tesla > 0) scene.flow.field = tidied(around.tesla, Unit::Tesla, 1);
    }
    scene.flow.enabled = true;
    return "flow";
}

std::vector<NewThing> listNewThings() {
    const auto with = [](auto add, const auto&... arguments) {
        return [=](Scene& scene, const Surroundings& around) { return add(scene, around, arguments...); };
    };
    std::vector<NewThing> all{
        {"Particles", "Gun", "A narrow beam that flows all the time.", with(addSource, SourceShape::Beam)},
        {"Particles", "Point source", "Particles that leave one point in all directions.",
         with(addSource, SourceShape::Point)},
        {"Particles", "Cloud", "Particles that start throughout a ball.", with(addSource, SourceShape::Ball)},
        {"Fields", "Uniform field", "Constant B and E everywhere.", addUniformField},
        {"Fields", "Helmholtz coils", "Two loops one radius apart, with a nearly uniform B between them.",
         addHelmholtzCoils}};
    const std::map<std::string, std::string> labels{
        {"uniform", "Field in a box"}, {"mirror", "Magnetic bottle"}, {"table", "Table from a file"}};
    for (const Section& type : partKeys()) {
        std::string label = labels.contains(type.type) ? labels.at(type.type) : type.type;
        label.front() = static_cast<char>(std::toupper(label.front()));
        all.push_back({"Fields", label, type.help, with(addPart, type.type)});
    }
    all.insert(
        all.end(),
        {{"Fields", "Turbulence", "A tangled B, as a sum of plane waves.", addTurbulence},
         {"Fields", "Baked table",
          "Stores this scene's B in a grid, which costs the same for any number of waves.",
          [](Scene& scene, const Surroundings& /*around*/) {
              if (!scene.field.table.isInUse()) startTable(scene, "");
              return std::string("field.table");
          }},
         {"Solids", "Electrode", "A conductor at a voltage.", addElectrode},
         {"Solids", "Pair of plates", "Two electrodes that deflect the beam.", addPlates},
         {"Solids", "Matter", "A block of a real material, which slows particles and emits light or X-rays.",
          with(addMatter, "air", "matter")},
         {"Solids", "Glowing region", "A region that emits light at a rate of your own.",
          with(addMatter, "", "glow")},
         {"Solids", "Hole", "Vacuum that is cut out of the solids before it.",
          with(addMatter, "vacuum", "hole")},
         {"Detectors", "Screen", "Counts the particles that hit it, and shows where.",
          with(addDetector, DetectorShape::Rectangle)},
         {"Detectors", "Sphere", "Counts the particles that leave it, and times them.",
          with(addDetector, DetectorShape::Sphere)},
         {"Detectors", "Dose map", "Shows where the particles leave their energy in matter.", addDoseMap},
         {"Fluids", "Flow", "A fluid in motion. Particles ride the field of a conducting one.", addFluid},
         {"Fluids", "Obstacle", "A solid in the flow.",
          [](Scene& scene, const Surroundings& around) {
              addFluid(scene, around);
              scene.obstacle.enabled = true;
              return std::string("flow.obstacle");
          }},
         {"Fluids", "Probe", "Follows the velocity and the pressure at one point of the flow.",
          [](Scene& scene, const Surroundings& around) {
              addFluid(scene, around);
              const FlowBox box = FlowBox::of(scene.flow, scene.obstacle);
              scene.flow.probes.push_back({box.low + box.size() / 2});
              return fmt::format("flow.probe.{}", scene.flow.probes.size() - 1);
          }},
         {"Fluids", "Rake", "A line in the flow from which streamlines and dye set out.",
          [](Scene& scene, const Surroundings& around) {
              addFluid(scene, around);
              if (!scene.view.usesRake()) scene.view.streamlines = 16;
              return std::string("rake");
          }}});
    return all;
}

}  // namespace

Surroundings Surroundings::of(const Snapshot& snapshot) {
    const Encoding& view = snapshot.picture.encoding;
    return {view.origin, view.unit, snapshot.fieldAtSource,
            std::max(snapshot.picture.particles > 0 ? snapshot.scales.first().field : 0,
                     length(snapshot.fieldAtSource)),
            snapshot.scales.openStep};
}

std::span<const NewThing> newThings() {
    static const std::vector<NewThing> all = listNewThings();
    return all;
}

}  // namespace gyro
