#include "sim/field/electrodes/electrode_settings.hpp"

namespace gyro {
namespace {

constexpr double kMinCells = 4, kMaxCells = 2048;

// clang-format off
Keys<ElectrodeSettings> declareElectrodeKeys() {
    Keys<ElectrodeSettings> keys(Effect::Rebuild);
    using E = ElectrodeSettings;
    keys.add("center", "Centre", &E::center).in(Unit::Metre).within(-kMaxLength, kMaxLength)
        .help("The centre of the box in which the potential is found. Default: that of the electrodes.");
    keys.add("size", "Size", &E::size).in(Unit::Metre).within(kMinLength, kMaxLength).oneForAll()
        .help("The box's full edge lengths. E is zero outside. Default: around the electrodes, with a margin.");
    keys.add("cells", "Cells", &E::cells).whole().within(kMinCells, kMaxCells)
        .help("The number of cells along x, y and z. Default: about 96³ in all, each nearly a cube.");
    keys.add("walls", "Walls", &E::walls).oneOf({"grounded", "insulating"})
        .help("Grounded walls are at 0 V. Insulating ones have no E across them, like a mirror. Particles pass through both.");
    return keys;
}
// clang-format on

}  // namespace

const Keys<ElectrodeSettings>& electrodeKeys() {
    static const Keys<ElectrodeSettings> keys = declareElectrodeKeys();
    return keys;
}

NodeBox NodeBox::of(const ElectrodeSettings& settings, std::span<const Conductor> conductors) {
    Bounds bounds;
    for (const Conductor& conductor : conductors) {
        const Solid solid = solidOf(conductor.shape);
        if (conductor.voltage) bounds.include(solid.center, solid.reach());
    }
    NodeBox box{settings.center.value_or((bounds.low + bounds.high) / 2), {}, {}, settings.walls};
    for (int a = 0; a < 3; ++a)
        box.size[a] = 2 * std::max(bounds.high[a] - box.center[a], box.center[a] - bounds.low[a]);
    const double margins = 0.3 * std::max({box.size.x, box.size.y, box.size.z});
    box.size = settings.size.value_or(box.size + Vec3d{margins, margins, margins});

    const double side = std::cbrt(box.size.x * box.size.y * box.size.z) / 96;
    for (int a = 0; a < 3; ++a) {
        // An even number puts nodes on the planes of symmetry.
        const double usual = std::clamp(2 * std::round(box.size[a] / side / 2), 2 * kMinCells, kMaxCells / 4);
        box.cells[a] = static_cast<int>(settings.cells ? (*settings.cells)[a] : usual);
    }
    return box;
}

}  // namespace gyro
