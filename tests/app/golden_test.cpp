// Pins the results of a small CPU run of every preset, to the bit. docs/validation.md says when and how the
// recorded values may change.

#include <cmath>
#include <cstdlib>
#include <map>

#include "sim/base/text.hpp"
#include "sim/field/turbulence/simd_sum.hpp"
#include "sim/io/section_file.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reader.hpp"
#include "tests/support/process.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;
using Fingerprints = std::map<std::string, std::string>;

/// Settings that make a preset's run take about a second.
Words smallSettingsOf(const std::string& preset) {
    static const std::map<std::string, Words> settings{
        {"aurora", {"particles.count=300"}},
        {"baked-turbulence",
         {"particles.count=300", "field.turbulence.modes=96", "field.table.gigabytes=0.02"}},
        {"cavity", {"flow.cells=32,32,1", "flow.reynolds=100", "flow.duration=4", "flow.tracers=200"}},
        {"cherenkov", {"particles.count=20"}},
        {"cosmic-rays", {"particles.count=70", "field.turbulence.modes=96"}},
        {"cylinder", {"flow.cells=220,41,1", "flow.duration=3", "flow.tracers=200"}},
        {"exb-drift", {"particles.count=300"}},
        {"gyration", {}},
        {"hartmann", {"flow.cells=8,32,1", "flow.duration=2", "flow.tracers=200"}},
        {"million-constants", {"particles.count=70", "field.turbulence.modes=9216"}},
        {"mirror", {"particles.count=1100"}},
        {"orszag-tang", {"flow.cells=48,48,1", "flow.reynolds=20", "flow.duration=0.5", "flow.tracers=200"}},
        {"plasma-storm", {"particles.count=300", "flow.cells=24,24,24", "flow.reynolds=20"}},
        {"radiation-belt", {"particles.count=1100"}},
        {"scintillator", {"particles.count=12"}},
        {"solar-wind", {"particles.count=70", "field.turbulence.modes=96"}},
        {"taylor-green", {"flow.cells=24,24,24", "flow.reynolds=100", "flow.duration=2", "flow.tracers=200"}},
        {"tunnel", {"flow.cells=48,24,24", "flow.reynolds=50", "flow.duration=3", "flow.tracers=200"}},
        {"turbulence", {"particles.count=70", "field.turbulence.modes=96"}},
        {"volatile", {"particles.count=300"}},
        {"xray-foil", {"particles.count=1100"}},
        {"bragg-peak", {"particles.count=20"}},
        {"gamma-spectrum", {"particles.count=100"}},
        {"microprobe", {"particles.count=20"}},
        {"radiograph", {"particles.count=200"}},
        {"rutherford", {"particles.count=200"}},
        {"shower", {}},
        {"xray-tube", {"particles.count=20"}},
        {"xrf", {"particles.count=200"}},
        {"magnus", {"flow.cells=96,48,1", "flow.duration=3"}},
        {"wing", {"flow.cells=96,48,1", "flow.duration=3"}},
        {"crt", {"particles.count=100", "field.electrodes.cells=52,20,20"}},
        {"cyclotron", {"particles.count=50"}},
        {"einzel-lens", {"particles.count=100"}},
        {"fermi-acceleration", {"particles.count=100"}},
        {"helmholtz", {"particles.count=100"}},
        {"mass-spectrometer", {"source.0.count=60", "source.1.count=10", "source.2.count=30"}},
        {"penning-trap", {"particles.count=50"}},
        {"quadrupole-filter", {"source.0.count=20", "source.1.count=20", "source.2.count=20"}},
        {"reconnection", {"particles.count=100"}},
        {"tokamak", {"source.0.count=5", "source.1.count=5"}}};
    return settings.at(preset);
}

std::string crcOf(std::string_view bytes) {
    return fmt::format("{:08x}", checksumOf(bytes));
}

/// The last bits depend on the system's mathematical functions, and on the processor's fused multiply-add.
std::string fingerprintOfArithmetic() {
    std::vector<double> values{simdLanes() >= 8 ? 1.0 : 0.0};
    for (int i = 1; i <= 20'000; ++i) {
        const double x = i / 997.0;
        values.insert(values.end(),
                      {std::sin(x), std::cos(x), std::exp(-x), std::log(x), std::pow(x, 1.7), std::cbrt(x),
                       std::log1p(x), std::expm1(-x), std::hypot(x, 1.3), std::acos(x / 21), x * x + x});
    }
    return crcOf(bytesOf(values));
}

/// One checksum for each column, so that a new column leaves the others' as they are.
void addCsv(Fingerprints& found, const fs::path& file) {
    const std::string text = readFile(file);
    const std::vector<std::string_view> lines = splitLines(trim(text));
    const std::vector<std::string_view> names = split(lines.front(), ',');
    std::vector<std::string> columns(names.size());
    for (const std::string_view line : lines) {
        for (std::size_t i = 0; const std::string_view cell : split(line, ','))
            columns.at(i++).append(cell).push_back('\n');
    }
    for (std::size_t i = 0; i < names.size(); ++i)
        found[fmt::format("{}/{}", file.filename().string(), names[i])] = crcOf(columns[i]);
}

/// Covers the columns id to life, which are the first 64 bytes of each row.
std::string crcOfParticles(const fs::path& file, std::size_t count) {
    const std::string bytes = readFile(file);
    const std::string_view rows = std::string_view(bytes).substr(bytes.find('\n', 10) + 1);
    std::string kept;
    for (std::size_t i = 0; i < count; ++i) kept += rows.substr(i * (rows.size() / count), 64);
    return crcOf(kept);
}

Fingerprints fingerprintsOf(const fs::path& folder) {
    nlohmann::json summary = nlohmann::json::parse(readFile(folder / "summary.json"));
    for (const char* ofMachine : {"version", "device", "wall_seconds", "warnings"}) summary.erase(ofMachine);
    Fingerprints found;
    const nlohmann::json flat = summary.flatten();
    for (const auto& [key, value] : flat.items()) found["summary.json" + key] = value.dump();
    for (const std::string& name : filesIn(folder)) {
        if (name.ends_with(".csv")) {
            addCsv(found, folder / name);
        } else if (name == "particles.npy") {
            found[name] = crcOfParticles(folder / name, summary["particles"]["count"]);
        } else if (name.ends_with(".npy") || name.ends_with(".vti") || name.ends_with(".msa")) {
            found[name] = crcOf(essenceOf(folder / name));
        }
    }
    return found;
}

std::string crcOfStarts(const std::string& preset) {
    const std::unique_ptr<Device> cpu = openDevice(Backend::Cpu);
    std::vector<Vec3d> starts;
    for (const ParticleRecord& particle :
         particlesOf(Simulation(*cpu, loadScene(preset, smallSettingsOf(preset)).scene)))
        starts.insert(starts.end(), {particle.x, particle.u});
    return crcOf(bytesOf(starts));
}

Words presetNames() {
    Words names;
    for (const Preset& preset : presets()) names.push_back(preset.name);
    return names;
}

using Golden = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(Preset, Golden, testing::ValuesIn(presetNames()),
                         [](const auto& test) { return replaceAll(test.param, "-", "_"); });

TEST_P(Golden, GivesItsRecordedResultsToTheBit) {
    const TemporaryFolder folder;
    Words command{"simulate", GetParam(), "--backend", "cpu", "--out", folder.path("run")};
    // The recorded results are those of a fixed step.
    for (const std::string& setting : smallSettingsOf(GetParam()) + Words{"run.tolerance="})
        command.insert(command.end(), {"--set", setting});
    ASSERT_TRUE(succeeds(gyrolume(command)));
    Fingerprints found = fingerprintsOf(folder.path("run"));
    found["starts"] = crcOfStarts(GetParam());
    found["arithmetic"] = fingerprintOfArithmetic();

    const fs::path file = fs::path(GYRO_SOURCE_FOLDER "/tests/data/golden") / (GetParam() + ".json");
    if (std::getenv("GYROLUME_RECORD_GOLDEN") != nullptr) {
        writeFile(file, nlohmann::json(found).dump(1) + "\n");
        GTEST_SKIP() << "Recorded " << file << ", and compared nothing.";
    }
    const auto recorded = nlohmann::json::parse(readFile(file)).get<Fingerprints>();
    if (recorded.at("arithmetic") != found["arithmetic"])
        GTEST_SKIP() << "This machine rounds differently from the one that recorded the results.";
    if (kHasAddressSanitizer && found.contains("velocity.npy"))
        GTEST_SKIP() << "The sanitizer's build fuses no multiply-adds, so the flow rounds differently.";
    for (const auto& [item, value] : recorded) EXPECT_EQ(found[item], value) << item;
}

}  // namespace
}  // namespace gyro
