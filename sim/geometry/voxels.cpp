#include "sim/geometry/voxels.hpp"

#include <algorithm>
#include <utility>

#include "sim/compute/grid.hpp"

namespace gyro {
namespace {

Voxels boxAround(const Solid& solid, Int3 cells) {
    Voxels voxels;
    const Vec3d reach = solid.reach();
    for (int a = 0; a < 3; ++a) {
        const auto within = [&](double place) {
            return static_cast<int>(std::clamp<double>(place, 0, cells[a]));
        };
        voxels.low[a] = within(solid.center[a] - reach[a] - 2);
        voxels.size[a] = within(solid.center[a] + reach[a] + 3) - voxels.low[a];
    }
    voxels.mask.resize(static_cast<std::size_t>(volumeOf(voxels.size)));
    return voxels;
}

/// Where the lines through the cells' centres along one axis cross a surface, in order along each.
class Crossings {
public:
    /// The triangles are in cells, with the centre of the box's first cell at the origin.
    Crossings(const std::vector<Triangle>& triangles, Int3 size, int axis)
        : axis_(axis),
          u_((axis + 1) % 3),
          v_((axis + 2) % 3),
          size_(size),
          lines_(static_cast<std::size_t>(size[u_]) * static_cast<std::size_t>(size[v_])) {
        for (const Triangle& triangle : triangles) add(triangle);
        for (std::vector<double>& line : lines_) std::ranges::sort(line);
    }

    /// Calls `visit(first cell, crossings)` for each line.
    template <typename Visit>
    void forEachLine(Visit visit) const {
        for (int i = 0; const std::vector<double>& line : lines_) {
            Int3 first;
            first[u_] = i % size_[u_];
            first[v_] = i++ / size_[u_];
            visit(first, line);
        }
    }

private:
    void add(const Triangle& t) {
        // The lines run a little off the centres, so that none passes exactly through an edge of a tidy mesh.
        constexpr double kOffU = 1.2345e-9;
        constexpr double kOffV = 2.7183e-9;
        const auto range = [&](int a) {
            const auto [min, max] = std::minmax({t[0][a], t[1][a], t[2][a]});
            return std::pair(static_cast<int>(std::clamp<double>(min, 0, size_[a])),
                             static_cast<int>(std::clamp<double>(max + 1, 0, size_[a])));
        };
        const auto [firstU, endU] = range(u_);
        const auto [firstV, endV] = range(v_);
        for (int v = firstV; v < endV; ++v) {
            for (int u = firstU; u < endU; ++u) {
                const auto area = [&](Vec3d a, Vec3d b) {
                    return (a[u_] - u - kOffU) * (b[v_] - v - kOffV) -
                           (a[v_] - v - kOffV) * (b[u_] - u - kOffU);
                };
                const Vec3d w{area(t[1], t[2]), area(t[2], t[0]), area(t[0], t[1])};
                if (!((w.x > 0 && w.y > 0 && w.z > 0) || (w.x < 0 && w.y < 0 && w.z < 0))) continue;
                lines_[static_cast<std::size_t>(v) * static_cast<std::size_t>(size_[u_]) +
                       static_cast<std::size_t>(u)]
                    .push_back(dot(w, {t[0][axis_], t[1][axis_], t[2][axis_]}) / (w.x + w.y + w.z));
            }
        }
    }

    int axis_, u_, v_;
    Int3 size_;
    std::vector<std::vector<double>> lines_;
};

/// Each line that crosses the surface an even number of times votes on its cells. One that passes through a
/// hole abstains, so a hole leaves no streak.
void vote(const Crossings& crossings, int axis, const Voxels& voxels, std::vector<std::int8_t>& votes) {
    crossings.forEachLine([&](Int3 cell, const std::vector<double>& line) {
        for (std::size_t passed = 0; line.size() % 2 == 0 && cell[axis] < voxels.size[axis]; ++cell[axis]) {
            while (passed < line.size() && line[passed] < cell[axis]) ++passed;
            std::int8_t& tally = votes[voxels.indexOf(cell)];
            tally = static_cast<std::int8_t>(tally + (passed % 2 == 1 ? 1 : -1));
        }
    });
}

/// Makes solid what no path from the box's faces reaches, such as the overlap of two closed parts.
void fillCavities(Voxels& voxels) {
    constexpr std::uint8_t kReached = 2;
    std::vector<Int3> front;
    const auto reach = [&](Int3 cell) {
        if (voxels.mask[voxels.indexOf(cell)] != 0) return;
        voxels.mask[voxels.indexOf(cell)] = kReached;
        front.push_back(cell);
    };
    const GridLayout box{voxels.size, {}};
    traverse(voxels.size, {}, {1, 1, 1}, [&](Int3 cell) {
        if (!box.isInterior(cell - Int3{1, 1, 1}) || !box.isInterior(cell + Int3{1, 1, 1})) reach(cell);
    });
    while (!front.empty()) {
        for (const Int3 cell : std::exchange(front, {})) {
            for (int face = 0; face < 6; ++face) {
                Int3 neighbour = cell;
                neighbour[face / 2] += face % 2 == 0 ? 1 : -1;
                if (box.isInterior(neighbour)) reach(neighbour);
            }
        }
    }
    for (std::uint8_t& cell : voxels.mask) cell = cell != kReached ? 1 : 0;
}

}  // namespace

std::int64_t Voxels::count() const {
    return std::ranges::count(mask, 1);
}

Voxels voxelise(const Solid& solid, Int3 cells) {
    Voxels voxels = boxAround(solid, cells);
    traverse({1, voxels.size.y, voxels.size.z}, {}, {1, 1, 1}, [&](Int3 cell) {
        const Span inside =
            solid.crossing(vecCast<double>(voxels.low + cell) + Vec3d{0.5, 0.5, 0.5}, {1, 0, 0});
        for (; cell.x < voxels.size.x; ++cell.x)
            voxels.mask[voxels.indexOf(cell)] = cell.x > inside.enter && cell.x < inside.leave ? 1 : 0;
    });
    return voxels;
}

Voxels voxelise(const Mesh& mesh, const Solid& solid, Int3 cells) {
    Voxels voxels = boxAround(solid, cells);
    if (voxels.mask.empty()) return voxels;
    const double longest = 2 * std::max({solid.half.x, solid.half.y, solid.half.z});
    const Vec3d center = solid.center - vecCast<double>(voxels.low) - Vec3d{0.5, 0.5, 0.5};
    std::vector<Triangle> triangles = mesh.triangles;
    for (Triangle& triangle : triangles) {
        for (Vec3d& corner : triangle) corner = center + solid.rotation.toWorld(corner * longest);
    }

    const std::array crossings{Crossings(triangles, voxels.size, 0), Crossings(triangles, voxels.size, 1),
                               Crossings(triangles, voxels.size, 2)};
    std::vector<std::int8_t> votes(voxels.mask.size());
    for (int axis = 0; const Crossings& along : crossings) vote(along, axis++, voxels, votes);
    std::ranges::transform(votes, voxels.mask.begin(), [](std::int8_t tally) { return tally > 0 ? 1 : 0; });

    fillCavities(voxels);
    return voxels;
}

}  // namespace gyro
