#include "sim/matter/material.hpp"

#include <fmt/ranges.h>
#include <xraylib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

constexpr int kHeaviest = 98;
constexpr double kGramsPerCubicCm = 1000;

struct NamedMaterial {
    std::string_view name, composition;
    double density = 0;  ///< g/cm³; 0 takes the composition's own.
    double index = 0, lightYield = 0, peakNm = 420, decayNs = 0;
};

/// Scintillators have their makers' typical values, which differ by tens of percent between sources.
constexpr std::array<NamedMaterial, 24> kNamed{{
    {"air", "Air, Dry (near sea level)", 0, 1.000273},
    {"water", "Water, Liquid", 0, 1.333},
    {"ice", "Water, Liquid", 0.917, 1.31},
    {"glass", "Glass, Plate", 0, 1.52},
    {"quartz", "Silicon Dioxide", 2.2, 1.458},
    {"acrylic", "Polymethyl Methacralate (Lucite, Perspex)", 0, 1.49},
    {"NaI:Tl", "Sodium Iodide", 0, 1.85, 38'000, 415, 230},
    {"CsI:Tl", "Cesium Iodide", 0, 1.78, 52'000, 550, 900},
    {"BGO", "Bismuth Germanium oxide", 0, 2.15, 9000, 480, 300},
    {"YAG:Ce", "Y3Al5O12", 4.57, 1.82, 35'000, 550, 70},
    {"LYSO:Ce", "Lu1.8Y0.2SiO5", 7.1, 1.82, 32'000, 420, 41},
    {"EJ-200", "Plastic Scintillator (Vinyltoluene based)", 1.023, 1.58, 10'000, 425, 2.1},
    {"beryllium", "Be"},
    {"aluminium", "Al"},
    {"aluminum", "Al"},
    {"silicon", "Si"},
    {"titanium", "Ti"},
    {"iron", "Fe"},
    {"copper", "Cu"},
    {"molybdenum", "Mo"},
    {"silver", "Ag"},
    {"tungsten", "W"},
    {"gold", "Au"},
    {"lead", "Pb"},
}};

/// Mean excitation energies in eV, from hydrogen on (ICRU Report 37). xraylib has none.
constexpr std::array<double, kHeaviest> kExcitation{
    19.2, 41.8, 40,  63.7, 76,  78,  82,  95,  115, 137, 149, 156, 166, 173, 173, 180, 174, 188, 190, 191,
    216,  233,  245, 257,  272, 286, 297, 311, 322, 330, 334, 350, 347, 348, 343, 352, 363, 366, 379, 393,
    417,  424,  428, 441,  449, 470, 470, 469, 488, 488, 487, 485, 491, 482, 488, 491, 501, 523, 535, 546,
    560,  574,  580, 591,  614, 628, 650, 658, 674, 684, 694, 705, 718, 727, 736, 746, 757, 790, 790, 800,
    810,  823,  823, 830,  825, 794, 827, 826, 841, 847, 878, 890, 902, 921, 934, 939, 952, 966};

/// The same report's values for an element that is bound in a compound.
double boundExcitation(int z, bool gas) {
    const double own = kExcitation.at(static_cast<std::size_t>(z - 1));
    switch (z) {
        case 1:
        case 7: return own;
        case 6: return gas ? 70 : 81;
        case 8: return gas ? 97 : 106;
        case 9: return gas ? own : 112;
        case 17: return gas ? own : 180;
        default: return gas ? own : 1.13 * own;
    }
}

/// Bragg's rule: the mean of ln I over the electrons.
double excitationOf(const Material& material) {
    if (material.elements.size() == 1)
        return kExcitation.at(static_cast<std::size_t>(material.elements[0].z - 1));
    double sum = 0;
    double electrons = 0;
    for (const auto& [z, fraction] : material.elements) {
        const double share = fraction * z / AtomicWeight(z, nullptr);
        sum += share * std::log(boundExcitation(z, material.isGas()));
        electrons += share;
    }
    return std::exp(sum / electrons);
}

template <typename Compound>
std::vector<Constituent> constituentsOf(const Compound& compound) {
    std::vector<Constituent> elements(static_cast<std::size_t>(compound.nElements));
    for (std::size_t i = 0; i < elements.size(); ++i)
        elements[i] = {compound.Elements[i], compound.massFractions[i]};
    return elements;
}

using NamedCompound = std::pair<std::string, Material>;

const std::vector<NamedCompound>& nistTable() {
    static const std::vector<NamedCompound> table = [] {
        std::vector<NamedCompound> list;
        while (compoundDataNIST* compound =
                   GetCompoundDataNISTByIndex(static_cast<int>(list.size()), nullptr)) {
            list.emplace_back(compound->name, Material{.elements = constituentsOf(*compound),
                                                       .usualDensity = compound->density * kGramsPerCubicCm});
            FreeCompoundDataNIST(compound);
        }
        return list;
    }();
    return table;
}

/// A formula takes the density of its element, or of the one NIST compound that has its composition.
double densityOfFormula(const std::vector<Constituent>& elements) {
    if (elements.size() == 1) return ElementDensity(elements[0].z, nullptr) * kGramsPerCubicCm;
    const auto alike = [](Constituent a, Constituent b) {
        return a.z == b.z && std::fabs(a.massFraction - b.massFraction) < 2e-4;
    };
    std::vector<double> densities;
    for (const auto& [name, compound] : nistTable()) {
        if (std::ranges::equal(elements, compound.elements, alike))
            densities.push_back(compound.usualDensity);
    }
    return densities.size() == 1 ? densities[0] : 0;
}

[[noreturn]] void refuseMaterial(const std::string& name) {
    std::vector<std::string> near;
    std::vector<std::string> known = commonMaterials();
    for (const std::string& compound : nistCompounds()) known.push_back(compound);
    for (int z = 1; z <= kHeaviest; ++z) {
        const std::unique_ptr<char, decltype(&xrlFree)> symbol(AtomicNumberToSymbol(z, nullptr), xrlFree);
        known.emplace_back(symbol.get());
    }
    for (const std::string& other : known) {
        const std::string lower = lowerCase(other);
        const bool alike =
            name.size() >= 3 ? lower.find(lowerCase(name)) != std::string::npos : lower == lowerCase(name);
        if (alike && near.size() < 6) near.push_back('"' + other + '"');
    }
    const std::string nearest =
        near.empty() ? suggest(name, known) : fmt::format(" Did you mean {}?", fmt::join(near, " or "));
    throw InputError(
        "unknown material {}.{} Give an element such as Cu, a formula such as SiO2, or a name such as "
        "water, air or NaI:Tl; gyrolume info --materials lists them.",
        inQuotes(name), nearest);
}

Material compositionOf(const std::string& name) {
    for (const auto& [known, compound] : nistTable()) {
        if (lowerCase(known) == lowerCase(name)) return compound;
    }
    const std::unique_ptr<compoundData, decltype(&FreeCompoundData)> formula(
        name.size() < 200 ? CompoundParser(name.c_str(), nullptr) : nullptr, FreeCompoundData);
    if (!formula) refuseMaterial(name);
    Material material{.elements = constituentsOf(*formula)};
    if (std::ranges::max(material.elements, {}, &Constituent::z).z > kHeaviest)
        throw InputError("{} holds an element past californium, for which there are no data.",
                         inQuotes(name));
    material.usualDensity = densityOfFormula(material.elements);
    return material;
}

const NamedMaterial* findNamed(const std::string& name) {
    if (name == "H2O") return findNamed("water");
    const auto* found = std::ranges::find_if(kNamed, [lower = lowerCase(name)](const NamedMaterial& named) {
        return lowerCase(named.name) == lower ||
               (named.lightYield == 0 && named.index > 0 && named.density == 0 &&
                lowerCase(named.composition) == lower);
    });
    return found != kNamed.end() ? found : nullptr;
}

}  // namespace

double Constituent::atomicMass() const {
    return AtomicWeight(z, nullptr) * kAtomicMass;
}

double Material::electronDensity() const {
    double electrons = 0;
    for (const Constituent& element : elements) electrons += element.z * atomDensityOf(element);
    return electrons;
}

std::string nameOf(Process process) {
    constexpr std::array<const char*, kProcesses> kNames{
        "xray", "bremsstrahlung", "air", "scintillation", "cherenkov", "rate", "annihilation"};
    return kNames.at(static_cast<std::size_t>(process));
}

Words namesOf(std::uint32_t processes) {
    Words names;
    for (int i = 0; i < kProcesses; ++i) {
        if ((processes >> i & 1) != 0) names.push_back(nameOf(static_cast<Process>(i)));
    }
    return names;
}

Material materialOf(const RegionSettings& region) {
    const std::string name(trim(region.material));
    const NamedMaterial* found = findNamed(name);
    const NamedMaterial named = found != nullptr ? *found : NamedMaterial{name, name};
    Material material = compositionOf(std::string(named.composition));
    if (named.density > 0) material.usualDensity = named.density * kGramsPerCubicCm;
    material.density = region.density.value_or(material.usualDensity);
    if (material.density == 0)
        throw InputError("the density of {} is not known. Add one, such as density = \"2.5 g/cm3\".",
                         inQuotes(name));

    if (name.size() == 2 && material.elements.size() == 2 && !region.density) {
        throw InputError(
            "{} reads as a compound of two elements. Did you mean \"{}{}\"? If not, add its density.",
            inQuotes(name), name[0], lowerCase(name.substr(1)));
    }

    material.isAir = found == kNamed.data();
    material.excitation = region.excitation.value_or(excitationOf(material) * kElectronVolt);
    // Gladstone and Dale: n - 1 is in proportion to the density.
    const double ownIndex =
        named.index > 0 ? 1 + (named.index - 1) * material.density / material.usualDensity : 0;
    material.refractiveIndex = region.refractiveIndex.value_or(ownIndex);
    material.lightYield = region.lightYield.value_or(named.lightYield);
    material.decayTime = region.decayTime.value_or(named.decayNs * 1e-9);
    material.peak = region.peak.value_or(named.peakNm * 1e-9);
    return material;
}

std::uint32_t processesOf(const RegionSettings& region, const Material& material) {
    const std::array<const char*, static_cast<std::size_t>(Process::Rate)> lacks{
        nullptr, nullptr, material.isAir ? nullptr : "is not air",
        material.lightYield > 0 || region.lightYield
            ? nullptr
            : "is no known scintillator. Add light_yield, or choose one such as NaI:Tl",
        material.refractiveIndex > 0 ? nullptr : "has no known refractive index. Add refractive_index"};
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < lacks.size(); ++i) {
        const auto process = static_cast<Process>(i);
        const bool wanted =
            region.emits ? std::ranges::count(*region.emits, nameOf(process)) > 0 : lacks[i] == nullptr;
        if (wanted && lacks[i] != nullptr)
            throw InputError("{} cannot be emitted: {} {}.", inQuotes(nameOf(process)),
                             inQuotes(region.material), lacks[i]);
        if (wanted) bits |= bitOf(process);
    }
    return bits;
}

std::vector<std::string> commonMaterials() {
    std::vector<std::string> names(kNamed.size());
    std::ranges::transform(kNamed, names.begin(),
                           [](const NamedMaterial& named) { return std::string(named.name); });
    return names;
}

std::vector<std::string> nistCompounds() {
    std::vector<std::string> names(nistTable().size());
    std::ranges::transform(nistTable(), names.begin(), &NamedCompound::first);
    return names;
}

}  // namespace gyro
