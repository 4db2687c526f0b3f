#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>

#include "sim/live/vertex.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

inline glm::vec3 asGlm(Vec3d v) {
    return {v.x, v.y, v.z};
}

/// A line of sight. All that can be seen lies ahead of its origin.
struct Ray {
    Vec3d origin, direction;

    /// Where it meets the plane through `point`. It is far away if the plane is seen edge-on.
    Vec3d onPlane(Vec3d point, Vec3d normal) const {
        const double facing = dot(direction, normal);
        return origin + direction * (dot(point - origin, normal) /
                                     (std::fabs(facing) > 1e-3 ? facing : std::copysign(1e-3, facing)));
    }
};

/// One way of looking at the world, for one frame. Pixels count from the top left of a view of `size`.
class Lens {
public:
    /// It looks at `target` from the angles in `view`, so that a sphere of `radius` metres fits at zoom 1.
    Lens(Vec3d target, double radius, const ViewSettings& view, glm::vec2 size);

    /// From a picture's vertices to clip space, where w is depth in units of the target's distance, or 1 in
    /// an orthographic view. It is put together in double precision and relative to the camera.
    glm::mat4 toClip(const Encoding& encoding) const;

    /// Empty behind the camera.
    std::optional<glm::vec2> pixelOf(Vec3d point) const;
    Ray rayThrough(glm::vec2 pixel) const;

    /// At the target's distance.
    double metresPerPixel() const { return distance_ / focalPixels_; }
    double metresPerPixelAt(Vec3d point) const { return metresPerPixel() * depthOf(point); }
    /// As seen from a ray's origin.
    double radiansPerPixel() const { return metresPerPixel() / length(target_ - eye()); }
    /// The tangents of the angles from the view's centre to its edges.
    glm::dvec2 reach() const { return size_ / 2.0 / focalPixels_; }
    Vec3d eye() const;
    Vec3d towardsEye(Vec3d point) const { return isOrthographic_ ? forward_ * -1 : unit(eye() - point); }
    Vec3d target() const { return target_; }
    /// Of the sphere that fits at zoom 1.
    double radius() const { return radius_; }
    bool isOrthographic() const { return isOrthographic_; }
    Vec3d forward() const { return forward_; }
    Vec3d right() const { return right_; }
    Vec3d up() const { return up_; }

    bool operator==(const Lens&) const = default;

private:
    /// The clip space's w.
    double depthOf(Vec3d point) const {
        return isOrthographic_ ? 1 : dot(point - target_, forward_) / distance_ + 1;
    }

    Vec3d target_, forward_, right_, up_;
    glm::dvec2 size_;
    double focalPixels_, distance_, radius_;
    bool isOrthographic_;
};

/// Keeps the cloud in view, and lets the user move about it.
class Camera {
public:
    /// Eases towards the picture's centre and radius; the first call and the one after jump() go there at
    /// once.
    void follow(const Encoding& framing, double seconds);
    void jump() { radius_ = 0; }

    /// The scene lies `aside` pixels left of the middle.
    Lens lens(const ViewSettings& view, glm::vec2 size, float aside = 0) const;

    static void orbit(ViewSettings& view, glm::vec2 pixels);
    static void zoom(ViewSettings& view, float wheel);
    void pan(const Lens& lens, glm::vec2 pixels);
    void recentre() { pan_ = {}; }

    bool isFollowing() const { return following_; }
    void setFollowing(bool following) { following_ = following; }

private:
    Vec3d center_;
    Vec3d pan_;  ///< In radii.
    double radius_ = 0;
    bool following_ = true;
};

}  // namespace gyro
