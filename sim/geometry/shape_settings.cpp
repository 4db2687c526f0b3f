#include "sim/geometry/shape_settings.hpp"

#include "sim/geometry/mesh_tree.hpp"

namespace gyro {

Solid solidOf(const PlacedShape& placed) {
    const Rotation rotation = Rotation::fromAngles(placed.rotation);
    if (!placed.hasMesh())
        return placed.solid(placed.shape == Shape::Mesh ? Shape::Box : placed.shape, placed.center, rotation);
    const std::shared_ptr<const MeshTree> tree = meshTreeOf(placed.mesh);
    const double unit = placed.meshUnit.value_or(1);
    return {placed.center + rotation.toWorld(tree->center * unit), tree->extent * (unit / 2), rotation};
}

}  // namespace gyro
