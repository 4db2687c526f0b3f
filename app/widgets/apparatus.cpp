#include "app/widgets/apparatus.hpp"

#include "sim/geometry/mesh_tree.hpp"

namespace gyro {
namespace {

constexpr ImU32 kCopper = IM_COL32(232, 150, 88, 210), kNorth = IM_COL32(240, 96, 88, 200),
                kSouth = IM_COL32(96, 150, 250, 200);
constexpr ImU32 kNeutral = IM_COL32(170, 180, 195, 120), kScreen = IM_COL32(120, 230, 160, 170);

/// One of many is drawn thin, so that they do not hide the particles.
void drawCoil(const Overlay& overlay, const Solid& coil, bool isOneOfMany) {
    const int turns = coil.half.z > 0 ? 13 : 1;
    for (int turn = 0; turn < turns; ++turn) {
        const Vec3d center =
            coil.center + coil.rotation.z * (turns > 1 ? coil.half.z * (2.0 * turn / (turns - 1) - 1) : 0);
        overlay.ellipse(center, coil.rotation.x * coil.half.x, coil.rotation.y * coil.half.x,
                        isOneOfMany ? (kCopper & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 110) : kCopper,
                        em(turns > 1 || isOneOfMany ? 0.08F : 0.16F));
    }
}

void drawShape(const Overlay& overlay, const FieldShape& shape, bool isOneOfMany) {
    if (shape.wire) {
        const std::vector<Vec3d>& corners = *shape.wire;
        const std::size_t stride = corners.size() / 4000 + 1;
        for (std::size_t i = 0; i + 1 < corners.size(); i += stride)
            overlay.line(corners[i], corners[std::min(i + stride, corners.size() - 1)], kCopper, em(0.12F));
    }
    if (!shape.solid) return;
    if (shape.kind == FieldShape::Kind::Coil) return drawCoil(overlay, *shape.solid, isOneOfMany);
    if (shape.kind == FieldShape::Kind::Extent)
        return overlay.outline(*shape.solid, IM_COL32(110, 200, 235, 80), em(0.07F));
    if (shape.solid->thickness() == 0) {
        if (const std::optional<ImVec2> place = overlay.placeOf(shape.center))
            overlay.canvas.AddCircleFilled(*place, em(0.3F),
                                           shape.kind == FieldShape::Kind::Positive ? kNorth : kSouth);
        return;
    }
    // A magnet's north half is red, and its south half blue.
    for (const double sign : {-1.0, 1.0}) {
        Solid half = *shape.solid;
        half.half.z /= 2;
        half.center += half.rotation.z * (sign * half.half.z);
        const bool isNorth = (sign > 0) == (shape.kind == FieldShape::Kind::Positive);
        if (half.shape != Shape::Sphere || isNorth)
            overlay.outline(half.shape == Shape::Sphere ? *shape.solid : half, isNorth ? kNorth : kSouth,
                            em(0.1F));
    }
}

/// A mesh with many facets shows only some of them.
void drawMesh(const Overlay& overlay, const RegionSettings& region, ImU32 colour) {
    const std::shared_ptr<const MeshTree> tree = meshTreeOf(region.mesh);
    const Solid box = solidOf(region);
    const auto toWorld = [&](Vec3d corner) {
        return box.center + box.rotation.toWorld(corner * (tree->longest * region.meshUnit.value_or(1)));
    };
    for (std::size_t i = 0; i < tree->facets.size(); i += tree->facets.size() / 2000 + 1) {
        const auto& [a, b, c] = tree->facets[i];
        for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)})
            overlay.line(toWorld(from), toWorld(to), (colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 60),
                         em(0.05F));
    }
}

void drawDetector(const Overlay& overlay, const DetectorPicture& detector) {
    const Solid& solid = detector.solid;
    overlay.outline(solid, kScreen, em(0.08F));
    const auto placeOf = [&](float x, float y) {
        const double level = std::sqrt(std::max(0.0, 1 - square(y)));
        const Vec3d local = solid.shape == Shape::Sphere
                                ? Vec3d{level * std::cos(kPi * x), level * std::sin(kPi * x), y}
                                : Vec3d{x, y, 0};
        return overlay.placeOf(solid.center + solid.rotation.toWorld(scaled(local, solid.half)));
    };
    forEachLitPixel(detector.reading, [&](ImVec2 low, ImVec2 high, ImU32 colour) {
        const std::array corners{placeOf(low.x, low.y), placeOf(high.x, low.y), placeOf(high.x, high.y),
                                 placeOf(low.x, high.y)};
        for (const std::optional<ImVec2>& corner : corners) {
            if (corner) overlay.canvas.PathLineTo(*corner);
        }
        overlay.canvas.PathFillConvex(colour);
    });
}

}  // namespace

void forEachLitPixel(const DetectorReading& reading, const std::function<void(ImVec2, ImVec2, ImU32)>& fill) {
    const double brightest = std::ranges::max(reading.image);
    const ImVec2 size(2 / static_cast<float>(reading.pixels.x), 2 / static_cast<float>(reading.pixels.y));
    const auto rows = static_cast<std::size_t>(reading.pixels.y);
    for (std::size_t i = 0; i < reading.image.size(); ++i) {
        if (reading.image[i] == 0) continue;
        const std::size_t column = i / rows;
        const ImVec2 low =
            ImVec2(static_cast<float>(column), static_cast<float>(i % rows)) * size - ImVec2(1, 1);
        // It glows like a phosphor, by the root of the counts.
        const auto glow = static_cast<float>(std::sqrt(reading.image[i] / brightest));
        fill(low, low + size,
             ImGui::ColorConvertFloat4ToU32(
                 {0.25F + 0.6F * glow * glow, 1, 0.45F + 0.4F * glow * glow, 0.15F + 0.85F * glow}));
    }
}

void drawApparatus(const Overlay& overlay, const Scene& scene, const Picture& picture) {
    for (const FieldShape& shape : picture.shapes) drawShape(overlay, shape, picture.shapes.size() > 6);
    for (const RegionSettings& region : scene.regions) {
        const double voltage = region.voltage.value_or(0);
        const ImU32 colour = voltage > 0 ? kNorth : (voltage < 0 ? kSouth : kNeutral);
        if (region.hasMesh()) drawMesh(overlay, region, colour);
        if (region.voltage && !region.hasMesh()) overlay.outline(solidOf(region), colour, em(0.09F));
    }
    for (const std::shared_ptr<const DetectorPicture>& detector : picture.detectors)
        drawDetector(overlay, *detector);
}

}  // namespace gyro
