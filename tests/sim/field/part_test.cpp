#include "sim/io/npy.hpp"
#include "sim/run/run.hpp"
#include "sim/scene/scene_reader.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

Scene partsScene(const std::string& text, const std::string& folder = ".") {
    return parseScene(text, "parts.toml", folder).scene;
}

/// A point dipole's field, from its textbook form. `equatorial` is the field on the equator at the radius
/// `a`.
Vec3d dipoleAt(Vec3d offset, Vec3d equatorial, double a) {
    const Vec3d outward = unit(offset);
    return (equatorial - outward * (3 * dot(equatorial, outward))) * std::pow(a / length(offset), 3);
}

/// A grid of 5³ samples from -2 to 2, as a NumPy file.
std::string gridOf(const std::function<Vec3d(Vec3d)>& field) {
    std::vector<Vec3d> values;
    values.reserve(125);
    for (int i = 0; i < 125; ++i)
        values.push_back(field(vecCast<double>(Int3{i / 25 - 2, i / 5 % 5 - 2, i % 5 - 2})));
    return npyHeader("'<f8'", {5, 5, 5, 3}).append(bytesOf(values));
}

constexpr const char* kGridKeys = "type = 'table', origin = [-2, -2, -2], spacing = 1, outside = 'zero'";

GYRO_SUITE_ON_EACH_BACKEND(FieldParts);

TEST_P(FieldParts, TwoDipolesGiveTheSumOfTheirFields) {
    const Field field = fieldOf(device(), partsScene(R"(
        field.uniform = [0, "1 uT", 0]
        field.part = [{ type = "dipole", strength = "2 mT", radius = 0.01, center = [3, 0, 0] },
                      { type = "dipole", strength = "5 mT", radius = 0.02, center = [0, -3, 1], rotation = [0, "90 deg", 0] }])"));
    const std::vector<Vec3d> points = pointsWithin(2.5, 50);
    for (std::size_t i = 0; const Vec3d b : field.probe(points)) {
        const Vec3d x = points[i++];
        const Vec3d expected = Vec3d{0, 1e-6, 0} + dipoleAt(x - Vec3d{3, 0, 0}, {0, 0, 2e-3}, 0.01) +
                               dipoleAt(x - Vec3d{0, -3, 1}, {5e-3, 0, 0}, 0.02);
        EXPECT_LT(length(b - expected), 1e-20);
    }
}

TEST_P(FieldParts, MoveParticlesAsTheTableOfTheSameNameDoes) {
    const std::string source =
        "particles = { count = 40, energy = '5 keV', position = [0.5, 0, 0] }\nrun.duration = '50 ns'\n";
    for (const auto& [table, part] : std::vector<std::pair<std::string, std::string>>{
             {"dipole = { radius = 0.3, strength = '9 mT', absorbs = true }",
              "type = 'dipole', radius = 0.3, strength = '9 mT', absorbs = true"},
             {"mirror = { strength = '5 mT', center = [0, 0, 0.2] }",
              "type = 'mirror', strength = '5 mT', center = [0, 0, 0.2]"},
             {"uniform = [0, 0, '2 mT']\nfield.electric = [1e4, 0, 0]",
              "type = 'uniform', b = [0, 0, '2 mT'], e = [1e4, 0, 0]"}}) {
        EXPECT_EQ(runScene(device(), partsScene(fmt::format("{}field.{}", source, table))),
                  runScene(device(), partsScene(fmt::format("{}field.part = [{{ {} }}]", source, part))))
            << part;
    }
}

TEST_P(FieldParts, EveryDipoleThatAbsorbsStopsParticles) {
    const std::vector<ParticleRecord> ends = runScene(device(), partsScene(R"(
        run = { duration = "20 ns", steps = 400 }
        source = [{ count = 1, source = "beam" }, { count = 1, source = "beam", direction = [-1, 0, 0] },
                  { count = 1, source = "beam", direction = [0, 1, 0] }]
        field.part = [{ type = "dipole", strength = 0, radius = 1, center = [3, 0, 0], absorbs = true },
                      { type = "dipole", strength = 0, radius = 1, center = [-4, 0, 0], absorbs = true },
                      { type = "dipole", strength = 0, radius = 1, center = [0, 3, 0] }])"));
    EXPECT_NEAR(ends[0].x.x, 2, 0.02);
    EXPECT_NEAR(ends[1].x.x, -3, 0.02);
    EXPECT_EQ(ends[2].status, static_cast<int>(Status::Flying));
}

TEST_P(FieldParts, TablesAreMovedTurnedAndAdded) {
    const TemporaryFolder folder;
    folder.write("shear.npy", gridOf([](Vec3d x) { return Vec3d{x.y, 0, 1}; }));
    const Field field = fieldOf(device(), partsScene(fmt::format(R"(field.part = [
        {{ {0}, file = "shear.npy", unit = "1 mT" }},
        {{ {0}, file = "shear.npy", unit = "2 mT", center = [0.5, 0, 0], rotation = [0, 0, "90 deg"] }},
        {{ {0}, file = "shear.npy", unit = "3 kV/m", quantity = "e", center = [0, 0.25, 0] }}])",
                                                                 kGridKeys),
                                                     folder.path()));
    const std::vector<Vec3d> points = pointsWithin(1.4, 20);
    for (std::size_t i = 0; const auto& [b, e] : field.probeBoth(points)) {
        const Vec3d x = points[i++];
        EXPECT_LT(length(b - Vec3d{1e-3 * x.y, 2e-3 * (0.5 - x.x), 3e-3}), 1e-8);
        EXPECT_LT(length(e - Vec3d{3e3 * (x.y - 0.25), 0, 3e3}), 1e-2);
    }
}

TEST_P(FieldParts, AnElectricTableMakesAHarmonicOscillator) {
    const TemporaryFolder folder;
    folder.write("well.npy", gridOf([](Vec3d x) { return x; }));
    const double frequency = std::sqrt(kElementaryCharge * 0.01 / kElectronMass);
    for (const char* integrator : {"rk4", "nystrom", "boris"}) {
        // Those that start beyond the bounds end at once, so the others are pushed from a compacted list.
        const Scene scene = partsScene(fmt::format(R"(run = {{ integrator = "{}", duration = {} }}
            source = [{{ count = 64, energy = 0, source = "box", size = [3, 0, 0], bounds = 1 }}]
            field.part = [{{ {}, file = "well.npy", quantity = "e", unit = 0.01 }}])",
                                                   integrator, 10.0 / frequency, kGridKeys),
                                       folder.path());
        Simulation simulation(device(), scene);
        const std::vector<ParticleRecord> starts = particlesOf(simulation);
        runToEnd(simulation);
        EXPECT_LT(simulation.sources().front()->active().count, 60U);
        for (std::size_t i = 0; const ParticleRecord& end : particlesOf(simulation)) {
            const double amplitude = starts[i++].x.x;
            if (std::fabs(amplitude) > 1) continue;
            EXPECT_NEAR(end.x.x, amplitude * std::cos(10.0), 3e-3) << integrator;
        }
    }
}

TEST_P(FieldParts, ABakedBoxHoldsEveryDipole) {
    const std::string dipoles =
        "field.part = [{ type = 'dipole', radius = 1 }, { type = 'dipole', radius = 1, center = [7, 0, 0] "
        "}]\n";
    const std::vector<Vec3d> points{{2, 0.5, 0}, {7, 2, 1}};
    const std::vector<Vec3d> exact = fieldOf(device(), partsScene(dipoles)).probe(points);
    const Field baked = fieldOf(
        device(),
        partsScene(dipoles + "field.table = { bake = true, cells = 96, interpolation = 'tricubic' }"));
    for (std::size_t i = 0; const Vec3d b : baked.probe(points)) {
        EXPECT_LT(length(b - exact[i]), 1e-2 * length(exact[i]));
        EXPECT_NE(b, exact[i++]);
    }
}

TEST_P(FieldParts, CanBeEditedWhileParticlesFly) {
    Scene scene = partsScene("particles.count = 9\nfield.part = [{ type = 'uniform', b = [0, 0, '1 mT'] }]");
    Simulation simulation(device(), scene);
    simulation.takeStep(1);
    scene.field.parts.push_back(scene.field.parts.front());
    EXPECT_FALSE(simulation.apply(scene));
    EXPECT_DOUBLE_EQ(momentsOf(simulation).field.mean(), 2e-3);
}

TEST_P(FieldParts, ATablesMistakeNamesItsOwnKeys) {
    const TemporaryFolder folder;
    folder.write("grid.npy", gridOf([](Vec3d x) { return x; }));
    const Scene scene =
        partsScene("field.part = [{ type = 'mirror' }, { type = 'table', file = 'grid.npy', cells = 4 }]",
                   folder.path());
    EXPECT_TRUE(refuses([&] { fieldOf(device(), scene); }, {"field.part.1.cells says"}));
}

}  // namespace

}  // namespace gyro
