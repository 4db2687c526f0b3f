#include "sim/diagnostics/flow_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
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

/// NumPy's last index runs fastest, so the file is written in slabs of x, as thick as memory allows.
void writeVectors(const std::filesystem::path& file, Device& device, const GridView<Node>& grid) {
    const auto [nx, ny, nz] = vecCast<std::size_t>(grid.layout.cells);
    const std::size_t thickest =
        std::max<std::size_t>(1, platform::availableMemory() / 4 / (ny * nz * sizeof(Vec3f)));
    OutputFile out(file);
    out.write(npyHeader("'<f4'", {nx, ny, nz, 3}));
    for (std::size_t first = 0; first < nx; first += thickest) {
        const std::size_t thickness = std::min(thickest, nx - first);
        std::vector<Vec3f> slab(thickness * ny * nz);
        for (std::size_t z = 0; z < nz; ++z) {
            const std::vector<Node> plane = planeOf(device, grid, static_cast<int>(z));
            for (std::size_t y = 0; y < ny; ++y) {
                for (std::size_t x = 0; x < thickness; ++x)
                    slab[(x * ny + y) * nz + z] = plane[y * nx + first + x].vector;
            }
        }
        out.write(bytesOf(slab));
    }
    out.commit();
}

void writeTracers(const std::filesystem::path& file, const Flow& flow) {
    std::vector<Vec3d> places = flow.tracers().read();
    for (Vec3d& place : places) place = flow.setup().box.low + place * flow.setup().box.cellSize;
    OutputFile out(file);
    out.write(npyHeader("'<f8'", {places.size(), 3}));
    out.write(bytesOf(places));
    out.commit();
}

/// Taylor and Green's vortex is judged by -dE/dt, which also counts what the scheme itself dissipates. The
/// slope is taken over 0.1 L/U each way, to even out sound. Near the ends, the loss over the nearest such
/// span scales the rest.
void takeDissipationFromEnergy(std::vector<FlowSample>& rows) {
    constexpr double kReach = 0.1 * (1 - 1e-9);
    const double end = rows.back().time;
    if (end < 4 * kReach) return;
    const auto rowAt = [&](double time) {
        return *std::min(std::ranges::lower_bound(rows, time, {}, &FlowSample::time), rows.end() - 1);
    };
    std::vector<double> factors;
    for (const FlowSample& row : rows) {
        const double middle = std::clamp(row.time, 2 * kReach, end - kReach);
        const FlowSample before = rowAt(middle - kReach * (1 + 2e-9));
        const FlowSample after = rowAt(middle + kReach);
        const double loss = (before.energy() - after.energy()) / (after.time - before.time);
        factors.push_back(
            after.time > before.time && rowAt(middle).dissipation > 0 ? loss / rowAt(middle).dissipation : 1);
    }
    for (std::size_t i = 1; i < rows.size(); ++i) rows[i].dissipation *= factors[i];
}

std::string flowCsv(const Flow& flow, std::vector<FlowSample> rows) {
    for (FlowSample& row : rows) row.resolvedDissipation = row.dissipation;
    const FlowSetup& setup = flow.setup();
    const bool decaysFreely = setup.start.kind == FlowCase::TaylorGreen && !setup.box.isFlat() &&
                              setup.fluid.force == Vec3f{} && setup.periodic() == Int3{1, 1, 1};
    if (decaysFreely) takeDissipationFromEnergy(rows);

    std::vector<std::pair<const char*, double (*)(const FlowSample&)>> columns{
        {"t", [](const FlowSample& row) { return row.time; }},
        {"energy", [](const FlowSample& row) { return row.energy(); }},
        {"dissipation", [](const FlowSample& row) { return row.dissipation; }}};
    if (flow.obstacle() != nullptr) {
        columns.insert(columns.end(), {{"drag", [](const FlowSample& row) { return row.drag; }},
                                       {"lift", [](const FlowSample& row) { return row.lift; }}});
    }
    columns.emplace_back("max_vorticity", [](const FlowSample& row) { return row.maxVorticity; });
    if (flow.setup().magnetic) {
        columns.insert(columns.end(),
                       {{"max_current", [](const FlowSample& row) { return row.maxCurrent; }},
                        {"max_divergence", [](const FlowSample& row) { return row.maxDivergence; }},
                        {"kinetic_energy", [](const FlowSample& row) { return row.kinetic; }},
                        {"magnetic_energy", [](const FlowSample& row) { return row.magnetic; }}});
    }
    if (decaysFreely)
        columns.emplace_back("resolved_dissipation",
                             [](const FlowSample& row) { return row.resolvedDissipation; });
    std::string text;
    for (const auto& [name, value] : columns) text += fmt::format("{},", name);
    text.back() = '\n';
    for (const FlowSample& row : rows) {
        for (const auto& [name, value] : columns) text += fmt::format("{},", value(row));
        text.back() = '\n';
    }
    return text;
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
    const double time = flow.observe().time;
    const FlowFields fields = flow.fields();
    const auto vector = [](Node node) { return node.vector; };
    const auto scalar = [](Node node) { return node.scalar; };
    std::vector arrays{vtkArrayOf("velocity", flow.device(), fields.motion, vector),
                       vtkArrayOf("pressure", flow.device(), fields.motion, scalar)};
    if (flow.setup().magnetic)
        arrays.insert(arrays.end(), {vtkArrayOf("magnetic", flow.device(), fields.magnetism, vector),
                                     vtkArrayOf("current", flow.device(), fields.magnetism, scalar)});
    if (flow.obstacle() != nullptr)
        arrays.push_back(vtkArrayOf("solid", flow.device(), fields.kinds, [](CellKind kind) {
            return static_cast<std::uint8_t>(kind == CellKind::Solid);
        }));

    const FlowBox& box = flow.setup().box;
    const auto points = static_cast<std::uint64_t>(volumeOf(box.cells));
    const Vec3d first = box.low + Vec3d{0.5, 0.5, 0.5} * box.cellSize;
    OutputFile out(file);
    out.write(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="0 {0} 0 {1} 0 {2}" Origin="{3} {4} {5}" Spacing="{6} {6} {6}">
<FieldData><DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{7}</DataArray></FieldData>
<Piece Extent="0 {0} 0 {1} 0 {2}">
<PointData Vectors="velocity" Scalars="pressure">
)",
                          box.cells.x - 1, box.cells.y - 1, box.cells.z - 1, first.x, first.y, first.z,
                          box.cellSize, time));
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
        for (int z = 0; z < box.cells.z; ++z) out.write(array.plane(z));
    }
    out.write("\n</AppendedData>\n</VTKFile>\n");
    out.commit();
}

void writeFinalFlow(const std::filesystem::path& folder, Flow& flow, std::vector<FlowSample> rows) {
    flow.observe();
    writeFile(folder / "flow.csv", flowCsv(flow, std::move(rows)));
    writeVectors(folder / "velocity.npy", flow.device(), flow.fields().motion);
    if (flow.setup().magnetic) writeVectors(folder / "magnetic.npy", flow.device(), flow.fields().magnetism);
    if (flow.tracers().size() > 0) writeTracers(folder / "tracers.npy", flow);
}

}  // namespace gyro
