#include "sim/matter/region_settings.hpp"

#include "sim/geometry/mesh_tree.hpp"
#include "sim/matter/material.hpp"
#include "sim/matter/own_lines.hpp"
#include "sim/schema/formula.hpp"

namespace gyro {
namespace {

void checkRegion(const RegionSettings& region, const Checker& checker) {
    checker.require(region.shape != Shape::Mesh || region.hasMesh(), "shape",
                    fmt::format("a mesh needs {}, the name of an STL or OBJ file.", checker.keyOf("mesh")));
    if (region.hasMesh()) atPlace(checker.placeOf("mesh"), [&] { return meshTreeOf(region.mesh); });
    if (region.voltage && !region.scale.empty())
        atPlace(checker.placeOf("scale"), [&] { return parseFormula(region.scale, "t"); });
    if (!region.isMedium()) return;
    if (region.hasMaterial()) {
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
    const auto hasMaterial = [](const R& region) { return region.hasMaterial(); };
    const std::string material = "material";

    keys.add("name", "Name", &R::name).role(Role::View).help("Names the region in the results. Where regions overlap, the later one holds.");
    Words shapes = solidShapeNames();
    shapes.emplace_back("mesh");
    keys.add("shape", "Shape", &R::shape).oneOf(shapes).help("The axis of a cylinder or a tube is its own z.");
    keys.add("center", "Centre", &R::center).in(Unit::Metre).within(-kMaxLength, kMaxLength)
        .help("The region's centre, or where the origin of a mesh's coordinates lies.");
    declareSizeKeys(keys);
    keys.add("mesh", "Mesh", &R::mesh).file(".stl .obj").onlyIf(shapeIs(Shape::Mesh)).help("An STL or OBJ file with a closed surface.");
    keys.add("mesh_unit", "Mesh unit", &R::meshUnit).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider().onlyIf(shapeIs(Shape::Mesh))
        .help("The length that a 1 in the mesh's file stands for. Default: 1 m.");
    keys.add("rotation", "Rotation", &R::rotation).in(Unit::Radian).within(-1e3, 1e3).onlyIf(shapeIs(Shape::Sphere, false))
        .help("Turns the region about its centre: around the world's x, then y, then z.");

    keys.add("voltage", "Voltage", &R::voltage).absentIs("none").in(Unit::Volt).within(-1e15, 1e15)
        .help("Makes the region an electrode, which stops particles unless it has a material. Default: it is none.");
    keys.add("scale", "Scale", &R::scale).absentIs("1").onlyIf([](const R& region) { return region.voltage.has_value(); })
        .help("A formula of t that multiplies the voltage, such as cos(2*pi*1e6*t).");

    const auto hasRate = [](const R& region) { return !region.voltage; };
    keys.add("rate", "Rate, per m", &R::rate).within(0, 1e30).logSlider().replacedBy(material).replacedBy("file").onlyIf(hasRate)
        .help("The mean number of secondaries on a metre of path, instead of a material.");
    keys.add("file", "Map of rates", &R::file).file(".npy").replacedBy(material).onlyIf(hasRate)
        .help("A .npy file of shape (nx, ny, nz), instead of one rate: the rates of equal voxels that fill the box.");
    keys.add("lines", "Lines", &R::lines).replacedBy(material).onlyIf(hasRate)
        .help("The wavelengths or energies of what a rate emits, such as 557.7 nm or 8 keV. Default: 557.7 nm.");
    keys.add("strengths", "Strengths", &R::strengths).replacedBy(material).onlyIf(hasRate)
        .help("The relative number of secondaries in each line. Default: equal.");

    keys.add("material", "Material", &R::material)
        .help("An element, a chemical formula, a NIST compound, or a name such as air, water or NaI:Tl. "
              "gyrolume info --materials lists them. With vacuum, the region cuts a hole in earlier ones.");
    keys.add("emits", "Emits", &R::emits).oneOf({"xray", "bremsstrahlung", "air", "scintillation", "cherenkov"})
        .onlyIf(hasMaterial).help("The photons that the material emits, besides those of annihilation. Default: all that it can.");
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
    keys.add("pulse_height", "Pulse heights", &R::pulseHeight).onlyIf(hasMaterial)
        .help("Counts how much each primary and its descendants deposit here, as a spectrometer's crystal does. simulate writes pulses-N.csv.");
    declareResolutionKeys(keys, [](const R& region) { return region.keepsPulses(); });
    keys.check(checkRegion);
    return keys;
}
// clang-format on

}  // namespace

const Keys<RegionSettings>& regionKeys() {
    static const Keys<RegionSettings> keys = declareRegionKeys();
    return keys;
}

std::vector<Conductor> conductorsOf(const std::vector<RegionSettings>& regions) {
    if (std::ranges::none_of(regions,
                             [](const RegionSettings& region) { return region.voltage.has_value(); }))
        return {};
    std::vector<Conductor> conductors;
    conductors.reserve(regions.size());
    for (const RegionSettings& region : regions) {
        const PlacedShape& shape = region;
        conductors.push_back({shape, region.voltage, region.scale, region.material.empty()});
    }
    return conductors;
}

Words warningsOfMeshes(const std::vector<RegionSettings>& regions) {
    Words warnings;
    for (std::size_t i = 0; i < regions.size(); ++i) {
        if (!regions[i].hasMesh()) continue;
        const std::shared_ptr<const MeshTree> tree = meshTreeOf(regions[i].mesh);
        if (tree->openEdges > 0)
            warnings.push_back(
                fmt::format("region.{}.mesh has {}, so what lies inside it is uncertain.", i,
                            formatCount(static_cast<std::int64_t>(tree->openEdges), "open edge")));
        if (!regions[i].meshUnit)
            warnings.push_back(
                fmt::format("region.{} has no mesh_unit, so its mesh is taken in metres, and is {} long.", i,
                            formatQuantity(tree->longest, Unit::Metre)));
    }
    return warnings;
}

Bounds boundsOf(const std::vector<RegionSettings>& regions) {
    Bounds bounds;
    for (const RegionSettings& region : regions) {
        const Solid solid = solidOf(region);
        if (!region.isHole()) bounds.include(solid.center, solid.reach());
    }
    return bounds;
}

std::string regionName(const std::vector<RegionSettings>& regions, std::size_t index) {
    const std::string& name = regions.at(index).name;
    return name.empty() ? fmt::format("region {}", index) : name;
}

}  // namespace gyro
