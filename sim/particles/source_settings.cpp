#include "sim/particles/source_settings.hpp"

#include "sim/io/openpmd.hpp"
#include "sim/particles/species.hpp"

namespace gyro {
namespace {

constexpr double kMinEnergy = 1e-12 * kElectronVolt, kMaxEnergy = 1e22 * kElectronVolt;

void checkSource(const SourceSettings& source, const Checker& checker) {
    checker.require(!source.mass || source.charge, "mass",
                    fmt::format("needs {} beside it.", checker.keyOf("charge")));
    checker.require(!source.charge || source.mass, "charge",
                    fmt::format("needs {} beside it.", checker.keyOf("mass")));
    if (!source.file.empty()) return;
    checker.require(!source.rigidity || speciesOf(source).charge != 0, "rigidity",
                    "a particle with no charge has none. Give its energy.");
    checker.require(!source.rigidity || source.spectrum != Spectrum::Thermal, "rigidity",
                    "a thermal source needs an energy, which is its kT.");
    if (source.spectrum == Spectrum::Single) return;
    const double energy = energyOf(source);
    checker.require(energy > 0, "energy", "must be above zero for a spectrum.");
    checker.require(
        source.spectrum != Spectrum::PowerLaw || energy <= source.energyMax, "energy_max",
        fmt::format("{} is below the lowest energy, {}.", formatQuantity(source.energyMax, Unit::Joule),
                    formatQuantity(energy, Unit::Joule)));
}

// clang-format off
Keys<SourceSettings> declareSourceKeys() {
    Keys<SourceSettings> keys(Effect::Restart);
    using P = SourceSettings;
    const auto powerLaw = [](const P& source) { return source.spectrum == Spectrum::PowerLaw; };
    const auto sourceIs = [](SourceShape shape) { return [shape](const P& source) { return source.source == shape; }; };
    const std::string file = "file";

    keys.add("name", "Name", &P::name).role(Role::View).onEdit(Effect::Live).help("Names the source in the window and in the results.");
    keys.add("colour", "Colour", &P::colour).oneOf({"cyan", "orange", "green", "magenta", "yellow", "violet", "red", "white"})
        .role(Role::View).onEdit(Effect::Live).help("Its colour where view.colour is source. Default: these colours in turn.");
    keys.add("species", "Species", &P::species).oneOf({"electron", "positron", "proton", "antiproton", "alpha", "muon", "photon"}).replacedBy("mass")
        .help("The kind of particle; the muon is the negative one, and does not decay. For another, give mass and charge instead.");
    keys.add("mass", "Mass", &P::mass).in(Unit::Kilogram).within(1e-40, 1e6).logSlider()
        .help("Rest mass, with charge, instead of a species.");
    keys.add("charge", "Charge", &P::charge).in(Unit::Coulomb).within(-1e6, 1e6)
        .help("Signed charge, with mass, instead of a species.");
    keys.add("count", "Count", &P::count).within(0, 1e15).logSlider(1, 1e7).replacedBy(file)
        .help("The number of particles.");
    keys.add("energy", "Energy", &P::energy).in(Unit::Joule).within(0, kMaxEnergy).logSlider().replacedBy(file).replacedBy("rigidity")
        .help("Kinetic energy: of every particle, at the low end of a power law, or kT of a thermal source.");
    keys.add("rigidity", "Rigidity", &P::rigidity).absentIs("none").in(Unit::Volt).within(1e-6, 1e22).logSlider().replacedBy(file)
        .help("pc/|q|, instead of the energy: of every particle, or at the low end of a power law.");
    keys.add("spectrum", "Spectrum", &P::spectrum).oneOf({"single", "power-law", "thermal"}).replacedBy(file)
        .help("How energies are drawn. Thermal is the relativistic Maxwell-Jüttner distribution.");
    keys.add("energy_max", "Highest energy", &P::energyMax).in(Unit::Joule).within(kMinEnergy, kMaxEnergy).logSlider()
        .replacedBy(file).onlyIf(powerLaw).help("The high end of a power law.");
    keys.add("energy_index", "Energy index", &P::energyIndex).within(-4, 8).replacedBy(file).onlyIf(powerLaw)
        .help("A power law has dN/dE in proportion to E^-index.");
    keys.add("source", "Source", &P::source).oneOf({"point", "beam", "ball", "box"}).replacedBy(file)
        .help("Where particles start. All but a beam send them equally in all directions.");
    keys.add("position", "Position", &P::position).in(Unit::Metre).within(-kMaxLength, kMaxLength).replacedBy(file)
        .help("The source's centre.");
    keys.add("direction", "Direction", &P::direction).direction().replacedBy(file).onlyIf(sourceIs(SourceShape::Beam))
        .help("Where a beam points. Its length does not matter.");
    keys.add("width", "Width", &P::width).in(Unit::Metre).within(0, kMaxLength).logSlider().replacedBy(file)
        .onlyIf(sourceIs(SourceShape::Beam)).help("A beam's diameter.");
    keys.add("spread", "Spread", &P::spread).in(Unit::Radian).within(0, kPi).replacedBy(file)
        .onlyIf(sourceIs(SourceShape::Beam)).help("The half-angle of a beam's cone.");
    keys.add("pitch", "Pitch angle", &P::pitch).absentIs("any").in(Unit::Radian).within(0, kPi).replacedBy(file)
        .help("Every particle sets out at this angle to the B where it starts, with a random gyro-phase. Default: as the source sends it.");
    keys.add("radius", "Radius", &P::radius).in(Unit::Metre).within(0, kMaxLength).logSlider().replacedBy(file)
        .onlyIf(sourceIs(SourceShape::Ball)).help("A ball's radius.");
    keys.add("size", "Size", &P::size).in(Unit::Metre).within(0, kMaxLength).replacedBy(file)
        .onlyIf(sourceIs(SourceShape::Box)).help("A box's full edge lengths.");
    keys.add("file", "File", &P::file).file(".csv .npy .h5")
        .help("A file of starts, instead of a source: CSV or NumPy columns x,y,z,ux,uy,uz, with u = γv/c, or an openPMD file.");
    keys.add("file_species", "Species in the file", &P::fileSpecies).absentIs("the only one")
        .onlyIf([](const P& source) { return isOpenPmdName(source.file); })
        .help("The name of the species to read, where an openPMD file has several.");
    keys.add("recycle", "Recycle", &P::recycle)
        .help("A particle that stops, leaves the bounds or outlives its lifetime starts again, so the source keeps shining.");
    keys.add("bounds", "Bounds", &P::bounds).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
        .help("A particle this far from the source's centre has escaped. Default: no bounds. With recycle and no lifetime, the default "
              "is just past the regions, or 20 gyro-radii past the source if there are none.");
    keys.add("lifetime", "Lifetime", &P::lifetime).in(Unit::Second).within(kMinTime, kMaxTime).logSlider()
        .help("A particle this old has ended. Default: it never does.");
    keys.add("release", "Release time", &P::release).in(Unit::Second).within(0, kMaxTime).logSlider()
        .help("Particles set out evenly over this time. Default: all at once, or with recycling, over a lifetime "
              "or the time to reach the bounds.");
    keys.check(checkSource);
    return keys;
}
// clang-format on

}  // namespace

const Keys<SourceSettings>& sourceKeys() {
    static const Keys<SourceSettings> keys = declareSourceKeys();
    return keys;
}

}  // namespace gyro
