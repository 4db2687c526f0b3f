#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>
#include <set>

#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/run/checkpoint.hpp"
#include "tests/support/process.hpp"

namespace gyro {

inline std::set<std::string> filesIn(const std::filesystem::path& folder) {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        names.insert(entry.path().filename().string());
    return names;
}

/// A result file, without what may differ between two equal runs: the clock, and the order of the records.
inline std::string essenceOf(const std::filesystem::path& file) {
    std::string bytes = readFile(file);
    if (file.filename() == "summary.json") {
        nlohmann::json summary = nlohmann::json::parse(bytes);
        summary.erase("wall_seconds");
        return summary.dump();
    }
    if (file.extension() == ".msa") return bytes.substr(bytes.find("#OWNER"));
    if (file.filename() != "secondaries.npy") return bytes;
    std::string sorted = bytes.substr(0, bytes.find('\n', 10) + 1);
    std::multiset<std::string_view> records;
    for (std::size_t at = sorted.size(); at < bytes.size(); at += 120)
        records.insert(std::string_view(bytes).substr(at, 120));
    for (const std::string_view record : records) sorted += record;
    return sorted;
}

/// Succeeds if both folders hold the same results, to the bit. A checkpoint is no result.
inline testing::AssertionResult haveSameResults(const std::filesystem::path& a,
                                                const std::filesystem::path& b) {
    std::set<std::string> names = filesIn(a);
    names.merge(filesIn(b));
    names.erase("checkpoint.gyro");
    if (names.empty()) return testing::AssertionFailure() << "there are no results";
    for (const std::string& name : names) {
        if (!exists(a / name) || !exists(b / name))
            return testing::AssertionFailure() << "only one has " << name;
        if (essenceOf(a / name) != essenceOf(b / name))
            return testing::AssertionFailure() << name << " differs";
    }
    return testing::AssertionSuccess();
}

/// One row of particles.npy or initial.npy.
struct ParticleRow : ParticleRecord {
    std::int32_t source = 0;
    double time = 0;
};

inline std::vector<ParticleRow> rowsIn(const std::string& file) {
    const std::string bytes = readFile(file);
    EXPECT_TRUE(mentions(bytes.substr(0, 256), {"('life', '<u4'), ('source', '<i4'), ('t', '<f8')]"}));
    const std::size_t start = bytes.find('\n', 10) + 1;
    EXPECT_EQ(start % 64, 0U);
    std::vector<ParticleRow> rows;
    for (std::size_t at = start; at < bytes.size(); at += 76) {
        ParticleRow& row = rows.emplace_back();
        std::memcpy(static_cast<void*>(static_cast<ParticleRecord*>(&row)), &bytes[at], 64);
        std::memcpy(&row.source, &bytes[at + 64], 4);
        std::memcpy(&row.time, &bytes[at + 68], 8);
    }
    EXPECT_TRUE(
        mentions(bytes.substr(0, start), {"NUMPY", "('ux', '<f8')", fmt::format("({},)", rows.size())}));
    return rows;
}

/// Waits until a file has been written anew.
inline testing::AssertionResult isRewritten(const std::filesystem::path& file) {
    std::error_code ignored;
    const auto before = std::filesystem::last_write_time(file, ignored);
    return eventually([&] { return std::filesystem::last_write_time(file, ignored) != before; });
}

inline Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

inline testing::AssertionResult succeeds(const Outcome& outcome) {
    if (outcome.status == 0) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.out << outcome.err;
}

/// Three sources, of which one is read from a file and two end on their way, in two parts of a field and a
/// region.
inline std::string writeSourcesScene(const TemporaryFolder& folder) {
    folder.write("listed.csv", "x,y,z,ux,uy,uz\n0,0,0,1,0,0\n0,1,0,0,0.5,0\n0,0,1,0,0,0.1\n");
    return folder.write("sources.toml", R"(
        run = { integrator = "boris", duration = "60 ns", steps = 400 }
        particles = { count = 1500, bounds = 4, release = "10 ns" }
        source = [{ file = "listed.csv", species = "positron", bounds = 6 }, { species = "proton", count = 700, name = "ions" }]
        field.part = [{ type = "dipole", radius = 0.5, strength = "2 mT", center = [2, 0, 0], absorbs = true },
                      { type = "uniform", b = [0, 0, "1 mT"] }]
        region = [{ shape = "sphere", radius = 2, rate = 0.5 }]
        emission = { records = true, strategy = "balanced" }
        orbit = [{ id = 1501 }, { id = 2202 }])");
}

/// Ions with a pitch angle fly through a wire's field, a formula, moving waves and an oscillating electrode,
/// and cross two detectors.
inline std::string writeApparatusScene(const TemporaryFolder& folder) {
    folder.write("wire.csv", "x (cm),y (cm),z (cm)\n-90,50,0\n90,50,0\n");
    folder.write("wedge.obj", "v 0 0 0\nv 3 0 0\nv 0 3 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    return folder.write("apparatus.toml", R"toml(
  run = { integrator = "boris", duration = "3 us", steps = 300, tolerance = 0.01, radiation = true }
  particles = { species = "proton", count = 700, energy = "1 keV", source = "ball", radius = 0.1, pitch = "60 deg", recycle = true, lifetime = "2 us" }
  source = [{ species = "alpha", count = 300, rigidity = "2 MV" }]
  region = [{ shape = "mesh", mesh = "wedge.obj", mesh_unit = "10 cm", center = [0.15, 0, 0], voltage = 300, scale = "cos(1e7*t)" }]
  detector = [{ center = [0, 0, 0.3], records = true, pixels = [8, 4] }, { shape = "sphere", radius = 0.2, absorbs = false, records = true }]
  [field]
  uniform = [0, 0, "30 mT"]
  electrodes = { cells = 12 }
  turbulence = { modes = 16, rms = "3 mT", longest = 2, shortest = 0.5, alfven_speed = 1e4, placement = "shared" }
  part = [{ type = "wire", file = "wire.csv", current = 1e4 }, { type = "formula", ex = "9*sqrt(z + a)", constants = { a = "40 cm" } }])toml");
}

/// Photons from a file and positrons meet a crystal in a magnet's field. All that they make is followed.
inline std::string writeCascadeScene(const TemporaryFolder& folder) {
    folder.write("photons.csv", "x,y,z,ux,uy,uz\n-0.05,0,0,9,0,0\n-0.04,0.01,0,0.5,0,0\n");
    return folder.write("cascade.toml", R"(
        run = { integrator = "boris", duration = "1.2 ns", steps = 300 }
        particles = { species = "positron", count = 150, energy = "3 MeV", source = "beam", position = [-0.03, 0, 0], recycle = true, bounds = 0.1, release = "0.2 ns" }
        source = [{ file = "photons.csv", species = "photon" }]
        field.part = [{ type = "dipole", radius = 0.01, strength = 1, center = [0, 0, 0.04] }]
        region = [{ material = "CsI", size = [0.03, 0.03, 0.03], emits = ["xray", "bremsstrahlung"], pulse_height = true }]
        detector = [{ shape = "sphere", radius = 0.06, records = true, resolution = "9 keV" }]
        dose = [{ size = [0.03, 0.03, 0.03], cells = [4, 3, 2] }]
        emission = { follow = true, cutoff = "25 keV", records = true, strategy = "balanced" })");
}

/// A tumbling box is towed across the slabs of a flow, past two probes.
inline std::string writeSlabScene(const TemporaryFolder& folder) {
    return folder.write("slabs.toml", R"(
        [flow]
        case = "tunnel"
        cells = [21, 12, 13]
        viscosity = 0.05
        length = "50 cm"
        speed = "4 m/s"
        units = "si"
        duration = 4
        frames = 2
        obstacle = { shape = "box", size = 1.5, velocity = [0, 0, 0.2], spin = [0.5, 0, 0.3] }
        probe = [{ position = [0.01, 1.6, 0.3] }, { position = [4, 1, 2.6] }])");
}

/// Waits until a running job's checkpoint is past this step.
inline testing::AssertionResult isSavedPast(const std::string& checkpoint, std::int64_t step) {
    return eventually([&] {
        return std::filesystem::exists(checkpoint) &&
               Checkpoint(checkpoint).archive().list<std::int64_t>("steps").at(0) > step;
    });
}

/// A sample of format 1. Its scene has particles, regions with records, and a flow with frames.
inline std::string keptFile(const std::string& name) {
    return std::filesystem::canonical(GYRO_SOURCE_FOLDER "/tests/data/format-1/" + name).string();
}

}  // namespace gyro
