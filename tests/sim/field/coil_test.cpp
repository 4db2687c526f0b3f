#include "tests/support/support.hpp"

namespace gyro {
namespace {

GYRO_SUITE_ON_EACH_BACKEND(Coils);

std::vector<Vec3d> fieldOfPart(Device& device, const std::string& keys, const std::vector<Vec3d>& points) {
    return fieldOf(device, sceneFrom(fmt::format("field.part = [{{ {} }}]", keys))).probe(points);
}

/// Biot and Savart's law around a ring at the height `z`, by the trapezoidal rule, which converges
/// geometrically.
Vec3d summedRing(double radius, double z, Vec3d x) {
    constexpr int kPieces = 1500;
    Vec3d sum;
    for (int i = 0; i < kPieces; ++i) {
        const Vec3d outward{std::cos(kTwoPi * i / kPieces), std::sin(kTwoPi * i / kPieces), 0};
        const Vec3d r = x - outward * radius - Vec3d{0, 0, z};
        sum += cross(Vec3d{-outward.y, outward.x, 0}, r) / std::pow(length(r), 3);
    }
    return sum * (kVacuumPermeability / 2 * radius / kPieces);
}

const std::vector<Vec3d> kCoilPoints{{0, 0, 0},        {0, 0, 0.7},    {1e-9, 0, 0.3}, {0.05, 0.04, 0.02},
                                     {0.1, 0.1, -0.1}, {0.1, 0, 0.26}, {2, -1, 3},     {300, 0, 40}};

TEST_P(Coils, ALoopObeysBiotAndSavart) {
    for (std::size_t i = 0;
         const Vec3d b :
         fieldOfPart(device(), "type = 'loop', radius = 0.1, current = 2, turns = 3", kCoilPoints)) {
        const Vec3d expected = summedRing(0.1, 0, kCoilPoints[i++]) * 6;
        EXPECT_LT(length(b - expected), 1e-9 * length(expected)) << i;
    }
}

TEST_P(Coils, ASolenoidIsTheSumOfItsTurns) {
    for (std::size_t i = 0;
         const Vec3d b :
         fieldOfPart(device(), "type = 'solenoid', radius = 0.1, length = 0.4, current = 2, turns = 300",
                     kCoilPoints)) {
        Vec3d expected;  // By Simpson's rule.
        for (int k = 0; k <= 300; ++k)
            expected += summedRing(0.1, 0.4 * k / 300 - 0.2, kCoilPoints[i]) *
                        (k % 300 == 0 ? 2.0 / 3 : (k % 2 == 1 ? 8.0 / 3 : 4.0 / 3));
        EXPECT_LT(length(b - expected), 1e-7 * length(expected)) << i;
        ++i;
    }
}

TEST_P(Coils, AWireGivesTheFieldOfItsSegments) {
    const std::vector<Vec3d> square = fieldOfPart(
        device(),
        "type = 'wire', current = 5, points = [[1, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0], [1, 1, 0]]",
        {{0, 0, 0}});
    EXPECT_NEAR(square[0].z / (std::sqrt(2) * kVacuumPermeability * 5 / kPi), 1, 1e-14);
    const std::vector<Vec3d> straight = fieldOfPart(
        device(), "type = 'wire', current = 5, points = [[0, 0, -1e3], [0, 0, 1e3]]", {{1e-6, 0, 1}});
    EXPECT_NEAR(straight[0].y / (kVacuumPermeability * 5 / (kTwoPi * 1e-6)), 1, 1e-12);
}

TEST_P(Coils, ABoxMagnetIsAStackOfRectangularTurns) {
    constexpr int kTurns = 400;
    std::string turns;
    for (int i = 0; i < kTurns; ++i)
        turns += fmt::format(
            "{{ type = 'wire', current = {}, center = [0, 0, {}], points = [[1, 2, 0], [-1, 2, 0], [-1, -2, "
            "0], [1, -2, 0], [1, 2, 0]] }},",
            1.2 / kVacuumPermeability / kTurns, (i + 0.5) / kTurns - 0.5);
    const std::vector<Vec3d> points{{0, 0, 0}, {0.4, -1, 0.3}, {0, 0, 0.5},  {-2, 1, 1},
                                    {1, 2, 3}, {100, 100, 50}, {300, 0, 200}};
    const std::vector<Vec3d> expected =
        fieldOf(device(), sceneFrom("field.part = [" + turns + "]")).probe(points);
    for (std::size_t i = 0; const Vec3d b : fieldOfPart(
                                device(), "type = 'magnet', size = [2, 4, 1], polarization = 1.2", points)) {
        EXPECT_LT(length(b - expected[i]), 2e-6 * length(expected[i])) << i;
        ++i;
    }
}

TEST_P(Coils, FromFarAwayEveryMagnetIsADipoleOfItsVolume) {
    for (const auto& [shape, volume] : std::vector<std::pair<std::string, double>>{
             {"'box', size = [1, 2, 3]", 6},
             {"'sphere', radius = 1", 4 * kPi / 3},
             {"'cylinder', radius = 1, length = 2", kTwoPi},
             {"'tube', radius = 1, inner_radius = 0.5", 0.75 * kPi}}) {
        const Vec3d b = fieldOfPart(
            device(), "type = 'magnet', rotation = [0, '90 deg', 0], shape = " + shape, {{1e5, 0, 0}})[0];
        EXPECT_NEAR(b.x / (volume / (kTwoPi * 1e15)), 1, 1e-8) << shape;
    }
}

TEST_P(Coils, AreFiniteOnTheirWiresAndEdges) {
    for (const char* keys : {"type = 'loop', radius = 0.5", "type = 'solenoid', radius = 0.5, length = 1",
                             "type = 'magnet'", "type = 'magnet', shape = 'cylinder'",
                             "type = 'wire', points = [[0, 0, 0], [0.5, 0, 0], [0.5, 0, 0], [0.5, 0, 1]]"}) {
        for (const Vec3d b :
             fieldOfPart(device(), keys, {{0.5, 0, 0}, {0.5, 0, 0.5}, {0.5, 0.5, 0.5}, {0, 0, 0}, {2, 0, 0}}))
            EXPECT_LT(length(b), 100) << keys;
    }
}

TEST_P(Coils, AChargeScattersAsRutherfordFound) {
    const Ending ending = endingOf(device(), sceneFrom(R"(run.duration = 1.3e-15
  particles = { species = "alpha", count = 1, energy = "5 MeV", source = "beam", position = [-1e-8, 3e-14, 0] }
  field.part = [{ type = "charge", charge = "79 e" }])"));
    const Vec3d u = ending.particles[0].u;
    const double momentumTimesSpeed = kAlphaMass * kLightSpeed * length(u) * length(velocityOf(u));
    EXPECT_NEAR(
        std::atan2(u.y, u.x),
        2 * std::atan(kCoulombConstant * 158 * square(kElementaryCharge) / (momentumTimesSpeed * 3e-14)),
        3e-3);
}

TEST_P(Coils, NoneIsSteppedOver) {
    // The kick of a confined field is q times B times the chord.
    const std::string beam =
        "run = { duration = '50 ns', steps = 3, tolerance = 1e-3 }\nparticles = { count = 1, energy = '100 "
        "MeV', source = 'beam', position = [-7, 0, 0] }\n";
    for (const auto& [keys, integral] : std::vector<std::pair<std::string, double>>{
             {"type = 'uniform', b = [0, 0, 1e-3], shape = 'box', size = [0.01, 1, 1]", 1e-5},
             {"type = 'uniform', b = [0, 0, 1e-3], shape = 'sphere', radius = 0.01", 2e-5},
             {"type = 'uniform', b = [0, 0, 1e-3], shape = 'tube', radius = 0.01, inner_radius = 0.004",
              1.2e-5},
         }) {
        const Ending ending =
            endingOf(device(), sceneFrom(fmt::format("{}field.part = [{{ {} }}]", beam, keys)));
        EXPECT_NEAR(ending.particles[0].u.y * kElectronMass * kLightSpeed / kElementaryCharge, integral, 2e-8)
            << keys;
    }
    const Ending turned =
        endingOf(device(), sceneFrom(beam + "field.part = [{ type = 'loop', radius = 0.005, current = 100, "
                                            "rotation = [0, '90 deg', 0] }]",
                                     {"particles.position=[-7,1e-4,0]"}));
    // A thin magnetic lens has 1/f = (q/2p)² ∫B² dl, and a loop's ∫B² dl is 3π (μ₀I)²/(32 a).
    const double rigidity = length(turned.particles[0].u) * kElectronMass * kLightSpeed / kElementaryCharge;
    const double power = 3 * kPi * square(kVacuumPermeability * 100) / (32 * 0.005) / square(2 * rigidity);
    EXPECT_NEAR(-unit(turned.particles[0].u).y / (1e-4 * power), 1, 0.02);
}

}  // namespace
}  // namespace gyro
