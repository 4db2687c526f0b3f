#include "render/camera.hpp"

#include <algorithm>

namespace gyro {
namespace {

/// The tangent of half the angle that the view's shorter side spans.
constexpr double kHalfView = 0.33;

/// Room around the framed sphere.
constexpr double kMargin = 1.12;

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
      distance_(radius * kMargin / kHalfView / view.zoom) {}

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
    setRow(3, forward_);
    return {matrix};
}

std::optional<glm::vec2> Lens::pixelOf(Vec3d point) const {
    const Vec3d offset = (point - target_) / distance_ + forward_;
    const double depth = dot(offset, forward_);
    if (depth < 0.01) return std::nullopt;
    return glm::vec2(size_ / 2.0 +
                     glm::dvec2(dot(offset, right_), -dot(offset, up_)) * (focalPixels_ / depth));
}

Vec3d Lens::rayThrough(glm::vec2 pixel) const {
    const glm::dvec2 slope = (glm::dvec2(pixel) - size_ / 2.0) / focalPixels_;
    return unit(forward_ + right_ * slope.x - up_ * slope.y);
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
        const double share = -std::expm1(-seconds * (2 + 30 * astray * astray));
        center_ += (framing.origin - center_) * share;
        radius_ *= std::pow(framing.unit / radius_, share);
    }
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
