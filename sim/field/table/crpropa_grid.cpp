// CRPropa's grids: z runs fastest, and each sample lies at the centre of its cell.

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/field/table/grid_file.hpp"

namespace gyro {
namespace {

Int3 sidesFromScene(const TableSettings& settings) {
    if (!settings.cells)
        throw InputError(
            "it has no header, so the scene must give its shape: field.table.cells = [nx, ny, nz].");
    return checkedSides(*settings.cells);
}

/// Reads "# GridProperties: Type Grid3f origin: ...", given in lower case.
void readProperties(GridHeader& header, std::string_view line) {
    const auto after = [&](std::string_view item) {
        const std::size_t place = line.find(item);
        return place != std::string_view::npos ? trim(line.substr(place + item.size())) : "";
    };
    if (after("type").starts_with("grid1"))
        throw InputError("it holds one number a cell, and a magnetic field needs three.");
    header.nodes = checkedSides(threeNumbers(after("gridsize:"), "gridsize"));
    header.spacing = threeNumbers(after("spacing:"), "spacing");
    header.origin = threeNumbers(after("origin:"), "origin") + *header.spacing * 0.5;
    header.wrapsInRim = !after("reflective:").starts_with('1');
    header.outside = header.wrapsInRim ? Outside::Periodic : Outside::Mirrored;
    if (after("clipvolume:").starts_with('1')) header.outside = Outside::Zero;
    if (after("interpolation:").starts_with("tricubic")) header.interpolation = Interpolation::Tricubic;
    if (after("interpolation:").starts_with("nearest"))
        header.warnings.emplace_back("the file asks for the nearest sample, and is interpolated instead.");
}

}  // namespace

void openCrpropaBinary(GridFile& grid, const TableSettings& settings) {
    const Int3 nodes = grid.header.nodes = sidesFromScene(settings);
    grid.header.cellCentred = grid.header.wrapsInRim = true;
    const std::int64_t needed = 12 * volumeOf(nodes);
    if (const auto bytes = static_cast<std::int64_t>(bytesLeftIn(*grid.stream)); bytes != needed) {
        throw InputError("{}: {} × {} × {} cells of three float32 take {}, and it has {}.",
                         bytes < needed ? "truncated, or of another shape" : "of another shape", nodes.x,
                         nodes.y, nodes.z, formatCount(needed, "byte"), formatCount(bytes));
    }
    grid.read = [format = NumberFormat::named("f4", false),
                 source = bytesFrom(*grid.stream)](std::span<double> values) { format.read(source, values); };
}

void openCrpropaText(GridFile& grid, const TableSettings& settings) {
    GridHeader& header = grid.header;
    header.cellCentred = header.wrapsInRim = true;
    std::int64_t line = 1;
    for (; std::string_view("#\r\n").find(static_cast<char>(grid.stream->peek())) != std::string_view::npos;
         ++line) {
        const std::string comment = lowerCase(headerLine(*grid.stream));
        if (comment.find("gridproperties") != std::string::npos) readProperties(header, comment);
    }
    if (volumeOf(header.nodes) == 0) header.nodes = sidesFromScene(settings);
    readAsText(grid, *grid.stream, line);
}

}  // namespace gyro
