#pragma once

#include <cstdint>
#include <optional>

namespace gyro {

enum class Colouring : std::uint8_t { Energy, Pitch, Field, Source };
enum class FlowQuantity : std::uint8_t { Speed, Vorticity, Pressure, Current };
enum class SliceAxis : std::uint8_t { None, X, Y, Z };

struct ViewSettings {
    std::optional<Colouring> colour;
    double exposure = 0;
    double bloom = 0.5;
    std::int64_t trails = 48;
    std::int64_t fieldLines = 24;
    double particles = 1;
    std::int64_t afterglow = 24;
    double lightFlight = 0;
    FlowQuantity flow = FlowQuantity::Speed;
    SliceAxis slice = SliceAxis::Z;
    double slicePlace = 0.5;
    double volume = 0;
    double vortices = 0;
    bool guides = true;
    double azimuth = 0.6;
    double elevation = 0.35;
    double zoom = 1;

    bool operator==(const ViewSettings&) const = default;
};

}  // namespace gyro
