#include "sim/bench/table_bench.hpp"

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/bench/bandwidth.hpp"
#include "sim/bench/benches.hpp"
#include "sim/diagnostics/measurement.hpp"
#include "sim/run/assemble.hpp"
#include "sim/run/simulation.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

struct ScanResult {
    Timing timing;
    double bytesPerSecond = 0;
    std::uint64_t checksum = 0;
};

/// A cell at random needs all eight of its nodes. In order, each comes from memory once.
ScanResult timeScan(const Table& table, TableReader& reader, bool atRandom, std::int64_t maxCells,
                    double budget) {
    const TableStore& store = table.store();
    const TableScan scan{static_cast<std::uint32_t>(std::min(store.shape().count(), maxCells)), atRandom};
    ScanResult result;
    result.timing =
        timeRepeatedly(store.device(), [&] { result.checksum = reader.scan(table.view(), scan); }, budget);
    const std::size_t bytesEach =
        bytesPerNode(store.storage()) * (atRandom && !isChunked(store.storage()) ? 8 : 1);
    result.bytesPerSecond = static_cast<double>(scan.count * bytesEach) / result.timing.seconds;
    return result;
}

/// 3 GiB where two such tables fit, and less on a CPU, whose caches a third of that outgrows as well.
double tableBytes(Device& device, bool quick) {
    const double wanted = device.backend() == Backend::Cuda ? 3 * 0x1p30 : (quick ? 0x1p28 : 0x1p30);
    return std::min(wanted, 0.4 * static_cast<double>(device.availableBytes()));
}

class ReadBench {
public:
    explicit ReadBench(const BenchRun& run)
        : run_(run), device_(run.device), ceiling_(measureCopyBandwidth(device_) / 1e9) {}

    void measure(const std::string& name, const Scene& scene) {
        if (!run_.wants(name)) return;
        const Field field = fieldOf(device_, scene);
        const Table& table = *field.table();
        checksums_ = {};
        for (const ReadPath path : table.paths()) {
            const std::string variant = path == ReadPath::Auto ? name : name + " " + nameOf(path);
            if (!run_.wants(variant)) continue;
            try {
                measure(variant, table, *table.readerFor(path), path != ReadPath::Texture3d);
            } catch (const InputError& refusal) {
                run_.sink({"table", variant, device_.name(), 0, 0, "GB/s", {}, {}, {}, {}, refusal.what()});
            }
        }
    }

private:
    /// An exact path must repeat the first one's checksum, and the table must hold the waves that were baked.
    void measure(const std::string& variant, const Table& table, TableReader& reader, bool isExact) {
        const TableReport& report = *table.report();
        const BandReport& band = report.bands.front();
        const bool holdsWaves = band.error < 10 * square(band.spacing / band.shortest) + 1e-3;
        const double error = table.errorOf(reader);
        for (const bool atRandom : {false, true}) {
            const std::int64_t maxCells = device_.backend() == Backend::Cuda ? 1 << 26 : 1 << 22;
            const ScanResult scan = timeScan(table, reader, atRandom, maxCells, run_.quick ? 0.02 : 0.2);
            std::optional<std::uint64_t>& expected = checksums_[atRandom ? 1 : 0];
            expected = expected.value_or(scan.checksum);
            run_.sink({"table", variant + (atRandom ? " at random" : " in order"), device_.name(),
                       scan.timing.seconds, scan.bytesPerSecond / 1e9, "GB/s", ceiling_,
                       holdsWaves && (isExact ? scan.checksum == expected && error == 0 : error < 1e-2),
                       error, scan.timing.spread,
                       fmt::format("{} of {}", formatBytes(report.bytes),
                                   isChunked(report.settings.storage) ? "chunks" : "nodes")});
        }
    }

    const BenchRun& run_;
    Device& device_;
    double ceiling_;
    std::array<std::optional<std::uint64_t>, 2> checksums_;
};

BenchRow timeSteps(Simulation& simulation, const std::string& variant, bool quick) {
    Device& device = simulation.device();
    const int batch = device.backend() == Backend::Cuda ? 32 : 2;
    const Timing timing = timeRepeatedly(
        device,
        [&] {
            for (int step = 0; step < batch; ++step)
                simulation.advanceTo(simulation.time() + simulation.scales().openStep);
        },
        quick ? 0.05 : 0.4);
    // The particles must have felt the whole field, and kept their energy in it.
    const Moments moments = momentsOf(simulation);
    const double felt =
        std::hypot(moments.field.mean(), moments.field.deviation()) / simulation.scales().first().field;
    const TableReport& table = *simulation.field().table()->report();
    return {"table",
            variant,
            device.name(),
            timing.seconds / batch,
            batch / timing.seconds,
            "steps/s",
            {},
            std::fabs(felt - 1) < 0.1 && moments.drift.deviation() < 1e-9,
            {},
            timing.spread,
            fmt::format("{}, {} in {}", formatCount(simulation.scene().particles.count, "particle"),
                        formatBytes(table.bytes), formatCount(table.shape.grids, "grid"))};
}

void measureSteps(const BenchRun& run, const char* storage, double bytes) {
    const std::string name = fmt::format("boris {}", storage);
    if (!run.wants(name)) return;
    const auto particles =
        std::min<std::int64_t>(run.isOnGpu() ? 10'000'000 : (run.quick ? 100'000 : 1'000'000),
                               static_cast<std::int64_t>(run.device.availableBytes() / 500));
    Scene scene = tableBenchScene(storage, bytes, particles, run.settings);
    Simulation simulation(run.device, scene);
    const auto measure = [&](const char* variant, bool sort) {
        scene.field.table.sort = sort;
        simulation.apply(scene);
        run.sink(timeSteps(simulation, name + variant, run.quick));
    };
    measure("", false);
    measure(" sorted", true);
    if (isChunked(scene.field.table.storage) || scene.field.table.read != ReadPath::Auto) return;
    scene.field.table.interpolation = Interpolation::Tricubic;
    measure(" cubic", false);
    measure(" cubic sorted", true);
}

}  // namespace

Scene tableBenchScene(const char* storage, double bytes, std::int64_t particles,
                      std::span<const std::string> settings) {
    const std::string text = fmt::format(R"(
        run = {{ integrator = "boris" }}
        particles = {{ count = {}, source = "box", size = [1e4, 1e4, 1e4] }}
        field.turbulence = {{ modes = 32, shortest = 50, longest = 100 }}
        field.table = {{ bake = true, bands = 1, storage = "{}", gigabytes = {} }})",
                                         particles, storage, bytes / 1e9);
    Scene scene = parseScene(text, "bench table", ".", settings).scene;
    if (!scene.field.table.bake || !scene.field.table.file.empty() || !scene.field.turbulence.enabled)
        throw InputError("bench table bakes its own tables, so it needs waves and takes no file.");
    return scene;
}

PathSpeed timePath(const Table& table, ReadPath path) {
    PathSpeed speed;
    speed.path = path;
    try {
        const std::unique_ptr<TableReader> reader = table.readerFor(path);
        const std::int64_t cells = table.store().device().backend() == Backend::Cuda ? 1 << 25 : 1 << 18;
        speed.inOrder = timeScan(table, *reader, false, cells, 0).bytesPerSecond;
        speed.atRandom = timeScan(table, *reader, true, cells, 0).bytesPerSecond;
        if (path == ReadPath::Texture3d) speed.error = table.errorOf(*reader);
    } catch (const InputError& refusal) {
        speed.refusal = refusal.what();
    }
    return speed;
}

void benchTable(const BenchRun& run) {
    const double bytes = tableBytes(run.device, run.quick);
    ReadBench bench(run);
    bench.measure("chunks", tableBenchScene("chunk-fp16", bytes, 0, run.settings));
    bench.measure("fp32", tableBenchScene("fp32", bytes, 0, run.settings));
    if (!run.quick) bench.measure("fp16", tableBenchScene("fp16", bytes / 2, 0, run.settings));
    measureSteps(run, "chunk-fp16", bytes);
    measureSteps(run, "fp32", bytes);
}

}  // namespace gyro
