#include "render/camera.hpp"

#include <algorithm>

namespace gyro {
namespace {

/// The tangent of half the angle that the view's shorter side spans.
constexpr double kHalfView = 0.33;

/// Room around the framed sphere.
constexpr double kMargin = 1.12;

/// In units of the target's distance: the nearest that is drawn in perspective, and how far an orthographic
/// view reaches each way. Near the target, both give the depth buffer the same slope. common.glsl relies on
/// them.
constexpr double kNear = 0.01, kOrthographicReach = 50;

}  // namespace

Lens::Lens(Vec3d target, double radius, const ViewSettings& view, glm::vec2 size)
    : target_(target),
      forward_(Vec3d{std::cos(view.azimuth) * std::cos(view.elevation),
                     std::sin(view.azimuth) * std::cos(view.elevation), std::sin(view.elevation)} *
               -1),
      right_{-std::sin(view.azimuth), std::cos(view.azimuth), 0},
      up_(cross(right_, forward_)),
      size_(std::max(size.x, 1.0F), std::max(size.y, 1.0F)),
      focalPixels_(std::min(size_.x, size_.y) / 2 / kHalfView),
      distance_(radius * kMargin / kHalfView / view.zoom),
      radius_(radius),
      isOrthographic_(view.projection == Projection::Orthographic) {}

Vec3d Lens::eye() const {
    return target_ - forward_ * (distance_ * (isOrthographic_ ? kOrthographicReach : 1));
}

glm::mat4 Lens::toClip(const Encoding& encoding) const {
    const Vec3d offset = (encoding.origin - target_) / distance_ + forward_;
    glm::dmat4 matrix(0);
    const auto setRow = [&](int row, Vec3d axis) {
        for (int column = 0; column < 3; ++column)
            matrix[column][row] = axis[column] * encoding.unit / distance_;
        matrix[3][row] = dot(axis, offset);
    };
    setRow(0, right_ * (2 * focalPixels_ / size_.x));
    setRow(1, up_ * (2 * focalPixels_ / size_.y));
    setRow(2, forward_ * (isOrthographic_ ? 1 / kOrthographicReach : 1));
    matrix[3][2] -= isOrthographic_ ? 1 / kOrthographicReach : 2 * kNear;
    setRow(3, isOrthographic_ ? Vec3d{} : forward_);
    if (isOrthographic_) matrix[3][3] = 1;
    return {matrix};
}

std::optional<glm::vec2> Lens::pixelOf(Vec3d point) const {
    const Vec3d offset = (point - target_) / distance_ + forward_;
    const double depth = depthOf(point);
    if (depth < kNear) return std::nullopt;
    return glm::vec2(size_ / 2.0 +
                     glm::dvec2(dot(offset, right_), -dot(offset, up_)) * (focalPixels_ / depth));
}

Ray Lens::rayThrough(glm::vec2 pixel) const {
    const glm::dvec2 slope = (glm::dvec2(pixel) - size_ / 2.0) / focalPixels_;
    const Vec3d aside = right_ * slope.x - up_ * slope.y;
    return isOrthographic_ ? Ray{eye() + aside * distance_, forward_} : Ray{eye(), unit(forward_ + aside)};
}

void Camera::follow(const Encoding& framing, double seconds) {
    // A scene of another scale altogether is not worth a journey.
    const bool lost = radius_ == 0 || (following_ && std::fabs(std::log10(framing.unit / radius_)) > 2);
    if (lost) {
        center_ = framing.origin;
        radius_ = framing.unit;
    } else if (following_) {
        // It hurries as the cloud nears the edge, and is calm while the cloud only breathes.
        const double astray =
            length(framing.origin - center_) / radius_ + std::fabs(std::log(framing.unit / radius_));
        if (astray < 2e-3) return;  // A view that holds still need not draw its solids again.
        const double share = -std::expm1(-seconds * (2 + 30 * astray * astray));
        center_ += (framing.origin - center_) * share;
        radius_ *= std::pow(framing.unit / radius_, share);
    }
}

Lens Camera::lens(const ViewSettings& view, glm::vec2 size, float aside) const {
    const Lens centred(center_ + pan_ * radius_, radius_ > 0 ? radius_ : 1, view, size);
    return {centred.target() + centred.right() * (aside * centred.metresPerPixel()), centred.radius(), view,
            size};
}

void Camera::orbit(ViewSettings& view, glm::vec2 pixels) {
    constexpr double kRadiansPerPixel = 0.006;
    view.azimuth = std::remainder(view.azimuth - pixels.x * kRadiansPerPixel, kTwoPi);
    view.elevation = std::clamp(view.elevation + pixels.y * kRadiansPerPixel, -kPi / 2, kPi / 2);
}

void Camera::zoom(ViewSettings& view, float wheel) {
    view.zoom = std::clamp(view.zoom * std::pow(1.15, wheel), 1e-3, 1e6);
}

void Camera::pan(const Lens& lens, glm::vec2 pixels) {
    if (radius_ > 0)
        pan_ += (lens.up() * pixels.y - lens.right() * pixels.x) * (lens.metresPerPixel() / radius_);
}

}  // namespace gyro
