#include "sim/matter/atomic_data.hpp"

#include <fmt/format.h>
#include <xraylib.h>

#include <array>
#include <map>
#include <memory>

namespace gyro {
namespace {

constexpr double kElectronRadius = 2.8179403262e-15;
constexpr double kTwoPiRadiusSquared = kTwoPi * kElectronRadius * kElectronRadius;

/// Sternheimer and Peierls's x0 and x1.
std::pair<double, double> densityEffectLimits(double c, double excitationEv, bool gas) {
    if (!gas && excitationEv < 100) return {c < 3.681 ? 0.2 : 0.326 * c - 1, 2};
    if (!gas) return {c < 5.215 ? 0.2 : 0.326 * c - 1.5, 3};
    double x0 = 1.6;
    for (const double step : {10.0, 10.5, 11.0, 11.5}) x0 += c >= step ? 0.1 : 0;
    return {c < 13.804 ? x0 : 0.326 * c - 2.5, c < 12.25 ? 4 : 5};
}

std::string lineName(int z, int shell, int line) {
    static const std::map<int, const char*> siegbahn{
        {KL3_LINE, "Kα1"},  {KL2_LINE, "Kα2"},  {KM3_LINE, "Kβ1"},  {KM2_LINE, "Kβ3"},  {KN3_LINE, "Kβ2"},
        {L3M5_LINE, "Lα1"}, {L3M4_LINE, "Lα2"}, {L2M4_LINE, "Lβ1"}, {L3N5_LINE, "Lβ2"}, {L1M3_LINE, "Lβ3"},
        {L1M2_LINE, "Lβ4"}, {L2N4_LINE, "Lγ1"}, {L3M1_LINE, "Ll"},  {L2M1_LINE, "Lη"}};
    constexpr std::array<const char*, kInnerShells> kShells{"K", "L1", "L2", "L3"};
    const std::unique_ptr<char, decltype(&xrlFree)> symbol(AtomicNumberToSymbol(z, nullptr), xrlFree);
    return fmt::format(
        "{} {}", symbol.get(),
        siegbahn.contains(line) ? siegbahn.at(line) : kShells.at(static_cast<std::size_t>(shell)));
}

/// Appends the lines that fill `vacancies` vacancies of one shell.
void addLinesOfShell(std::vector<SpectralLine>& lines, int z, int shell, double vacancies) {
    constexpr std::array<int, kInnerShells + 1> kFirstLines{KL1_LINE, L1L2_LINE, L2L3_LINE, L3M1_LINE,
                                                            L3Q1_LINE - 1};
    const double photons = vacancies * FluorYield(z, shell, nullptr);
    const std::size_t first = lines.size();
    double rates = 0;
    const auto row = static_cast<std::size_t>(shell);
    for (int line = kFirstLines.at(row); line > kFirstLines.at(row + 1) && photons > 0; --line) {
        const double rate = RadRate(z, line, nullptr);
        const double energy = rate > 0 ? 1000 * LineEnergy(z, line, nullptr) : 0;
        if (energy <= 0) continue;
        lines.push_back({lineName(z, shell, line), energy, rate});
        rates += rate;
    }
    for (std::size_t i = first; i < lines.size(); ++i) lines[i].yield *= photons / rates;
}

}  // namespace

double atomDensityOf(const Material& material, const Constituent& element) {
    return material.density * element.massFraction / (AtomicWeight(element.z, nullptr) * kAtomicMass);
}

CollisionLoss collisionLossOf(const Material& material) {
    double electrons = 0;
    for (const Constituent& element : material.elements)
        electrons += element.z * atomDensityOf(material, element);

    // A gas keeps the constants that it has at 1 atm, or if that density is not known, at 1 kg/m³.
    const bool isUsuallyGas = material.usualDensity > 0 && material.usualDensity < 50;
    const double compression =
        material.isGas() ? material.density / (isUsuallyGas ? material.usualDensity : 1) : 1;
    const double plasmaEv = 28.816 * std::sqrt(electrons / compression * kAtomicMass / 1000);
    const double excitationEv = material.excitation / kElectronVolt;
    const double c = 1 + 2 * std::log(excitationEv / plasmaEv);
    const auto [x0, x1] = densityEffectLimits(c, excitationEv, material.isGas());
    return {kTwoPiRadiusSquared * electrons, std::log(excitationEv / kElectronRestEv), c, x0, x1,
            std::log10(compression) / 2};
}

std::vector<RadiativeLoss> radiativeLossesOf(const Material& material) {
    std::vector<RadiativeLoss> losses;
    for (const Constituent& element : material.elements) {
        const double z = element.z;
        const double crossSection = 4 * kFineStructure * square(kElectronRadius) * z * (z + 1);
        losses.push_back({crossSection * atomDensityOf(material, element), 3.46 + 0.00939 * z,
                          std::cbrt(z) / (184 - 1.11 * z)});
    }
    return losses;
}

double radiationLengthOf(const Material& material) {
    double perMetre = 0;
    for (const auto& [z, fraction] : material.elements) {
        const double kilogramsPerSquareMetre =
            7164 * AtomicWeight(z, nullptr) / (z * (z + 1) * std::log(287 / std::sqrt(z)));
        perMetre += material.density * fraction / kilogramsPerSquareMetre;
    }
    return 1 / perMetre;
}

ShellIonisation ionisationOf(int z, int shell) {
    struct Fit {
        double electrons, d, c, k, p, q;
    };
    constexpr std::array<Fit, kInnerShells> kFits{{{2, 0.788, 1.098, 0.104, -0.135, 0.061},
                                                   {2, 0.553, 1.055, -0.033, -0.144, 0.080},
                                                   {2, 0.764, 1.176, -0.203, -0.187, 0.144},
                                                   {4, 0.696, 1.315, -0.199, -0.235, 0.180}}};
    const Fit& fit = kFits.at(static_cast<std::size_t>(shell));
    const double edgeKev = EdgeEnergy(z, shell, nullptr);
    if (edgeKev <= 0) return {};
    const double binding = 1000 * edgeKev / kElectronRestEv;
    const double area = kTwoPiRadiusSquared * fit.electrons / binding;
    return {binding, area * fit.d * std::pow(edgeKev / 10, fit.p),
            area * fit.c * std::pow(edgeKev / 10, fit.q), fit.k * betaSquared(binding)};
}

std::vector<SpectralLine> fluorescenceOf(int z, int shell) {
    const auto moves = [z](int transition) { return CosKronTransProb(z, transition, nullptr); };
    std::array<double, kInnerShells> vacancies{};
    vacancies.at(static_cast<std::size_t>(shell)) = 1;
    vacancies[L2_SHELL] += vacancies[L1_SHELL] * moves(FL12_TRANS);
    vacancies[L3_SHELL] += vacancies[L1_SHELL] * moves(FL13_TRANS) + vacancies[L2_SHELL] * moves(FL23_TRANS);
    std::vector<SpectralLine> lines;
    for (int filled = 0; const double share : vacancies) addLinesOfShell(lines, z, filled++, share);
    return lines;
}

std::vector<SpectralLine> airFluorescenceOf(const Material& air) {
    struct AirBand {
        double nm, intensity, quenchingHpa;
    };
    // AIRFLY (Astropart. Phys. 28 (2007) 41): relative to 337.1 nm at 800 hPa, where that band gives 7.075 a
    // MeV.
    constexpr std::array<AirBand, 15> kAirBands{{{296.2, 0.0516, 18.5},
                                                 {311.7, 0.0724, 18.7},
                                                 {313.6, 0.1105, 12.27},
                                                 {315.9, 0.3933, 11.88},
                                                 {337.1, 1, 15.89},
                                                 {353.7, 0.2135, 12.70},
                                                 {357.7, 0.6741, 15.39},
                                                 {371.1, 0.0497, 14.8},
                                                 {375.5, 0.1787, 12.82},
                                                 {380.5, 0.2720, 16.51},
                                                 {391.4, 0.2800, 2.94},
                                                 {399.8, 0.0838, 13.6},
                                                 {405, 0.0807, 17.8},
                                                 {427, 0.0708, 6.38},
                                                 {427.8, 0.0494, 2.89}}};
    const double pressureHpa = 1013.25 * air.density / air.usualDensity;
    std::vector<SpectralLine> lines;
    lines.reserve(kAirBands.size());
    for (const auto& [nm, intensity, quenching] : kAirBands) {
        lines.push_back({fmt::format("N2 {} nm", nm), kElectronVoltMetres / (nm * 1e-9),
                         7.075 * intensity * (1 + 800 / quenching) / (1 + pressureHpa / quenching)});
    }
    return lines;
}

}  // namespace gyro
