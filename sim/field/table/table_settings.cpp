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
        .help("Computes the scene's magnetic field on a grid once, and interpolates it from then on. Turbulence goes onto nested "
              "periodic grids, one for each band of wavelengths. With no turbulence, or if outside is not periodic, one box holds any "
              "turbulence and the dipoles, mirrors, loops, solenoids and magnets that have no scale.");
    keys.add("array", "Array", &T::array).onlyIf(loaded)
        .help("The name of an openPMD file's mesh, of a VTK file's vectors, or the stem of its three scalars, as B is of Bx, By and Bz. Default: those called B or magnetic (for E: E or electric), or else its only vectors.");
    keys.add("unit", "Unit", &T::unit).in(Unit::Tesla).within(0, kMaxMagneticField).logSlider()
        .onlyIf([=](const T& table) { return loaded(table) && table.quantity == TableQuantity::Magnetic; })
        .help("The field that a 1 in the file stands for.");
    keys.add("cells", "Samples", &T::cells).whole().within(1, kMaxTableSide).onlyIf(any)
        .help("Samples along x, y and z, or one number for all three: of each baked grid (default: 128), or of a file with no header.");
    keys.add("gigabytes", "Gigabytes", &T::gigabytes).within(1e-4, 1e4).logSlider(0.01, 30).replacedBy("cells").onlyIf(baked)
        .help("The size of a baked table in GB, instead of cells. It is halved until two such tables fit in the device's free memory.");
    keys.add("bands", "Bands", &T::bands).within(1, kMaxBands).onlyIf(baked)
        .help("The number of nested grids, each of which holds one band of wavelengths. Default: the fewest for which every wavelength "
              "spans six samples and fits four times across its grid.");
    keys.add("origin", "Origin", &T::origin).in(Unit::Metre).within(-kMaxLength, kMaxLength).onlyIf(any)
        .help("The position of sample [0, 0, 0]. Default: the file's own, or zero; a baked box is centred on the field.");
    keys.add("spacing", "Spacing", &T::spacing).in(Unit::Metre).oneForAll().within(kMinLength, kMaxLength).onlyIf(any)
        .help("The distance between samples along x, y and z, or one length for all three. With nested grids it applies to the finest. "
              "Default: the file's own, or 1 m if it gives none. A bake fits it to the field.");
    keys.add("outside", "Outside", &T::outside).oneOf({"periodic", "zero", "mirrored"}).onlyIf(any)
        .help("Past its faces the table repeats, is zero, or repeats in reverse order. Default: the file's own or else "
              "periodic; zero for a bake with no waves.");
    keys.add("interpolation", "Interpolation", &T::interpolation).oneOf({"trilinear", "tricubic"}).onlyIf(any)
        .help("Trilinear uses 8 samples and is of second order. Tricubic uses 64, is of fourth order, and needs fp32 or fp16 storage. "
              "Default: the file's own, or trilinear.");
    keys.add("storage", "Storage", &T::storage).oneOf({"fp32", "fp16", "chunk-fp16", "chunk-bytes"}).onlyIf(any)
        .help("Plain nodes of 12 or 6 bytes, or a chunk of 64 bytes for each cell, which holds all eight corners and so is one read.");
    keys.add("read", "Read path", &T::read).role(Role::Method)
        .oneOf({"auto", "bytes", "words", "ldg8", "ldg16", "memcpy", "lanes", "texture", "textures", "texture2d", "texture3d"}).onlyIf(any)
        .help("How the table is read from memory. texture3d needs fp32 or fp16 storage, and interpolates in the GPU's hardware with "
              "8-bit weights. The other named paths need chunk storage, and give identical values. For chunks, auto is lanes on a GPU. "
              "The CPU has bytes, words and memcpy, and uses memcpy for the other chunk paths.");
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
