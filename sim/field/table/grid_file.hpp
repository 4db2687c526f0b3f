#pragma once

#include <memory>

#include "sim/field/table/table_settings.hpp"
#include "sim/io/numbers.hpp"

namespace gyro {

/// What a file says of its grid. What it leaves open comes from the scene.
struct GridHeader {
    Int3 nodes;
    bool xFastest = false;
    bool planar = false;       ///< All x components come first, then all y, then all z.
    bool cellCentred = false;  ///< The field reaches half a cell past the outer samples.
    bool wrapsInRim = false;   ///< Even where it is zero outside, as in CRPropa.
    std::optional<Vec3d> origin, spacing;
    std::optional<Outside> outside;
    std::optional<Interpolation> interpolation;
    std::string array;  ///< Of a VTK or openPMD file: the one that was taken.
    std::vector<std::string> warnings;
    double peak = 0;  ///< The largest component, once all have been read.
};

/// A file of three values a node, opened at the first of them.
struct GridFile {
    std::unique_ptr<std::ifstream> stream;
    GridHeader header;
    std::function<void(std::span<double>)> read;  ///< The next values.
    std::shared_ptr<TextNumbers> text;            ///< Null for a binary file.
    bool endsWithValues = true;                   ///< Whether text that is left over is a mistake.
};

/// Tells the format by the file's start, and reads its header. Refuses a file that is of the wrong shape, or
/// that is plainly too short. Its complaints do not name the file.
GridFile openGrid(const TableSettings& settings);

// The formats, for openGrid(). Each is handed the stream at its start.
void openCrpropaBinary(GridFile& grid, const TableSettings& settings);
void openCrpropaText(GridFile& grid, const TableSettings& settings);
void openOpenPmdGrid(GridFile& grid, const TableSettings& settings);
void openRowMap(GridFile& grid, const TableSettings& settings);
void openVtkXml(GridFile& grid, const TableSettings& settings);
void openVtkLegacy(GridFile& grid, const TableSettings& settings);

/// Whether a text file that starts so is for openRowMap().
bool holdsRowsWithCoordinates(std::string_view start, const TableSettings& settings);

/// Makes the values come as text, from where `file` stands.
void readAsText(GridFile& grid, std::istream& file, std::int64_t line = 0);

/// Call after the last value. Refuses numbers that are left over.
void checkEnd(GridFile& grid);

/// Refuses sides that no grid can have.
Int3 checkedSides(Vec3d sides);

/// The first three numbers of `text`, which gives the header's `item`.
Vec3d threeNumbers(std::string_view text, std::string_view item);

/// One line of a header, without its end.
std::string headerLine(std::istream& file);

}  // namespace gyro
