#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "sim/geometry/solid.hpp"

namespace gyro {

struct Facet {
    Vec3d a, b, c;
};

/// A node of a bounding volume hierarchy. The nodes are in depth-first order, so a walk needs no stack.
struct MeshNode {
    Vec3d center, half;
    std::uint32_t first = 0, end = 0;     ///< The facets of a leaf.
    std::uint32_t skip = 0, padding = 0;  ///< `skip` is the node after all of this one's descendants.
};

/// A mesh that is ready for rays, centred and scaled as Mesh is.
struct MeshTree {
    std::vector<Facet> facets;
    std::vector<MeshNode> nodes;
    Vec3d center, extent;  ///< In the coordinates of the file.
    double longest = 1;
    std::size_t openEdges = 0;
};

struct Mesh;
MeshTree treeOf(const Mesh& mesh);

/// Reads an STL or OBJ file, unless it has been read before and has not changed.
std::shared_ptr<const MeshTree> meshTreeOf(const std::filesystem::path& file);

/// A MeshTree in a device's memory.
struct MeshView {
    const MeshNode* nodes = nullptr;
    const Facet* facets = nullptr;

    struct Hits {
        double nearest = kInfinity;
        bool isOdd = false;
    };

    /// The facets that a ray passes between the distances `from` and `to`. Where it passes through an edge or
    /// a corner, just one of the facets that meet there counts (Woop, Benthin and Wald 2013).
    GYRO_HOST_DEVICE Hits cast(Vec3d point, Vec3d direction, double from, double to) const {
        int along = std::fabs(direction.x) > std::fabs(direction.y) ? 0 : 1;
        along = std::fabs(direction.z) > std::fabs(direction[along]) ? 2 : along;
        const auto cycled = [along](Vec3d v) {
            return along == 2 ? v : (along == 0 ? Vec3d{v.y, v.z, v.x} : Vec3d{v.z, v.x, v.y});
        };
        const Vec3d heading = cycled(direction);
        const Vec3d shear = Vec3d{heading.x, heading.y, 1} / heading.z;
        // In these coordinates the ray is the z axis.
        const auto sheared = [&](Vec3d corner) {
            const Vec3d p = cycled(corner - point);
            return Vec3d{p.x - shear.x * p.z, p.y - shear.y * p.z, shear.z * p.z};
        };

        Hits hits;
        for (std::uint32_t index = 0; index < nodes[0].skip;) {
            const MeshNode& node = nodes[index];
            Span span{0, from, to};
            for (int a = 0; a < 3; ++a) span.keepSlab(point[a] - node.center[a], direction[a], node.half[a]);
            index = span.isEmpty() ? node.skip : index + 1;
            for (std::uint32_t i = node.first; i < node.end && !span.isEmpty(); ++i) {
                const double distance =
                    depthOf(sheared(facets[i].a), sheared(facets[i].b), sheared(facets[i].c));
                if (distance > from && distance < to) hits = {std::fmin(hits.nearest, distance), !hits.isOdd};
            }
        }
        return hits;
    }

    /// No facet is nearer than this.
    GYRO_HOST_DEVICE double clearanceAt(Vec3d point) const {
        double nearest = kInfinity;
        for (std::uint32_t index = 0; index < nodes[0].skip;) {
            const MeshNode& node = nodes[index];
            const double toBox = gapToBox(point, node.center, node.half);
            index = toBox < nearest ? index + 1 : node.skip;
            for (std::uint32_t i = node.first; i < node.end && toBox < nearest; ++i) {
                const auto& [a, b, c] = facets[i];
                nearest = std::fmin(nearest,
                                    std::fmax(toBox, std::fabs(dot(point - a, unit(cross(b - a, c - a))))));
            }
        }
        return nearest;
    }

private:
    /// Twice the area that an edge spans with the origin. The two directions of an edge give exactly opposite
    /// values, and never zero unless the edge is a point.
    GYRO_HOST_DEVICE static double areaOf(Vec3d a, Vec3d b) {
        if (a.x == b.x && a.y == b.y) return 0;
        const bool isReversed = a.x > b.x || (a.x == b.x && a.y > b.y);
        const Vec3d first = isReversed ? b : a;
        const Vec3d second = isReversed ? a : b;
        const double area = first.x * (second.y - first.y) - first.y * (second.x - first.x);
        return (area != 0 ? area : 1e-200) * (isReversed ? -1 : 1);
    }

    /// Where the z axis passes through a facet; infinite if it does not.
    GYRO_HOST_DEVICE static double depthOf(Vec3d a, Vec3d b, Vec3d c) {
        const Vec3d weights{areaOf(b, c), areaOf(c, a), areaOf(a, b)};
        const bool isInside = (weights.x > 0 && weights.y > 0 && weights.z > 0) ||
                              (weights.x < 0 && weights.y < 0 && weights.z < 0);
        return isInside ? dot(weights, {a.z, b.z, c.z}) / (weights.x + weights.y + weights.z) : kInfinity;
    }
};

}  // namespace gyro
