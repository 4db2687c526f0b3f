#pragma once

#include "sim/scene/scene.hpp"

namespace gyro {

// A thing is whatever the window lists. Its path is that of its table or item, such as "field.dipole" or
// "region.3". The uniform field is "field", and the flow's rake, which has no table, is "rake".

struct Thing {
    std::string path, name, kind;
    bool isDrawn = true;   ///< Whether there is anything of it to hide.
    bool isSolid = false;  ///< Whether it can be made see-through.
};

/// The uniform field and the rake are listed only while they are in use, or `selected`.
std::vector<Thing> thingsOf(const Scene& scene, std::string_view selected = "");
bool hasThing(const Scene& scene, const std::string& path);
/// The thing whose keys a scene opens with.
std::string mainThingOf(const Scene& scene);

bool canDuplicate(const std::string& path);
/// Returns the copy's path.
std::string duplicateThing(Scene& scene, const std::string& path);
bool canDelete(const Scene& scene, const std::string& path);
void deleteThing(Scene& scene, const std::string& path);

/// Adds a word to one of the view's lists, or takes it out.
void setListed(std::optional<Words>& list, const std::string& word, bool isListed);

}  // namespace gyro
