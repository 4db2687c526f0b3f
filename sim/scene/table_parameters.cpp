// The keys of [field.table].

#include "sim/scene/parameter_builder.hpp"

namespace gyro {

// clang-format off
void addTableParameters(ParameterList& list) {
    using T = TableSettings;
    const auto add = adderFor(list, "field.table", &Scene::table, Effect::Rebuild);
    const auto any = [](const Scene& scene) { return scene.table.isInUse(); };
    const auto baked = [](const Scene& scene) { return scene.table.isBaked(); };
    const auto loaded = [](const Scene& scene) { return !scene.table.file.empty(); };
    add("file", "File", &T::file)
        .help("A grid of B: a .npy array of shape (nx, ny, nz, 3), a CRPropa grid in binary or text, or a VTK image.");
    add("bake", "Bake", &T::bake).replacedBy("field.table.file")
        .help("Samples the scene's own field into the table, which then stands in for it. Waves go onto nested periodic "
              "grids, a band each. With no waves, or another choice outside, one box holds the waves, the dipole and the mirror.");
    add("array", "Array", &T::array).asText().onlyIf(loaded)
        .help("The name of a VTK file's array. Absent: its only vectors, or those called B or magnetic.");
    add("unit", "Unit", &T::unit).in(Unit::Tesla).within(0, kStrongestField).logSlider().onlyIf(loaded)
        .help("The field that a 1 in the file stands for.");
    add("cells", "Samples", &T::cells).whole().within(1, kLongestTableSide).onlyIf(any)
        .help("Samples along x, y and z, or one number for all three: of each baked grid (absent: 128), or of a file with no header.");
    add("gigabytes", "Gigabytes", &T::gigabytes).within(1e-4, 1e4).logSlider(0.01, 30).replacedBy("field.table.cells").onlyIf(baked)
        .help("Sizes a bake by its memory instead. Where the device lacks room for two such tables, it is halved until it has.");
    add("bands", "Bands", &T::bands).within(1, kMaxBands).onlyIf(baked)
        .help("How many nested grids share the waves. Absent: as few as give every wave six samples and four turns in a period.");
    add("origin", "Origin", &T::origin).in(Unit::Metre).within(-kLongest, kLongest).onlyIf(any)
        .help("The position of sample [0, 0, 0]. Absent: the file's own, or zero; a baked box is centred on the field.");
    add("spacing", "Spacing", &T::spacing).in(Unit::Metre).oneForAll().within(kShortest, kLongest).onlyIf(any)
        .help("Between samples along x, y and z, or one length for all three; of nested grids, the finest's. Absent: the "
              "file's own, or fitted to what is baked.");
    add("outside", "Outside", &T::outside).oneOf({"periodic", "zero", "mirrored"}).onlyIf(any)
        .help("Past its faces the table repeats, is zero, or repeats in reverse order. Absent: the file's own or else "
              "periodic; zero for a bake with no waves.");
    add("interpolation", "Interpolation", &T::interpolation).oneOf({"trilinear", "tricubic"}).onlyIf(any)
        .help("Of second order from 8 samples, or of fourth from 64. Tricubic needs nodes. Absent: the file's own, or trilinear.");
    add("storage", "Storage", &T::storage).oneOf({"fp32", "fp16", "chunk-fp16", "chunk-bytes"}).onlyIf(any)
        .help("Plain nodes of 12 or 6 bytes, or a chunk of 64 bytes for each cell, which holds all eight corners and so is one read.");
    add("read", "Read path", &T::read)
        .oneOf({"auto", "bytes", "words", "ldg8", "ldg16", "memcpy", "lanes", "texture", "textures", "texture2d", "texture3d"}).onlyIf(any)
        .help("How a GPU fetches a chunk; all give identical values, and auto is lanes. texture3d is for nodes, and filters "
              "them in hardware with 8-bit weights. The CPU has bytes, words and memcpy, and takes memcpy for the rest.");
    add("sort", "Sort by cell", &T::sort).onlyIf(any)
        .help("Visits the particles in the order of their cells, so that neighbours share reads. It changes no result.");
}
// clang-format on

}  // namespace gyro
