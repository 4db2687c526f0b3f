#include "sim/matter/media.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/units.hpp"
#include "sim/matter/own_lines.hpp"
#include "sim/matter/process/light.hpp"
#include "sim/matter/tables.hpp"

namespace gyro {
namespace {

/// A record holds its line's number in 16 bits.
constexpr std::size_t kMaxLines = 32'767;

/// Each region, without what does not bear on its medium.
std::vector<RegionSettings> contentsOf(std::vector<RegionSettings> regions) {
    for (RegionSettings& region : regions) {
        static_cast<PlacedShape&>(region) = {};
        static_cast<Resolution&>(region) = {};
        region.name = region.scale = region.file = "";
        region.pulseHeight = false;
        if (region.voltage) region.voltage = 0;
    }
    return regions;
}

std::vector<SpectralLine> ownLinesOf(const RegionSettings& region) {
    const std::vector<double> energies = lineEnergiesOf(region);
    const std::vector<double> strengths = lineStrengthsOf(region, energies.size());
    std::vector<SpectralLine> own(energies.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
        own[i] = {energies[i] < kBluestLightEv
                      ? fmt::format("{:.5g} nm", 1e9 * kElectronVoltMetres / energies[i])
                      : formatQuantity(energies[i] * kElectronVolt, Unit::Joule, 5),
                  energies[i], strengths[i]};
    }
    return own;
}

}  // namespace

class Media::Builder {
public:
    Builder(Device& device, Media& media) : device_(device), media_(media) {}

    void build() {
        std::vector<RegionSettings> distinct;
        std::vector<std::size_t> places;
        for (const RegionSettings& region : media_.contents_) {
            places.push_back(
                static_cast<std::size_t>(std::ranges::find(distinct, region) - distinct.begin()));
            if (places.back() == distinct.size()) distinct.push_back(region);
        }
        for (const RegionSettings& region : distinct) numberLinesOf(region);
        media_.firstMLine_ = media_.lines_.size();
        std::vector<Medium> built;
        for (const RegionSettings& region : distinct) {
            built.push_back(region.hasMaterial() ? mediumOfMaterial(region) : mediumOfRate(region));
            device_.throwIfInterrupted();
        }
        for (const std::size_t place : places) media_.media_.push_back(built[place]);
        media_.choices_ = Buffer<LineChoice>(device_, choices_);
    }

private:
    template <typename T>
    const T* upload(const std::vector<T>& values) {
        auto buffer = std::make_shared<const Buffer<T>>(device_, values);
        media_.tables_.push_back(buffer);
        return buffer->data();
    }

    const Relaxation& cascadeOf(int z) {
        if (!cascades_.contains(z)) cascades_[z] = relaxationOf(z);
        return cascades_.at(z);
    }

    std::int32_t numberOf(const std::string& name, double energy) {
        const auto [place, isNew] =
            numbers_.try_emplace({name, energy}, static_cast<std::int32_t>(media_.lines_.size()));
        if (isNew) media_.lines_.push_back({name, energy});
        if (media_.lines_.size() > kMaxLines)
            throw InputError("a scene has at most {} spectral lines.", kMaxLines);
        return place->second;
    }

    /// Numbers all but the M lines.
    void numberLinesOf(const RegionSettings& region) {
        if (!region.isMedium()) return;
        std::vector<SpectralLine> others =
            region.hasMaterial() ? std::vector<SpectralLine>() : ownLinesOf(region);
        if (region.hasMaterial()) {
            const Material material = materialOf(region);
            const std::uint32_t processes = processesOf(region, material);
            if ((processes & bitOf(Process::Air)) != 0) others = airFluorescenceOf(material);
            for (std::size_t i = 0; i < material.elements.size() && (processes & bitOf(Process::Xray)) != 0;
                 ++i) {
                for (const Relaxation::Line& line : cascadeOf(material.elements[i].z).lines) {
                    if (line.shell < kFirstMShell) numberOf(line.name, line.energy);
                }
            }
        }
        for (const SpectralLine& line : others) numberOf(line.name, line.energy);
    }

    std::uint32_t choiceCount() const { return static_cast<std::uint32_t>(choices_.size()); }

    /// Returns the sum of their yields too.
    std::pair<Slice, double> addLines(const std::vector<SpectralLine>& lines) {
        const std::uint32_t first = choiceCount();
        double total = 0;
        for (const SpectralLine& line : lines) total += line.yield;
        for (double sum = 0; const SpectralLine& line : lines)
            choices_.push_back({(sum += line.yield) / total, line.energy, numberOf(line.name, line.energy)});
        return {{first, choiceCount()}, total};
    }

    Medium mediumOfRate(const RegionSettings& region) {
        Medium medium;
        medium.absorbs = region.voltage && region.material.empty();
        if (!region.isMedium()) return medium;
        medium.rate = region.rate;
        medium.lines = addLines(ownLinesOf(region)).first;
        medium.processes = bitOf(Process::Rate);
        return medium;
    }

    std::vector<ImpactShell> impactShellsOf(const Material& material) {
        constexpr double kBarn = 1e-28;
        const TransportRules& rules = media_.needs_.rules;
        std::vector<ImpactShell> shells;
        for (const Constituent& element : material.elements) {
            const Relaxation& cascade = cascadeOf(element.z);
            for (int shell = 0; const std::vector<double>& yields : cascade.mean) {
                const ShellIonisation ionisation = ionisationOf(element.z, shell++);
                std::vector<SpectralLine> photons;
                double energy = 0;
                for (std::size_t i = 0; i < yields.size(); ++i) {
                    const Relaxation::Line& line = cascade.lines[i];
                    if (yields[i] <= 0 || (rules.follows && line.energy < rules.cutoff * kElectronRestEv))
                        continue;
                    photons.push_back({line.name, line.energy, yields[i]});
                    energy += yields[i] * line.energy / kElectronRestEv;
                }
                if (ionisation.binding == 0 || photons.empty()) continue;
                const auto [lines, yield] = addLines(photons);
                shells.push_back(
                    {{ionisation, static_cast<float>(material.atomDensityOf(element) * kBarn * yield), lines},
                     energy / yield});
            }
        }
        return shells;
    }

    /// kInnerShells for each element.
    std::vector<AbsorbingShell> absorbingShellsOf(const Material& material, bool glows) {
        std::vector<AbsorbingShell> shells;
        for (const Constituent& element : material.elements) {
            const Relaxation& cascade = cascadeOf(element.z);
            const auto firstShell = static_cast<std::int32_t>(shells.size());
            for (int shell = 0; const std::vector<double>& chances : cascade.first) {
                const std::uint32_t first = choiceCount();
                double sum = 0;
                for (std::size_t i = 0; i < chances.size() && glows; ++i) {
                    const Relaxation::Line& line = cascade.lines[i];
                    if (chances[i] <= 0) continue;
                    choices_.push_back({sum += chances[i], line.energy, numberOf(line.name, line.energy),
                                        line.next < kInnerShells ? firstShell + line.next : -1});
                }
                shells.push_back({ionisationOf(element.z, shell++).binding, {first, choiceCount()}});
            }
        }
        return shells;
    }

    void addTables(Medium& medium, const Material& material) {
        const MatterNeeds& needs = media_.needs_;
        const auto isNeeded = [&](ParticleKind kind) {
            return needs.rules.follows || std::ranges::count(needs.species, kind, &Projectile::kind) > 0;
        };
        const bool glows = medium.emits(Process::Xray);
        const std::vector<ImpactShell> shells = glows ? impactShellsOf(material) : std::vector<ImpactShell>();
        std::vector<GlowingShell> glowing(shells.size());
        std::ranges::transform(shells, glowing.begin(), &ImpactShell::glowing);
        medium.shells = upload(glowing);
        medium.shellCount = static_cast<int>(glowing.size());
        medium.nuclei = upload(nucleiOf(material));
        medium.nucleusCount = static_cast<int>(material.elements.size());

        std::vector<Projectile> charged{{ParticleKind::Electron, 1, -1}, {ParticleKind::Positron, 1, 1}};
        std::ranges::copy_if(needs.species, std::back_inserter(charged),
                             [](const Projectile& own) { return own.kind == ParticleKind::Heavy; });
        std::vector<ChargedTables> tables(charged.size());
        for (std::size_t i = 0; i < tables.size(); ++i) {
            if (!isNeeded(charged[i].kind)) continue;
            const ChargedData data = chargedDataOf(material, medium, charged[i], needs.rules, shells);
            tables[i] = {upload(data.rates), upload(data.scattering), upload(data.tails),
                         upload(data.spectra), data.lastStopping};
        }
        medium.charged = upload(tables);

        if (!isNeeded(ParticleKind::Photon)) return;
        const PhotonData data = photonDataOf(material);
        const std::vector<AbsorbingShell> absorbing = absorbingShellsOf(material, glows);
        medium.photons = upload(std::vector<PhotonTables>{
            {upload(data.rates), upload(data.shellShares), upload(absorbing),
             upload(incoherentFunctionOf(material)), upload(coherentIntegralOf(material)),
             static_cast<int>(data.rates.size()), static_cast<int>(absorbing.size())}});
    }

    Medium mediumOfMaterial(const RegionSettings& region) {
        constexpr double kRestMev = kElectronRestEv / 1e6;
        const Material material = materialOf(region);
        Medium medium;
        medium.processes = processesOf(region, material) | bitOf(Process::Annihilation);
        medium.isGas = material.isGas();
        medium.collisionScale = static_cast<float>(collisionScaleOf(material));
        medium.softestLoss = static_cast<float>(2 * material.excitation / kElectronVolt / kElectronRestEv);
        medium.lightYield = material.lightYield * kRestMev;
        medium.decayTime = material.decayTime;
        medium.peak = material.peak;
        medium.refractiveIndex = material.refractiveIndex;
        addTables(medium, material);
        if (medium.emits(Process::Air)) {
            const auto [bands, yield] = addLines(airFluorescenceOf(material));
            medium.airYield = yield * kRestMev;
            medium.lines = bands;
        }
        return medium;
    }

    Device& device_;
    Media& media_;
    std::vector<LineChoice> choices_;
    std::map<std::pair<std::string, double>, std::int32_t> numbers_;
    std::map<int, Relaxation> cascades_;
};

Media::Media(Device& device, const std::vector<RegionSettings>& regions, MatterNeeds needs)
    : contents_(contentsOf(regions)), needs_(std::move(needs)) {
    Builder(device, *this).build();
}

bool Media::suits(const std::vector<RegionSettings>& regions, const MatterNeeds& needs) const {
    return needs == needs_ && contentsOf(regions) == contents_;
}

int Media::heavyTablesOf(const Projectile& species) const {
    return static_cast<int>(std::ranges::count(needs_.species.begin(),
                                               std::ranges::find(needs_.species, species),
                                               ParticleKind::Heavy, &Projectile::kind));
}

}  // namespace gyro
