#include "sim/live/live_run.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

GYRO_SUITE_ON_EACH_BACKEND(Rewinding);

/// A live run with no thread, so that each step is taken when the test says.
class Player {
public:
    Player(Device& device, const Scene& scene) : run_(device, scene) {}

    const Snapshot& look() {
        run_.describe(snapshot_);
        for (const Refusal& refusal : run_.takeReports().refusals) ADD_FAILURE() << refusal.message;
        return snapshot_;
    }

    /// Figures that change with any bit of any particle, of the flow or of the tallies.
    std::vector<double> state() {
        // The pictures of detectors may lag while the run goes on.
        send(command::Pause{});
        const Snapshot& now = look();
        std::vector<double> figures{now.time,
                                    now.flow.kinetic,
                                    now.flow.magnetic,
                                    now.moments.flying(),
                                    now.moments.kinetic.mean(),
                                    static_cast<double>(now.emission.checksum)};
        for (const Tally& offset : now.moments.offset) figures.push_back(offset.mean());
        for (const auto& detector : now.picture.detectors)
            figures.push_back(static_cast<double>(detector->reading.count));
        return figures;
    }

    void play(int steps) {
        for (int i = 0; i < steps; ++i) run_.step();
    }
    void seek(std::int64_t step) {
        run_.execute(command::Seek{step});
        do run_.step();
        while (look().isSeeking);
    }
    void send(const Command& order) { run_.execute(order); }

private:
    LiveRun run_;
    Snapshot snapshot_;
};

struct Case {
    const char* preset;
    Words settings;
    const char* edit;
};

Scene sceneOf(const Case& each, const Words& more) {
    Words all = each.settings;
    all.insert(all.end(), more.begin(), more.end());
    return loadScene(each.preset, all).scene;
}

TEST_P(Rewinding, GoingBackAndPlayingOnRepeatsTheRunToTheBit) {
    const std::vector<Case> cases{
        {"turbulence", {"particles.count=40", "field.turbulence.modes=16"}, "field.turbulence.rms=2 mT"},
        {"crt", {"particles.count=20", "field.electrodes.cells=[39,15,15]"}, "region.2.voltage=40"},
        {"volatile", {"particles.count=20", "region.2=", "region.1="}, "region.0.rate=9"},
        {"cavity",
         {"flow.cells=[12,12,1]", "flow.reynolds=20", "flow.tracers=0", "view.dye=1", "view.streamlines=1"},
         "flow.reynolds=30"},
        {"plasma-storm",
         {"particles.count=20", "flow.cells=[8,8,8]", "flow.reynolds=5", "flow.time_scale=20"},
         "field.uniform=[0,0,1 mT]"}};
    for (const Case& each : cases) {
        // A state is saved after 500 steps at the latest, so both a saved state and the start are gone back
        // to.
        Player player(device(), sceneOf(each, {"view.field_lines=0"}));
        std::map<std::int64_t, std::vector<double>> states;
        for (int step = 10; step <= 560; step += 10) {
            player.play(10);
            if (step == 30) player.send(command::Stir{{0.5, 0.5, 0}, {0.3, 0, 0}});
            if (step == 50 || step == 540)
                player.send(
                    command::Edit{sceneOf(each, {"view.field_lines=0", step == 50 ? each.edit : "seed=1"})});
            if (step <= 60 || step >= 520) states[step] = player.state();
        }
        EXPECT_GT(player.look().timeline.bytes, 0U) << each.preset;
        for (const std::int64_t step : {520, 20, 560, 530, 40}) {
            player.seek(step);
            ASSERT_EQ(player.state(), states.at(step)) << each.preset << " at " << step;
            if (step == 560) continue;
            player.play(20);
            ASSERT_EQ(player.state(), states.at(step + 20)) << each.preset << " after " << step;
        }
    }
}

TEST_P(Rewinding, AnEditInThePastGivesTheRunThatHadItThenAndDropsTheFuture) {
    const Case each{
        "turbulence", {"particles.count=100", "field.turbulence.modes=16"}, "field.turbulence.rms=2 mT"};
    Player direct(device(), sceneOf(each, {}));
    Player rewound(device(), sceneOf(each, {}));
    direct.play(15);
    rewound.play(30);
    rewound.send(command::Edit{sceneOf(each, {"field.uniform=[0,0,1 mT]"})});
    rewound.play(30);
    rewound.seek(15);
    EXPECT_EQ(rewound.look().timeline.scene->field.uniform.magnetic.z, 0);
    for (Player* player : {&direct, &rewound}) {
        player->send(command::Edit{sceneOf(each, {each.edit})});
        player->play(10);
    }
    EXPECT_EQ(rewound.state(), direct.state());
    EXPECT_EQ(rewound.look().timeline.last, 25);
    ASSERT_EQ(rewound.look().timeline.marks.size(), 1U);
    EXPECT_TRUE(mentions(rewound.look().timeline.marks[0].label, {"field.turbulence.rms"}));
}

TEST_P(Rewinding, StaysWithinItsBudgetAndWithNoneReplaysFromTheStart) {
    for (const double gigabytes : {0.0, 0.002}) {
        Player player(device(),
                      loadScene("gyration", Words{setting("view.rewind_gigabytes", gigabytes)}).scene);
        player.play(1200);
        const std::vector<double> state = player.state();
        player.play(1500);
        EXPECT_LE(player.look().timeline.bytes, gigabytes * 1e9);
        EXPECT_EQ(player.look().timeline.bytes > 0, gigabytes > 0);
        player.seek(1200);
        EXPECT_EQ(player.state(), state);
    }
}

TEST_P(Rewinding, AComparisonHoldsTheFramingAndTheColoursThroughARestart) {
    Player player(device(), loadScene("gyration").scene);
    player.play(100);
    const Encoding before = player.look().picture.encoding;
    player.send(command::Keep{true});
    player.send(command::Edit{loadScene("gyration", Words{"particles.energy_max=200 keV"}).scene});
    player.play(100);
    const Picture& held = player.look().picture;
    EXPECT_EQ(held.encoding.unit, before.unit);
    EXPECT_EQ(held.encoding.energy, before.energy);
    EXPECT_EQ(std::ranges::count(*held.ghosts, 100U, &Polyline::size), 12);
    player.send(command::Keep{false});
    EXPECT_LT(player.look().picture.encoding.unit, 0.6 * before.unit);
}

TEST_P(Rewinding, ALargeCloudIsMeasuredEveryFewFramesAndPlottedAtThoseTimes) {
    Player player(device(), sceneWith({"particles.count=500001", "particles.source=beam", "particles.width=0",
                                       "particles.energy=1 MeV", "run.integrator=boris", "run.duration=10 ns",
                                       "run.steps=10", "view.rewind_gigabytes=0"}));
    const double speed = kLightSpeed * std::sqrt(betaSquared(1e6 / kElectronRestEv));
    for (int frame = 0; frame < 7; ++frame) {
        player.play(1);
        player.look();
    }
    const std::vector<Sample> history = player.look().sources[0].history;
    EXPECT_EQ(history.size(), 4U);
    for (const Sample& sample : history) EXPECT_NEAR(sample.x, speed * sample.time, 1e-9);
    player.play(1);
    player.send(command::Pause{});
    const Snapshot& paused = player.look();
    EXPECT_NEAR(paused.moments.offset[0].mean(), speed * paused.time, 1e-9);
}

TEST(Appearances, HoldForFieldsWhoseSquareNoFloatHolds) {
    for (const double field : {1e-23, 1.0, 1e21}) {
        const Appearance look = Appearance::of({}, {0, 0, 0.75}, Vec3d{0.8, 0, 0.6} * field, Status::Flying);
        EXPECT_NEAR(look.field / field, 1, 1e-6);
        EXPECT_NEAR(look.pitchCosine, 0.6, 1e-6);
        EXPECT_NEAR(look.kinetic, 0.25, 1e-6);
    }
}

}  // namespace
}  // namespace gyro
