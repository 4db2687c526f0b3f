#include "sim/live/rake.hpp"

#include "sim/flow/flow_case.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

Rake Rake::of(const Scene& scene) {
    const FlowBox box = FlowBox::of(scene.flow, scene.obstacle);
    Vec3d middle = box.low + box.size() / 2;
    double half = box.size().y / 2;
    if (filledIn(scene.obstacle, scene.flow).enabled) {
        const Solid body = solidOf(scene.flowInputs());
        middle = body.center + Vec3d{1.8 * body.reach().x, 0, 0};
        half = std::min(half, (box.isFlat() ? 3.6 : 1.8) * body.reach().y);
    }
    Rake rake{scene.view.rakeFrom.value_or(middle - Vec3d{0, half, 0}),
              scene.view.rakeTo.value_or(middle + Vec3d{0, half, 0})};
    if (box.isFlat()) rake.from.z = rake.to.z = box.low.z + box.cellSize / 2;
    return rake;
}

}  // namespace gyro
