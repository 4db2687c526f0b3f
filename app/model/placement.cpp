#include "app/model/placement.hpp"

#include "app/model/flow_edits.hpp"
#include "app/model/list_edits.hpp"
#include "app/model/region_edits.hpp"
#include "sim/base/rotation.hpp"
#include "sim/live/rake.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {
namespace {

/// The keys of one thing that are in use and have a value.
class UsedKeys {
public:
    UsedKeys(const Scene& scene, const std::string& path) {
        const Address address = Address::of(path);
        const TableRef table(scene, *address.table, address.index.value_or(0));
        for (const Key& key : table.section().keys) {
            if (const Value value = table.usedValue(key); !isAbsent(value))
                keys_.try_emplace(key.name, parameterOf(table, key), value);
        }
    }

    /// The value of the first of these keys that it has.
    template <typename T>
    std::optional<T> get(std::initializer_list<const char*> names) const {
        for (const char* name : names) {
            const auto found = keys_.find(name);
            if (found != keys_.end() && std::holds_alternative<T>(found->second.second))
                return std::get<T>(found->second.second);
        }
        return std::nullopt;
    }

    void set(Scene& scene, std::initializer_list<const char*> names, const Value& value) const {
        for (const char* name : names) {
            if (keys_.contains(name)) return keys_.at(name).first.set(scene, value);
        }
    }

    void scale(Scene& scene, const char* name, double factor) const {
        if (const std::optional<double> value = get<double>({name});
            value && std::isfinite(factor) && factor != 1)
            set(scene, {name}, tidied(*value * factor, Unit::Metre, 3));
    }

private:
    std::map<std::string, std::pair<Parameter, Value>> keys_;
};

std::optional<ThingPlacement> placementByKeys(const UsedKeys& keys) {
    const std::optional<Vec3d> center = keys.get<Vec3d>({"center", "position"});
    if (!center) return std::nullopt;
    const std::optional<Vec3d> angles = keys.get<Vec3d>({"rotation"});
    const std::optional<Vec3d> direction = keys.get<Vec3d>({"direction", "axis"});
    Solid solid{*center, {}, Rotation::fromAngles(angles.value_or(Vec3d{})), Shape::Cylinder};
    if (direction && (!angles || *direction != Vec3d{0, 0, 1})) {
        const Rotation own = rotationAlong(*direction);
        solid.rotation = {solid.rotation.toWorld(own.x), solid.rotation.toWorld(own.y),
                          solid.rotation.toWorld(own.z)};
    }
    const double radius = keys.get<double>({"radius"}).value_or(keys.get<double>({"width"}).value_or(0) / 2);
    solid.half = {radius, radius, keys.get<double>({"length"}).value_or(0) / 2};
    if (const std::optional<Vec3d> size = keys.get<Vec3d>({"size"}))
        solid = {solid.center, *size / 2, solid.rotation, Shape::Box};
    return ThingPlacement{solid, true, angles || direction};
}

Vec3d tidiedVector(Vec3d v, Unit unit) {
    for (int a = 0; a < 3; ++a) v[a] = std::fabs(v[a]) < 1e-6 * length(v) ? 0 : tidied(v[a], unit, 4);
    return v;
}

void placeByKeys(Scene& scene, const UsedKeys& keys, const Solid& before, const Solid& after) {
    const auto turn = [&](Vec3d v) { return after.rotation.toWorld(before.rotation.toBody(v)); };
    keys.set(scene, {"center", "position"}, after.center);
    if (const std::optional<Vec3d> angles = keys.get<Vec3d>({"rotation"});
        angles && after.rotation != before.rotation) {
        const Rotation own = Rotation::fromAngles(*angles);
        keys.set(scene, {"rotation"}, tidyAnglesOf({turn(own.x), turn(own.y), turn(own.z)}));
    } else if (after.rotation != before.rotation) {
        keys.set(scene, {"direction", "axis"}, tidiedVector(after.rotation.z, Unit::None));
    }
    if (after.half == before.half) return;
    for (const char* name : {"radius", "inner_radius", "width"})
        keys.scale(scene, name, after.half.x / before.half.x);
    keys.scale(scene, "length", after.half.z / before.half.z);
    keys.set(scene, {"size"}, tidiedVector(after.half * 2, Unit::Metre));
}

}  // namespace

std::optional<ThingPlacement> placementOf(const Scene& scene, const std::string& path,
                                          const Picture& picture) {
    const FlowBox box = scene.flow.enabled ? FlowBox::of(scene.flow, scene.obstacle) : FlowBox{};
    if (path == "field") {
        const UniformSettings& field = scene.field.uniform;
        return ThingPlacement{{picture.encoding.origin,
                               {},
                               rotationAlong(field.magnetic != Vec3d{} ? field.magnetic : field.electric)},
                              false};
    }
    if (path == "flow") return ThingPlacement{{box.inWorld().center, {}, {}}, true, false};
    if (path.starts_with("flow.probe."))
        return ThingPlacement{
            {box.toWorld(scene.flow.probes.at(Address::of(path).index.value_or(0)).position), {}, {}},
            true,
            false};
    if (path == "rake") {
        const Rake rake = Rake::of(scene);
        const Vec3d half = (rake.to - rake.from) * (box.metres / 2);
        return ThingPlacement{
            {box.toWorld(rake.from) + half, {0, 0, length(half)}, rotationAlong(half), Shape::Cylinder}};
    }
    if (path == "flow.obstacle") {
        const Solid body = solidOf(scene.flowInputs());
        return ThingPlacement{{box.toWorld(body.center), {body.half.x * box.metres, 0, 0}, body.rotation},
                              true,
                              body.shape != Shape::Sphere || !scene.obstacle.file.empty()};
    }
    return path.empty() ? std::nullopt : placementByKeys(UsedKeys(scene, path));
}

void place(Scene& scene, const std::string& path, const Solid& before, const Solid& after) {
    if (path == "field") {
        for (Vec3d* field : {&scene.field.uniform.magnetic, &scene.field.uniform.electric})
            *field = tidiedVector(after.rotation.toWorld(before.rotation.toBody(*field)), Unit::None);
    } else if (path == "flow") {
        scene.flow.origin += after.center - before.center;
    } else if (path.starts_with("flow.probe.")) {
        scene.flow.probes.at(Address::of(path).index.value_or(0)).position =
            tidiedVector(FlowBox::of(scene.flow, scene.obstacle).fromWorld(after.center), Unit::None);
    } else if (path == "rake") {
        const FlowBox box = FlowBox::of(scene.flow, scene.obstacle);
        scene.view.rakeFrom =
            tidiedVector(box.fromWorld(after.center - after.rotation.z * after.half.z), Unit::None);
        scene.view.rakeTo =
            tidiedVector(box.fromWorld(after.center + after.rotation.z * after.half.z), Unit::None);
    } else if (path == "flow.obstacle") {
        moveObstacle(scene, before, after);
        if (after.half != before.half)
            scene.obstacle.size =
                tidied(filledIn(scene.obstacle, scene.flow).size.value_or(1) * after.half.x / before.half.x,
                       Unit::None, 3);
    } else {
        placeByKeys(scene, UsedKeys(scene, path), before, after);
    }
}

}  // namespace gyro
