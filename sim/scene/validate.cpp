#include "sim/scene/validate.hpp"

#include "sim/matter/matter.hpp"
#include "sim/scene/scene_tables.hpp"

namespace gyro {
namespace {

// Each module checks its own settings. These checks need those of two modules.

void checkSpeciesInMatter(const Scene& scene, const Checker& checker) {
    const auto region = std::ranges::find_if(scene.regions, &RegionSettings::hasMaterial);
    if (region == scene.regions.end()) return;
    constexpr double kHighest = 1e12 * kElectronVolt;
    for (std::size_t i = 0; i < scene.sourceCount(); ++i) {
        const SourceSettings& source = scene.source(i);
        checker.require(projectileOf(speciesOf(source)).has_value(),
                        fmt::format("region.{}.material", region - scene.regions.begin()),
                        "the models of matter hold for photons, electrons, positrons, and charged particles "
                        "from muons to ions, and " +
                            scene.sourceKey(i) + " has none of these. Give the region a rate instead.");
        const bool isPowerLaw = source.spectrum == Spectrum::PowerLaw;
        checker.require(!scene.emission.follow || !source.file.empty() ||
                            (isPowerLaw ? source.energyMax : energyOf(source)) <= kHighest * (1 + 1e-9),
                        scene.sourceKey(i) + (isPowerLaw ? ".energy_max" : ".energy"),
                        "secondaries are followed for primaries of up to 1 TeV.");
    }
}

void checkPulseHeights(const Scene& scene, const Checker& checker) {
    constexpr int kMaxPulseRegions = 64;
    for (int index = 0, count = 0; const RegionSettings& region : scene.regions) {
        const std::string key = fmt::format("region.{}.pulse_height", index++);
        if (!region.keepsPulses()) continue;
        checker.require(scene.emission.forcing == 1 && scene.emission.thinning == 1, key,
                        fmt::format("needs whole histories, which emission.{} breaks up. Set that to 1.",
                                    scene.emission.forcing > 1 ? "forcing" : "thinning"));
        checker.require(++count <= kMaxPulseRegions, key,
                        fmt::format("at most {} regions keep pulse heights.", kMaxPulseRegions));
    }
}

void checkMotion(const Scene& scene, const Checker& checker) {
    const bool hasMaterial = std::ranges::any_of(scene.regions, &RegionSettings::hasMaterial);
    checker.require(
        !scene.run.backward || !scene.hasEmission(), "run.backward",
        "matter and emission cannot be traced backward. Of regions, only electrodes and holes can.");
    checker.require(!scene.run.backward || !scene.flow.enabled, "run.backward",
                    "a flow cannot be traced backward.");
    checker.require(!scene.run.isGuided() || !hasMaterial, "run.integrator",
                    "a guiding centre cannot scatter in a material. Choose another integrator, or give the "
                    "region a rate.");
}

/// Kernels exist for one departure from the default at a time, which keeps the build quick.
void checkModeSumKernel(const Scene& scene, const Checker& checker) {
    const TurbulenceSettings& waves = scene.field.turbulence;
    const bool placed = waves.placement != Placement::Auto && waves.placement != Placement::Shared;
    const bool precise = waves.trigonometry != Trigonometry::Hardware;
    const bool regrouped = scene.launch.points.value_or(kDefaultPointsPerThread) != kDefaultPointsPerThread;
    checker.require(
        !waves.enabled || int{placed} + int{precise} + int{regrouped} <= 1,
        precise ? "field.turbulence.trigonometry" : "launch.points",
        fmt::format("placement, trigonometry and points per thread vary one at a time. Leave two of them at "
                    "shared (or auto), hardware and {}.",
                    kDefaultPointsPerThread));
}

}  // namespace

void validate(const Scene& scene, const PlaceOf& placeOf) {
    for (const TableRef& table : tablesOf(scene)) {
        if (table.table().isList()) table.table().checkSize(table.index() + 1);
        if (table.isInUse()) table.section().validate(table.settings(), {table.path(), placeOf});
    }
    checkSpeciesInMatter(scene, {"", placeOf});
    checkPulseHeights(scene, {"", placeOf});
    checkMotion(scene, {"", placeOf});
    checkModeSumKernel(scene, {"", placeOf});
}

}  // namespace gyro
