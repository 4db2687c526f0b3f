#include "sim/run/sweep.hpp"

#include <fmt/ranges.h>

#include <array>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"
#include "sim/live/scale_down.hpp"
#include "sim/run/results.hpp"
#include "sim/run/scene_figures.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

struct Case {
    Words settings;
    Words labels, cells;  ///< The varied values, for people and for the CSV file.
    Scene scene;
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

std::string variedKeyOf(const std::string& vary) {
    if (vary.find('=') == std::string::npos) throw InputError("--vary: {} is not KEY=A,B,C.", inQuotes(vary));
    return std::string(trim(std::string_view(vary).substr(0, vary.find('='))));
}

/// Every combination of the values, with the last key changing fastest. All are read and checked before the
/// first one runs.
std::vector<Case> casesOf(const Options& options) {
    constexpr std::size_t kMaxCases = 100'000;
    const Scene base = loadScene(options.scene, options.settings).scene;
    std::vector<Case> cases{{options.settings, {}, {}, {}}};
    for (const std::string& vary : options.vary) {
        const std::string key = variedKeyOf(vary);
        if (std::ranges::count(options.vary, key, variedKeyOf) > 1)
            throw InputError("--vary: {} is varied twice.", key);
        const Parameter parameter = atPlace("--vary", [&] { return parameterFor(key, base); });
        const std::vector<std::string_view> texts =
            split(std::string_view(vary).substr(vary.find('=') + 1), ',');
        if (cases.size() * texts.size() > kMaxCases)
            throw InputError("--vary: a sweep has at most {}.", formatCount(kMaxCases, "combination"));
        for (const Case& shorter : std::exchange(cases, {})) {
            for (const std::string_view text : texts) {
                const Value value = atPlace("--vary: " + key, [&] { return parseValue(parameter, text); });
                Case& longer = cases.emplace_back(shorter);
                longer.settings.push_back(fmt::format("{}={}", key, text));
                longer.labels.push_back(formatValue(parameter, value, 4));
                longer.cells.push_back(cellOf(parameter, value));
            }
        }
    }
    for (Case& each : cases) {
        const LoadedScene loaded = loadScene(options.scene, each.settings);
        requireSweepable(loaded.scene, options.scene);
        if (&each == &cases.front() && options.ranks->isRoot()) warn(loaded.warnings);
        each.scene = loaded.scene;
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

/// The rows of sweep.csv and of the terminal.
class SweepTable {
public:
    SweepTable(const Options& options, const std::vector<Case>& cases)
        : hasSources_(cases.front().scene.sourceCount() > 1), width_(14 * options.vary.size()) {
        for (const Case& each : cases) {
            hasParticles_ = hasParticles_ || particleCountOf(each.scene) > 0;
            width_ = std::max(width_, fmt::formatted_size("{}", fmt::join(each.labels, ", ")));
            for (const std::string& name : SceneFigures::namesOf(each.scene)) {
                if (std::ranges::count(figures_, name) == 0) figures_.push_back(name);
            }
        }
        csv_ = fmt::format("{}{},d_parallel_error,d_perpendicular_error", kSweepColumns,
                           hasSources_ ? ",source" : "");
        for (std::size_t i = 1; i < options.vary.size(); ++i) csv_ += "," + variedKeyOf(options.vary[i]);
        std::string heading = fmt::format("{:<{}}", "value", width_);
        if (hasParticles_)
            heading += fmt::format(" {:>11} {:>9} {:>11} {:>11}", "D (m²/s)", "error", "along", "across");
        for (const std::string& name : figures_) {
            csv_ += "," + name;
            heading += fmt::format(" {:>10}", name);
        }
        csv_ += "\n";
        say(stdout, "{}\n", heading);
    }

    void add(const Case& each, std::size_t source, const SweepPoint& point) {
        std::string label = fmt::format("{}", fmt::join(each.labels, ", "));
        if (hasSources_) label += ", " + sourceNameOf(each.scene.source(source));
        const auto [mean, parallel, across] = point.diffusion;
        std::string line = fmt::format("{:<{}}", label, width_);
        if (hasParticles_)
            line +=
                fmt::format(" {:>11.4g} {:>9.2g} {:>11.4g} {:>11.4g}", mean, point.error, parallel, across);
        csv_ += fmt::format("{},{},{},{},{}{},{},{}", each.cells.front(), mean, point.error, parallel, across,
                            hasSources_ ? fmt::format(",{}", source) : "", point.parallelError,
                            point.acrossError);
        for (std::size_t i = 1; i < each.cells.size(); ++i) csv_ += "," + each.cells[i];
        const Words own = SceneFigures::namesOf(each.scene);
        for (const std::string& name : figures_) {
            const auto index = static_cast<std::size_t>(std::ranges::find(own, name) - own.begin());
            const double figure = index < own.size() ? point.figures[index] : NAN;
            csv_ += fmt::format(",{}", figure);
            line += fmt::format(" {:>{}.6g}", figure, std::max<std::size_t>(name.size(), 10));
        }
        csv_ += "\n";
        say(stdout, "{}\n", line);
        std::fflush(stdout);
        for (const std::string& warning : point.warnings)
            warn(Words{fmt::format("at {}, {}", label, warning)});
    }

    const std::string& csv() const { return csv_; }

private:
    bool hasSources_;
    bool hasParticles_ = false;
    std::size_t width_;
    Words figures_;
    std::string csv_;
};

}  // namespace

void sweep(const Options& options) {
    platform::catchStopSignals();
    const Words files{"sweep.csv", "sweep-unfinished.csv"};
    const std::vector<Case> cases = casesOf(options);
    const std::unique_ptr<Device> device = deviceOf(options);
    Communicator& ranks = *options.ranks;
    std::vector<Scene> scenes(cases.size());
    std::ranges::transform(cases, scenes.begin(), &Case::scene);
    if (!ranks.isRoot()) return sweepScenes(*device, scenes, options.realisations, {}, {}, ranks);
    const std::unique_ptr<platform::FolderLock> lock = takeFolder(options.out);
    for (const std::string& name : files)
        requireReplaceable(std::filesystem::path(options.out) / name, options);

    // The values that are done survive a later failure, under a name that does not pass for the whole.
    const std::filesystem::path partial = std::filesystem::path(options.out) / files.back();
    SweepTable table(options, cases);
    ProgressBar progress;
    bool hasFinishedAny = false;
    const auto report = [&](double done) {
        progress.update(done);
        if (platform::isStopRequested() && !hasFinishedAny) throw Interrupted();
        if (platform::isStopRequested())
            throw Error("stopped. The finished values are in {}.", partial.string());
    };
    const auto take = [&](std::size_t index, const std::vector<SweepPoint>& points) {
        hasFinishedAny = true;
        progress.clear();
        for (std::size_t source = 0; source < points.size(); ++source)
            table.add(cases[index], source, points[source]);
        writeFile(partial, table.csv());
    };
    sweepScenes(*device, scenes, options.realisations, report, take, ranks);
    std::filesystem::rename(partial, std::filesystem::path(options.out) / files.front());
}

}  // namespace gyro
