#include <zlib.h>

#include "sim/base/text.hpp"
#include "tests/support/fuzz.hpp"
#include "tests/support/tables.hpp"

namespace gyro {
namespace {

constexpr Int3 kGridNodes{2, 3, 4};

/// Each value tells its own node and component.
Vec3d numbered(Vec3d node) {
    const double bx = dot(node, {100, 10, 1});
    return {bx, bx + 0.25, bx + 0.5};
}

std::vector<double> numberedValues(bool xFastest, bool planar = false) {
    const std::vector<Vec3d> samples = samplesOf(kGridNodes, numbered, xFastest);
    std::vector<double> values;
    values.reserve(72);
    for (std::size_t i = 0; i < 72; ++i)
        values.push_back(planar ? samples[i % 24][static_cast<int>(i / 24)]
                                : samples[i / 3][static_cast<int>(i % 3)]);
    return values;
}

template <typename T>
std::string binary(const std::vector<double>& values, bool bigEndian = false) {
    std::string bytes;
    for (const double value : values) {
        std::string item(bytesOf(std::vector{static_cast<T>(value)}));
        if (bigEndian) std::ranges::reverse(item);
        bytes += item;
    }
    return bytes;
}

std::string inText(const std::vector<double>& values) {
    std::string text;
    for (std::size_t i = 0; i < values.size(); ++i)
        text += fmt::format("{}{}", values[i], i % 3 == 2 ? "\n" : " ");
    return text;
}

std::string inBase64(const std::string& bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
        const unsigned pair = static_cast<unsigned char>(bytes[bit / 8]) * 256U +
                              static_cast<unsigned char>(bytes[bit / 8 + 1]);
        text += kDigits[pair >> (10 - bit % 8) & 63];
    }
    return text + std::string((4 - text.size() % 4) % 4, '=');
}

std::string deflated(const std::string& bytes) {
    std::string packed(compressBound(bytes.size()), ' ');
    uLongf size = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
             bytes.size());
    return packed.substr(0, size);
}

std::string crpropaText(const std::string& flags = "reflective: 0\tclipVolume: 0") {
    return "# GridProperties: Type Grid3f\torigin: 10 20 30\tgridsize: 2 3 4\tspacing: 1 2 4\t" + flags +
           "\tinterpolation: TRILINEAR\n" + inText(numberedValues(false));
}

/// Its samples lie where those of crpropaText() do.
std::string vtkImage(const std::string& root, const std::string& array, const std::string& appended = "",
                     bool ofCells = false) {
    return fmt::format(R"(<?xml version="1.0"?><!-- a > b --><VTKFile type="ImageData" {0}>
        <ImageData {1} Spacing="1 2 4"><Piece><{2}>
        <DataArray type="Float32" Name="curl_B" NumberOfComponents="3" format="ascii">1 2 3</DataArray>
        <DataArray Name='B' NumberOfComponents="3" {3}</DataArray></{2}></Piece></ImageData>{4}</VTKFile>)",
                       root,
                       ofCells ? R"(WholeExtent="0 2 0 3 0 4" Origin="10 20 30")"
                               : R"(WholeExtent="1 2 0 2 -1 2" Origin="9.5 21 36")",
                       ofCells ? "CellData" : "PointData", array, appended);
}

std::string zlibImage() {
    const std::string bytes = binary<float>(numberedValues(true));
    const std::string first = deflated(bytes.substr(0, 200));
    const std::string second = deflated(bytes.substr(200));
    const std::string sizes = binary<std::uint32_t>(
        {2, 200, 88, static_cast<double>(first.size()), static_cast<double>(second.size())});
    return vtkImage(R"(compressor="vtkZLibDataCompressor")",
                    R"(type="Float32" format="appended" offset="4">)",
                    "<AppendedData encoding='base64'>\n _AAAA" + inBase64(sizes) + inBase64(first + second) +
                        "</AppendedData>");
}

std::string legacyImage(const std::string& form, const std::string& density, const std::string& field) {
    return "# vtk DataFile Version 3.0\nVECTORS of a test\n" + form +
           "\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 4 5\nORIGIN 10 20 30\n"
           "SPACING 1 2 4\nCELL_DATA 24\nSCALARS rho float\nLOOKUP_TABLE default\n" +
           density + "\nVECTORS cell_centered_B float\n" + field;
}

/// Files that do not say where they lie.
std::map<std::string, std::string> unplacedFiles() {
    const auto npy = [](const char* type, bool fortran, const std::string& data) {
        return replaceAll(npyHeader(type, {2, 3, 4, 3}), "False", fortran ? "True " : "False") + data;
    };
    return {{"c4.npy", npy("'<f4'", false, binary<float>(numberedValues(false)))},
            {"c8-big.npy", npy("'>f8'", false, binary<double>(numberedValues(false), true))},
            {"f4-big.npy", npy("'>f4'", true, binary<float>(numberedValues(true, true), true))},
            {"f8", npy("'<f8'", true, binary<double>(numberedValues(true, true)))},
            {"crpropa.raw", binary<float>(numberedValues(false))},
            {"bare.dat", "# a remark\n" + inText(numberedValues(false))}};
}

std::map<std::string, std::string> placedFiles() {
    const std::vector<double> values = numberedValues(true);
    const std::vector<double> density(24, 1);
    return {{"crpropa.txt", crpropaText()},
            {"windows.txt", "\xEF\xBB\xBF" + replaceAll(crpropaText(), "\n", "\r\n\r\n")},
            {"ascii.vti", vtkImage("", "type='Float64' format='ascii'>" + inText(values))},
            {"cells.vti", vtkImage("", "type='Float64' format='ascii'>" + inText(values), "", true)},
            {"base64.vti",
             vtkImage("byte_order='BigEndian' header_type='UInt64'",
                      "type='Float64' format='binary'>\n" +
                          inBase64(binary<std::uint64_t>({576}, true) + binary<double>(values, true)))},
            {"raw.vti", vtkImage("", "type='Float32' format='appended' offset='0'>",
                                 "<AppendedData encoding='raw'>_" + binary<std::uint32_t>({288}) +
                                     binary<float>(values))},
            {"zlib.vti", zlibImage()},
            {"ascii.vtk", legacyImage("ASCII", inText(density), inText(values))},
            {"field.vtk", replaceAll(legacyImage("ASCII", inText(density), inText(values)),
                                     "VECTORS cell_centered_B float",
                                     "FIELD FieldData 2\nghosts 1 24 vtktypeuint64\n" +
                                         replaceAll(inText(density), "\n", " ") + "\nB 3 24 float")},
            {"binary.vtk", legacyImage("BINARY", binary<float>(density, true), binary<float>(values, true))}};
}

std::vector<double> bxAt(const Field& field, const std::vector<Vec3d>& points) {
    std::vector<double> values;
    for (const Vec3d b : field.probe(points)) values.push_back(b.x);
    return values;
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(GridFiles);

TEST_P(GridFiles, EveryFormatHasItsAxesAndComponentsInOrder) {
    const TemporaryFolder folder;
    const auto place = [](Vec3d node) { return Vec3d{10.5, 21, 32} + scaled(node, {1, 2, 4}); };
    const auto check = [&](const std::string& name, const std::string& content,
                           std::vector<std::string> settings) {
        for (const char* storage : {"storage=fp32", "storage=chunk-fp16"}) {
            settings.emplace_back(storage);
            const Field field = fieldOf(device(), tableScene(folder.write(name, content), settings));
            EXPECT_EQ(field.probe(samplesOf(kGridNodes, place)), samplesOf(kGridNodes, numbered))
                << name << storage;
            EXPECT_LT(
                length(field.probe(std::vector{place({0.5, 1.25, 2.75})})[0] - numbered({0.5, 1.25, 2.75})),
                0.05)
                << name << storage;
        }
    };
    for (const auto& [name, content] : unplacedFiles())
        check(name, content, {"origin=[10.5,21,32]", "spacing=[1,2,4]", "cells=[2,3,4]"});
    for (const auto& [name, content] : placedFiles()) check(name, content, {});
}

// The values are those of CRPropa 3 (commit db97df14) for this grid.
TEST_P(GridFiles, InterpolateAsCrpropaDoes) {
    const TemporaryFolder folder;
    const auto withFlags = [&](const std::string& flags) {
        return fieldOf(device(), tableScene(folder.write("grid.txt", crpropaText(flags))));
    };
    EXPECT_EQ(bxAt(withFlags("reflective: 0"),
                   {{10.5, 21, 32}, {11, 22, 34}, {11.5, 25, 44}, {10, 20, 30}, {12.5, 27, 48}}),
              (std::vector<double>{0, 55.5, 123, 61.5, 0}));
    EXPECT_EQ(bxAt(withFlags("reflective: 1"), {{10, 20, 30}, {9.5, 21, 32}, {12.5, 21, 32}}),
              (std::vector<double>{0, 0, 100}));
    EXPECT_EQ(bxAt(withFlags("reflective: 0\tclipVolume: 1"), {{10, 20, 30}, {9.99, 22, 34}, {11, 22, 34}}),
              (std::vector<double>{61.5, 0, 55.5}));
}

TEST_P(GridFiles, EveryFormatIsRefusedWhereverItIsCutShort) {
    const TemporaryFolder folder;
    std::map<std::string, std::string> files = placedFiles();
    files.merge(unplacedFiles());
    for (const auto& [name, content] : files) {
        // Closing tags may follow the last number.
        for (std::size_t size = 0; size + 40 < content.size(); size += 7) {
            const std::string file = folder.write(name, content.substr(0, size));
            ASSERT_TRUE(refuses([&] { fieldOf(device(), tableScene(file, {"cells=[2,3,4]"})); }, {name}))
                << name << size;
        }
        const std::string file = folder.write(name, content.substr(0, content.size() - 50));
        EXPECT_TRUE(refuses([&] { fieldOf(device(), tableScene(file, {"cells=[2,3,4]"})); }, {"truncated"}))
            << name;
    }
}

TEST_P(GridFiles, NoDamageToCompressedDataChangesAValueUnnoticed) {
    const TemporaryFolder folder;
    const std::string whole = zlibImage();
    const auto valuesOf = [&](const std::string& content) {
        return fieldOf(device(), tableScene(folder.write("a.vti", content), {"origin=[0,0,0]", "spacing=1"}))
            .probe(samplesOf(kGridNodes, [](Vec3d x) { return x; }));
    };
    for (std::size_t i = whole.find("_AAAA") + 5; whole[i] != '<'; ++i) {
        std::string damaged = whole;
        damaged[i] = damaged[i] == 'A' ? 'B' : 'A';
        std::vector<Vec3d> values;
        EXPECT_TRUE(refuses([&] { values = valuesOf(damaged); }, {"a.vti"}) ||
                    values == samplesOf(kGridNodes, numbered))
            << i;
    }
}

TEST_P(GridFiles, AreRefusedWithTheCause) {
    const TemporaryFolder folder;
    const auto load = [&](const char* name, const std::string& content,
                          const std::vector<std::string>& settings = {}) {
        return
            [this, scene = tableScene(folder.write(name, content), settings)] { fieldOf(device(), scene); };
    };
    const auto spoilt = [](double value) {
        return [value](Vec3d node) { return Vec3d{0, node == Vec3d{1, 0, 2} ? value : 1, 0}; };
    };
    const std::string raw = binary<float>(numberedValues(false));
    EXPECT_TRUE(refuses(load("a.npy", npyOf(kGridNodes, spoilt(NAN))),
                        {"a.npy", "the y component of sample [1, 0, 2] is NaN"}));
    EXPECT_TRUE(refuses(load("a.npy", npyOf(kGridNodes, spoilt(-INFINITY))), {"-inf"}));
    EXPECT_TRUE(refuses(load("a.npy", npyHeader("'<f4'", {3, 2, 3, 4}) + raw), {"(3, 2, 3, 4)", "moveaxis"}));
    EXPECT_TRUE(refuses(load("a.npy", npyHeader("'<f4'", {0, 2, 3, 3})), {"a side"}));
    EXPECT_TRUE(refuses(load("a.npy", npyHeader("'<c8'", {1, 1, 1, 3}) + raw), {"<c8", "float32"}));
    EXPECT_TRUE(refuses(load("a.npy", npyOf(kGridNodes, numbered), {"cells=4"}), {"2 × 3 × 4", "4 × 4 × 4"}));
    EXPECT_TRUE(refuses(load("a.raw", raw), {"no header", "field.table.cells"}));
    EXPECT_TRUE(refuses(load("a.raw", raw, {"cells=2"}), {"another shape", "96 bytes", "288"}));
    const Field unended = fieldOf(
        device(), tableScene(folder.write("b.txt", crpropaText().substr(0, crpropaText().size() - 1))));
    EXPECT_TRUE(mentions(unended.table()->report()->warnings.at(0), {"no line end", "truncated"}));
    EXPECT_TRUE(refuses(load("a.txt", crpropaText() + "1 2 3\n"), {"another shape"}));
    EXPECT_TRUE(refuses(load("a.txt", replaceAll(crpropaText(), "1.25", "1,25")), {"line 3", "1,25"}));
    EXPECT_TRUE(refuses(load("a.txt", replaceAll(crpropaText(), "Grid3f", "Grid1f")), {"needs three"}));
    EXPECT_TRUE(refuses(load("a.vti", zlibImage(), {"array=E"}), {"\"E\"", "B, curl_B"}));
    EXPECT_TRUE(refuses(load("a.vti", replaceAll(zlibImage(), "ZLib", "LZ4")), {"LZ4", "zlib"}));
    EXPECT_TRUE(refuses(load("a.vti", replaceAll(zlibImage(), "-1 2", "-1 3")), {"another shape"}));
    EXPECT_TRUE(
        refuses(load("a.vti", replaceAll(zlibImage(), "Spacing", "Direction='0 1 0 1 0 0 0 0 1' Spacing")),
                {"Direction"}));
    EXPECT_TRUE(
        refuses([] { sceneWith({"field.table.bake=true", "field.table.read=lanes"}); }, {"chunk-fp16"}));
    EXPECT_TRUE(refuses(
        [] {
            sceneWith({"field.table.bake=true", "field.table.storage=chunk-fp16",
                       "field.table.interpolation=tricubic"});
        },
        {"trilinear only"}));
}

TEST_P(GridFiles, OneTooLargeIsRefusedBeforeItIsReadWithWhatWouldFit) {
    // The file is a hole, and takes no room on the disk.
    const TemporaryFolder folder;
    const auto side = static_cast<std::size_t>(std::cbrt(static_cast<double>(device().availableBytes()) / 9));
    const std::string header = npyHeader("'<f4'", {side, side, side, 3});
    std::filesystem::resize_file(folder.write("big.npy", header), header.size() + 12 * side * side * side);
    device().setProgressSink([](std::string_view task, double) { throw Error("{} has begun", task); });
    EXPECT_TRUE(refuses([&] { fieldOf(device(), tableScene(folder.path("big.npy"))); },
                        {"big.npy", fmt::format("{0} × {0} × {0} needs", side), "³ would fit",
                         "all of it with storage = \"fp16\""}));
}

TEST(Fuzzing, Grids) {
    const auto device = openDevice(Backend::Cpu, 1);
    for (const auto& files : {placedFiles(), unplacedFiles()}) {
        for (const auto& [name, bytes] : files) {
            const Words settings =
                name.ends_with(".raw") || name.ends_with(".dat") ? Words{"cells=[2,3,4]"} : Words{};
            EXPECT_TRUE(survivesMutations(name, bytes, [&](const std::string& file) {
                fieldOf(*device, tableScene(file, settings)).probe(pointsAmong(kGridNodes, 3));
            }));
        }
    }
}

}  // namespace gyro
