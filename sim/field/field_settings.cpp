#include "sim/field/field_settings.hpp"

namespace gyro {

// clang-format off
const Keys<UniformSettings>& uniformKeys() {
    static const Keys<UniformSettings> declared = [] {
    Keys<UniformSettings> keys(Effect::Rebuild);
    keys.add("uniform", "Mean field", &UniformSettings::magnetic).in(Unit::Tesla).within(-kMaxMagneticField, kMaxMagneticField)
        .help("A uniform magnetic field. The parts of the field add up.");
    keys.add("electric", "Electric field", &UniformSettings::electric).in(Unit::VoltPerMetre).within(-1e20, 1e20)
        .help("A uniform electric field.");
    return keys;
    }();
    return declared;
}

const Keys<DipoleSettings>& dipoleKeys() {
    static const Keys<DipoleSettings> declared = [] {
    Keys<DipoleSettings> keys(Effect::Rebuild);
    keys.add("strength", "Strength", &DipoleSettings::strength).in(Unit::Tesla).within(0, kMaxMagneticField).logSlider()
        .help("The field on the equator at the body's radius. The default is the Earth's.");
    keys.add("radius", "Radius", &DipoleSettings::radius).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
        .help("The body's radius. Inside it the field is uniform, as in a magnetised sphere.");
    keys.add("absorbs", "Absorbs", &DipoleSettings::absorbs).help("A particle that enters the body stops there.");
    keys.add("center", "Centre", &DipoleSettings::center).in(Unit::Metre).within(-kMaxLength, kMaxLength).help("The body's centre.");
    keys.add("axis", "Axis", &DipoleSettings::axis).direction().help("The direction of the field on the equator: north, for the Earth.");

    return keys;
    }();
    return declared;
}

const Keys<MirrorSettings>& mirrorKeys() {
    static const Keys<MirrorSettings> declared = [] {
    Keys<MirrorSettings> keys(Effect::Rebuild);
    keys.add("strength", "Strength", &MirrorSettings::strength).in(Unit::Tesla).within(0, kMaxMagneticField).logSlider()
        .help("The field at the centre of the bottle.");
    keys.add("ratio", "Mirror ratio", &MirrorSettings::ratio).within(1, 1000).logSlider(1, 100)
        .help("The field in a throat over that at the centre.");
    keys.add("length", "Length", &MirrorSettings::length).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
        .help("The distance between the two throats.");
    keys.add("center", "Centre", &MirrorSettings::center).in(Unit::Metre).within(-kMaxLength, kMaxLength).help("The bottle's centre.");
    keys.add("axis", "Axis", &MirrorSettings::axis).direction().help("The direction of the field along the bottle.");
    return keys;
    }();
    return declared;
}

// clang-format on

}  // namespace gyro
