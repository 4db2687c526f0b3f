#include "sim/field/table/table_settings.hpp"

namespace gyro {
namespace {

void checkTable(const TableSettings& table, const Checker& checker) {
    if (!table.isInUse()) return;
    checker.require(!table.isBaked() || table.quantity == TableQuantity::Magnetic, "bake",
                    "only a magnetic field can be baked.");
    const bool chunked = isChunked(table.storage);
    const bool filtered = table.read == ReadPath::Texture3d;
    checker.require(
        table.interpolation != Interpolation::Tricubic || (!chunked && !filtered), "interpolation",
        chunked
            ? R"(a chunk holds one cell, so it is trilinear only. Tricubic needs storage = "fp32" or "fp16".)"
            : "texture3d is trilinear only.");
    checker.require(table.read == ReadPath::Auto || chunked != filtered, "read",
                    filtered
                        ? R"(texture3d filters nodes. It needs storage = "fp32" or "fp16".)"
                        : R"(this path reads chunks. It needs storage = "chunk-fp16" or "chunk-bytes".)");
    const Vec3d cells = table.cells.value_or(Vec3d{});
    checker.require(cells.x * cells.y * cells.z < 1e13, "cells", "so many samples fit in no memory.");
}

// clang-format off
Keys<TableSettings> declareTableKeys() {
    Keys<TableSettings> keys(Effect::Reload);
    using T = TableSettings;
    const auto any = [](const T& table) { return table.isInUse(); };
    const auto baked = [](const T& table) { return table.isBaked(); };
    const auto loaded = [](const T& table) { return !table.file.empty(); };

    keys.add("file", "File", &T::file).file(kGridExtensions)
        .help("A grid of the field: a .npy array of shape (nx, ny, nz, 3), a CRPropa grid in binary or text, a VTK image, an openPMD file, or rows of x, y, z and the components.");
    keys.add("bake", "Bake", &T::bake).replacedBy("file")
        .help("Samples the scene's own field into the table, which then stands in for it. Waves go onto nested periodic "
              "grids, a band each. With no waves, or another choice outside, one box holds the waves, the dipoles and the mirrors.");
    keys.add("array", "Array", &T::array).onlyIf(loaded)
        .help("The name of an openPMD file's mesh, of a VTK file's vectors, or the stem of its three scalars, as B is of Bx, By and Bz. Default: those called B or magnetic (for E: E or electric), or else its only vectors.");
    keys.add("unit", "Unit", &T::unit).in(Unit::Tesla).within(0, kMaxMagneticField).logSlider()
        .onlyIf([=](const T& table) { return loaded(table) && table.quantity == TableQuantity::Magnetic; })
        .help("The field that a 1 in the file stands for.");
    keys.add("cells", "Samples", &T::cells).whole().within(1, kMaxTableSide).onlyIf(any)
        .help("Samples along x, y and z, or one number for all three: of each baked grid (default: 128), or of a file with no header.");
    keys.add("gigabytes", "Gigabytes", &T::gigabytes).within(1e-4, 1e4).logSlider(0.01, 30).replacedBy("cells").onlyIf(baked)
        .help("Sizes a bake by its memory instead. Where the device lacks room for two such tables, it is halved until it has.");
    keys.add("bands", "Bands", &T::bands).within(1, kMaxBands).onlyIf(baked)
        .help("How many nested grids share the waves. Default: as few as give every wave six samples and four turns in a period.");
    keys.add("origin", "Origin", &T::origin).in(Unit::Metre).within(-kMaxLength, kMaxLength).onlyIf(any)
        .help("The position of sample [0, 0, 0]. Default: the file's own, or zero; a baked box is centred on the field.");
    keys.add("spacing", "Spacing", &T::spacing).in(Unit::Metre).oneForAll().within(kMinLength, kMaxLength).onlyIf(any)
        .help("Between samples along x, y and z, or one length for all three; of nested grids, the finest's. Default: the "
              "file's own, or fitted to what is baked.");
    keys.add("outside", "Outside", &T::outside).oneOf({"periodic", "zero", "mirrored"}).onlyIf(any)
        .help("Past its faces the table repeats, is zero, or repeats in reverse order. Default: the file's own or else "
              "periodic; zero for a bake with no waves.");
    keys.add("interpolation", "Interpolation", &T::interpolation).oneOf({"trilinear", "tricubic"}).onlyIf(any)
        .help("Of second order from 8 samples, or of fourth from 64. Tricubic needs nodes. Default: the file's own, or trilinear.");
    keys.add("storage", "Storage", &T::storage).oneOf({"fp32", "fp16", "chunk-fp16", "chunk-bytes"}).onlyIf(any)
        .help("Plain nodes of 12 or 6 bytes, or a chunk of 64 bytes for each cell, which holds all eight corners and so is one read.");
    keys.add("read", "Read path", &T::read).role(Role::Method)
        .oneOf({"auto", "bytes", "words", "ldg8", "ldg16", "memcpy", "lanes", "texture", "textures", "texture2d", "texture3d"}).onlyIf(any)
        .help("How a GPU fetches a chunk; all give identical values, and auto is lanes. texture3d is for nodes, and filters "
              "them in hardware with 8-bit weights. The CPU has bytes, words and memcpy, and takes memcpy for the rest.");
    keys.add("sort", "Sort by cell", &T::sort).role(Role::Method).onlyIf(any)
        .help("Visits the particles in the order of their cells, so that neighbours share reads. It changes no result.");
    keys.check(checkTable);
    return keys;
}
// clang-format on

}  // namespace

const Keys<TableSettings>& tableKeys() {
    static const Keys<TableSettings> keys = declareTableKeys();
    return keys;
}

}  // namespace gyro
