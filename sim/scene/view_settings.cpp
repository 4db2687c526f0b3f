#include "sim/scene/view_settings.hpp"

#include "sim/scene/scene.hpp"

namespace gyro {
namespace {

// clang-format off
Keys<Scene> declareViewKeys() {
    Keys<Scene> keys(Effect::Redraw, Role::View);
    using V = ViewSettings;
    const auto of = [](auto member) { return [member](auto& scene) -> auto& { return scene.view.*member; }; };

    keys.add("colour", "Colour by", of(&V::colour)).oneOf({"energy", "pitch", "field", "source"}).onEdit(Effect::Live)
        .help("Kinetic energy, pitch angle, field strength, or the colour of each source. A pixel shows the mean of its "
              "particles. Default: source where there are several, and otherwise field.");
    keys.add("exposure", "Exposure", of(&V::exposure)).within(-4, 4).help("Stops above or below the automatic exposure.");
    keys.add("bloom", "Glow", of(&V::bloom)).within(0, 1).help("How far bright places glow into their surroundings.");
    keys.add("trails", "Trails", of(&V::trails)).onEdit(Effect::Live).within(0, 1024).logSlider(1, 1024).help("How many particles leave a trail.");
    keys.add("field_lines", "Field lines", of(&V::fieldLines)).onEdit(Effect::Live).within(0, 256).logSlider(1, 256)
        .help("How many field lines are traced through the cloud.");
    const auto glows = [](const Scene& scene) { return scene.hasEmission(); };
    keys.add("particles", "Particles", of(&V::particles)).within(0, 1).onlyIf(glows)
        .help("The brightness of the particles themselves, beside the light that they make.");
    keys.add("afterglow", "Afterglow", of(&V::afterglow)).onEdit(Effect::Live).within(1, 1000).logSlider(1, 1000).onlyIf(glows)
        .help("The steps over which a secondary's flash fades.");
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
    keys.add("guides", "Guides", of(&V::guides)).help("Shows the scale bar, the axes, the legend and the outlines of regions.");
    keys.add("azimuth", "Azimuth", of(&V::azimuth)).in(Unit::Radian).within(-kTwoPi, kTwoPi)
        .help("The camera's angle about z, from the x axis.");
    keys.add("elevation", "Elevation", of(&V::elevation)).in(Unit::Radian).within(-kPi / 2, kPi / 2)
        .help("The camera's angle above the x-y plane.");
    keys.add("zoom", "Zoom", of(&V::zoom)).within(1e-3, 1e6).logSlider(0.1, 100).help("Magnification; 1 fits the cloud.");
    return keys;
}
// clang-format on

}  // namespace

const Keys<Scene>& viewKeys() {
    static const Keys<Scene> keys = declareViewKeys();
    return keys;
}

}  // namespace gyro
