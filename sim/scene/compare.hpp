#pragma once

#include "sim/scene/scene_tables.hpp"

namespace gyro {

// Compares scenes by the roles and effects of their keys, so that a new key cannot be forgotten.

/// Whether the scenes differ in any key for which `matters` is true. A key that only one of them uses
/// differs.
bool differ(const Scene& a, const Scene& b,
            const std::function<bool(const SceneTable&, const Key&)>& matters);

/// Whether going from one scene to the other has one of these effects.
bool hasEffect(const Scene& before, const Scene& after, std::initializer_list<Effect> effects);

/// `scene`, with the method and view keys of `other`. A list with no physics keys is taken over whole.
Scene withMethodsAndViewOf(Scene scene, const Scene& other);

}  // namespace gyro
