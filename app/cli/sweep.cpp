#include "sim/run/sweep.hpp"

#include <array>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"
#include "sim/run/results.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

struct Case {
    Scene scene;
    std::string label, cell;  ///< The varied value, for people and for the CSV file.
};

/// A number stays a number, in SI units. Anything else is quoted text.
std::string cellOf(const Parameter& parameter, const Value& value) {
    if (isAbsent(value)) return "auto";
    if (parameter.kind == Kind::Real) return fmt::format("{}", std::get<double>(value));
    if (parameter.kind == Kind::Integer) return fmt::format("{}", std::get<std::int64_t>(value));
    if (parameter.kind == Kind::Choice || parameter.kind == Kind::Flag) return formatValue(parameter, value);
    if (const auto* vector = std::get_if<Vec3d>(&value)) {
        const bool isOneNumber = parameter.key.starts_with("field.") && parameter.oneForAll &&
                                 *vector == Vec3d{1, 1, 1} * vector->x;
        return isOneNumber ? fmt::format("{}", vector->x)
                           : fmt::format("{} {} {}", vector->x, vector->y, vector->z);
    }
    return csvText(formatValue(parameter, value));
}

/// Every case is read and checked before the first one runs.
std::vector<Case> casesOf(const Options& options) {
    const std::size_t equals = options.vary.find('=');
    if (equals == std::string::npos) throw InputError("--vary: {} is not KEY=A,B,C.", inQuotes(options.vary));
    const std::string key(trim(std::string_view(options.vary).substr(0, equals)));
    const Scene base = loadScene(options.scene, options.settings).scene;
    const Parameter parameter = atPlace("--vary", [&] { return parameterFor(key, base); });

    std::vector<Case> cases;
    for (const std::string_view text : split(std::string_view(options.vary).substr(equals + 1), ',')) {
        const Value value = atPlace("--vary: " + key, [&] { return parseValue(parameter, text); });
        std::vector<std::string> settings = options.settings;
        settings.push_back(fmt::format("{}={}", key, text));
        const LoadedScene loaded = loadScene(options.scene, settings);
        if (!loaded.scene.hasParticles())
            throw InputError("{}: a sweep needs a [particles] table or a [[source]].", options.scene);
        if (cases.empty() && options.ranks->isRoot()) warn(loaded.warnings);
        cases.push_back({loaded.scene, formatValue(parameter, value, 4), cellOf(parameter, value)});
    }
    return cases;
}

constexpr std::string_view kSweepColumns = "value,d,d_error,d_parallel,d_perpendicular";

void requireReplaceable(const std::filesystem::path& file, const Options& options) {
    const OutputFile trial(file);
    if (!std::filesystem::exists(file)) return;
    const bool isOurs = readFile(file).starts_with(kSweepColumns);
    if (isOurs && options.force) return;
    throw InputError("--out {}: {} is already there{}.", options.out, file.filename().string(),
                     isOurs ? ". Choose another folder, or add --force to overwrite it"
                            : ", and is not a sweep's. Choose another folder");
}

void printPoint(const std::string& label, const SweepPoint& point) {
    const auto [mean, parallel, across] = point.diffusion;
    say(stdout, "{:<14} {:>11.4g} {:>9.2g} {:>11.4g} {:>11.4g}\n", label, mean, point.error, parallel,
        across);
    std::fflush(stdout);
    for (const std::string& warning : point.warnings) warn(Words{fmt::format("at {}, {}", label, warning)});
}

}  // namespace

void sweep(const Options& options) {
    platform::catchStopSignals();
    const Words files{"sweep.csv", "sweep-unfinished.csv"};
    const std::vector<Case> cases = casesOf(options);
    const std::unique_ptr<Device> device = deviceOf(options);
    Communicator& ranks = *options.ranks;
    if (!ranks.isRoot()) {
        for (const Case& each : cases) measureDiffusion(*device, each.scene, options.realisations, {}, ranks);
        return;
    }
    const std::unique_ptr<platform::FolderLock> lock = takeFolder(options.out);
    for (const std::string& name : files)
        requireReplaceable(std::filesystem::path(options.out) / name, options);

    // The values that are done survive a later failure, under a name that does not pass for the whole.
    const std::filesystem::path partial = std::filesystem::path(options.out) / files.back();
    const bool hasSources = cases.front().scene.sourceCount() > 1;
    std::string csv = fmt::format("{}{}\n", kSweepColumns, hasSources ? ",source" : "");
    say(stdout, "{:<14} {:>11} {:>9} {:>11} {:>11}\n", "value", "D (m²/s)", "error", "along", "across");
    ProgressBar progress;
    for (double finished = 0; const Case& each : cases) {
        const std::vector<SweepPoint> points = measureDiffusion(
            *device, each.scene, options.realisations,
            [&](double done) {
                progress.update((finished + done) / static_cast<double>(cases.size()));
                if (platform::isStopRequested() && finished == 0) throw Interrupted();
                if (platform::isStopRequested())
                    throw Error("stopped. The finished values are in {}.", partial.string());
            },
            ranks);
        ++finished;
        progress.clear();
        for (std::size_t source = 0; source < points.size(); ++source) {
            const std::string label =
                hasSources ? fmt::format("{}, {}", each.label, sourceNameOf(each.scene.source(source)))
                           : each.label;
            printPoint(label, points[source]);
            const auto [mean, parallel, across] = points[source].diffusion;
            csv += each.cell + "," + csvRow({mean, points[source].error, parallel, across});
            if (hasSources) csv.insert(csv.size() - 1, fmt::format(",{}", source));
        }
        writeFile(partial, csv);
    }
    std::filesystem::rename(partial, std::filesystem::path(options.out) / files.front());
}

}  // namespace gyro
