#include <numeric>

#include "tests/support/emitting.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

double shareOfParticles(const Emitted& emitted, const std::function<bool(const ParticleRecord&)>& test) {
    return static_cast<double>(std::ranges::count_if(emitted.particles, test)) /
           static_cast<double>(emitted.particles.size());
}

Words depthCurve(double depth, int layers) {
    return {fmt::format("dose.0.center=[{},0,0]", depth),
            fmt::format("dose.0.size=[{0},{1},{1}]", depth, 100 * depth),
            fmt::format("dose.0.cells=[{},1,1]", layers)};
}

double pulsesNear(const Emitted& emitted, double kev, double within) {
    double count = 0;
    for (const SpectrumBar& bar : emitted.pulses)
        count += std::fabs(bar.energy / 1000 - kev) < within ? bar.count : 0;
    return count;
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Transported);

// Neubert and Rogaschewski, phys. stat. sol. (a) 59 (1980) 35. They count knock-on electrons too, which add
// 3%.
TEST_P(Transported, ElectronsOf20KevBackscatterAsMeasured) {
    for (const auto& [material, measured] : {std::pair("C", 0.064), {"Al", 0.164}, {"Cu", 0.328}}) {
        const Emitted emitted = emit(device(), slabOf(material, 1e-4, 12'000, 0.02, {"region.0.emits=[]"}));
        const double back =
            shareOfParticles(emitted, [](const ParticleRecord& particle) { return particle.x.x < 0; });
        EXPECT_NEAR(1.03 * back, measured, std::max(0.01, 0.08 * measured)) << material;
    }
}

// NIST's XCOM, with coherent scattering, in cm²/g.
TEST_P(Transported, PhotonsAreAttenuatedAsXcomHasIt) {
    struct Row {
        const char* material;
        double density, mev, attenuation;
    };
    for (const auto& [material, density, mev, attenuation] :
         {Row{"water", 1, 0.06, 0.2059}, Row{"water", 1, 20, 0.01813}, Row{"Al", 2.699, 0.01, 26.23},
          Row{"Al", 2.699, 2, 0.04324}, Row{"Pb", 11.35, 0.1, 5.549}, Row{"Pb", 11.35, 1, 0.07102},
          Row{"Pb", 11.35, 10, 0.04972}}) {
        const Emitted emitted = emit(device(), slabOf(material, 0.01 / (attenuation * density), 40'000, mev,
                                                      {"particles.species=photon", "region.0.emits=[]",
                                                       fmt::format("region.0.density={} g/cm3", density)}));
        const double straight = shareOfParticles(
            emitted, [](const ParticleRecord& particle) { return particle.u.x > 0 && particle.u.y == 0; });
        EXPECT_NEAR(-std::log(straight), 1, 0.035) << material << " " << mev;
    }
}

// NIST's PSTAR and ASTAR, in g/cm². The muon is as fast as the first proton, so its range is less by the
// ratio of their masses.
TEST_P(Transported, HeavyParticlesHaveTheirPublishedRanges) {
    struct Row {
        const char *species, *material;
        double density, mev, range;
    };
    for (const auto& [species, material, density, mev, range] :
         {Row{"proton", "water", 1, 100, 7.718}, Row{"proton", "Al", 2.699, 10, 0.1705},
          Row{"alpha", "water", 1, 100, 0.6409}, Row{"muon", "water", 1, 11.261, 0.8691}}) {
        const double metres = range / density / 100;
        const Emitted emitted =
            emit(device(), slabOf(material, 2 * metres, 100, mev,
                                  {fmt::format("particles.species={}", species), "region.0.emits=[]"}));
        EXPECT_NEAR(emitted.totals.regions[0].path / 100 / metres, 1, 0.015) << species << " " << material;
    }
}

TEST_P(Transported, AThinGoldFoilScattersAlphasByRutherfordsFormula) {
    constexpr double kThickness = 3e-7, kAtoms = 5.907e28, kCount = 400'000;
    const Emitted emitted =
        emit(device(), slabOf("Au", kThickness, 400'000, 3,
                              {"particles.species=alpha", "run.steps=1", "region.0.size=[3e-7,1,1]"}));
    const double nearest = 2 * 79 * 1.44e-15 / 2.9;  // At the mean energy in the foil.
    for (const double angle : {0.5, 1.5}) {
        const double beyond = shareOfParticles(
            emitted, [&](const ParticleRecord& particle) { return unit(particle.u).x < std::cos(angle); });
        EXPECT_TRUE(
            isPoissonAbout(static_cast<std::uint64_t>(std::llround(beyond * kCount)),
                           kCount * kAtoms * kThickness * kPi * square(nearest / 2 / std::tan(angle / 2))))
            << angle;
    }
}

// Bichsel, Rev. Mod. Phys. 60 (1988) 663: a fast particle most likely loses 84 keV in 300 µm of silicon. Its
// mean loss is half as much again.
TEST_P(Transported, TheLossInAThinLayerHasLandausPeakAndTail) {
    const Emitted emitted = emit(
        device(), slabOf("Si", 3e-4, 8000, 10'000, {"particles.species=muon", "region.0.pulse_height=true"}));
    double peak = 0;
    for (int kev = 50; kev < 150; ++kev)
        peak = pulsesNear(emitted, kev, 8) > pulsesNear(emitted, peak, 8) ? kev : peak;
    EXPECT_NEAR(peak, 84, 6);
    // Knock-on electrons of more than W come with the chance ξ/W, and ξ is 5.35 keV.
    EXPECT_TRUE(isPoissonAbout(static_cast<std::uint64_t>(pulsesNear(emitted, 10'400, 10'000)),
                               8000 * 5.35 / (400 - 110)));
}

TEST_P(Transported, ACrystalShowsTheComptonEdgeAndBothEscapePeaks) {
    const Words crystal{"particles.species=photon",       "region.0.emits=[xray, bremsstrahlung]",
                        "region.0.size=[0.03,0.03,0.03]", "region.0.pulse_height=true",
                        "emission.follow=true",           "emission.cutoff=100 keV"};
    const Emitted emitted = emit(device(), slabOf("NaI", 0.03, 30'000, 2.614, crystal));
    const double edge = 2614 * 2 * 2614 / (511.0 + 2 * 2614);
    EXPECT_GT(pulsesNear(emitted, edge - 25, 25), 2 * pulsesNear(emitted, edge + 75, 25));
    for (const double peak : {2614.0, 2103.0, 1592.0})
        EXPECT_GT(pulsesNear(emitted, peak, 1), 20 + 5 * pulsesNear(emitted, peak - 10, 1)) << peak;
    EXPECT_EQ(pulsesNear(emitted, 12'615, 10'000), 0);
}

// Of photons of 20 keV that copper absorbs, 87.4% ionise its K shell, which gives a photon in 44%. Those
// leave a thick block with the chance (1 - ln(1 + r)/r)/2, where r is the beam's attenuation over
// theirs: 33.8/50 for Kα and 33.8/38 for Kβ.
TEST_P(Transported, FluorescenceLeavesAThickBlockAsTheClosedFormHasIt) {
    const Words scene{"particles.species=photon",      "emission.follow=true",
                      "emission.cutoff=5 keV",         "detector.0.size=[9,9]",
                      "detector.0.center=[-1e-6,0,0]", "detector.0.rotation=[0,90 deg,0]"};
    const auto leaving = [](double r) { return (1 - std::log1p(r) / r) / 2; };
    const double expected = 0.874 * 0.44 * (0.88 * leaving(33.8 / 50) + 0.12 * leaving(33.8 / 38));
    const Histogram spectrum =
        endingOf(device(), slabOf("Cu", 1e-3, 60'000, 0.02, scene)).detectors[0].energies;
    double lines = 0;
    for (std::size_t bin = 0; bin < spectrum.counts.size(); ++bin)
        lines += std::fabs(spectrum.edges[bin] - 8450) < 550 ? spectrum.counts[bin] : 0;
    EXPECT_NEAR(lines / 60'000 / expected, 1, 0.08);
}

// Longo and Sestili, as in the Review of Particle Physics: the peak lies ln(E/Ec) - 0.5 radiation lengths
// deep.
TEST_P(Transported, AShowerInIronPeaksWhereItShould) {
    const double depth = 24 * 0.01757;
    const Emitted emitted = emit(
        device(), slabOf("Fe", depth, 60, 2000,
                         Words{"emission.follow=true", "emission.cutoff=2 MeV"} + depthCurve(depth, 24)));
    EXPECT_NEAR(static_cast<double>(std::ranges::max_element(emitted.dose) - emitted.dose.begin()) + 0.5,
                std::log(2000 / 21.7) - 0.5, 1.2);
    EXPECT_GT(std::reduce(emitted.dose.begin(), emitted.dose.end()) / (60 * 2000 * kMev), 0.97);
}

TEST_P(Transported, DoseDependsNeitherOnTheStepNorOnSlicingTheBlock) {
    constexpr double kDepth = 2e-3;
    const Words common =
        Words{"emission.follow=true", "emission.cutoff=20 keV", "run.duration=30 ps"} + depthCurve(kDepth, 5);
    const std::vector<double> expected =
        emit(device(), slabOf("Al", kDepth, 6000, 1, common + Words{"run.steps=1"})).dose;
    Scene sliced = slabOf("Al", kDepth, 6000, 1, common);
    const RegionSettings block = sliced.regions[0];
    sliced.regions.assign(40, block);
    for (double layer = 0.5; RegionSettings& region : sliced.regions) {
        region.size.x = kDepth / 40;
        region.center.x = kDepth * (0.5 + layer++ / 40);
    }
    for (const Scene& scene : {sliced, slabOf("Al", kDepth, 6000, 1, common + Words{"run.steps=200"})}) {
        const std::vector<double> dose = emit(device(), scene).dose;
        for (std::size_t i = 0; i < dose.size(); ++i)
            EXPECT_NEAR(dose[i], expected[i], 0.045 * std::ranges::max(expected)) << i;
    }
}

TEST_P(Transported, ForcingMakesMorePhotonsOfLessWeightAndLeavesTheDose) {
    const Words tube{"emission.follow=true", "emission.cutoff=20 keV"};
    const EmissionTotals plain = emit(device(), slabOf("W", 1e-3, 20'000, 0.2, tube)).totals;
    const EmissionTotals forced =
        emit(device(), slabOf("W", 1e-3, 2000, 0.2, tube + Words{"emission.forcing=100"})).totals;
    EXPECT_GT(forced.records, 8 * plain.records);
    EXPECT_NEAR(10 * forced.photons(forced.secondaries()) / plain.photons(plain.secondaries()), 1, 0.15);
    EXPECT_NEAR(10 * forced.regions[0].deposited / plain.regions[0].deposited, 1, 0.06);
}

}  // namespace gyro
