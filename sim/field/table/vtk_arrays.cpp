#include "sim/field/table/vtk_arrays.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

std::string plainName(std::string_view name) {
    std::string plain = lowerCase(name);
    std::erase_if(
        plain, [](char letter) { return std::string_view("_ .-").find(letter) != std::string_view::npos; });
    return plain;
}

/// The scalars Bx, By and Bz, or B1, B2 and B3, for the stem "b". Empty if there are none.
std::vector<VtkArray> componentsCalled(const std::string& stem, const std::vector<VtkArray>& arrays) {
    for (const std::string_view suffixes : {"xyz", "012", "123"}) {
        std::vector<VtkArray> found;
        for (const char suffix : suffixes) {
            const auto match = std::ranges::find_if(arrays, [&](const VtkArray& array) {
                return array.components == 1 && plainName(array.name) == stem + suffix;
            });
            if (match != arrays.end()) found.push_back(*match);
        }
        if (found.size() == 3) return found;
    }
    return {};
}

/// Reads three scalars one after the other.
void openComponents(GridFile& grid, std::vector<VtkArray> components) {
    const auto part = std::make_shared<GridFile>();
    components[0].open(*part);
    grid.header = part->header;
    grid.header.planar = true;
    const auto each = static_cast<std::size_t>(volumeOf(grid.header.nodes));
    grid.read = [part, each, components = std::move(components),
                 done = std::size_t{0}](std::span<double> values) mutable {
        while (!values.empty()) {
            if (done > 0 && done % each == 0) components.at(done / each).open(*part);
            if (std::cmp_not_equal(volumeOf(part->header.nodes), each))
                throw InputError("its components lie on different grids.");
            const std::size_t count = std::min(values.size(), each - done % each);
            part->read(values.first(count));
            values = values.subspan(count);
            done += count;
        }
    };
}

}  // namespace

void openMeantArray(GridFile& grid, const std::vector<VtkArray>& arrays, const TableSettings& settings) {
    const Words usual = settings.quantity == TableQuantity::Electric
                            ? Words{"e", "efield", "electric", "electricfield"}
                            : Words{"b", "bcc", "bfield", "cellcenteredb", "magnetic", "magneticfield"};
    std::set<std::string> vectors;  // PyVista writes its active vectors twice.
    std::set<std::string> meant;
    for (const VtkArray& array : arrays) {
        if (array.components != 3) continue;
        vectors.insert(array.name);
        if (settings.array.empty() ? std::ranges::count(usual, plainName(array.name)) > 0
                                   : array.name == settings.array)
            meant.insert(array.name);
    }
    for (const std::string& stem : settings.array.empty() ? usual : Words{plainName(settings.array)}) {
        std::vector<VtkArray> components = componentsCalled(stem, arrays);
        if (!meant.empty() || components.empty()) continue;
        openComponents(grid, std::move(components));
        grid.header.array = stem;
        return;
    }
    if (vectors.empty())
        throw InputError("it has no array of three components, and no three scalars such as Bx, By and Bz.");
    const bool isGuess = meant.empty() && settings.array.empty() && vectors.size() == 1;
    if (!isGuess && meant.size() != 1) {
        throw InputError("{}. Set field.table.array to one of: {}.",
                         settings.array.empty()
                             ? "it has several arrays of vectors"
                             : "it has no array of vectors called " + inQuotes(settings.array),
                         fmt::join(vectors, ", "));
    }
    const std::string& name = *(isGuess ? vectors : meant).begin();
    std::ranges::find_if(arrays, [&](const VtkArray& array) {
        return array.components == 3 && array.name == name;
    })->open(grid);
    grid.header.array = name;
    if (isGuess)
        grid.header.warnings.push_back(
            fmt::format("its only vectors, {}, are taken for the field. field.table.array confirms that.",
                        inQuotes(name)));
}

GridHeader vtkHeader(Vec3d points, Vec3d origin, Vec3d spacing, bool ofCells) {
    GridHeader header;
    header.nodes = checkedSides(points);
    for (int axis = 0; axis < 3; ++axis) {
        if (header.nodes[axis] == 1 && spacing[axis] == 0) spacing[axis] = 1;
        if (!ofCells || header.nodes[axis] == 1) continue;
        --header.nodes[axis];
        origin[axis] += spacing[axis] / 2;
    }
    header.xFastest = true;
    header.cellCentred = ofCells;
    header.origin = origin;
    header.spacing = spacing;
    return header;
}

}  // namespace gyro
