#pragma once

#include "app/model/playback.hpp"
#include "app/widgets/overlay.hpp"
#include "app/widgets/ui.hpp"

namespace gyro {

/// What a plain drag, or the pointer alone, does in the scene besides turning the camera.
enum class Tool : std::uint8_t { None, Probe, Ruler, Stir };

/// The instruments that are drawn over the scene: the probe, the ruler, and the arrows of a followed
/// particle.
class SceneTools {
public:
    /// Call after the scene's own button.
    void interact(Tool tool, const Overlay& overlay, Playback& playback);

    /// Between the ruler's ends; zero where there is none.
    double measuredLength() const { return ruler_ ? length((*ruler_)[1] - (*ruler_)[0]) : 0; }

private:
    void probe(bool isOn, const Overlay& overlay, Playback& playback);
    void measure(const Overlay& overlay, const Picture& picture);

    std::optional<Vec3d> probed_;
    std::optional<std::array<Vec3d, 2>> ruler_;
};

}  // namespace gyro
