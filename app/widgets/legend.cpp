#include "app/widgets/legend.hpp"

#include <glm/exponential.hpp>

#include <set>

#include "render/ground.hpp"
#include "sim/live/light_colour.hpp"
#include "sim/live/track_loops.hpp"
#include "sim/particles/species.hpp"

namespace gyro {
namespace {

/// In ems.
constexpr float kWidth = 14.5F, kRowHeight = 1.25F, kScaleHeight = 3.05F, kSwatchWidth = 1.7F;

struct Swatch {
    enum class Look : std::uint8_t { Dot, Block, Line, Arrow, Dashes };

    std::string meaning;
    ImVec4 colour;
    Look look;
};

/// Both functions take a place from 0 to 1.
struct ColourScale {
    std::string title;
    std::function<ImVec4(float)> colourAt;
    std::function<std::string(float)> valueAt;
};

ImVec4 opaque(glm::vec3 colour) {
    return {colour.r, colour.g, colour.b, 1};
}

bool showsParticles(const Scene& scene, const Picture& picture) {
    return picture.particles > 0 && !(scene.hasEmission() && scene.view.particles == 0);
}

ColourScale flowScale(const std::string& title, Range range, Unit unit, bool hasSign, float darkest = 0) {
    return {range.logarithmic ? title + " (log)" : title,
            [=](float place) {
                return opaque(glm::sqrt(flowColourAt(hasSign, std::lerp(darkest, 1.0F, place))));
            },
            [=](float place) {
                const double value = range.valueAt(place);
                return formatQuantity(
                    !range.logarithmic && std::abs(value) < 1e-3 * (range.high - range.low) ? 0 : value, unit,
                    2);
            }};
}

ColourScale particleScale(const Scene& scene, const Picture& picture) {
    constexpr std::array kTitles{"kinetic energy", "angle to B", "strength of B"};
    const Colouring colouring = scene.colouring();
    const std::string whose = scene.sourceCount() == 1 ? speciesNameOf(scene.source(0)) : "particle";
    const bool isLogarithmic =
        colouring != Colouring::Pitch &&
        (colouring == Colouring::Energy ? picture.encoding.energy : picture.encoding.field).logarithmic;
    return {fmt::format("{}{}s, by {}{}", static_cast<char>(std::toupper(whose.front())), whose.substr(1),
                        kTitles.at(static_cast<std::size_t>(colouring)), isLogarithmic ? " (log)" : ""),
            [=](float place) { return theme::ofScene(glm::sqrt(colourAt(colouring, place))); },
            [colouring, &picture](float place) {
                if (colouring == Colouring::Energy)
                    return formatQuantity(picture.encoding.energy.valueAt(place) * picture.restEnergy,
                                          Unit::Joule);
                if (colouring == Colouring::Field)
                    return formatQuantity(picture.encoding.field.valueAt(place), Unit::Tesla);
                return std::to_string(static_cast<int>(180 * place)) + "°";
            }};
}

ColourScale photonScale(bool isLight) {
    const Range range = isLight ? Range{380e-9, 700e-9} : Range{1e3, 1e5, true};
    return {isLight ? "Emitted light, by wavelength" : "Emitted X-rays, by energy (log)",
            [=](float place) {
                const double value = range.valueAt(place);
                const Vec3f colour =
                    lightColour(static_cast<float>(isLight ? kElectronVoltMetres / value : value));
                return theme::ofScene({colour.x, colour.y, colour.z});
            },
            [=](float place) {
                return isLight ? formatQuantity(range.valueAt(place), Unit::Metre)
                               : formatQuantity(range.valueAt(place) * kElectronVolt, Unit::Joule);
            }};
}

std::vector<ColourScale> scalesOf(const Scene& scene, const Picture& picture) {
    const ViewSettings& view = scene.view;
    std::vector<ColourScale> scales;
    if (showsParticles(scene, picture) && scene.colouring() != Colouring::Source)
        scales.push_back(particleScale(scene, picture));
    if (picture.hasLight) scales.push_back(photonScale(true));
    if (picture.hasXrays) scales.push_back(photonScale(false));
    if (picture.slice) {
        // In the order of FieldQuantity.
        constexpr auto kKinds =
            std::to_array<std::pair<const char*, Unit>>({{"", Unit::None},
                                                         {"|B| on the slice", Unit::Tesla},
                                                         {"Potential on the slice", Unit::Volt},
                                                         {"Energy left in a voxel", Unit::Joule}});
        const auto [title, unit] = kKinds.at(static_cast<std::size_t>(picture.slice->quantity));
        scales.push_back(flowScale(title, picture.slice->range, unit, unit == Unit::Volt));
    }
    const FlowPicture& flow = picture.flow;
    if (volumeOf(flow.voxels) == 0 || view.hides("flow")) return scales;
    constexpr std::array kTitles{"Speed of the fluid, U", "Vorticity (spin), U/L", "Pressure, ρU²",
                                 "Electric current (curl of B)"};
    if (flow.isFlat() || view.slice != SliceAxis::None || view.volume > 0)
        scales.push_back(flowScale(kTitles.at(static_cast<std::size_t>(flow.quantity)), flow.range,
                                   Unit::None, flow.hasSign));
    if (flow.surfacePressure)
        scales.push_back(flowScale("Pressure on the surface, ρU²/2", {-1, 1}, Unit::None, true));
    if (!flow.isFlat() && view.vortices > 0)
        scales.push_back(flowScale("Vortices, by speed, U", {0, flow.topSpeed}, Unit::None, false, 0.3F));
    return scales;
}

void addLines(std::vector<Swatch>& swatches, const Scene& scene, const Picture& picture) {
    using Look = Swatch::Look;
    const bool isOnSlice = volumeOf(picture.flow.voxels) > 0 && picture.flow.isFlat();
    const auto inFlow = [&](glm::vec3 colour) {
        return isOnSlice && colour != kStreamlineColour ? opaque(colour) : theme::ofScene(colour);
    };
    for (int kind = 0; const char* name : {"Photons", "Electrons", "Positrons", "Heavy particles"}) {
        const Rgb own = colourOf(static_cast<ParticleKind>(kind));
        const ImVec4 colour = theme::ofScene(glm::vec3(own.red, own.green, own.blue) / 255.0F);
        if ((picture.trackKinds >> kind++ & 1) == 0) continue;
        // A source of the same name and colour needs no entry of its own.
        std::erase_if(swatches, [&](const Swatch& other) {
            return other.colour == colour && other.meaning == lowerCase(name);
        });
        swatches.push_back({name, colour, Look::Line});
    }
    if (picture.magneticLines) swatches.push_back({"Magnetic field B", inFlow(kMagneticColour), Look::Arrow});
    if (picture.electricLines)
        swatches.push_back({"Electric field E", inFlow(kElectricColour), Look::Dashes});
    if (picture.flow.streamlines) swatches.push_back({"Streamlines", inFlow(kStreamlineColour), Look::Arrow});
    if (picture.dyeVertices > 0) swatches.push_back({"Dye", inFlow(kDyeColour), Look::Line});
    if (scene.flow.enabled && scene.flow.tracers > 0)
        swatches.push_back({"Tracers", inFlow(kStreamlineColour), Look::Dot});
    if (picture.ghosts)
        swatches.push_back({"Kept for comparison", theme::ofScene(kGhostColour, 0.7F), Look::Line});
}

std::vector<Swatch> swatchesOf(const Overlay& overlay, const Scene& scene, const Picture& picture,
                               std::span<const Prop> props) {
    constexpr std::size_t kMaxSources = 8;
    std::vector<Swatch> swatches;
    if (showsParticles(scene, picture) && scene.colouring() == Colouring::Source) {
        for (std::size_t i = 0; i < std::min(scene.sourceCount(), kMaxSources); ++i)
            swatches.push_back({replaceAll(sourceNameOf(scene.source(i)), "\n", " "),
                                screenColourOf(scene, i), Swatch::Look::Dot});
        if (scene.sourceCount() > kMaxSources)
            swatches.push_back(
                {fmt::format("and {} more", scene.sourceCount() - kMaxSources), {}, Swatch::Look::Dot});
    }
    addLines(swatches, scene, picture);
    std::set<Finish> finishes;
    for (const Prop& prop : props) {
        finishes.insert(prop.finish);
        if (prop.form == Prop::Form::Magnet) finishes.insert({Finish::North, Finish::South});
    }
    for (const Finish finish : finishes) {
        if (const auto [colour, meaning] = infoOf(finish); *meaning != 0)
            swatches.push_back({meaning, opaque(colour), Swatch::Look::Block});
    }
    if (scene.view.grid)
        swatches.push_back({formatQuantity(Ground::under(overlay.lens).spacing, Unit::Metre) + " grid",
                            theme::faded(theme::colours().quiet, 0.6F), Swatch::Look::Line});
    return swatches;
}

/// `left` is the middle of its left edge.
void drawSwatch(ImDrawList& canvas, ImVec2 left, const Swatch& swatch) {
    const ImU32 colour = ImGui::GetColorU32(swatch.colour);
    const auto at = [&](float x, float y) { return left + ImVec2(em(x), em(y)); };
    canvas.AddText(at(kSwatchWidth, -0.55F), ImGui::GetColorU32(theme::colours().text),
                   swatch.meaning.c_str());
    if (swatch.look == Swatch::Look::Dot) return canvas.AddCircleFilled(at(0.7F, 0), em(0.3F), colour);
    if (swatch.look == Swatch::Look::Block)
        return canvas.AddRectFilled(at(0.3F, -0.36F), at(1.1F, 0.36F), colour, em(0.15F));
    canvas.AddLine(at(0, 0), at(swatch.look == Swatch::Look::Dashes ? 0.35F : 0.6F, 0), colour, em(0.12F));
    canvas.AddLine(at(0.6F, 0), at(1.3F, 0), colour, em(0.12F));
    if (swatch.look != Swatch::Look::Line)
        canvas.AddTriangleFilled(at(1.45F, 0.03F), at(0.85F, 0.3F), at(0.85F, -0.24F), colour);
}

void drawScale(ImDrawList& canvas, ImVec2 corner, const ColourScale& scale) {
    constexpr int kBands = 16;
    const ImU32 ink = ImGui::GetColorU32(theme::colours().text);
    const ImVec2 low = corner + ImVec2(0, em(1.25F));
    canvas.AddText(corner + ImVec2(0, em(0.1F)), ink, scale.title.c_str());
    for (int band = 0; band < kBands; ++band) {
        const float from = static_cast<float>(band) / kBands;
        const float to = static_cast<float>(band + 1) / kBands;
        const ImU32 left = ImGui::GetColorU32(scale.colourAt(from));
        const ImU32 right = ImGui::GetColorU32(scale.colourAt(to));
        canvas.AddRectFilledMultiColor(low + ImVec2(em(kWidth) * from, 0),
                                       low + ImVec2(em(kWidth) * to, em(0.5F)), left, right, right, left);
    }
    for (const float place : {0.0F, 0.5F, 1.0F}) {
        const std::string value = scale.valueAt(place);
        canvas.AddText(low + ImVec2((em(kWidth) - ImGui::CalcTextSize(value.c_str()).x) * place, em(0.6F)),
                       ImGui::GetColorU32(theme::colours().quiet), value.c_str());
    }
}

}  // namespace

ImU32 screenColourAt(Colouring colouring, float place) {
    return ImGui::ColorConvertFloat4ToU32(opaque(glm::sqrt(colourAt(colouring, place))));
}

ImVec4 screenColourOf(const Scene& scene, std::size_t source) {
    const Rgb colour = colourOf(scene.source(source), source);
    return theme::ofScene(glm::vec3(colour.red, colour.green, colour.blue) / 255.0F);
}

Area drawLegend(const Overlay& overlay, const Scene& scene, const Picture& picture,
                std::span<const Prop> props) {
    const bool isBesideScaleBar = overlay.area.size().x > em(28);
    const FontScale smaller(0.86F);
    const std::vector<Swatch> swatches = swatchesOf(overlay, scene, picture, props);
    const std::vector<ColourScale> scales = scalesOf(scene, picture);
    if (swatches.empty() && scales.empty()) return {};

    // The swatches fill rows, as words do.
    std::vector<ImVec2> places;
    places.reserve(swatches.size());
    ImVec2 pen(em(kWidth), -em(kRowHeight));
    for (const Swatch& swatch : swatches) {
        const float width = em(kSwatchWidth) + ImGui::CalcTextSize(swatch.meaning.c_str()).x;
        if (pen.x + width > em(kWidth + 0.3F)) pen = {0, pen.y + em(kRowHeight)};
        places.push_back(pen);
        pen.x += width + em(0.5F);
    }
    const float rows = pen.y + em(kRowHeight);
    const ImVec2 high = overlay.area.high - ImVec2(em(1.1F), em(isBesideScaleBar ? 0.8F : 3.8F));
    const ImVec2 low = high - ImVec2(em(kWidth), rows + em(kScaleHeight) * static_cast<float>(scales.size()));
    const Area card{low - ImVec2(em(0.6F), em(0.35F)), high + ImVec2(em(0.6F), em(0.3F))};
    overlay.canvas.AddRectFilled(card.low, card.high,
                                 ImGui::GetColorU32(theme::faded(theme::colours().panel, 0.8F)), em(0.4F));
    overlay.canvas.PushClipRect(card.low, card.high, true);
    for (std::size_t i = 0; i < swatches.size(); ++i)
        drawSwatch(overlay.canvas, low + places[i] + ImVec2(0, em(kRowHeight) / 2), swatches[i]);
    for (std::size_t i = 0; i < scales.size(); ++i)
        drawScale(overlay.canvas, low + ImVec2(0, rows + em(kScaleHeight) * static_cast<float>(i)),
                  scales[i]);
    overlay.canvas.PopClipRect();
    return card;
}

}  // namespace gyro
