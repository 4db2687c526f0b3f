#include "render/prop_mesh.hpp"

#include <glm/glm.hpp>

namespace gyro {
namespace {

constexpr int kAround = 64, kAroundWire = 10;

Vec3d onCircle(int index, int count) {
    return {std::cos(kTwoPi * index / count), std::sin(kTwoPi * index / count), 0};
}

Polyline circleOf(const Solid& solid, double radius, double height) {
    Polyline circle(kAround + 1);
    for (int i = 0; Vec3d& point : circle)
        point = solid.center +
                solid.rotation.toWorld(onCircle(i++ % kAround, kAround) * radius + Vec3d{0, 0, height});
    return circle;
}

/// Adds surfaces that are given along a solid's own axes.
class Builder {
public:
    Builder(PropMesh& mesh, const Solid& solid) : mesh_(mesh), solid_(solid) {}

    struct Point {
        Vec3d x, normal;
    };

    void paint(Finish finish) { colour_ = infoOf(finish).colour; }
    void paint(glm::vec3 colour) { colour_ = colour; }

    void triangle(Vec3d a, Vec3d b, Vec3d c) {
        for (const Vec3d x : {a, b, c}) add({x, unit(cross(b - a, c - a))});
    }

    void quad(const Point& a, const Point& b, const Point& c, const Point& d) {
        for (const Point& point : {a, b, c, a, c, d}) add(point);
    }

    /// Turns the line from `a` to `b`, which lies in the x-z plane, about z.
    void revolve(const Point& a, const Point& b) {
        const auto turn = [](const Point& point, int i) {
            const Vec3d out = onCircle(i, kAround);
            return Point{out * point.x.x + Vec3d{0, 0, point.x.z},
                         out * point.normal.x + Vec3d{0, 0, point.normal.z}};
        };
        for (int i = 0; i < kAround; ++i) quad(turn(a, i), turn(a, i + 1), turn(b, i + 1), turn(b, i));
    }

    /// The same for a chain of straight lines, each pair being a radius and a height.
    void revolve(std::initializer_list<std::pair<double, double>> outline) {
        for (const auto* to = outline.begin() + 1; to != outline.end(); ++to) {
            const Vec3d a{to[-1].first, 0, to[-1].second};
            const Vec3d b{to->first, 0, to->second};
            const Vec3d normal = unit(Vec3d{b.z - a.z, 0, a.x - b.x});
            if (a != b && a.x + b.x > 0) revolve({a, normal}, {b, normal});
        }
    }

    /// The zone of the solid's sphere between two latitudes.
    void zone(double from, double to) {
        const int bands = static_cast<int>(std::ceil((to - from) / kPi * 32));
        const auto at = [&](int band) {
            const double latitude = std::lerp(from, to, static_cast<double>(band) / bands);
            const Vec3d normal{std::cos(latitude), 0, std::sin(latitude)};
            return Point{normal * solid_.half.x, normal};
        };
        for (int band = 0; band < bands; ++band) revolve(at(band), at(band + 1));
    }

    /// The part of the solid between two heights, as shares of its half length.
    void slab(double from, double to) {
        const Vec3d half = solid_.half;
        if (solid_.shape == Shape::Sphere) return zone(std::asin(from), std::asin(to));
        const double low = from * half.z;
        const double high = to * half.z;
        if (solid_.shape != Shape::Box && low == high) return revolve({{solid_.bore, low}, {half.x, low}});
        if (solid_.shape != Shape::Box)
            return revolve(
                {{solid_.bore, low}, {half.x, low}, {half.x, high}, {solid_.bore, high}, {solid_.bore, low}});
        const Vec3d reach{half.x, half.y, (high - low) / 2};
        for (int face = low == high ? 5 : 0; face < 6; ++face) {
            const auto arm = [&](int turn) { return scaled(Rotation{}.axis((face / 2 + turn) % 3), reach); };
            const double side = face % 2 == 0 ? -1 : 1;
            const Vec3d normal = Rotation{}.axis(face / 2) * side;
            const Vec3d middle = Vec3d{0, 0, (low + high) / 2} + arm(0) * side;
            quad({middle - arm(1) - arm(2), normal}, {middle + arm(1) - arm(2), normal},
                 {middle + arm(1) + arm(2), normal}, {middle - arm(1) + arm(2), normal});
        }
    }

    /// A round wire. A smooth one bends at its points, and any other has a corner at each.
    void wire(std::span<const Vec3d> points, double radius, bool isSmooth) {
        Vec3d side;
        for (std::size_t i = 0; i + 1 < points.size(); ++i) {
            const Vec3d along = unit(points[i + 1] - points[i]);
            if (along == Vec3d{}) continue;
            const Vec3d before = isSmooth && i > 0 ? unit(points[i + 1] - points[i - 1]) : along;
            const Vec3d after = isSmooth && i + 2 < points.size() ? unit(points[i + 2] - points[i]) : along;
            const auto across = [](Vec3d v, Vec3d axis) {
                return unit(v - axis * dot(v, axis), perpendicular(axis, 0));
            };
            const Vec3d first = across(side, before);
            side = across(first, after);
            const auto on = [&](Vec3d center, Vec3d axis, Vec3d out, int k) {
                const Vec3d normal = turned(out, axis, kTwoPi * k / kAroundWire);
                return Point{center + normal * radius, normal};
            };
            const Vec3d overlap = along * (isSmooth ? 0 : radius / 2);
            const Vec3d from = points[i] - overlap;
            const Vec3d to = points[i + 1] + overlap;
            for (int k = 0; k < kAroundWire; ++k)
                quad(on(from, before, first, k), on(from, before, first, k + 1), on(to, after, side, k + 1),
                     on(to, after, side, k));
        }
    }

private:
    void add(const Point& point) {
        const Vec3d x = solid_.rotation.toWorld(point.x) / mesh_.frame.unit;
        const Vec3d normal = solid_.rotation.toWorld(point.normal);
        mesh_.corners.push_back({{x.x, x.y, x.z}, {normal.x, normal.y, normal.z}, colour_});
    }

    PropMesh& mesh_;
    const Solid& solid_;
    glm::vec3 colour_{1};
};

/// A ring, or for a solenoid a helix whose turns are far enough apart to look between them.
void buildCoil(Builder& builder, Vec3d half, bool isThin) {
    const int turns = half.z > 0 ? std::clamp(static_cast<int>(7 * half.z / half.x), 3, 40) : 1;
    Polyline points(static_cast<std::size_t>(turns) * kAround + (half.z > 0 ? 1 : 2));
    for (int i = 0; Vec3d& point : points) {
        point = onCircle(i, kAround) * half.x + Vec3d{0, 0, half.z * (2.0 * i / (turns * kAround) - 1)};
        ++i;
    }
    builder.wire(points, half.x * (isThin ? 0.01 : (half.z > 0 ? 0.022 : 0.032)), true);
}

void buildWire(Builder& builder, const Prop& prop) {
    const std::vector<Vec3d>& all = *prop.wire;
    Polyline points;
    for (std::size_t i = 0; i + 1 < all.size(); i += all.size() / 4000 + 1)
        points.push_back(all[i] - prop.solid.center);
    points.push_back(all.back() - prop.solid.center);
    builder.wire(points, prop.solid.half.x, false);
}

/// A globe with polar caps, and its parallels and meridians.
void buildPlanet(Builder& builder, const Solid& globe, Polylines& edges) {
    constexpr double kCap = 1.22;
    builder.zone(-kCap, kCap);
    builder.paint({0.86F, 0.9F, 0.95F});
    builder.zone(kCap, kPi / 2);
    builder.zone(-kPi / 2, -kCap);
    const double radius = 1.004 * globe.half.x;
    for (int i = -2; i <= 2; ++i)
        edges.push_back(circleOf(globe, radius * std::cos(i * kPi / 6), radius * std::sin(i * kPi / 6)));
    for (int i = 0; i < 6; ++i)
        edges.push_back(
            circleOf({globe.center, {}, rotationAlong(globe.rotation.toWorld(onCircle(i, 12)))}, radius, 0));
}

void buildMesh(Builder& builder, const Prop& prop) {
    const double size = 2 * std::max({prop.solid.half.x, prop.solid.half.y, prop.solid.half.z});
    if (prop.tree) {
        for (const auto& [a, b, c] : prop.tree->facets) builder.triangle(a * size, b * size, c * size);
    } else {
        for (const auto& [a, b, c] : prop.mesh->triangles) builder.triangle(a * size, b * size, c * size);
    }
}

}  // namespace

Polylines edgesOf(const Solid& solid) {
    if (solid.shape == Shape::Sphere) return {circleOf(solid, solid.half.x, 0)};
    Polylines edges;
    if (solid.shape == Shape::Cylinder || solid.shape == Shape::Tube) {
        for (const double side : {-1.0, 1.0}) {
            edges.push_back(circleOf(solid, solid.half.x, side * solid.half.z));
            if (solid.bore > 0) edges.push_back(circleOf(solid, solid.bore, side * solid.half.z));
        }
        return edges;
    }
    const auto arm = [&](int axis) { return solid.rotation.axis(axis % 3) * solid.half[axis % 3]; };
    for (int edge = 0; edge < 12; ++edge) {
        const int axis = edge / 4;
        const Vec3d middle =
            solid.center + arm(axis + 1) * (edge % 2 == 0 ? 1 : -1) + arm(axis + 2) * (edge % 4 < 2 ? 1 : -1);
        edges.push_back({middle - arm(axis), middle + arm(axis)});
    }
    return edges;
}

PropMesh PropMesh::of(const Prop& prop) {
    const Solid& solid = prop.solid;
    const Vec3d half = solid.half;
    PropMesh mesh{{solid.center, length(half), {}, {}}, {}, {}};
    Builder builder(mesh, solid);
    builder.paint(prop.finish);
    switch (prop.form) {
        case Prop::Form::Solid:
            builder.slab(-1, 1);
            if (prop.isGlass) mesh.edges = edgesOf(solid);
            break;
        case Prop::Form::Outline: mesh.edges = edgesOf(solid); break;
        case Prop::Form::Coil: buildCoil(builder, half, prop.isOneOfMany); break;
        case Prop::Form::Wire: buildWire(builder, prop); break;
        case Prop::Form::Planet: buildPlanet(builder, solid, mesh.edges); break;
        case Prop::Form::Mesh: buildMesh(builder, prop); break;
        case Prop::Form::Magnet:
            builder.slab(0, 1);
            builder.paint(prop.finish == Finish::North ? Finish::South : Finish::North);
            builder.slab(-1, 0);
            break;
        case Prop::Form::Gun:
            builder.revolve({{0, -half.z},
                             {1.5 * half.x, -half.z},
                             {1.5 * half.x, 0.3 * half.z},
                             {half.x, half.z},
                             {0.8 * half.x, half.z}});
            builder.paint(glm::vec3(0.15F));
            builder.revolve({{0.8 * half.x, half.z}, {0, 0.7 * half.z}});
            break;
    }
    return mesh;
}

double PropMesh::distanceAlong(const Ray& ray) const {
    const auto toGlm = [](Vec3d v) { return glm::dvec3(v.x, v.y, v.z); };
    const glm::dvec3 origin = toGlm((ray.origin - frame.origin) / frame.unit);
    double nearest = kInfinity;
    for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
        // origin + t direction = a + u (b - a) + v (c - a)
        const glm::dvec3 a(corners[i].position);
        const glm::dmat3 system(glm::dvec3(corners[i + 1].position) - a,
                                glm::dvec3(corners[i + 2].position) - a, -toGlm(ray.direction));
        const glm::dvec3 found = glm::inverse(system) * (origin - a);
        if (found.x >= 0 && found.y >= 0 && found.x + found.y <= 1 && found.z > 0)
            nearest = std::min(nearest, found.z);
    }
    return nearest * frame.unit;
}

}  // namespace gyro
