#include "sim/field/formula/formula_field.hpp"

#include <regex>

#include "tests/support/support.hpp"

namespace gyro {
namespace {

GYRO_SUITE_ON_EACH_BACKEND(FormulaFields);

/// A random formula with every kind of operation, which is finite and smooth nearly everywhere.
std::string randomFormula(RandomStream& random, int depth) {
    static const Words leaves{"x", "y", "z", "t", "a", "0.7", "pi"};
    static const Words forms{"({}+{})",
                             "({}-{})",
                             "({}*{})",
                             "({}/(2+abs({})))",
                             "sin({})",
                             "cos({})",
                             "tan(tanh({}))",
                             "asin(tanh({})/2)",
                             "acos(sin({})/2)",
                             "atan({})",
                             "atan2({},3+{}^2)",
                             "sinh(sin({}))",
                             "cosh(cos({}))",
                             "exp(-abs({}))",
                             "log(1+{}^2)",
                             "sqrt(abs({}))",
                             "(1+abs({}))^cos({})",
                             "(2+sin({}))^-3",
                             "min({},{})",
                             "max({},{})",
                             "-{}",
                             "(sign(x)*{})",
                             "(floor(y)*{})",
                             "((x<y)+(z>=t)*{})",
                             "((x<=0)-(y>z)+(x==y)+(t!=1)*{})"};
    const Words& choices = depth == 0 ? leaves : forms;
    std::string text =
        choices[static_cast<std::size_t>(random.uniform() * static_cast<double>(choices.size()))];
    for (std::size_t at = text.find("{}"); at != std::string::npos; at = text.find("{}"))
        text.replace(at, 2, "(" + randomFormula(random, depth - 1) + ")");
    return text;
}

TEST_P(FormulaFields, TheInterpreterAndTheCompiledKernelAgreeWithTheParsedTree) {
    const std::vector<Vec3d> points = pointsWithin(2, 333);
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        RandomStream random(seed, Purpose::Sample, 0);
        Words settings{"field.part.0.type=formula", "field.part.0.constants.a=1.5"};
        std::vector<Program> programs;
        for (const char* key : {"bx", "by", "bz", "ex", "ey", "ez"}) {
            const std::string text = randomFormula(random, 5);
            settings.push_back(fmt::format("field.part.0.{}={}", key, text));
            programs.push_back(parseFormula(text, "xyzt", {{"a", 1.5}}));
        }
        const Field field = fieldOf(device(), sceneWith(settings));
        for (int turn = 0; turn < 2; ++turn) {
            for (std::size_t i = 0; const auto& [b, e] : field.probeBoth(points, 0.3)) {
                for (std::size_t k = 0; k < 6; ++k)
                    ASSERT_NEAR((k < 3 ? b : e)[static_cast<int>(k % 3)],
                                valueOf(programs[k], points[i], 0.3), 1e-7)
                        << settings[k + 2];
                ++i;
            }
            field.waitUntilReady();
        }
        EXPECT_EQ(field.find<FormulaField>()->isCompiled(), GetParam() == Backend::Cuda);
    }
}

TEST(FormulaBounds, AllowOnlyStepsThatTheRulesAllow) {
    const std::regex time(R"(\bt\b)");
    int allowed = 0;
    double closest = 0;
    for (std::uint64_t round = 0; round < 20'000; ++round) {
        RandomStream random(7, Purpose::Sample, round);
        Words texts(6, "0");
        std::string& text = texts[round % 6];
        text = std::regex_replace(randomFormula(random, 1 + static_cast<int>(round % 4)), time, "z");
        const Program program = parseFormulas(texts, "xyz", {{"a", 1.5}});
        const FormulaView view{viewOf(program), true, {}, {}};
        const bool isAdaptive = round % 5 > 0;
        const double share = isAdaptive ? 1 : 0.7;
        const double path = 0.3 * std::exp(-5 * random.uniform());
        const StepsInBall ball{random.inBall() * 3,
                               std::exp(-6 * random.uniform()),
                               path,
                               path / 2,
                               1,
                               std::exp(-4 * random.uniform())};
        if (!(view.strainOf(ball, 0.4, isAdaptive, share) < 1)) continue;
        ++allowed;

        for (int sample = 0; sample < 20; ++sample) {
            // The worst cases lie on the ball's surface, and move at full speed along an axis.
            const auto toward = [&] {
                return sample % 3 == 0 ? random.inBall()
                                       : Rotation{}.axis(sample / 3 % 3) * (random.uniform() < 0.5 ? 1 : -1);
            };
            Vec3d x = ball.center + toward() * ball.radius;
            Vec3d u = toward() * (path / kLightSpeed);
            Vec3d b;
            Status status = Status::Flying;
            double pace = 0;
            const Force force{ball.chargeOverMass, toward() * (ball.bend / kLightSpeed)};
            view.limitStep({{&x, &u, &b, nullptr, &status, nullptr, nullptr},
                            {nullptr, 1},
                            force,
                            {1, 1},
                            0.4,
                            0,
                            isAdaptive,
                            false,
                            &pace},
                           0);
            ASSERT_LE(pace * share, 1) << text;
            closest = std::max(closest, pace * share);
        }
    }
    EXPECT_GT(allowed, 10'000);
    EXPECT_GT(closest, 0.9);
}

TEST(FormulaBounds, TakeARootOfAConstantZero) {
    const Program program = parseFormulas(Words{"0", "0", "sqrt(max(x - 100, 0))"}, "xyz");
    const FormulaView view{viewOf(program), false, {}, {}};
    EXPECT_LT(view.strainOf({{}, 1, 0.1, 0.1, 1, 1}, 0.4, true, 1), 0.01);
}

TEST(FormulaSource, HoldsNoneOfTheUsersText) {
    FormulaPart::Settings settings;
    settings.constants = Words{"secret = 12345"};
    settings.formulas[2] = "secret * x + 6789";
    const std::string source = formulaSource(FormulaPart::programOf(settings), false);
    for (const char* text : {"secret", "12345", "6789"}) EXPECT_EQ(source.find(text), std::string::npos);
}

TEST_P(FormulaFields, AreInTheirOwnFrameAndShapeAndTakeAScale) {
    const Field field = fieldOf(
        device(),
        sceneFrom(
            R"(field.part = [{ type = "formula", bx = "y", ez = "x*t", scale = "1 + t", shape = "sphere", radius = 2, center = [1, 0, 0], rotation = [0, 0, "90 deg"] },
  { type = "uniform", e = [5, 0, 0], scale = "t^2" }])"));
    const std::vector<FieldValue> values = field.probeBoth(std::vector<Vec3d>{{0.5, 1, 0}, {4, 0, 0}}, 2);
    EXPECT_LT(length(values[0].magnetic - Vec3d{0, 1.5, 0}) + length(values[0].electric - Vec3d{20, 0, 6}),
              1e-14);
    EXPECT_EQ(length(values[1].magnetic) + length(values[1].electric - Vec3d{20, 0, 0}), 0);
}

const std::string kFarBeam = R"(run = { duration = "1 us", steps = 4, tolerance = 1e-3 }
 particles = { count = 1, energy = "1 keV", source = "beam", position = [-5, 0, 0] }
 field.part = [{ type = "formula" }])";

TEST_P(FormulaFields, NoNarrowBumpIsSteppedOver) {
    for (const auto& [shape, width] : std::vector<std::pair<std::string, double>>{
             {"(abs(x) < 0.005)", 0.01},
             {"exp(-(x/0.003)^2)", 0.003 * std::sqrt(kPi)},
             {"(tanh((x+0.004)/1e-4) - tanh((x-0.004)/1e-4))/2", 0.008},
             {"1/(1 + (x/1e-4)^2)", 1e-4 * kPi},
             {"1/cosh(x/0.02)^2/5", 0.008},
             {"max(0, 1 - abs(x)/0.01)", 0.01},
             {"(floor(x/0.01) == 0)", 0.01}}) {
        const Ending ending = endingOf(device(), sceneFrom(kFarBeam, {"field.part.0.bz=1e-3*" + shape}));
        EXPECT_NEAR(
            ending.particles[0].u.y * kElectronMass * kLightSpeed / (kElementaryCharge * 1e-3 * width), 1,
            1e-3)
            << shape;
        EXPECT_EQ(ending.warnings, "") << shape;
    }
}

TEST_P(FormulaFields, AHalfPowerIsNoSteepRiseAtZero) {
    for (const std::string power : {"abs(x)^1.5", "abs(x)^2.5", "max(x,0)^3.5"}) {
        const Scene scene =
            sceneWith({"run.integrator=boris", "run.duration=1 us", "run.steps=100",
                       "particles.species=proton", "particles.energy=1 keV", "particles.count=20",
                       "field.part.0.type=formula", "field.part.0.bz=0.1+1e-3*" + power});
        EXPECT_EQ(endingOf(device(), scene).warnings, "") << power;
    }
}

TEST_P(FormulaFields, NoShortPulseIsSteppedOver) {
    for (const char* pulse : {"(t > 3e-7) * (t < 3.01e-7)", "exp(-pi*((t - 6e-7)/1e-9)^2)"}) {
        const Ending ending =
            endingOf(device(), sceneFrom(kFarBeam, {"field.part.0.type=uniform", "field.part.0.e=[0,-1e3,0]",
                                                    std::string("field.part.0.scale=") + pulse}));
        EXPECT_NEAR(ending.particles[0].u.y * kElectronMass * kLightSpeed / (kElementaryCharge * 1e-6), 1,
                    1e-3)
            << pulse;
    }
}

TEST_P(FormulaFields, AValueThatIsNotFiniteStopsOnlyTheParticlesThatMeetIt) {
    const Ending ending = endingOf(
        device(), sceneFrom(kFarBeam, {"field.part.1.type=formula", "field.part.1.bz=1e-12*sqrt(-x)",
                                       "source.0.count=1", "source.0.source=beam",
                                       "source.0.position=[-1,0,0]", "source.0.direction=[-1,0,0]"}));
    EXPECT_EQ(ending.particles[0].status, static_cast<int>(Status::Stopped));
    EXPECT_NEAR(ending.particles[0].x.x, 0, 1e-5);
    EXPECT_EQ(ending.particles[1].status, static_cast<int>(Status::Flying));
    EXPECT_TRUE(mentions(ending.warnings, {"field.part.1 has a value that is not finite"}));
}

TEST_P(FormulaFields, ADivergenceIsWarnedOf) {
    EXPECT_TRUE(mentions(
        fieldOf(device(), sceneFrom("field.part = [{ type = 'formula', bz = '1 + z^2' }]")).warnings().at(0),
        {"field.part.0", "div B"}));
    EXPECT_EQ(
        fieldOf(device(),
                sceneFrom("field.part = [{ type = 'formula', bx = '-x*z', by = '-y*z', bz = '1 + z^2' }]"))
            .warnings(),
        Words());
}

TEST_P(FormulaFields, APenningTrapHasItsThreeFrequencies) {
    // Each proton starts in one pure mode, so its phase gives that mode's frequency.
    const double cyclotron = kElementaryCharge * 0.1 / kProtonMass;
    const double axial = std::sqrt(kElementaryCharge * 1e5 / kProtonMass);
    const double root = std::sqrt(square(cyclotron) - 2 * square(axial));
    const std::array modes{(cyclotron + root) / 2, (cyclotron - root) / 2};
    const TemporaryFolder folder;
    folder.write("modes.csv",
                 fmt::format("x,y,z,ux,uy,uz\n1e-3,0,0,0,{},0\n1e-3,0,0,0,{},0\n0,0,1e-3,0,0,0\n",
                             -1e-3 * modes[0] / kLightSpeed, -1e-3 * modes[1] / kLightSpeed));
    const std::vector<ParticleRecord> ends = runScene(device(), sceneFrom(R"(run.duration = "10 us"
  particles = { species = "proton", file = "modes.csv" }
  field.part = [{ type = "formula", bz = "0.1", ex = "k*x/2", ey = "k*y/2", ez = "-k*z", constants = { k = "10 V/cm^2" } }])",
                                                                          {}, folder.path()));
    for (std::size_t i = 0; i < 2; ++i)
        EXPECT_NEAR(std::remainder(std::atan2(ends[i].x.y, ends[i].x.x) + modes[i] * 1e-5, kTwoPi), 0,
                    1e-4 * modes[i] * 1e-5);
    EXPECT_NEAR(
        std::remainder(std::atan2(-ends[2].u.z * kLightSpeed / axial, ends[2].x.z) - axial * 1e-5, kTwoPi), 0,
        1e-4 * axial * 1e-5);
}

}  // namespace
}  // namespace gyro
