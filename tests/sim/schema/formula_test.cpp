#include "sim/schema/formula.hpp"

#include <numbers>
#include <set>

#include "sim/scene/scene_writer.hpp"
#include "tests/support/fuzz.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

double valueOfText(const std::string& text) {
    return valueOf(parseFormula(text, "xyzt", {{"a", 0.5}}), {3, -2, 0.25}, 7);
}

TEST(Formulas, FollowTheUsualPrecedence) {
    for (const auto& [text, value] :
         std::vector<std::pair<std::string, double>>{{"-x^2", -9},
                                                     {"2^3^2", 512},
                                                     {"2^-y", 4},
                                                     {"y^3", -8},
                                                     {"x / z^2.5 \u2013 1", 95},
                                                     {"z^2.5", 1.0 / 32},
                                                     {"z^-1.5", 8},
                                                     {"y^1 + y^0", -1},
                                                     {"x**2", 9},
                                                     {"1 - 2 - x", -4},
                                                     {"t / 2 / a", 7},
                                                     {"x + y * t", -11},
                                                     {"x > 1 + 1", 1},
                                                     {"(y >= 0) + (z != a)", 1},
                                                     {"min(x, t, y)", -2},
                                                     {"max(1.5e0, .5)", 1.5},
                                                     {"atan2(x, 0)", kPi / 2},
                                                     {"sign(y) * floor(-z)", 1},
                                                     {"abs(y)^a", std::numbers::sqrt2},
                                                     {"2\u00d7\u03c0 \u2212 x", kTwoPi - 3}})
        EXPECT_DOUBLE_EQ(valueOfText(text), value) << text;
}

TEST(Formulas, AMistakeIsShownAtItsColumn) {
    for (const auto& [text, column] : std::vector<std::pair<std::string, int>>{{"2x", 2},
                                                                               {"x + ", 5},
                                                                               {"1 * (x", 5},
                                                                               {"x)", 2},
                                                                               {"sin x", 5},
                                                                               {"x + sinn(x)", 5},
                                                                               {"0 < x < 1", 7},
                                                                               {"1,5", 2},
                                                                               {"1..2", 1},
                                                                               {"\u03c0 * $", 5},
                                                                               {"atan2(1)", 1},
                                                                               {"1e999", 1}})
        EXPECT_TRUE(refuses([&text = text] { valueOfText(text); }, {fmt::format("column {} ", column)}))
            << text;
    EXPECT_TRUE(refuses([] { sceneFrom("field.part = [{ type = 'loop', scale = 'x' }]"); },
                        {"field.part.0.scale", "column 1"}));
}

TEST(Formulas, PastTheLimitsAreRefused) {
    EXPECT_EQ(valueOfText(std::string(32, '(') + "x" + std::string(32, ')')), 3);
    EXPECT_TRUE(
        refuses([] { valueOfText(std::string(2000, '(') + "x" + std::string(2000, ')')); }, {"32 levels"}));
    EXPECT_TRUE(refuses([] { valueOfText(std::string(4000, '-') + "x"); }, {"32 levels"}));
    EXPECT_TRUE(refuses([] { valueOfText(std::string(5000, ' ') + "x"); }, {"4096"}));
    std::string wide = "x";
    for (int i = 0; i < 25; ++i) wide = fmt::format("x < x + x * ({})", wide);
    EXPECT_TRUE(refuses([&] { valueOfText(wide); }, {"too deeply"}));
}

TEST(Formulas, ComputeWhatTheyHaveInCommonOnce) {
    const Program program =
        parseFormulas(Words{"x/(x^2+y^2)^1.5", "y/(x^2+y^2)^1.5", "x/(x^2+y^2)^1.5"}, "xyzt");
    EXPECT_EQ(program.size(), 8U);  // Two squares, a sum, a root, its power, two products and a copy.
    std::array<double, kMaxSlots> slots{3, 4};
    viewOf(program).run(slots.data(), PlainArithmetic{});
    EXPECT_LT(length(Vec3d{slots[4], slots[5], slots[6]} - Vec3d{3, 4, 3} / 125), 1e-17);
}

TEST(Formulas, ThatHaveMoreInCommonThanThereAreSlotsKeepTheirValues) {
    std::string sum = "0";
    for (int term = 1; term <= 200; ++term) sum += fmt::format("+{}*x", term);
    const Program program = parseFormulas(Words{sum, "y" + sum.substr(1)}, "xyzt");
    std::array<double, kMaxSlots> slots{2, 5};
    viewOf(program).run(slots.data(), PlainArithmetic{});
    EXPECT_EQ(slots[kFirstResult], 200 * 201);
    EXPECT_EQ(slots[kFirstResult + 1], 200 * 201 + 5);
}

TEST(Formulas, SurviveMutations) {
    int accepted = 0;
    for (std::uint64_t round = 0; round < 50'000; ++round) {
        RandomStream random(1, Purpose::Sample, round);
        try {
            const Program program = parseFormula(
                mutated("-a*tanh(y/1.5e-3)^2 + max(x, 0, z)*(t >= 2) - atan2(x, 3)/sqrt(10)", random), "xyzt",
                {{"a", 1}});
            std::set<int> written{0, 1, 2, kTimeSlot, Instruction::kNumber};
            for (const Instruction& next : program) {
                ASSERT_TRUE(written.contains(next.a) && written.contains(next.b));
                written.insert(next.to);
            }
            ASSERT_TRUE(written.contains(kFirstResult));
            ++accepted;
        } catch (const InputError& error) {
            ASSERT_TRUE(mentions(error.what(), {"column"}));
        }
    }
    EXPECT_GT(accepted, 1000);
}

TEST(Formulas, ConstantsTakeAnyUnit) {
    const FormulaConstants constants =
        formulaConstantsOf({"a = 1 cm", "g = 2 mT/cm", "k = 3 kV/mm^2", "m = 1 G m3", "w = 5 /us"});
    EXPECT_EQ(constants.at("a"), 0.01);
    EXPECT_NEAR(constants.at("g"), 0.2, 1e-15);
    EXPECT_NEAR(constants.at("k"), 3e9, 1e-5);
    EXPECT_NEAR(constants.at("m"), 1e-4, 1e-18);
    EXPECT_NEAR(constants.at("w"), 5e6, 1e-8);
    EXPECT_TRUE(refuses([] { sceneFrom("field.part = [{ type = 'formula', constants = { x = 1 } }]"); },
                        {"constants", "\"x\""}));
    EXPECT_TRUE(
        refuses([] { sceneFrom("field.part = [{ type = 'formula', constants = { a = '1 furlong' } }]"); },
                {"constants", "furlong"}));
}

TEST(Formulas, ConstantsPointsAndPairsAreWrittenAsTheyWereRead) {
    const Scene scene = sceneFrom(R"(detector = [{ size = ["2 cm", 1], pixels = [8, 4] }]
  field.part = [{ type = "formula", bz = "g*x + b", constants = { g = "2 T m^-1", b = 1e-3 } }, { type = "wire", points = [[0, 0, "1 mm"], [1, 0.1, 0]] }])",
                                  {"field.part.0.constants.b=2 mT"});
    EXPECT_EQ(sceneFrom(toToml(scene, ".")), scene);
    EXPECT_EQ(sceneWith(settingsBetween({}, scene)), scene);
    EXPECT_EQ(formulaConstantsOf(
                  std::get<FormulaPart::Settings>(scene.field.parts[0].settings).constants.value_or(Words()))
                  .at("b"),
              2e-3);
}

}  // namespace
}  // namespace gyro
