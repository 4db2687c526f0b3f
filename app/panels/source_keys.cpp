#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {

void drawSourceKeys(const Form& form, std::size_t index) {
    const std::string path = form.scene().sourceKey(index);
    const bool hasOwnMass = form.scene().source(index).mass.has_value();
    if (form.scene().sourceCount() > 1) controls(form, path, {"name", "colour"});
    controls(form, path, {"species"});
    if (hasOwnMass) controls(form, path, {"mass", "charge"});
    controls(form, path,
             {"count", "energy", "rigidity", "spectrum", "energy_max", "energy_index", "source", "position",
              "direction", "width", "spread", "pitch", "radius", "size", "file", "file_species"});
    if (section(form.ui, "Recycling", false))
        controls(form, path, {"recycle", "bounds", "lifetime", "release"});
}

}  // namespace gyro
