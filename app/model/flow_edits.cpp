#include "app/model/flow_edits.hpp"

#include <algorithm>

#include "sim/flow/flow_case.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {

void switchCase(Scene& scene, FlowCase kind) {
    const std::string name = formatValue(parameterFor("flow.case"), static_cast<std::int64_t>(kind));
    const Scene model =
        findPreset(name) != nullptr ? parseScene(findPreset(name)->text, name, ".").scene : Scene{};
    const FlowSettings old = scene.flow;
    FlowSettings& flow = scene.flow = model.flow;
    flow.enabled = true;
    flow.kind = kind;
    const Int3 cells = FlowBox::of(old, {}).cells;
    const double affordable = std::max(static_cast<double>(volumeOf(cells)), 65'536.0);
    coarsen(flow, FlowBox::of(flow, {}).isFlat() ? affordable / (cells.z > 1 ? 4 : 1)
                                                 : affordable * (cells.z > 1 ? 1.2 : 4));
    flow.tracers = std::min(flow.tracers, std::max<std::int64_t>(old.tracers, 5000));
    flow.length = old.length;
    flow.speed = old.speed;
    flow.field = old.field;
    flow.origin = old.origin;
    flow.timeScale = old.timeScale;
    scene.obstacle = model.obstacle;
    if (!scene.hasParticles()) scene.view = model.view;
}

void addFlow(Scene& scene, Vec3d center, double radius, double step) {
    FlowSettings& flow = scene.flow = {};
    flow.enabled = true;
    flow.kind = FlowCase::OrszagTang;
    flow.cells = Vec3d{32, 32, 32};
    flow.subgrid = 0.12;
    flow.length = radius / kPi;
    flow.origin = center - Vec3d{radius, radius, radius};
    flow.speed = 1e4;
    flow.timeScale = std::clamp(0.004 * flow.length / flow.speed / step, 1e-20, 1e30);
    scene.obstacle = {};
}

void putInTunnel(Scene& scene, const std::string& file) {
    scene.obstacle = {};
    scene.obstacle.enabled = true;
    scene.obstacle.file = file;
    scene.obstacle.size = 2;
}

void moveObstacle(Scene& scene, const Solid& before, const Solid& after) {
    const FlowBox box = FlowBox::of(scene.flow, scene.obstacle);
    ObstacleSettings& obstacle = scene.obstacle;
    obstacle.enabled = true;
    Vec3d center = box.fromWorld(after.center);
    for (int a = 0; a < 3; ++a) {
        center[a] = std::clamp(center[a], box.low[a], box.low[a] + box.size()[a]);
        if (after.rotation.x != before.rotation.x || after.rotation.y != before.rotation.y)
            obstacle.rotation[a] = std::round(after.rotation.angles()[a] * 1800 / kPi) * kPi / 1800 + 0.0;
    }
    obstacle.center = center;
}

}  // namespace gyro
