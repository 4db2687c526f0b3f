#include "sim/field/turbulence/turbulence_settings.hpp"

#include <set>

#include "sim/base/constants.hpp"

namespace gyro {
namespace {

void checkTurbulence(const TurbulenceSettings& waves, const Checker& checker) {
    checker.require(
        !waves.file.empty() || waves.shortest <= waves.longest, "shortest",
        fmt::format("{} is longer than the longest wave, {}.", formatQuantity(waves.shortest, Unit::Metre),
                    formatQuantity(waves.longest, Unit::Metre)));
    std::set<std::int64_t> edited;
    for (std::size_t index = 0; const ModeEdit& edit : waves.edits) {
        const bool isComplete = edit.mode || (edit.k && edit.b);
        if (!isComplete || (edit.mode && !edited.insert(*edit.mode).second)) {
            checker.require(false, fmt::format("edit.{}", index),
                            edit.mode ? fmt::format("mode {} is edited twice.", *edit.mode)
                                      : "an edit needs a mode's number, or k and b for a new mode.");
        }
        ++index;
    }
}

// clang-format off
Keys<TurbulenceSettings> declareTurbulenceKeys() {
    Keys<TurbulenceSettings> keys(Effect::Rebuild);
    using T = TurbulenceSettings;
    const std::string file = "file";

    keys.add("modes", "Modes", &T::modes).within(0, 1e7).logSlider(1, 1e5).replacedBy(file)
        .help("The number of plane waves that are summed. Unless they are paired, they are evenly spaced in log k.");
    keys.add("rms", "Strength", &T::rms).in(Unit::Tesla).within(0, kMaxMagneticField).logSlider().replacedBy(file)
        .help("Root mean square of the turbulent field.");
    keys.add("longest", "Longest wave", &T::longest).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider().replacedBy(file)
        .help("The longest wavelength.");
    keys.add("shortest", "Shortest wave", &T::shortest).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider().replacedBy(file)
        .help("The shortest wavelength.");
    keys.add("index", "Spectral index", &T::index).within(-4, 8).replacedBy(file)
        .help("The energy spectrum falls as k^-index: 5/3 is Kolmogorov's, 3/2 Kraichnan's.");
    keys.add("bend_over", "Bend-over scale", &T::bendOver).in(Unit::Metre).within(0, kMaxLength).logSlider().replacedBy(file)
        .help("The spectrum turns over where k is one over this length. Zero is a pure power law.");
    keys.add("geometry", "Geometry", &T::geometry).oneOf({"isotropic", "slab", "2d", "composite"}).replacedBy(file)
        .help("Wave vectors point anywhere, along the mean field, across it, or some along and some across. "
              "With no mean field the axis is z.");
    keys.add("slab_share", "Slab share", &T::slabShare).within(0, 1).replacedBy(file)
        .onlyIf([](const T& waves) { return waves.geometry == Geometry::Composite; })
        .help("The slab part's share of a composite field's energy.");
    keys.add("sampling", "Sampling", &T::sampling).oneOf({"independent", "paired"}).replacedBy(file)
        .help("How the wave vectors are drawn. Paired ones are the sums and differences of two short lists of vectors, which makes the "
              "field about twice as fast to compute. Pairing needs isotropic geometry and 1024 modes for each factor of four in "
              "wavelength. Otherwise the modes are drawn independently, with a warning.");
    keys.add("file", "File", &T::file).file(".csv")
        .help("A CSV file of modes, instead of drawn ones: columns kx,ky,kz,bx,by,bz,phase, with B the sum of "
              "b cos(k·x + phase). They are used exactly as given.");
    keys.add("alfven_speed", "Alfvén speed", &T::alfvenSpeed).in(Unit::Speed).within(0, 0.99 * kLightSpeed).logSlider()
        .help("The waves travel along the mean field at this speed, and carry their E. At zero they stand still.");
    keys.add("forward_share", "Forward share", &T::forwardShare).within(0, 1).onlyIf([](const T& waves) { return waves.alfvenSpeed > 0; })
        .help("The share of their energy in the waves that travel with the mean field. The others travel against it.");
    keys.add("placement", "Placement", &T::placement).role(Role::Method)
        .oneOf({"auto", "shared", "readonly", "global", "constant", "split", "literal", "texture", "tensor", "paired", "paired-tensor"})
        .help("Where the GPU keeps the modes' constants. Tensor takes them as operands of tensor cores, from Ampere on. The last two are for paired modes. Auto is the fastest on this card. The CPU ignores it.");
    keys.add("trigonometry", "Trigonometry", &T::trigonometry).oneOf({"hardware", "library", "double"})
        .help("How cosines are taken: by the GPU's special unit (a polynomial on the CPU), by the single-precision "
              "library, or with the whole sum in double precision.");
    keys.check(checkTurbulence);
    return keys;
}
// clang-format on

}  // namespace

const Keys<TurbulenceSettings>& turbulenceKeys() {
    static const Keys<TurbulenceSettings> keys = declareTurbulenceKeys();
    return keys;
}

namespace {

// clang-format off
Keys<ModeEdit> declareModeEditKeys() {
    Keys<ModeEdit> keys(Effect::Rebuild);
    keys.add("mode", "Mode", &ModeEdit::mode).within(0, 1e9)
        .help("Counts from 0 through the drawn or imported modes. An edit without it adds a mode, and needs k and b.");
    keys.add("state", "State", &ModeEdit::state).oneOf({"on", "muted", "solo", "deleted"})
        .help("If any mode is solo, only the solo modes make the field.");
    keys.add("k", "Wave vector", &ModeEdit::k).within(-1e20, 1e20).help("The wave vector, in rad/m. Default: the mode's own.");
    keys.add("b", "Amplitude", &ModeEdit::b).in(Unit::Tesla).within(-kMaxMagneticField, kMaxMagneticField)
        .help("The amplitude. It is turned to be perpendicular to k. Default: the mode's own.");
    keys.add("phase", "Phase", &ModeEdit::phase).in(Unit::Radian).within(-1e6, 1e6).help("Default: the mode's own, or zero.");
    return keys;
}
// clang-format on

}  // namespace

const Keys<ModeEdit>& modeEditKeys() {
    static const Keys<ModeEdit> keys = declareModeEditKeys();
    return keys;
}

void sortEdits(std::vector<ModeEdit>& edits) {
    std::ranges::stable_sort(edits, {}, [](const ModeEdit& edit) { return edit.mode.value_or(INT64_MAX); });
}

}  // namespace gyro
