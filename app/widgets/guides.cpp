#include "app/widgets/guides.hpp"

#include <glm/exponential.hpp>

#include <array>

#include "app/widgets/outlines.hpp"
#include "render/colour_map.hpp"
#include "sim/base/units.hpp"
#include "sim/particles/species.hpp"

namespace gyro {
namespace {

/// `anchor` is the point of the text's box, from (0, 0) to (1, 1), that goes to `place`.
void label(ImDrawList& canvas, ImVec2 place, ImVec2 anchor, const std::string& text,
           ImVec4 colour = theme::kText) {
    const ImVec2 corner = place - ImGui::CalcTextSize(text.c_str()) * anchor;
    canvas.AddText(corner + ImVec2(1, 1), IM_COL32(0, 0, 0, 200), text.c_str());
    canvas.AddText(corner, ImGui::GetColorU32(colour), text.c_str());
}

void drawAxes(ImDrawList& canvas, ImVec2 origin, const Lens& lens) {
    for (int axis = 0; const ImVec4 colour : theme::kAxes) {
        const ImVec2 along(static_cast<float>(lens.right()[axis]), static_cast<float>(-lens.up()[axis]));
        canvas.AddLine(origin, origin + along * em(1.7F), ImGui::GetColorU32(colour), em(0.1F));
        label(canvas, origin + along * em(2.3F), {0.5F, 0.55F}, std::string(1, static_cast<char>('x' + axis)),
              colour);
        ++axis;
    }
}

/// The direction of a uniform field, named, beside the axes.
void drawArrow(ImDrawList& canvas, ImVec2 origin, const Lens& lens, Vec3d field, const char* name,
               ImVec4 colour) {
    if (field == Vec3d{}) return;
    const ImVec2 along(static_cast<float>(dot(lens.right(), unit(field))),
                       static_cast<float>(-dot(lens.up(), unit(field))));
    const ImVec2 across(-along.y, along.x);
    const ImVec2 neck = origin + along * em(1.3F);
    canvas.AddLine(origin, neck, ImGui::GetColorU32(colour), em(0.12F));
    canvas.AddTriangleFilled(origin + along * em(1.9F), neck + across * em(0.3F), neck - across * em(0.3F),
                             ImGui::GetColorU32(colour));
    label(canvas, origin + along * em(2.3F) + ImVec2(em(0.5F), 0), {0.5F, 0.55F}, name, colour);
}

/// The longest bar of 1, 2 or 5 times a power of ten, in the unit that it is shown in, that fits.
void drawScaleBar(ImDrawList& canvas, ImVec2 start, double metresPerPixel) {
    const double room = em(9) * metresPerPixel;
    const double unitSize = displayUnitFor(room, Unit::Metre).size;
    const double decade = std::pow(10, std::floor(std::log10(room / unitSize))) * unitSize;
    const double metres = decade * (room >= 5 * decade ? 5 : (room >= 2 * decade ? 2 : 1));

    const ImVec2 end = start + ImVec2(static_cast<float>(metres / metresPerPixel), 0);
    const ImVec2 tick(0, -em(0.35F));
    const std::array bracket{start + tick, start, end, end + tick};
    canvas.AddPolyline(bracket.data(), bracket.size(), ImGui::GetColorU32(theme::kText), 0, em(0.09F));
    label(canvas, (start + end) * 0.5F + tick, {0.5F, 1}, formatQuantity(metres, Unit::Metre));
}

void drawLegend(ImDrawList& canvas, ImVec2 corner, const char* title,
                const std::function<ImU32(float)>& colourAt,
                const std::function<std::string(float)>& valueAt) {
    const ImVec2 size(em(12.5F), em(0.55F));
    const ImVec2 low = corner - size - ImVec2(0, em(1.2F));
    canvas.AddRectFilled(low - ImVec2(em(0.5F), em(1.6F)), corner + ImVec2(em(0.5F), em(0.3F)),
                         IM_COL32(7, 8, 13, 190), em(0.4F));
    constexpr int kBands = 16;
    for (int band = 0; band < kBands; ++band) {
        const float from = static_cast<float>(band) / kBands;
        const float to = static_cast<float>(band + 1) / kBands;
        const ImU32 left = colourAt(from);
        const ImU32 right = colourAt(to);
        canvas.AddRectFilledMultiColor(low + ImVec2(size.x * from, 0), low + ImVec2(size.x * to, size.y),
                                       left, right, right, left);
    }
    label(canvas, low - ImVec2(0, em(0.25F)), {0, 1}, title);
    for (const float place : {0.0F, 0.5F, 1.0F})
        label(canvas, low + ImVec2(size.x * place, size.y + em(0.2F)), {place, 0}, valueAt(place));
}

void drawParticleLegend(ImDrawList& canvas, ImVec2 corner, Colouring colouring, const Picture& picture) {
    constexpr std::array kTitles{"Kinetic energy", "Pitch angle", "Field strength"};
    const auto valueAt = [&](float place) {
        if (colouring == Colouring::Energy)
            return formatQuantity(picture.encoding.energy.valueAt(place) * picture.restEnergy, Unit::Joule);
        if (colouring == Colouring::Field)
            return formatQuantity(picture.encoding.field.valueAt(place), Unit::Tesla);
        return std::to_string(static_cast<int>(180 * place)) + "°";
    };
    drawLegend(
        canvas, corner, kTitles.at(static_cast<std::size_t>(colouring)),
        [&](float place) { return screenColourAt(colouring, place); }, valueAt);
}

void drawSourceLegend(ImDrawList& canvas, ImVec2 corner, const Scene& scene) {
    constexpr std::size_t kMaxRows = 8;
    const std::size_t shown = std::min(scene.sourceCount(), kMaxRows);
    Words names;
    for (std::size_t i = 0; i < shown; ++i)
        names.push_back(replaceAll(sourceNameOf(scene.source(i)), "\n", " "));
    if (shown < scene.sourceCount()) names.push_back(fmt::format("and {} more", scene.sourceCount() - shown));
    float width = 0;
    for (const std::string& name : names) width = std::max(width, ImGui::CalcTextSize(name.c_str()).x);

    const ImVec2 low =
        corner - ImVec2(std::min(width, em(16)) + em(1.1F), em(1.25F) * static_cast<float>(names.size()));
    canvas.AddRectFilled(low - ImVec2(em(0.5F), em(0.3F)), corner + ImVec2(em(0.5F), em(0.3F)),
                         IM_COL32(7, 8, 13, 190), em(0.4F));
    for (std::size_t i = 0; i < names.size(); ++i) {
        const ImVec2 middle = low + ImVec2(0, em(1.25F) * (static_cast<float>(i) + 0.5F));
        if (i < shown)
            canvas.AddCircleFilled(middle + ImVec2(em(0.35F), 0), em(0.3F),
                                   ImGui::GetColorU32(screenColourOf(scene, i)));
        label(canvas, middle + ImVec2(em(1.1F), 0), {0, 0.5F}, names[i]);
    }
}

/// Moves `corner` up past each legend that it draws.
void drawFlowLegends(ImDrawList& canvas, ImVec2& corner, const ViewSettings& view, const FlowPicture& flow) {
    constexpr std::array kTitles{"Speed, U", "Vorticity, U/L", "Pressure, ρU²", "Current, U/L"};
    const auto add = [&](const char* title, Range range, bool hasSign, float darkest) {
        const auto colourAt = [&](float place) {
            const glm::vec3 colour = glm::sqrt(flowColourAt(hasSign, std::lerp(darkest, 1.0F, place)));
            return ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, 1});
        };
        drawLegend(canvas, corner, title, colourAt, [&](float place) {
            const double value = range.valueAt(place);
            return formatQuantity(std::abs(value) < 1e-3 * (range.high - range.low) ? 0 : value, Unit::None,
                                  2);
        });
        corner.y -= em(4);
    };
    if (flow.isFlat() || view.slice != SliceAxis::None || view.volume > 0)
        add(kTitles.at(static_cast<std::size_t>(flow.quantity)), flow.range, flow.hasSign, 0);
    if (!flow.isFlat() && view.vortices > 0) add("Speed on the vortices, U", {0, flow.topSpeed}, false, 0.3F);
}

void drawBody(ImDrawList& canvas, Area area, const Lens& lens, const FieldBody& body) {
    const std::optional<glm::vec2> center = lens.pixelOf(body.center);
    const std::optional<glm::vec2> edge = lens.pixelOf(body.center + lens.up() * body.radius);
    if (!center || !edge || center->y - edge->y > area.size().y) return;
    const ImVec2 place = area.low + ImVec2(center->x, center->y);
    canvas.AddCircleFilled(place, center->y - edge->y, IM_COL32(24, 56, 110, 120));
    canvas.AddCircle(place, center->y - edge->y, IM_COL32(130, 180, 240, 150), 0, em(0.08F));
}

}  // namespace

ImU32 screenColourAt(Colouring colouring, float place) {
    const glm::vec3 colour = glm::sqrt(colourAt(colouring, place));
    return ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, 1});
}

ImVec4 screenColourOf(const Scene& scene, std::size_t source) {
    const Rgb colour = colourOf(scene.source(source), source);
    return ImGui::ColorConvertU32ToFloat4(IM_COL32(colour.red, colour.green, colour.blue, 255));
}

void drawGuides(ImDrawList& canvas, Area area, const Lens& lens, const Scene& scene, const Picture& picture) {
    for (const FieldBody& body : picture.bodies) drawBody(canvas, area, lens, body);
    for (const RegionSettings& region : scene.regions) {
        if (!region.voltage && !region.hasMesh())
            Overlay{canvas, area, lens}.outline(solidOf(region), IM_COL32(150, 175, 215, 70), em(0.07F));
    }
    drawAxes(canvas, {area.low.x + em(3.2F), area.high.y - em(3.2F)}, lens);
    const ImVec2 fields(area.low.x + em(3.2F), area.high.y - em(8.5F));
    drawArrow(canvas, fields, lens, scene.field.uniformSum().magnetic, "B", theme::kAccent);
    drawArrow(canvas, fields, lens, scene.field.uniformSum().electric, "E", theme::kWarning);
    drawScaleBar(canvas, {area.low.x + em(6.8F), area.high.y - em(1.4F)}, lens.metresPerPixel());
    const bool isBesideScaleBar = area.size().x > em(31);
    ImVec2 corner = area.high - ImVec2(em(1.2F), em(isBesideScaleBar ? 0.8F : 3.6F));
    if (volumeOf(picture.flow.voxels) > 0) {
        Overlay{canvas, area, lens}.outline(picture.flow.box, IM_COL32(150, 175, 215, 70), em(0.07F));
        drawFlowLegends(canvas, corner, scene.view, picture.flow);
    }
    if (picture.particles == 0 || (scene.hasEmission() && scene.view.particles == 0)) return;
    if (scene.colouring() == Colouring::Source) return drawSourceLegend(canvas, corner, scene);
    drawParticleLegend(canvas, corner, scene.colouring(), picture);
}

}  // namespace gyro
