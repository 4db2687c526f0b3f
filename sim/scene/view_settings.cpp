#include "sim/scene/view_settings.hpp"

#include <fmt/ranges.h>

#include "sim/scene/scene.hpp"

namespace gyro {
namespace {

// clang-format off
Keys<Scene> declareViewKeys() {
    Keys<Scene> keys(Effect::Redraw, Role::View);
    using V = ViewSettings;
    const auto of = [](auto member) { return [member](auto& scene) -> auto& { return scene.view.*member; }; };

    keys.add("caption", "Caption", of(&V::caption)).absentIs("none").help("A line over the scene that says what it shows. Default: a preset's own description.");
    keys.add("plots", "Plots", of(&V::plots)).onEdit(Effect::Live)
        .help(fmt::format("The plots that the window shows, in order, of {}. Default: those that suit the scene.", fmt::join(kPlotNames, ", ")));
    keys.add("hidden", "Hidden", of(&V::hidden)).onEdit(Effect::Live).absentIs("nothing")
        .help("The things that are not drawn, such as region.2 or particles. They still act.");
    keys.add("glass", "See-through", of(&V::glass)).absentIs("nothing").help("The solid things that are drawn as glass, such as region.2.");
    keys.add("colour", "Colour by", of(&V::colour)).oneOf({"energy", "pitch", "field", "source"}).onEdit(Effect::Live)
        .help("Kinetic energy, pitch angle, field strength, or the colour of each source. A pixel shows the mean of its "
              "particles. Default: source where there are several, and otherwise field.");
    keys.add("exposure", "Exposure", of(&V::exposure)).within(-4, 4).help("Stops above or below the automatic exposure.");
    keys.add("bloom", "Glow", of(&V::bloom)).within(0, 1).help("How far bright places glow into their surroundings.");
    keys.add("trails", "Trails", of(&V::trails)).onEdit(Effect::Live).within(0, 1024).logSlider(1, 1024).help("How many particles leave a trail. Where secondaries are followed, theirs are drawn too.");
    keys.add("field_lines", "Lines of B", of(&V::fieldLines)).onEdit(Effect::Live).within(0, 256).logSlider(1, 256)
        .help("How many lines of B are drawn. They are denser where B is stronger.");
    keys.add("electric_lines", "Lines of E", of(&V::electricLines)).onEdit(Effect::Live).within(0, 256).logSlider(1, 256)
        .help("How many lines of E are drawn.");
    keys.add("field_slice", "Slice of", of(&V::fieldSlice)).onEdit(Effect::Live).oneOf({"none", "magnetic", "potential", "dose"})
        .help("Shows |B|, the electric potential or the first dose map on a plane. The potential is that of electrodes, charges and an E that is uniform everywhere.");
    const auto isSliced = [](const Scene& scene) { return scene.view.fieldSlice != FieldQuantity::None; };
    keys.add("field_slice_axis", "Across", of(&V::fieldSliceAxis)).onEdit(Effect::Live).oneOf({"x", "y", "z"}).onlyIf(isSliced).help("The axis that the slice cuts.");
    keys.add("field_slice_place", "At", of(&V::fieldSlicePlace)).onEdit(Effect::Live).within(0, 1).onlyIf(isSliced).help("How far through the view, or the dose map, that slice lies.");
    const auto glows = [](const Scene& scene) { return scene.hasEmission(); };
    keys.add("particles", "Particles", of(&V::particles)).within(0, 1).onlyIf(glows)
        .help("The brightness of the particles themselves, beside the light that they make.");
    keys.add("afterglow", "Afterglow", of(&V::afterglow)).onEdit(Effect::Live).within(1, 1000).logSlider(1, 1000).onlyIf(glows)
        .help("The steps over which a secondary's flash or track fades.");
    keys.add("light_flight", "Light flight", of(&V::lightFlight)).onEdit(Effect::Live).within(0, 2).onlyIf(glows)
        .help("How far a flash is drawn to travel in its own direction as it fades, in radii of the view. It shows "
              "cones and fans, and changes no result.");
    const auto flows = [](const Scene& scene) { return scene.flow.enabled; };
    keys.add("flow", "Show", of(&V::flow)).onEdit(Effect::Live).oneOf({"speed", "vorticity", "pressure", "current"}).onlyIf(flows)
        .help("What the flow's slice and volume show. A flow with no field shows its vorticity for the current.");
    keys.add("slice", "Slice across", of(&V::slice)).oneOf({"none", "x", "y", "z"}).onlyIf(flows)
        .help("The axis that a slice of the flow cuts. A two-dimensional flow is always shown.");
    keys.add("slice_place", "Slice at", of(&V::slicePlace)).within(0, 1).onlyIf(flows).help("How far through the box the slice lies.");
    keys.add("volume", "Volume", of(&V::volume)).within(0, 1).onlyIf(flows).help("How densely the whole flow glows where the quantity is large.");
    keys.add("vortices", "Vortices", of(&V::vortices)).within(0, 1).onlyIf(flows)
        .help("Shows surfaces of the Q criterion, coloured by speed: none at 0, and ever weaker vortices up to 1.");
    keys.add("surface_pressure", "Surface pressure", of(&V::surfacePressure)).onEdit(Effect::Live).onlyIf(flows)
        .help("In three dimensions, colours the obstacle by the pressure on it.");
    keys.add("streamlines", "Streamlines", of(&V::streamlines)).onEdit(Effect::Live).within(0, 128).logSlider(1, 128).onlyIf(flows)
        .help("How many streamlines pass through the rake.");
    keys.add("dye", "Dye", of(&V::dye)).onEdit(Effect::Live).within(0, 64).logSlider(1, 64).onlyIf(flows).help("How many nozzles on the rake release dye.");
    keys.add("rake_from", "Rake from", of(&V::rakeFrom)).onEdit(Effect::Live).within(-1e6, 1e6).onlyIf(flows)
        .help("One end of the rake, in units of L. Streamlines, dye and the plot flow-profile use it. Default: the rake runs along y, just behind any obstacle or else through the middle.");
    keys.add("rake_to", "Rake to", of(&V::rakeTo)).onEdit(Effect::Live).within(-1e6, 1e6).onlyIf(flows)
        .help("The other end of the rake, in units of L.");
    keys.add("guides", "Guides", of(&V::guides)).help("Shows the scale bar, the axes, the legends and the names.");
    keys.add("names", "Names", of(&V::names)).help("Among the guides, shows the names of the things in the scene.");
    keys.add("grid", "Ground grid", of(&V::grid)).help("Draws a grid under the scene.");
    keys.add("projection", "Projection", of(&V::projection)).oneOf({"perspective", "orthographic"}).help("In an orthographic view, the scale bar holds at every depth.");
    keys.add("azimuth", "Azimuth", of(&V::azimuth)).in(Unit::Radian).within(-kTwoPi, kTwoPi)
        .help("The camera's angle about z, from the x axis.");
    keys.add("elevation", "Elevation", of(&V::elevation)).in(Unit::Radian).within(-kPi / 2, kPi / 2)
        .help("The camera's angle above the x-y plane.");
    keys.add("zoom", "Zoom", of(&V::zoom)).within(1e-3, 1e6).logSlider(0.1, 100).help("Magnification; 1 fits the cloud.");
    keys.add("center", "Look at", of(&V::center)).onEdit(Effect::Live).in(Unit::Metre).within(-kMaxLength, kMaxLength).help("The middle of the view. Default: it follows the cloud.");
    keys.add("radius", "View radius", of(&V::radius)).onEdit(Effect::Live).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
        .help("The radius of the sphere that fits the view at zoom 1. Default: it follows the cloud.");
    keys.add("speed", "Opening speed", of(&V::speed)).within(1, 1e7).logSlider(1, 1e5)
        .help("The steps a second at which the window starts to play the scene. Default: 60, or 30 with a software renderer.");
    keys.add("rewind_gigabytes", "Rewind, GB", of(&V::rewindGigabytes)).onEdit(Effect::Live).within(0, 1024).logSlider(0.1, 100)
        .help("The memory for the states that the timeline goes back to. Default: a quarter of a GPU's free memory, up to 8 GiB; on the CPU an eighth, up to 1 GiB.");
    keys.check([](const Scene& scene, const Checker& checker) {
        const Words known(kPlotNames.begin(), kPlotNames.end());
        for (const std::string& name : scene.view.plots.value_or(Words()))
            checker.require(std::ranges::count(known, name) > 0, "plots", fmt::format("there is no plot {}.{}", inQuotes(name), suggest(name, known)));
    });
    return keys;
}
// clang-format on

}  // namespace

const Keys<Scene>& viewKeys() {
    static const Keys<Scene> keys = declareViewKeys();
    return keys;
}

}  // namespace gyro
