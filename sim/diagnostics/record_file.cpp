#include "sim/diagnostics/record_file.hpp"

#include <algorithm>

#include "sim/base/stopwatch.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/io/npy.hpp"

namespace gyro {

void RecordReader::read(const RecordBatch& batch,
                        const std::function<void(const std::vector<Secondary>&)>& take) {
    for (std::size_t first = 0; first < batch.count; first += piece_.size()) {
        const std::size_t count = std::min(piece_.size(), batch.count - first);
        forEach(device_, count, GatherRecords{batch, first, piece_.data()}, 1 << 14);
        take(piece_.read(0, count));
    }
}

RecordFile::RecordFile(Simulation& simulation, const std::filesystem::path& path)
    : simulation_(simulation), reader_(simulation.device()), file_(path) {
    file_.write(npyHeader(Secondary::kColumns, {0}));
    simulation.watchSecondaries([this](const RecordBatch& batch) {
        reader_.read(batch, [this](const std::vector<Secondary>& records) { append(bytesOf(records)); });
    });
}

void RecordFile::append(std::string_view bytes) {
    file_.write(bytes);
    bytes_ += bytes.size();
}

void RecordFile::replay(const ByteSink& take) {
    file_.readBack(npyHeader(Secondary::kColumns, {0}).size(), take);
}

void RecordFile::commit(Communicator& ranks) {
    ranks.collect(
        [&](const ByteSink& write) {
            if (!ranks.isRoot()) replay(write);
        },
        [this](std::string_view bytes) { append(bytes); });
    if (!ranks.isRoot()) return;
    file_.rewriteStart(npyHeader(Secondary::kColumns, {bytes_ / sizeof(Secondary)}));
    file_.commit();
}

RecordForecast forecastRecords(Simulation& simulation) {
    constexpr double kTrialSeconds = 1;
    constexpr std::uint64_t kEnoughRecords = 1'000'000;
    struct TooMany : std::exception {};

    Scene scene = simulation.resolvedScene();
    scene.field.turbulence.placement = Placement::Auto;
    scene.emission.strategy = Strategy::Balanced;
    scene.emission.buffer = 1 << 16;
    scene.emission.mapCells = 1;
    if (scene.particles.file.empty())
        scene.particles.count = std::min<std::int64_t>(
            scene.particles.count, simulation.device().backend() == Backend::Cuda ? 1 << 16 : 1 << 12);

    for (double thinning = 1;; thinning *= 256, scene.emission.thinning *= 256) {
        Simulation trial(simulation.device(), scene);
        std::uint64_t records = 0;
        trial.watchSecondaries([&](const RecordBatch& batch) {
            records += batch.count;
            if (records > kEnoughRecords && scene.emission.thinning < 1'000'000'000) throw TooMany();
        });
        try {
            const std::int64_t steps = trial.scales().steps;
            for (const Stopwatch watch; trial.stepsTaken() < steps && watch.seconds() < kTrialSeconds;) {
                trial.takeStep(trial.stepsTaken() + 1);
            }
            const double share = static_cast<double>(trial.stepsTaken()) / static_cast<double>(steps);
            const double more = static_cast<double>(simulation.population().count) /
                                std::max(1.0, static_cast<double>(trial.particles().count()));
            return {static_cast<double>(records) * thinning * more / share, share};
        } catch (const TooMany&) {
            continue;
        }
    }
}

}  // namespace gyro
