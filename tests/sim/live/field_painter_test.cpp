#include "sim/live/live_run.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

TEST(FieldLinesInTheWindow, FollowAnEditAfterItHasShownOrAtOnceInAPause) {
    CpuDevice cpu(1);
    Scene scene = sceneWith({"particles.count=10", "field.uniform=[0,0,0.01]", "view.field_lines=4"});
    LiveRun run(cpu, scene);
    Snapshot snapshot;
    const auto heading = [&] {
        run.describe(snapshot);
        const Polyline& line = snapshot.picture.magneticLines->front();
        return unit(line.back() - line.front());
    };
    run.step();
    EXPECT_NEAR(heading().z, 1, 1e-6);

    scene.field.uniform.magnetic = Vec3d{0.01, 0, 0};
    run.execute(command::Edit{scene, 1});
    EXPECT_NEAR(heading().z, 1, 1e-6);
    EXPECT_EQ(snapshot.revision, 1U);
    while (run.hasNews()) run.describe(snapshot);
    EXPECT_NEAR(heading().x, 1, 1e-6);

    run.execute(command::Pause{});
    scene.field.uniform.magnetic = Vec3d{0, 0.01, 0};
    run.execute(command::Edit{scene, 2});
    EXPECT_NEAR(heading().y, 1, 1e-6);
    EXPECT_FALSE(run.hasNews());
}

}  // namespace
}  // namespace gyro
