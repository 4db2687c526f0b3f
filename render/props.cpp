#include "render/props.hpp"

#include "sim/particles/species.hpp"

namespace gyro {
namespace {

using Form = Prop::Form;

constexpr double kEarthRadius = 6.371e6;

Solid ballAt(Vec3d center, double radius, const Rotation& rotation = {}) {
    return {center, Vec3d{1, 1, 1} * radius, rotation, Shape::Sphere};
}

void addPart(std::vector<Prop>& props, Prop prop, const FieldShape& shape, double radius) {
    const Solid solid = shape.solid.value_or(Solid{});
    const bool isPositive = shape.kind == FieldShape::Kind::Positive;
    const auto add = [&](Form form, const Solid& where, Finish finish) {
        prop.form = form;
        prop.solid = where;
        prop.finish = finish;
        prop.isGlass = finish == Finish::Field;
        prop.wire = shape.wire;
        props.push_back(prop);
    };
    if (shape.wire) return add(Form::Wire, ballAt(shape.center, 0.01 * radius), Finish::Copper);
    if (shape.body) {
        if (prop.name == "dipole" && std::fabs(shape.body->radius / kEarthRadius - 1) < 0.01)
            prop.name = "Earth";
        return add(Form::Planet, ballAt(shape.center, shape.body->radius, rotationAlong(shape.body->axis)),
                   Finish::Planet);
    }
    if (shape.kind == FieldShape::Kind::Coil) return add(Form::Coil, solid, Finish::Copper);
    if (shape.kind == FieldShape::Kind::Extent) {
        if (solid.thickness() > 0) add(Form::Solid, solid, Finish::Field);
    } else if (solid.thickness() > 0) {
        add(Form::Magnet, solid, isPositive ? Finish::North : Finish::South);
    } else {
        add(Form::Solid, ballAt(solid.center, 0.035 * radius),
            isPositive ? Finish::Positive : Finish::Negative);
    }
}

void addParts(std::vector<Prop>& props, const Scene& scene, const Picture& picture, double radius) {
    for (const auto& [path, part] : scene.field.allParts()) {
        const std::string name = part.name.empty() ? partKeys()[part.settings.index()].type : part.name;
        // The picture may lag behind the scene.
        const auto shown =
            std::ranges::find(picture.shapes, path, &std::pair<std::string, FieldShape>::first);
        if (shown != picture.shapes.end()) addPart(props, {path, name, {}, {}}, shown->second, radius);

        // A bottle's field is ideal. Two coils mark its throats.
        const auto* bottle = std::get_if<MirrorSettings>(&part.settings);
        if (bottle == nullptr) continue;
        const Vec3d axis = part.pose().rotation.toWorld(unit(bottle->axis));
        for (const double side : {-0.5, 0.5}) {
            const Solid ring{part.center + axis * (side * bottle->length),
                             Vec3d{0.2, 0.2, 0} * bottle->length, rotationAlong(axis), Shape::Cylinder};
            props.push_back({path, "throat", Form::Coil, ring, Finish::Copper});
        }
    }
}

void addRegions(std::vector<Prop>& props, const Scene& scene) {
    // An electrode that a later hole may hollow out is glass.
    std::vector<std::pair<std::size_t, Solid>> holes;
    for (std::size_t i = 0; i < scene.regions.size(); ++i) {
        if (scene.regions[i].isHole()) holes.emplace_back(i, solidOf(scene.regions[i]));
    }
    for (std::size_t i = 0; i < scene.regions.size(); ++i) {
        const RegionSettings& region = scene.regions[i];
        Prop prop{fmt::format("region.{}", i),
                  regionName(scene.regions, i),
                  Form::Solid,
                  solidOf(region),
                  Finish::Matter,
                  true};
        if (region.hasMesh()) {
            prop.form = Form::Mesh;
            prop.tree = meshTreeOf(region.mesh);
        }
        if (region.isHole()) {
            prop.finish = Finish::Hole;
            if (!region.hasMesh()) prop.form = Form::Outline;
        } else if (const std::optional<double>& volts = region.voltage) {
            prop.finish = *volts > 0 ? Finish::Positive : (*volts < 0 ? Finish::Negative : Finish::Grounded);
            prop.isGlass =
                region.shape == Shape::Tube || region.hasMaterial() ||
                std::ranges::any_of(holes, [&](const auto& hole) {
                    return hole.first > i && prop.solid.gapTo(hole.second.center) < length(hole.second.half);
                });
        }
        props.push_back(std::move(prop));
    }
}

void addGuns(std::vector<Prop>& props, const Scene& scene, double radius) {
    for (std::size_t i = 0; i < scene.sourceCount(); ++i) {
        const SourceSettings& source = scene.source(i);
        if (source.source != SourceShape::Beam || !source.file.empty()) continue;
        const Vec3d heading = unit(source.direction);
        const double bore = std::max(0.022 * radius, source.width / 2);
        // A broad beam comes from a ring, as a gun of its width would fill the view.
        const bool isBroad = bore > 0.15 * radius;
        const double half = isBroad ? 0 : 0.07 * radius;
        const Solid solid{
            source.position - heading * half, {bore, bore, half}, rotationAlong(heading), Shape::Cylinder};
        const auto isSame = [&](const Prop& other) { return other.solid == solid; };
        const auto isCathode = [&](const RegionSettings& region) {
            return region.voltage && solidOf(region).gapTo(source.position) < 0.02 * radius;
        };
        if (std::ranges::none_of(props, isSame) && std::ranges::none_of(scene.regions, isCathode))
            props.push_back({scene.sourceKey(i), isBroad ? "source" : "gun",
                             isBroad ? Form::Outline : Form::Gun, solid, Finish::Steel, isBroad});
    }
}

}  // namespace

FinishInfo infoOf(Finish finish) {
    // In the order of Finish.
    constexpr auto kInfos = std::to_array<FinishInfo>({{{0.86F, 0.52F, 0.3F}, "Carries a current"},
                                                       {{0.88F, 0.36F, 0.33F}, "Positive"},
                                                       {{0.33F, 0.52F, 0.92F}, "Negative"},
                                                       {{0.62F, 0.66F, 0.7F}, "At 0 V"},
                                                       {{0.66F, 0.69F, 0.76F}, ""},
                                                       {{0.88F, 0.3F, 0.3F}, "North pole"},
                                                       {{0.3F, 0.48F, 0.9F}, "South pole"},
                                                       {{0.6F, 0.72F, 0.84F}, "Matter"},
                                                       {{0.3F, 0.78F, 0.5F}, "Detector, lit by its hits"},
                                                       {{0.2F, 0.44F, 0.8F}, ""},
                                                       {{0.3F, 0.74F, 0.9F}, "Where the field is"},
                                                       {{0.6F, 0.62F, 0.68F}, ""},
                                                       {{0.95F, 0.7F, 0.9F}, "Dose map"}});
    return kInfos.at(static_cast<std::size_t>(finish));
}

std::vector<Prop> propsOf(const Scene& scene, const Picture& picture, double radius) {
    radius =
        std::exp2(std::round(8 * std::log2(radius)) / 8);  // So that meshes last while the camera breathes.
    std::vector<Prop> props;
    addGuns(props, scene, radius);
    addParts(props, scene, picture, radius);
    addRegions(props, scene);
    for (std::size_t i = 0; i < scene.detectors.size(); ++i)
        props.push_back({fmt::format("detector.{}", i), detectorName(scene.detectors, i), Form::Solid,
                         solidOf(scene.detectors[i]), Finish::Screen, true});
    for (std::size_t i = 0; i < scene.doses.size(); ++i)
        props.push_back({fmt::format("dose.{}", i), doseName(scene.doses, i), Form::Outline,
                         scene.doses[i].solid(), Finish::Dose, true});
    if (const FlowPicture& flow = picture.flow; flow.obstacle && scene.flow.enabled) {
        Prop prop{"flow.obstacle", "obstacle", flow.obstacleMesh ? Form::Mesh : Form::Solid, *flow.obstacle};
        prop.mesh = flow.obstacleMesh;
        // One that spans the depth of the box has no ends of its own.
        if (!prop.mesh && prop.solid.shape != Shape::Sphere && prop.solid.rotation.z.z == 1)
            prop.solid.half.z =
                std::min(prop.solid.half.z, std::max(flow.box.half.z, 0.3 * prop.solid.half.x));
        props.push_back(std::move(prop));
    }
    std::erase_if(props, [&](const Prop& prop) { return scene.view.hides(prop.path); });
    const bool hasManyCoils = std::ranges::count(props, Form::Coil, &Prop::form) > 6;
    for (Prop& prop : props) {
        prop.isGlass = prop.isGlass || ViewSettings::isListed(scene.view.glass, prop.path);
        prop.isOneOfMany = hasManyCoils && prop.form == Form::Coil;
    }
    return props;
}

}  // namespace gyro
