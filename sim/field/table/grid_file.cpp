#include "sim/field/table/grid_file.hpp"

#include <algorithm>
#include <sstream>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/io/npy.hpp"

namespace gyro {
namespace {

void openNumpy(GridFile& grid) {
    const NpyArray array = readNpyHeader(*grid.stream);
    const std::vector<std::size_t>& shape = array.shape;
    if (shape.size() != 4 || shape[3] != 3) {
        throw InputError(
            "its shape is {}, and a table's is (nx, ny, nz, 3).{}", array.shapeText(),
            shape.size() == 4 && shape[0] == 3 ? " numpy.moveaxis(b, 0, -1) puts the components last." : "");
    }
    grid.header.nodes = checkedSides(vecCast<double>(Vec3<std::size_t>{shape[0], shape[1], shape[2]}));
    grid.header.xFastest = grid.header.planar = array.fortranOrder;
    grid.read = [array, source = bytesFrom(*grid.stream)](std::span<double> values) {
        array.format.read(source, values);
    };
}

void openByContent(GridFile& grid, const TableSettings& settings) {
    std::string start(4096, ' ');
    start.resize(bytesFrom(*grid.stream)(start));
    if (start.empty()) throw InputError("the file is empty.");
    grid.stream->clear();
    grid.stream->seekg(0);

    const std::string extension = lowerCase(std::filesystem::path(settings.file).extension().string());
    if (extension == ".npy" || start.starts_with("\x93NUMPY")) return openNumpy(grid);
    if (extension == ".h5" || start.starts_with("\x89HDF")) return openOpenPmdGrid(grid, settings);
    if (extension == ".raw" || extension == ".bin") return openCrpropaBinary(grid, settings);
    if (start.starts_with("PK\3\4") || start.starts_with("\x1F\x8B"))
        throw InputError("it is an archive. Save the field alone, with numpy.save.");

    // VTK's formats begin as text, and may go on in binary. Any other file with a zero byte is CRPropa's
    // binary, or is misnamed.
    const std::size_t zero = start.find('\0');
    const bool isNamedAsText =
        std::ranges::count(split(".txt .csv .dat .table .vtk .vti", ' '), extension) > 0;
    const bool mayBeVtk =
        zero >= 16 && (start.find("# vtk") < 4 || start.find("<?xml") < 16 || start.find("<VTK") < 16);
    if (zero != std::string::npos && !mayBeVtk && !isNamedAsText) return openCrpropaBinary(grid, settings);
    const std::string_view head = std::string_view(start).substr(0, mayBeVtk ? zero : start.size());
    const std::string_view text = asText(head);
    grid.stream->seekg(std::ssize(head) - std::ssize(text));
    if (extension == ".vtk" || text.starts_with("# vtk")) return openVtkLegacy(grid, settings);
    if (extension == ".vti" || mayBeVtk) return openVtkXml(grid, settings);
    if (holdsRowsWithCoordinates(text, settings)) return openRowMap(grid, settings);
    const bool isPlain =
        std::ranges::all_of(text, [](char c) { return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r'); });
    (isPlain || isNamedAsText ? openCrpropaText : openCrpropaBinary)(grid, settings);
}

}  // namespace

GridFile openGrid(const TableSettings& settings) {
    GridFile grid;
    grid.stream = std::make_unique<std::ifstream>(openForReading(settings.file));
    openByContent(grid, settings);

    const GridHeader& header = grid.header;
    if (settings.cells && *settings.cells != vecCast<double>(header.nodes)) {
        throw InputError("it has {} × {} × {} samples, and field.table.cells says {} × {} × {}.",
                         header.nodes.x, header.nodes.y, header.nodes.z, settings.cells->x, settings.cells->y,
                         settings.cells->z);
    }
    if (const Vec3d step = header.spacing.value_or(Vec3d{1, 1, 1});
        !settings.spacing && std::min({step.x, step.y, step.z}) < 1e-30)
        throw InputError("its spacing, {} {} {}, is not above zero.", step.x, step.y, step.z);
    return grid;
}

void readAsText(GridFile& grid, std::istream& file, std::int64_t line) {
    grid.text = std::make_shared<TextNumbers>(file, line);
    grid.read = [text = grid.text](std::span<double> values) { text->read(values); };
}

void checkEnd(GridFile& grid) {
    if (!grid.text) return;
    const Int3 nodes = grid.header.nodes;
    if (grid.text->endsInNumber())
        grid.header.warnings.emplace_back(
            "the file has no line end after its last number, which may be truncated.");
    if (grid.endsWithValues && !grid.text->isAtEnd())
        throw InputError("of another shape: it has more than three numbers for each of {} × {} × {} samples.",
                         nodes.x, nodes.y, nodes.z);
}

Int3 checkedSides(Vec3d sides) {
    for (int axis = 0; axis < 3; ++axis) {
        if (!(sides[axis] >= 1) || sides[axis] > kMaxTableSide || sides[axis] != std::floor(sides[axis])) {
            throw InputError("its grid is {} × {} × {}, and a side must be a whole number from 1 to {}.",
                             sides.x, sides.y, sides.z, formatCount(kMaxTableSide));
        }
    }
    if (sides.x * sides.y * sides.z > 1e15)
        throw InputError("its grid of {} × {} × {} fits in no memory.", sides.x, sides.y, sides.z);
    return vecCast<int>(sides);
}

Vec3d threeNumbers(std::string_view text, std::string_view item) {
    std::istringstream words{std::string(text)};
    Vec3d numbers;
    for (int axis = 0; axis < 3; ++axis) {
        std::string word;
        words >> word;
        numbers[axis] = parseNumber(word).value_or(NAN);
    }
    if (!isFinite(numbers))
        throw InputError("its header needs three numbers for {}, and has {}.", item, inQuotes(trim(text)));
    return numbers;
}

std::string headerLine(std::istream& file) {
    constexpr std::size_t kLongestLine = 1 << 16;
    std::string line;
    for (char next = 0; line.size() < kLongestLine && file.get(next) && next != '\n' && next != '\r';)
        line.push_back(next);
    if (file && file.unget().get() == '\r' && file.peek() == '\n') file.get();
    return line;
}

}  // namespace gyro
