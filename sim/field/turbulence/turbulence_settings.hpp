#pragma once

#include "sim/schema/keys.hpp"

namespace gyro {

enum class Geometry : std::uint8_t { Isotropic, Slab, TwoDimensional, Composite };
enum class Placement : std::uint8_t {
    Auto,
    Shared,
    ReadOnly,
    Global,
    Constant,
    Split,
    Literal,
    Texture,
    Tensor,
    Paired,
    PairedTensor
};
enum class Sampling : std::uint8_t { Independent, Paired };
enum class Trigonometry : std::uint8_t { Hardware, Library, Double };
enum class ModeState : std::uint8_t { On, Muted, Solo, Deleted };

inline bool isPaired(Placement placement) {
    return placement == Placement::Paired || placement == Placement::PairedTensor;
}

/// A change to one mode, or a mode added by hand.
struct ModeEdit {
    std::optional<std::int64_t>
        mode;  ///< Its index among the drawn or imported modes; absent for an added one.
    ModeState state = ModeState::On;
    std::optional<Vec3d> k, b;
    std::optional<double> phase;

    bool operator==(const ModeEdit&) const = default;
};

struct TurbulenceSettings {
    bool enabled = false;
    std::int64_t modes = 14'336;
    double rms = 1e-3;
    double shortest = 0.01;
    double longest = 100;
    double index = 5.0 / 3;
    double bendOver = 0;
    Geometry geometry = Geometry::Isotropic;
    Sampling sampling = Sampling::Independent;
    double slabShare = 0.2;
    std::string file;
    double alfvenSpeed = 0;
    double forwardShare = 0.5;
    Placement placement = Placement::Auto;
    Trigonometry trigonometry = Trigonometry::Hardware;
    std::vector<ModeEdit> edits;

    bool moves() const { return enabled && alfvenSpeed > 0; }

    bool operator==(const TurbulenceSettings&) const = default;
};

const Keys<TurbulenceSettings>& turbulenceKeys();
const Keys<ModeEdit>& modeEditKeys();

/// Puts the edits of existing modes first, by their index, so that scenes which list them differently are
/// equal.
void sortEdits(std::vector<ModeEdit>& edits);

}  // namespace gyro
