#pragma once

#include "sim/base/constants.hpp"
#include "sim/base/vec3.hpp"

namespace gyro {

/// The screen's colour for a photon of `energy` eV. Light has its own hue, with
/// ultraviolet as violet and infrared as deep red. X-rays run in false colour from red at 300 eV, through
/// green at 8 keV, to magenta at 300 keV.
GYRO_HOST_DEVICE Vec3f lightColour(float energy) {
    // NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.
    constexpr int kStops = 10;
    constexpr float kNanometres[kStops] = {380, 420, 450, 485, 505, 555, 580, 605, 635, 700};
    constexpr float kLog10Ev[kStops] = {2.5F, 2.95F, 3.3F, 3.6F, 3.9F, 4.05F, 4.3F, 4.7F, 5.1F, 5.5F};
    constexpr Vec3f kLight[kStops] = {
        {0.62F, 0.3F, 1}, {0.48F, 0.3F, 1}, {0.24F, 0.4F, 1},  {0.15F, 0.8F, 1}, {0.15F, 1, 0.7F},
        {0.38F, 1, 0.3F}, {1, 0.95F, 0.2F}, {1, 0.55F, 0.15F}, {1, 0.2F, 0.2F},  {0.55F, 0.08F, 0.1F}};
    constexpr Vec3f kRays[kStops] = {
        {0.9F, 0.25F, 0.25F}, {1, 0.5F, 0.2F}, {1, 0.8F, 0.25F},  {0.8F, 1, 0.3F}, {0.25F, 1, 0.6F},
        {0.2F, 0.9F, 1},      {0.3F, 0.6F, 1}, {0.55F, 0.45F, 1}, {0.8F, 0.4F, 1}, {1, 0.45F, 0.85F}};
    // NOLINTEND(modernize-avoid-c-arrays)
    const bool isLight = energy < static_cast<float>(kBluestLightEv);
    const float place = isLight ? static_cast<float>(kElectronVoltMetres * 1e9) / energy : log10f(energy);
    Vec3f colour = isLight ? kLight[0] : kRays[0];
    for (int i = 1; i < kStops; ++i) {
        const float from = isLight ? kNanometres[i - 1] : kLog10Ev[i - 1];
        if (place <= from) break;
        const float share = (place - from) / ((isLight ? kNanometres[i] : kLog10Ev[i]) - from);
        colour += ((isLight ? kLight[i] : kRays[i]) - colour) * (share < 1 ? share : 1);
    }
    return colour;
}

}  // namespace gyro
