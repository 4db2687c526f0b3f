#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "sim/base/text.hpp"
#include "sim/base/vec3.hpp"

namespace gyro {

enum class Colouring : std::uint8_t { Energy, Pitch, Field, Source };
enum class FlowQuantity : std::uint8_t { Speed, Vorticity, Pressure, Current };
enum class SliceAxis : std::uint8_t { None, X, Y, Z };
enum class FieldQuantity : std::uint8_t { None, Magnetic, Potential, Dose };
enum class Axis : std::uint8_t { X, Y, Z };
enum class Projection : std::uint8_t { Perspective, Orthographic };

/// The plots that view.plots can name.
inline constexpr auto kPlotNames = std::to_array<std::string_view>(
    {"radii", "position", "energy", "confined",     "diffusion",   "pitch",      "drift",
     "light", "yields",   "image",  "profile",      "spectrum",    "flight",     "angle",
     "depth", "pulses",   "forces", "flow-profile", "flow-energy", "dissipation"});

struct ViewSettings {
    std::string caption;
    std::optional<Words> plots, hidden, glass;
    std::optional<Colouring> colour;
    double exposure = 0;
    double bloom = 0.5;
    std::int64_t trails = 48;
    std::int64_t fieldLines = 24, electricLines = 16;
    FieldQuantity fieldSlice = FieldQuantity::None;
    Axis fieldSliceAxis = Axis::Z;
    double fieldSlicePlace = 0.5;
    double particles = 1;
    std::int64_t afterglow = 24;
    double lightFlight = 0;
    FlowQuantity flow = FlowQuantity::Speed;
    SliceAxis slice = SliceAxis::Z;
    double slicePlace = 0.5;
    double volume = 0;
    double vortices = 0;
    bool surfacePressure = true;
    std::int64_t streamlines = 0, dye = 0;
    std::optional<Vec3d> rakeFrom, rakeTo;
    bool guides = true, names = true, grid = false;
    Projection projection = Projection::Perspective;
    double azimuth = 0.6;
    double elevation = 0.35;
    double zoom = 1;
    std::optional<Vec3d> center;
    std::optional<double> radius;
    std::optional<double> rewindGigabytes, speed;

    /// `path` is a thing's, such as "region.2".
    bool hides(std::string_view path) const { return isListed(hidden, path); }
    bool asksForPlot(std::string_view name) const { return isListed(plots, name); }
    bool usesRake() const { return streamlines > 0 || dye > 0 || asksForPlot("flow-profile"); }

    static bool isListed(const std::optional<Words>& list, std::string_view word) {
        return list && std::ranges::count(*list, word) > 0;
    }

    bool operator==(const ViewSettings&) const = default;
};

}  // namespace gyro
