// Fields from openPMD files. A particle-in-cell code keeps each component at its own place within a cell, and
// a table has all three at one. So the odd one out along an axis is interpolated to where the others are.

#include "sim/io/openpmd.hpp"

#include "sim/base/error.hpp"
#include "sim/field/table/grid_file.hpp"

namespace gyro {
namespace {

/// Interpolates `values` linearly, and past their ends extrapolates, to `nodes` that lie `shift` cells
/// further on.
std::vector<double> restaggered(const std::vector<double>& values, Int3 samples, Vec3d shift, Int3 nodes) {
    std::vector<double> moved(static_cast<std::size_t>(volumeOf(nodes)));
    const auto sides = vecCast<std::size_t>(nodes);
    for (std::size_t i = 0; i < moved.size(); ++i) {
        Vec3d share =
            vecCast<double>(Vec3<std::size_t>{i / sides.z / sides.y, i / sides.z % sides.y, i % sides.z}) +
            shift;
        Int3 low;
        for (int a = 0; a < 3; ++a) {
            low[a] = static_cast<int>(std::clamp(std::floor(share[a]), 0.0, std::max(0.0, samples[a] - 2.0)));
            share[a] = samples[a] > 1 ? share[a] - low[a] : 0;
        }
        for (int corner = 0; corner < 8; ++corner) {
            const Int3 up{corner >> 2, corner >> 1 & 1, corner & 1};
            double weight = 1;
            for (int a = 0; a < 3; ++a) weight *= up[a] == 1 ? share[a] : 1 - share[a];
            const auto at = vecCast<std::int64_t>(low + up);
            if (weight != 0)
                moved[i] +=
                    weight * values[static_cast<std::size_t>((at.x * samples.y + at.y) * samples.z + at.z)];
        }
    }
    return moved;
}

}  // namespace

void openOpenPmdGrid(GridFile& grid, const TableSettings& settings) {
    const bool isElectric = settings.quantity == TableQuantity::Electric;
    GridHeader& header = grid.header;
    header.array = !settings.array.empty() ? settings.array : (isElectric ? "E" : "B");
    OpenPmdField field = openOpenPmdField(settings.file, header.array);
    header.warnings = field.warnings;
    if (field.unit != SiPowers{} &&
        field.unit != (isElectric ? SiPowers{1, 1, -3, -1} : SiPowers{0, 1, -2, -1}))
        throw InputError("by its unit, the mesh {} is not {} field.", inQuotes(header.array),
                         isElectric ? "an electric" : "a magnetic");

    std::vector<OpenPmdField::Component> present;
    std::ranges::copy_if(field.components, std::back_inserter(present),
                         [](const auto& own) { return volumeOf(own.samples) > 0; });
    if (present.empty())
        throw InputError("the mesh {} has no components x, y and z.", inQuotes(header.array));
    Vec3d sides;
    Vec3d place;
    for (int a = 0; a < 3; ++a) {
        std::ranges::sort(present, {}, [a](const auto& own) { return own.place[a]; });
        const OpenPmdField::Component& middle = present[present.size() / 2];
        sides[a] = middle.samples[a];
        place[a] = middle.place[a];
        for (const OpenPmdField::Component& own : present) {
            if (std::abs(own.samples[a] - middle.samples[a]) > 1 || !(own.place[a] >= 0 && own.place[a] <= 1))
                throw InputError("the components of {} do not lie on one grid.", inQuotes(header.array));
        }
    }
    header.nodes = checkedSides(sides);
    header.planar = header.cellCentred = true;
    header.spacing = field.spacing;
    header.origin = field.corner + scaled(place, field.spacing);
    header.outside = Outside::Zero;
    if (!isFinite(*header.origin)) throw InputError("its grid's offset or spacing is not finite.");

    grid.read = [field = std::move(field), place, nodes = header.nodes, axis = 0,
                 values = std::vector<double>(), used = std::size_t{0}](std::span<double> wanted) mutable {
        for (double& value : wanted) {
            if (used == values.size()) {
                const auto [samples, own] = field.components.at(static_cast<std::size_t>(axis));
                values = volumeOf(samples) > 0
                             ? restaggered(field.read(axis), samples, place - own, nodes)
                             : std::vector<double>(static_cast<std::size_t>(volumeOf(nodes)));
                ++axis;
                used = 0;
            }
            value = values[used++];
        }
    };
}

}  // namespace gyro
