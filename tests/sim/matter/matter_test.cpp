#include "sim/matter/process/impact.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"
#include "tests/support/emitting.hpp"

namespace gyro {
namespace {

std::uint64_t countOfLines(const EmissionTotals& totals, std::string_view start) {
    std::uint64_t count = 0;
    for (const LineTotal& line : totals.lines) count += line.name.starts_with(start) ? line.count : 0;
    return count;
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(InMatter);

TEST_P(InMatter, CollisionLossAndRangeAreThoseOfEstar) {
    // NIST Standard Reference Database 124: MeV, MeV cm²/g and g/cm².
    struct Row {
        const char* material;
        double mev, collision, range;
    };
    for (const auto& [material, mev, collision, range] :
         {Row{"air", 0.03, 8.491, 0.002002}, Row{"air", 100, 2.417, 31.67},
          Row{"water", 0.01, 22.56, 0.0002515}, Row{"water", 1, 1.849, 0.4367}, Row{"Al", 0.3, 1.839, 0.1083},
          Row{"Al", 10, 1.636, 5.861}, Row{"Cu", 0.1, 2.698, 0.02225}, Row{"Cu", 1000, 1.833, 54.41},
          Row{"NaI", 3, 1.230, 2.195}}) {
        RegionSettings region;
        region.material = material;
        const double metres = 10 / materialOf(region).density;  // Of 1 g/cm².
        // Without energy_loss a particle keeps its energy, and leaves the mean loss.
        const RegionTotals thin = emit(device(), slabOf(material, 1e-4 * range * metres, 1, mev,
                                                        {"region.0.emits=[]", "emission.energy_loss=false"}))
                                      .totals.regions[0];
        EXPECT_NEAR(thin.deposited / kMev / (thin.path / metres) / collision, 1, 0.03)
            << material << " " << mev;
        // Above a few MeV, the mean path of electrons that straggle is not the range of one that does not.
        if (mev > 3) continue;
        const Emitted thick = emit(device(), slabOf(material, 3 * range * metres, 1000, mev,
                                                    {"region.0.emits=[]", "emission.scattering=false"}));
        EXPECT_EQ(thick.particles[0].status, static_cast<int>(Status::Stopped));
        EXPECT_NEAR(thick.totals.regions[0].path / 1000 / metres / range, 1, 0.03) << material << " " << mev;
    }
}

TEST(InnerShells, CrossSectionsAreThoseOfBoteAndSalvat) {
    // At. Data Nucl. Data Tables 95 (2009) 871, in barn.
    const auto ratio = [](int z, int shell, double kev, double barn) {
        return crossSectionOf(ionisationOf(z, shell), static_cast<float>(1000 * kev / kElectronRestEv)) /
               barn;
    };
    for (const auto& [z, kev, barn] :
         {std::tuple(13, 4.68, 13'600.0), {29, 100, 307.5}, {47, 1e4, 74.99}, {79, 242, 7.297}})
        EXPECT_NEAR(ratio(z, 0, kev, barn), 1, 0.05) << z;
    for (const auto& [z, kev, barn] : {std::tuple(47, 10.1, 7016.0), {74, 1000, 310}, {79, 100, 438.6}})
        EXPECT_NEAR(ratio(z, 3, kev, barn), 1, 0.04) << z;
    EXPECT_NEAR(ratio(79, 8, 20, 19'131), 1, 0.04);
    EXPECT_EQ(ratio(29, 0, 8.9, 1), 0);
}

TEST_P(InMatter, ACopperFoilShinesInItsKLinesAboveTheEdgeOnly) {
    const std::vector<std::string> passive{"emission.energy_loss=false", "emission.scattering=false",
                                           "region.0.emits=xray"};
    const EmissionTotals totals = emit(device(), slabOf("Cu", 1e-3, 20'000, 0.1, passive)).totals;
    // 8.49e28 atoms a cubic metre, 307.5 barn, and a fluorescence yield of 0.44.
    const auto photons = static_cast<double>(countOfLines(totals, "Cu K"));
    EXPECT_NEAR(photons / (20'000 * 1e-3 * 8.49e28 * 307.5e-28 * 0.44), 1, 0.06);
    EXPECT_NEAR(static_cast<double>(totals.spectrum[channelOf(8047.8)]) / photons, 0.58, 0.02);
    const EmissionTotals soft = emit(device(), slabOf("Cu", 1e-4, 2000, 0.0089, passive)).totals;
    EXPECT_EQ(countOfLines(soft, "Cu K"), 0U);
    EXPECT_GT(countOfLines(soft, "Cu Lα"), 100U);
}

TEST_P(InMatter, WaterGivesFrankAndTammsLightOnItsCone) {
    const Emitted emitted =
        emit(device(),
             slabOf("water", 1e-5, 200'000, 1,
                    {"region.0.emits=cherenkov", "emission.energy_loss=false", "emission.scattering=false"}),
             Keep::Records);
    EXPECT_TRUE(isPoissonAbout(emitted.records.size(), 179.1 * 200));
    std::uint64_t blue = 0;
    for (const Secondary& record : emitted.records) {
        ASSERT_NEAR(std::acos(record.direction.x) * 180 / kPi, 37.14, 0.03);
        ASSERT_NEAR(length(record.direction), 1, 1e-12);
        blue += record.energy > kElectronVoltMetres / 500e-9 ? 1 : 0;
    }
    EXPECT_TRUE(isPoissonAbout(blue, 179.1 * 200 * (1.0 / 400 - 1.0 / 500) / (1.0 / 400 - 1.0 / 700)));
    EXPECT_EQ(emit(device(), slabOf("water", 1e-2, 1000, 0.26, {"region.0.emits=cherenkov"})).totals.records,
              0U);
}

TEST_P(InMatter, CherenkovLightJustAboveItsThresholdDoesNotDependOnTheStep) {
    // Frank and Tamm's rate, integrated over ESTAR's loss from 280 keV down to the threshold: 0.0637 photons.
    EXPECT_TRUE(isPoissonAbout(
        emit(device(),
             slabOf("water", 1, 30'000, 0.28, {"region.0.emits=cherenkov", "emission.scattering=false"}))
            .totals.records,
        30'000 * 0.0637));
}

TEST_P(InMatter, ANearVacuumLetsAnElectricFieldTurnAndStartElectrons) {
    for (const char* energy : {"10 keV", "0"}) {
        std::vector<std::string> settings{"field.electric=[1e5,0,0]", "run.duration=10 ns"};
        const double free = runScene(device(), beamWith(1, energy, settings))[0].u.x;
        settings.insert(settings.end(),
                        {"region.0.material=air", "region.0.density=1e-20", "region.0.size=[9,9,9]"});
        EXPECT_NEAR(emit(device(), beamWith(1, energy, settings)).particles[0].u.x / free, 1, 0.01) << energy;
    }
}

TEST_P(InMatter, SodiumIodideGives38000PhotonsAMevWithItsDecayAndColour) {
    const Emitted emitted =
        emit(device(), slabOf("NaI:Tl", 1e-2, 8, 1, {"region.0.emits=scintillation"}), Keep::Records);
    EXPECT_TRUE(isPoissonAbout(emitted.records.size(), 38'000 * emitted.totals.regions[0].deposited / kMev));
    Tally delay;
    Tally wavelength;
    for (const Secondary& record : emitted.records) {
        delay.add(record.time);
        wavelength.add(kElectronVoltMetres / record.energy);
    }
    EXPECT_NEAR(delay.mean(), 230e-9, 3e-9);
    EXPECT_NEAR(wavelength.mean(), 415e-9, 2e-9);
}

TEST_P(InMatter, AirGivesAirflysYield) {
    const EmissionTotals totals = emit(device(), slabOf("air", 10, 3000, 1, {"region.0.emits=air"})).totals;
    EXPECT_TRUE(isPoissonAbout(countOfLines(totals, "N2 337.1"), 5.61 * totals.regions[0].deposited / kMev));
    EXPECT_TRUE(isPoissonAbout(totals.records, 20.1 * totals.regions[0].deposited / kMev));
}

TEST_P(InMatter, EnergyAddsUpAndBremsstrahlungCarriesTheRadiativeLoss) {
    for (const char* species : {"particles.species=electron", "particles.species=positron"}) {
        const Emitted emitted = emit(
            device(),
            slabOf("W", 2.5e-3, 3000, 20,
                   {species, "region.0.emits=bremsstrahlung", "field.uniform=[1,0.2,0]", "run.steps=50"}),
            Keep::Records);
        double remaining = 0;
        for (const ParticleRecord& particle : emitted.particles)
            remaining += kineticOf(particle.u) * Species{}.restEnergy();
        const RegionTotals& slab = emitted.totals.regions[0];
        EXPECT_GT(remaining, 1000 * kMev);
        EXPECT_NEAR((remaining + slab.deposited + slab.radiated) / (3000 * 20 * kMev), 1, 1e-12);
        double photons = 0;
        double squares = 0;
        for (const Secondary& record : emitted.records) {
            if (static_cast<Process>(record.process) == Process::Annihilation) continue;
            ASSERT_LE(record.energy, record.primaryEnergy);
            photons += record.energy;
            squares += square(record.energy);
        }
        EXPECT_NEAR(photons, slab.radiated / kElectronVolt, 4.5 * std::sqrt(squares));
    }
}

// Lynch and Dahl (Nucl. Instrum. Methods B 58 (1991) 6) give the width of the central 98%, to 11%.
TEST_P(InMatter, TheCoreOfScatteringHasHighlandsWidthWhateverTheStep) {
    std::vector<double> widths;
    for (const char* steps : {"run.steps=1", "run.steps=100"}) {
        std::vector<double> angles;
        const Scene scene =
            slabOf("Al", 1e-3, 8000, 10,
                   {steps, "run.duration=10 ps", "emission.energy_loss=false", "region.0.emits=[]"});
        for (const ParticleRecord& particle : emit(device(), scene).particles)
            angles.insert(angles.end(), {std::fabs(std::atan2(particle.u.y, particle.u.x)),
                                         std::fabs(std::atan2(particle.u.z, particle.u.x))});
        std::ranges::sort(angles);
        widths.push_back(angles[angles.size() * 683 / 1000]);
        EXPECT_NEAR(widths.back() / 0.1134, 1, 0.11) << steps;
    }
    EXPECT_NEAR(widths[0] / widths[1], 1, 0.04);
}

TEST_P(InMatter, AnElectronSpiralsInWithTheFieldInAGasAndItsDriftIsNotBlamedOnTheIntegrator) {
    constexpr int kCount = 400;
    std::vector<Vec3d> ends;
    for (const char* steps : {"run.steps=3", "run.steps=1000"}) {
        Simulation simulation(device(), beamWith(kCount, "200 keV",
                                                 {steps, "run.duration=2 ns", "field.uniform=[0,0,20 mT]",
                                                  "field.electric=[0,0,30 kV/m]", "region.0.material=air",
                                                  "region.0.size=[9,9,9]", "emission.scattering=false"}));
        runToEnd(simulation);
        Vec3d& mean = ends.emplace_back();
        for (const ParticleRecord& particle : particlesOf(simulation)) mean += particle.x / kCount;
        EXPECT_LT(momentsOf(simulation).kinetic.mean(), 0.5 * 200e3 / kElectronRestEv);
        EXPECT_NEAR(momentsOf(simulation).drift.mean(), 0, 1e-5);
    }
    EXPECT_LT(length(ends[0] - ends[1]), 0.05 * 0.08)
        << "The first gyro-radius is 8 cm, and straggling spreads the ends.";
}

TEST_P(InMatter, AStoppedElectronOfARecycledBeamStartsAgain) {
    const Emitted emitted =
        emit(device(), slabOf("lead", 1e-2, 50, 1, {"particles.recycle=true", "emission.scattering=false"}));
    for (const ParticleRecord& particle : emitted.particles) EXPECT_GE(particle.life, 2U);
}

TEST(RegionKeys, BadOnesAreRefusedWithTheirCause) {
    const auto with = [](const std::vector<std::string>& settings) {
        return [=] { beamWith(1, "1 MeV", settings); };
    };
    EXPECT_TRUE(
        refuses(with({"region.0.material=watr"}), {"region.0.material", "unknown material", "\"water\""}));
    EXPECT_TRUE(refuses(with({"region.0.material=cu"}), {"\"Cu\""}));
    EXPECT_TRUE(refuses(with({"region.0.material=CU"}), {"\"Cu\""}));
    EXPECT_TRUE(refuses(with({"region.0.material=kapton"}), {"Kapton Polyimide Film"}));
    EXPECT_TRUE(refuses(with({"region.0.material=GdBO3"}), {"density"}));
    EXPECT_TRUE(refuses(with({"region.0.material=Cu", "region.0.emits=cherenkov"}),
                        {"region.0.emits", "refractive_index"}));
    EXPECT_TRUE(refuses(with({"region.0.material=Cu", "region.0.emits=xrays"}), {"\"xray\""}));
    EXPECT_TRUE(refuses(with({"region.0.material=Cu", "particles.mass=1 u", "particles.charge=0"}),
                        {"muons to ions", "rate"}));
    for (const char* key : {"emission.forcing=5", "emission.thinning=5"})
        EXPECT_TRUE(refuses(with({"region.0.material=Cu", "region.0.pulse_height=true", key}),
                            {"region.0.pulse_height", "whole histories"}));
    EXPECT_TRUE(refuses(with({"region.0.material=Cu", "emission.follow=true", "emission.energy_loss=false"}),
                        {"emission.follow", "energy_loss"}));
    EXPECT_TRUE(
        refuses(with({"region.0.material=Cu", "dose.0.cells=[600, 600, 600]"}), {"dose.0.cells", "512³"}));
    EXPECT_TRUE(refuses(with({"region.0.material=Cu", "region.0.rate=1"}), {"cannot stand beside"}));
    EXPECT_TRUE(refuses(with({"region.0.size=[1,-1,1]"}), {"region.0.size", "negative"}));
    EXPECT_TRUE(refuses(with({"region.0.rate=nan"}), {"region.0.rate", "finite"}));
    EXPECT_TRUE(refuses(with({"region.0.lines=557.7"}), {"region.0.lines", "unit"}));
    EXPECT_TRUE(refuses(with({"region.0.strengths=1,2"}), {"2 strengths for 1 line"}));
    EXPECT_TRUE(refuses(with({"region.2.rate=1"}), {"no region.2"}));
    EXPECT_TRUE(refuses(with({"region.0.rat=1"}), {"\"region.0.rate\""}));
    EXPECT_TRUE(
        refuses([] { parseScene("\n[region]\nrate = 1", "a.toml", "."); }, {"a.toml:2", "[[region]]"}));
}

TEST(RegionKeys, SurviveSavingAndSetRemovesARegion) {
    const Scene scene =
        sceneWith({"region.0.name=gone", "region.1.name=a \"b\", \\ ü ##%s", "region.1.lines=1e-7,2 keV",
                   "region.1.strengths=0.5,2", "region.2.material=Water, Liquid", "region.2.emits=[]",
                   "region.2.density=0.9 g/cm^3", "region.0="});
    ASSERT_EQ(scene.regions.size(), 2U);
    EXPECT_EQ(scene.regions[1].density, 900);
    const Scene again = parseScene(toToml(scene, "."), "saved", ".").scene;
    EXPECT_EQ(again.regions[0].name, "a \"b\", \\ ü ##%s");
    EXPECT_EQ(again.regions[1], scene.regions[1]);
    EXPECT_EQ(toToml(again, "."), toToml(scene, "."));
}

TEST(Materials, AllThatHaveANameCanBeUsed) {
    std::vector<std::string> names = commonMaterials();
    for (const std::string& name : nistCompounds()) names.push_back(name);
    const std::unique_ptr<Device> cpu = openDevice(Backend::Cpu, 1);
    for (const std::string& name : names) {
        const Emitted emitted =
            emit(*cpu, slabOf(name, 100, 1, 0.02,
                              {"emission.scattering=false", "emission.map_cells=1", "emission.buffer=999"}));
        const RegionTotals& slab = emitted.totals.regions[0];
        EXPECT_NEAR((slab.deposited + slab.radiated) / kMev, 0.02, 1e-12) << name;
    }
}

}  // namespace gyro
