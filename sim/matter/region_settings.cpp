#include "sim/matter/region_settings.hpp"

#include "sim/matter/material.hpp"
#include "sim/matter/own_lines.hpp"

namespace gyro {
namespace {

void checkRegion(const RegionSettings& region, const Checker& checker) {
    if (!region.material.empty()) {
        const Material material = atPlace(checker.placeOf("material"), [&] { return materialOf(region); });
        atPlace(checker.placeOf("emits"), [&] { return processesOf(region, material); });
        return;
    }
    checker.require(region.file.empty() || region.shape == Shape::Box, "file",
                    "a map of rates needs the shape box.");
    const std::size_t lines =
        atPlace(checker.placeOf("lines"), [&] { return lineEnergiesOf(region); }).size();
    atPlace(checker.placeOf("strengths"), [&] { return lineStrengthsOf(region, lines); });
}

// clang-format off
Keys<RegionSettings> declareRegionKeys() {
    Keys<RegionSettings> keys(Effect::Live);
    using R = RegionSettings;
    const auto shapeIs = [](Shape shape, bool is = true) { return [=](const R& region) { return (region.shape == shape) == is; }; };
    const auto hasMaterial = [](const R& region) { return !region.material.empty(); };
    const std::string material = "material";

    keys.add("name", "Name", &R::name).role(Role::View).help("Names the region in the results. Where regions overlap, the later one holds.");
    keys.add("shape", "Shape", &R::shape).oneOf({"box", "sphere", "cylinder"}).help("A cylinder's axis is its own z.");
    keys.add("center", "Centre", &R::center).in(Unit::Metre).within(-kMaxLength, kMaxLength).help("The region's centre.");
    keys.add("size", "Size", &R::size).in(Unit::Metre).within(kMinLength, kMaxLength).onlyIf(shapeIs(Shape::Box))
        .help("A box's full edge lengths.");
    keys.add("radius", "Radius", &R::radius).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
        .onlyIf(shapeIs(Shape::Box, false)).help("A sphere's or a cylinder's radius.");
    keys.add("length", "Length", &R::length).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
        .onlyIf(shapeIs(Shape::Cylinder)).help("A cylinder's full length.");
    keys.add("rotation", "Rotation", &R::rotation).in(Unit::Radian).within(-1e3, 1e3).onlyIf(shapeIs(Shape::Sphere, false))
        .help("Turns the region about its centre: around the world's x, then y, then z.");

    keys.add("rate", "Rate, per m", &R::rate).within(0, 1e30).logSlider().replacedBy(material).replacedBy("file")
        .help("The mean number of secondaries on a metre of path, instead of a material.");
    keys.add("file", "Map of rates", &R::file).file(".npy").replacedBy(material)
        .help("A .npy file of shape (nx, ny, nz), instead of one rate: the rates of equal voxels that fill the box.");
    keys.add("lines", "Lines", &R::lines).replacedBy(material)
        .help("The wavelengths or energies of what a rate emits, such as 557.7 nm or 8 keV. Default: 557.7 nm.");
    keys.add("strengths", "Strengths", &R::strengths).replacedBy(material)
        .help("The relative number of secondaries in each line. Default: equal.");

    keys.add("material", "Material", &R::material)
        .help("An element, a chemical formula, a NIST compound, or a name such as air, water or NaI:Tl. "
              "gyrolume info --materials lists them.");
    keys.add("emits", "Emits", &R::emits).oneOf({"xray", "bremsstrahlung", "air", "scintillation", "cherenkov"})
        .onlyIf(hasMaterial).help("What the material emits. Default: all that it can.");
    keys.add("density", "Density", &R::density).in(Unit::Density).within(1e-30, 1e6).logSlider().onlyIf(hasMaterial)
        .help("Default: the material's own, and for a gas that at 1 atm.");
    keys.add("excitation", "Excitation I", &R::excitation).in(Unit::Joule).within(10 * kElectronVolt, 1000 * kElectronVolt)
        .logSlider().onlyIf(hasMaterial).help("The mean excitation energy. Default: by ICRU Report 37.");
    keys.add("refractive_index", "Refractive index", &R::refractiveIndex).within(1, 5).onlyIf(hasMaterial)
        .help("For Cherenkov light from 400 to 700 nm. Default: the material's own, if it is a known transparent one.");
    keys.add("light_yield", "Photons per MeV", &R::lightYield).within(0, 1e6).logSlider(1, 1e5).onlyIf(hasMaterial)
        .help("Scintillation photons for each MeV deposited. Default: the material's own, if it is a known scintillator.");
    keys.add("decay_time", "Decay time", &R::decayTime).in(Unit::Second).within(0, 1e6).logSlider().onlyIf(hasMaterial)
        .help("The mean delay of scintillation light. Default: the material's own, or none.");
    keys.add("peak", "Peak", &R::peak).in(Unit::Metre).within(1e-7, 1e-5).logSlider(2e-7, 9e-7).onlyIf(hasMaterial)
        .help("The wavelength where scintillation is brightest. Default: the material's own, or 420 nm.");
    keys.check(checkRegion);
    return keys;
}
// clang-format on

}  // namespace

const Keys<RegionSettings>& regionKeys() {
    static const Keys<RegionSettings> keys = declareRegionKeys();
    return keys;
}

Solid solidOf(const RegionSettings& region) {
    const double radius = region.radius;
    const Rotation rotation = Rotation::fromAngles(region.rotation);
    if (region.shape == Shape::Sphere) return {region.center, {radius, radius, radius}, {}, region.shape};
    if (region.shape == Shape::Box) return {region.center, region.size / 2, rotation, region.shape};
    return {region.center, {radius, radius, region.length / 2}, rotation, region.shape};
}

Bounds boundsOf(const std::vector<RegionSettings>& regions) {
    Bounds bounds;
    for (const RegionSettings& region : regions) bounds.include(region.center, solidOf(region).reach());
    return bounds;
}

std::string regionName(const std::vector<RegionSettings>& regions, std::size_t index) {
    const std::string& name = regions.at(index).name;
    return name.empty() ? fmt::format("region {}", index) : name;
}

}  // namespace gyro
