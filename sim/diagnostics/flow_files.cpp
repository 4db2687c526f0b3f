#include "sim/diagnostics/flow_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/diagnostics/flow_tables.hpp"
#include "sim/io/files.hpp"
#include "sim/io/npy.hpp"

namespace gyro {
namespace {

/// The interior of one plane of a grid, with x running fastest.
template <typename T>
std::vector<T> planeOf(Device& device, const GridView<T>& grid, int z) {
    const GridLayout& layout = grid.layout;
    std::vector<T> rows(static_cast<std::size_t>(layout.pitch * (layout.cells.y - 1) + layout.cells.x));
    device.download(rows.data(), &grid({0, 0, z}), rows.size() * sizeof(T));
    for (std::int64_t y = 1; y < layout.cells.y && layout.pitch > layout.cells.x; ++y)
        std::copy_n(rows.begin() + y * layout.pitch, layout.cells.x, rows.begin() + y * layout.cells.x);
    rows.resize(static_cast<std::size_t>(layout.cells.x) * static_cast<std::size_t>(layout.cells.y));
    return rows;
}

/// NumPy's last index runs fastest, so the file is written in pieces along x. Each is no larger than one
/// rank's share of the flow.
void writeVectors(const std::filesystem::path& file, const Flow& flow, const GridView<Node>& grid) {
    Communicator& ranks = flow.ranks();
    const auto [nx, ny, nz] = vecCast<std::size_t>(flow.slab().whole);
    const std::size_t affordable = platform::availableMemory() / 8 / (ny * nz * sizeof(Vec3f));
    const std::size_t thickest =
        ranks
            .broadcast(std::vector{std::max<std::size_t>(
                1, std::min(affordable, ranks.isAlone() ? nx : nx / 4 / ranks.partition().parts))})
            .front();
    const auto speed = static_cast<float>(ResultUnits::of(flow).speed);
    std::optional<OutputFile> out;
    if (ranks.isRoot()) out.emplace(file).write(npyHeader("'<f4'", {nx, ny, nz, 3}));
    for (std::size_t first = 0; first < nx; first += thickest) {
        const std::size_t thickness = std::min(thickest, nx - first);
        std::vector<Vec3f> piece(ranks.isRoot() ? thickness * ny * nz : 0);
        std::size_t row = 0;
        ranks.collect(
            [&](const ByteSink& write) {
                std::vector<Vec3f> values(thickness);
                for (int z = 0; z < grid.layout.cells.z; ++z) {
                    const std::vector<Node> plane = planeOf(flow.device(), grid, z);
                    for (std::size_t start = first; start < plane.size(); start += nx) {
                        for (std::size_t x = 0; x < thickness; ++x)
                            values[x] = plane[start + x].vector * speed;
                        write(bytesOf(values));
                    }
                }
            },
            [&](std::string_view bytes) {
                for (std::size_t x = 0; x < thickness; ++x)
                    std::memcpy(&piece[(x * ny + row % ny) * nz + row / ny], &bytes[x * sizeof(Vec3f)],
                                sizeof(Vec3f));
                ++row;
            });
        if (out) out->write(bytesOf(piece));
    }
    if (out) out->commit();
}

void writeTracers(const std::filesystem::path& file, const Flow& flow) {
    std::vector<Vec3d> places = flow.tracers().read();
    for (Vec3d& place : places)
        place = (flow.setup().box.low + place * flow.setup().box.cellSize) * ResultUnits::of(flow).length;
    OutputFile out(file);
    out.write(npyHeader("'<f8'", {places.size(), 3}));
    out.write(bytesOf(places));
    out.commit();
}

/// An array of a VTK file, which is read from the device a plane at a time.
struct VtkArray {
    const char* name;
    const char* type;
    std::size_t components, bytesEach;
    std::function<std::string(int z)> plane;
};

template <typename T, typename Pick>
VtkArray vtkArrayOf(const char* name, Device& device, GridView<T> grid, Pick pick) {
    using Value = decltype(pick(T{}));
    return {name, sizeof(Value) == 1 ? "UInt8" : "Float32", std::is_same_v<Value, Vec3f> ? 3U : 1U,
            sizeof(Value), [&device, grid, pick](int z) {
                std::vector<Value> values;
                std::ranges::transform(planeOf(device, grid, z), std::back_inserter(values), pick);
                return std::string(bytesOf(values));
            }};
}

}  // namespace

void writeVtkImage(const std::filesystem::path& file, Flow& flow) {
    const ResultUnits units = ResultUnits::of(flow);
    const double time = flow.observe().time * units.time;
    const FlowFields fields = flow.fields();
    const auto vector = [&](Node node) { return node.vector * static_cast<float>(units.speed); };
    const auto scalarIn = [](double unit) {
        return [unit](Node node) { return node.scalar * static_cast<float>(unit); };
    };
    std::vector arrays{vtkArrayOf("velocity", flow.device(), fields.motion, vector),
                       vtkArrayOf("pressure", flow.device(), fields.motion, scalarIn(units.pressure))};
    if (flow.setup().magnetic)
        arrays.insert(arrays.end(),
                      {vtkArrayOf("magnetic", flow.device(), fields.magnetism, vector),
                       vtkArrayOf("current", flow.device(), fields.magnetism, scalarIn(1 / units.time))});
    if (flow.obstacle() != nullptr)
        arrays.push_back(vtkArrayOf("solid", flow.device(), fields.kinds, [](CellKind kind) {
            return static_cast<std::uint8_t>(kind == CellKind::Solid);
        }));

    const FlowBox& box = flow.setup().box;
    const auto points = static_cast<std::uint64_t>(volumeOf(box.cells));
    const Vec3d first = (box.low + Vec3d{0.5, 0.5, 0.5} * box.cellSize) * units.length;
    const auto planesOf = [&](const VtkArray& array) {
        return [&](const ByteSink& write) {
            for (int z = 0; z < flow.slab().cells.z; ++z) write(array.plane(z));
        };
    };
    if (!flow.ranks().isRoot()) {
        for (const VtkArray& array : arrays) flow.ranks().collect(planesOf(array), {});
        return;
    }
    OutputFile out(file);
    out.write(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="0 {0} 0 {1} 0 {2}" Origin="{3} {4} {5}" Spacing="{6} {6} {6}">
<FieldData><DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{7}</DataArray></FieldData>
<Piece Extent="0 {0} 0 {1} 0 {2}">
<PointData Vectors="velocity" Scalars="pressure">
)",
                          box.cells.x - 1, box.cells.y - 1, box.cells.z - 1, first.x, first.y, first.z,
                          box.cellSize * units.length, time));
    for (std::uint64_t offset = 0; const VtkArray& array : arrays) {
        out.write(
            fmt::format("<DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" "
                        "offset=\"{}\"/>\n",
                        array.type, array.name, array.components, offset));
        offset += sizeof offset + points * array.bytesEach;
    }
    out.write("</PointData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_");
    for (const VtkArray& array : arrays) {
        out.write(bytesOf(std::vector{points * array.bytesEach}));
        flow.ranks().collect(planesOf(array), [&](std::string_view bytes) { out.write(bytes); });
    }
    out.write("\n</AppendedData>\n</VTKFile>\n");
    out.commit();
}

void addFlowMeshes(OpenPmdWriter* file, Flow& flow) {
    flow.observe();
    const FlowBox& box = flow.setup().box;
    const auto add = [&](const char* name, const GridView<Node>& grid, bool isVector, SiPowers powers,
                         double unit) {
        if (file != nullptr)
            file->beginMesh(
                name, {box.cells, box.toWorld(box.low), Vec3d{1, 1, 1} * (box.cellSize * box.metres), true},
                isVector, powers, unit);
        const std::size_t valuesInPlane = static_cast<std::size_t>(box.cells.x) *
                                          static_cast<std::size_t>(box.cells.y) * (isVector ? 3 : 1);
        std::vector<double> plane;
        flow.ranks().collect(
            [&](const ByteSink& send) {
                for (int z = 0; z < grid.layout.cells.z; ++z) send(bytesOf(planeOf(flow.device(), grid, z)));
            },
            [&](std::string_view bytes) {
                for (const Node& node : Communicator::listOf<Node>(bytes)) {
                    for (int axis = 0; axis < (isVector ? 3 : 1); ++axis)
                        plane.push_back(isVector ? node.vector[axis] : node.scalar);
                    if (plane.size() == valuesInPlane) file->append(std::exchange(plane, {}));
                }
            });
    };
    const FlowSettings& settings = flow.settings();
    add("velocity", flow.fields().motion, true, {1, 0, -1, 0}, settings.speed);
    add("pressure", flow.fields().motion, false, {-1, 1, -2, 0}, settings.density * square(settings.speed));
    if (flow.setup().magnetic) add("B", flow.fields().magnetism, true, {0, 1, -2, -1}, settings.field);
}

void writeFinalFlow(const std::filesystem::path& folder, Flow& flow) {
    flow.observe();

    writeVectors(folder / "velocity.npy", flow, flow.fields().motion);
    if (flow.setup().magnetic) writeVectors(folder / "magnetic.npy", flow, flow.fields().magnetism);
    if (flow.tracers().size() > 0) writeTracers(folder / "tracers.npy", flow);
}

}  // namespace gyro
