#include "sim/run/results.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "sim/core/csv.hpp"
#include "sim/core/error.hpp"
#include "sim/core/files.hpp"
#include "sim/core/npy.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

void writeParticles(const fs::path& file, const Particles& particles) {
    constexpr std::string_view kColumns =
        "[('id', '<i8'), ('x', '<f8'), ('y', '<f8'), ('z', '<f8'), ('ux', '<f8'), ('uy', '<f8'), ('uz', "
        "'<f8'), "
        "('status', '<i4'), ('life', '<u4')]";
    static_assert(sizeof(ParticleRecord) == 64);
    constexpr std::size_t kBatch = 1 << 16;
    OutputFile out(file);
    out.write(npyHeader(kColumns, particles.count()));
    for (std::size_t first = 0; first < particles.count(); first += kBatch) {
        const std::vector<ParticleRecord> records =
            particles.read(first, std::min(kBatch, particles.count() - first));
        out.write({reinterpret_cast<const char*>(records.data()), records.size() * sizeof(ParticleRecord)});
    }
    out.commit();
}

void writeDiffusion(const fs::path& file, std::span<const DiffusionRow> rows) {
    std::string text = "t,dxx,dyy,dzz,dxx_error,dyy_error,dzz_error\n";
    for (const DiffusionRow& row : rows) {
        text +=
            csvRow({row.time, row.value.x, row.value.y, row.value.z, row.error.x, row.error.y, row.error.z});
    }
    writeFile(file, text);
}

/// Inputs from files are copied beside the scene, so that the folder alone repeats the run.
void writeScene(const fs::path& folder, Simulation& simulation) {
    Scene scene = simulation.resolvedScene();
    writeModes(folder / "modes.csv", simulation.field().modes()->used);
    if (!scene.turbulence.file.empty()) {
        scene.turbulence.file = fs::absolute(folder / "modes.csv").string();
        scene.turbulence.edits.clear();
    }
    if (scene.particles.enabled && !scene.particles.file.empty()) {
        scene.particles.file = fs::absolute(folder / "starts.csv").string();
        writeStarts(scene.particles.file, simulation.population().listed);
    }
    saveScene(scene, folder / "scene.toml");
}

std::string summaryOf(Simulation& simulation, double wallSeconds) {
    const Scales& scales = simulation.scales();
    const Moments moments = simulation.measure();
    const nlohmann::ordered_json summary{
        {"version", GYRO_VERSION},
        {"backend", nameOf(simulation.device().backend())},
        {"device", simulation.device().name()},
        {"steps", simulation.stepsTaken()},
        {"time", simulation.time()},
        {"wall_seconds", wallSeconds},
        {"particles",
         {{"count", simulation.particles().count()},
          {"flying", static_cast<std::int64_t>(moments.flying())},
          {"energy_drift", moments.drift.mean()}}},
        {"scales",
         {{"field", scales.field},
          {"gyro_radius", scales.gyroRadius},
          {"gyro_period", scales.gyroPeriod},
          {"correlation_length", scales.correlationLength}}},
        {"warnings", simulation.warnings(moments)},
    };
    return summary.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace

void prepareFolder(const fs::path& folder, std::span<const std::string_view> files, bool force) {
    std::error_code problem;
    fs::create_directories(folder, problem);
    if (problem)
        throw InputError("--out {}: the folder cannot be made: {}.", folder.string(), problem.message());
    for (const std::string_view name : files) {
        if (!force && fs::exists(folder / name, problem)) {
            throw InputError(
                "--out {}: {} is already there. Choose another folder, or add --force to overwrite it.",
                folder.string(), name);
        }
    }
    const OutputFile trial(folder / files.front());
}

std::span<const std::string_view> resultFiles() {
    static constexpr std::array<std::string_view, 7> kFiles{"summary.json", "scene.toml",    "particles.npy",
                                                            "modes.csv",    "diffusion.csv", "starts.csv",
                                                            "orbits.csv"};
    return kFiles;
}

void writeResults(const fs::path& folder, Simulation& simulation, std::span<const DiffusionRow> diffusion,
                  std::vector<OrbitPoint> orbits, double wallSeconds) {
    const std::string summary = summaryOf(simulation, wallSeconds);
    fs::remove(folder / "summary.json");
    fs::remove(folder / "orbits.csv");
    writeParticles(folder / "particles.npy", simulation.particles());
    writeDiffusion(folder / "diffusion.csv", diffusion);
    if (!orbits.empty()) writeOrbits(folder / "orbits.csv", std::move(orbits));
    writeScene(folder, simulation);
    writeFile(folder / "summary.json", summary);
}

}  // namespace gyro
