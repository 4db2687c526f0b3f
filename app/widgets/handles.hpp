#pragma once

#include "app/model/placement.hpp"
#include "app/widgets/overlay.hpp"
#include "app/widgets/ui.hpp"

namespace gyro {

/// Handles on a solid in the scene: arrows and a dot that move it, squares that resize it, rings that turn
/// it.
class Handles {
public:
    /// Call after the scene's own button. Gives the solid as the mouse has just made it, if it has. With
    /// `snaps`, it lands on round lengths and on multiples of 5°.
    std::optional<Solid> interact(Ui& ui, const Overlay& overlay, const ThingPlacement& placement,
                                  bool snaps);

    /// From the press on a handle to the frame after its release.
    bool isHeld() const { return held_.has_value(); }
    void release() { held_.reset(); }

private:
    enum class Action : std::uint8_t { Slide, Move, Resize, Turn };

    struct Grip {
        Action action;
        int axis;
        ImVec2 place;
        bool operator==(const Grip& other) const { return action == other.action && axis == other.axis; }
    };

    static std::vector<Grip> gripsOf(const Overlay& overlay, const ThingPlacement& placement);
    static void draw(Ui& ui, const Overlay& overlay, const Solid& solid, std::span<const Grip> grips,
                     const std::optional<Grip>& lit);
    Solid dragged(const Overlay& overlay, const Grip& grip, ImVec2 mouse, bool snaps) const;

    std::optional<Grip> held_;
    Solid start_;
    ImVec2 pressed_;
};

}  // namespace gyro
