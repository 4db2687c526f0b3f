// The keys of [[region]] and [emission], each declared once.

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "sim/scene/parameter_builder.hpp"

namespace gyro {
namespace {

const RegionSettings& regionAt(const Scene& scene, std::size_t index) {
    static const RegionSettings absent;
    return index < scene.regions.size() ? scene.regions[index] : absent;
}

RegionSettings& regionAt(Scene& scene, std::size_t index) {
    if (index == scene.regions.size()) scene.regions.emplace_back();
    return scene.regions.at(index);
}

// clang-format off
void addRegion(ParameterList& list, std::size_t index) {
    using R = RegionSettings;
    const std::string prefix = fmt::format("region.{}.", index);
    const auto add = [&](const char* name, const char* label, auto R::* member) {
        return ParameterBuilder(list, prefix + name, label, Effect::Live,
                                [index, member](auto& scene) -> auto& { return regionAt(scene, index).*member; });
    };
    const auto shapeIs = [index](Shape shape, bool is = true) {
        return [=](const Scene& scene) { return (regionAt(scene, index).shape == shape) == is; };
    };
    const auto hasMaterial = [index](const Scene& scene) { return !regionAt(scene, index).material.empty(); };
    const std::string material = prefix + "material";

    add("name", "Name", &R::name).asText().help("Names the region in the results. Where regions overlap, the later one holds.");
    add("shape", "Shape", &R::shape).oneOf({"box", "sphere", "cylinder"}).help("A cylinder's axis is its own z.");
    add("center", "Centre", &R::center).in(Unit::Metre).within(-kLongest, kLongest).help("The region's centre.");
    add("size", "Size", &R::size).in(Unit::Metre).within(kShortest, kLongest).onlyIf(shapeIs(Shape::Box))
        .help("A box's full edge lengths.");
    add("radius", "Radius", &R::radius).in(Unit::Metre).within(kShortest, kLongest).logSlider()
        .onlyIf(shapeIs(Shape::Box, false)).help("A sphere's or a cylinder's radius.");
    add("length", "Length", &R::length).in(Unit::Metre).within(kShortest, kLongest).logSlider()
        .onlyIf(shapeIs(Shape::Cylinder)).help("A cylinder's full length.");
    add("rotation", "Rotation", &R::rotation).in(Unit::Radian).within(-1e3, 1e3).onlyIf(shapeIs(Shape::Sphere, false))
        .help("Turns the region about its centre: around the world's x, then y, then z.");

    add("rate", "Rate, per m", &R::rate).within(0, 1e30).logSlider().replacedBy(material).replacedBy(prefix + "file")
        .help("The mean number of secondaries on a metre of path, instead of a material.");
    add("file", "Map of rates", &R::file).replacedBy(material)
        .help("A .npy file of shape (nx, ny, nz), instead of one rate: the rates of equal voxels that fill the box.");
    add("lines", "Lines", &R::lines).replacedBy(material)
        .help("The wavelengths or energies of what a rate emits, such as 557.7 nm or 8 keV. Absent: 557.7 nm.");
    add("strengths", "Strengths", &R::strengths).replacedBy(material)
        .help("The relative number of secondaries in each line. Absent: equal.");

    add("material", "Material", &R::material).asText()
        .help("An element, a chemical formula, a NIST compound, or a name such as air, water or NaI:Tl. "
              "gyrolume info --materials lists them.");
    add("emits", "Emits", &R::emits).oneOf({"xray", "bremsstrahlung", "air", "scintillation", "cherenkov"})
        .onlyIf(hasMaterial).help("What the material emits. Absent: all that it can.");
    add("density", "Density", &R::density).in(Unit::Density).within(1e-30, 1e6).logSlider().onlyIf(hasMaterial)
        .help("Absent: the material's own, and for a gas that at 1 atm.");
    add("excitation", "Excitation I", &R::excitation).in(Unit::Joule).within(10 * kElectronVolt, 1000 * kElectronVolt)
        .logSlider().onlyIf(hasMaterial).help("The mean excitation energy. Absent: by ICRU Report 37.");
    add("refractive_index", "Refractive index", &R::refractiveIndex).within(1, 5).onlyIf(hasMaterial)
        .help("For Cherenkov light from 400 to 700 nm. Absent: the material's own, if it is a known transparent one.");
    add("light_yield", "Photons a MeV", &R::lightYield).within(0, 1e6).logSlider(1, 1e5).onlyIf(hasMaterial)
        .help("Scintillation photons for each MeV deposited. Absent: the material's own, if it is a known scintillator.");
    add("decay_time", "Decay time", &R::decayTime).in(Unit::Second).within(0, 1e6).logSlider().onlyIf(hasMaterial)
        .help("The mean delay of scintillation light. Absent: the material's own, or none.");
    add("peak", "Peak", &R::peak).in(Unit::Metre).within(1e-7, 1e-5).logSlider(2e-7, 9e-7).onlyIf(hasMaterial)
        .help("The wavelength where scintillation is brightest. Absent: the material's own, or 420 nm.");
}
// clang-format on

}  // namespace

// clang-format off
void addEmissionParameters(ParameterList& list) {
    using E = EmissionSettings;
    const auto add = adderFor(list, "emission", &Scene::emission, Effect::Live);
    const auto used = [](const Scene& scene) { return !scene.regions.empty(); };
    add("strategy", "Strategy", &E::strategy).oneOf({"auto", "atomic", "suspend", "cache", "tapes", "count", "balanced"})
        .onlyIf(used).help("How records get their place in the buffer. It changes the time and no record.");
    add("buffer", "Buffer", &E::buffer).within(1, 1e12).logSlider(1, 1e8).onlyIf(used)
        .help("Records of 120 bytes that are held at a time. A full buffer is drained, and work goes on. "
              "Absent: 4,194,304 on a GPU and 65,536 on the CPU.");
    add("tapes", "Tapes", &E::tapes).within(1, 1e12).logSlider(1, 1e6).onlyIf(used)
        .help("Counters of the strategy tapes, which takes at most one a primary. Absent: 256 on a GPU and 16 on the CPU.");
    add("records", "Write records", &E::records).onlyIf(used).help("Makes simulate write every record to secondaries.npy.");
    add("energy_loss", "Energy loss", &E::energyLoss).onlyIf(used)
        .help("Matter slows particles and stops them. Without it, what they would lose is still tallied, and still shines.");
    add("scattering", "Scattering", &E::scattering).onlyIf(used).help("Matter deflects particles.");
    add("thinning", "Thinning", &E::thinning).within(1, 1e12).logSlider(1, 1e6).onlyIf(used)
        .help("Emits one secondary in this many, with this weight. The tallies count the weights.");
    add("map_cells", "Map cells", &E::mapCells).within(1, 512).logSlider(1, 512).onlyIf(used)
        .help("Voxels along each side of the emission map.");
}
// clang-format on

std::span<const Parameter> regionParameters(std::size_t region) {
    static std::mutex mutex;
    static std::map<std::size_t, ParameterList> lists;
    const std::scoped_lock lock(mutex);
    ParameterList& list = lists[region];
    if (list.empty()) addRegion(list, region);
    return list;
}

}  // namespace gyro
