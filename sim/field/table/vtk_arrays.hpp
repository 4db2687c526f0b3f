#pragma once

#include "sim/field/table/grid_file.hpp"

namespace gyro {

/// An array of one or three components, in either of VTK's formats.
struct VtkArray {
    std::string name;
    int components = 3;
    /// Moves the file's stream to its values, and sets `header` and `read` of a GridFile, and `text` if it is
    /// text.
    std::function<void(GridFile&)> open;
};

/// Opens the array that the settings name; or else the vector, or the three scalars, whose names say that
/// they are the wanted field; or else the only vector.
void openMeantArray(GridFile& grid, const std::vector<VtkArray>& arrays, const TableSettings& settings);

/// For a VTK image of so many `points`, whose values lie at those or in the cells between them.
GridHeader vtkHeader(Vec3d points, Vec3d origin, Vec3d spacing, bool ofCells);

}  // namespace gyro
