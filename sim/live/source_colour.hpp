#pragma once

#include <array>

#include "sim/particles/source_settings.hpp"

namespace gyro {

/// A colour as it goes to the screen.
struct Rgb {
    std::uint8_t red = 0, green = 0, blue = 0;
};

/// The colour of a scene's source number `index`.
inline Rgb colourOf(const SourceSettings& source, std::size_t index) {
    // In the order of SourceColour. Neighbours differ for people with any common colour blindness too.
    constexpr std::array<Rgb, 8> kColours{{{70, 190, 255},
                                           {255, 150, 50},
                                           {110, 230, 140},
                                           {250, 110, 210},
                                           {250, 230, 90},
                                           {165, 130, 255},
                                           {255, 90, 85},
                                           {235, 235, 235}}};
    return kColours[source.colour ? static_cast<std::size_t>(*source.colour) : index % kColours.size()];
}

}  // namespace gyro
