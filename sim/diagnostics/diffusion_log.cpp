#include "sim/diagnostics/diffusion_log.hpp"

#include "sim/io/csv.hpp"

namespace gyro {
namespace {

constexpr std::int64_t kMaxRows = 200;
constexpr const char *kDiffusionSection = "journal.diffusion", *kMotionSection = "journal.cloud_motion";

DiffusionRow rowOf(double time, const Displacements& sums) {
    DiffusionRow row{{time, {}, {}, sums.parallel.mean(), sums.across.mean()},
                     {sums.parallel.count, sums.scaledSum / sums.parallel.count}};
    for (int axis = 0; axis < 3; ++axis) {
        row.value[axis] = sums.diffusion[axis].mean();
        row.error[axis] = sums.diffusion[axis].error();
    }
    return row;
}

}  // namespace

bool DiffusionRow::isDriftingIn(const Field& field) const {
    // A drift needs an E or a steady gradient. Turbulence alone also moves a small cloud, but that is a part
    // of its diffusion.
    if (field.uniformElectric() == Vec3d{} && !field.traits().electric && field.shapes({}).empty())
        return false;
    for (int axis = 0; axis < 3; ++axis) {
        const double share = square(drift[axis]) / value[axis];
        if (count >= 10 && share > 0.05 && share * count > 16 * (1 - share)) return true;
    }
    return false;
}

void DiffusionRow::subtractDrift(Vec3d axis) {
    if (count < 2) return;
    const Vec3d sideways = cross(drift, axis);
    parallel = (parallel - square(dot(drift, axis))) * count / (count - 1);
    across = (across - dot(sideways, sideways) / 2) * count / (count - 1);
}

DiagnosticType diffusionLog() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                return std::make_unique<DiffusionLog>(context);
            },
            {"diffusion.csv", "diffusion-#.csv"},
            std::nullopt};
}

DiffusionLog::DiffusionLog(const RunContext& context)
    : stepper_(context.stepper),
      ranks_(context.ranks),
      folder_(context.folder),
      rows_(stepper_.sources().size()),
      reductions_(rows_.size()) {
    static_assert(sizeof(MeanSquares) == 72 && sizeof(CloudMotion) == 32,
                  "Their bytes are a part of the checkpoint format.");
    for (std::size_t i = 0; i < rows_.size() && context.resumed != nullptr; ++i) {
        const Population& population = stepper_.sources()[i]->population();
        const std::string ofMotion = population.sectionName(kMotionSection);
        const auto motions = context.resumed->has(ofMotion) ? context.resumed->list<CloudMotion>(ofMotion)
                                                            : std::vector<CloudMotion>();
        for (const MeanSquares& squares :
             context.resumed->list<MeanSquares>(population.sectionName(kDiffusionSection)))
            rows_[i].push_back(
                {squares, rows_[i].size() < motions.size() ? motions[rows_[i].size()] : CloudMotion{}});
    }
}

std::int64_t DiffusionLog::nextDue(RunStep last) const {
    return last.nextOf(kMaxRows);
}

void DiffusionLog::record(RunStep step) {
    if (!step.isOneOf(kMaxRows)) return;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        const Particles& source = *stepper_.sources()[i];
        const Displacements sums =
            sumOverSource(stepper_, source, ranks_, reductions_[i],
                          AddToDisplacements{source.view(), stepper_.field().meanAxis(), stepper_.time()});
        requireFinite(sums.parallel.sum + sums.across.sum);
        if (sums.parallel.count > 0) rows_[i].push_back(rowOf(stepper_.time(), sums));
    }
}

void DiffusionLog::save(ArchiveWriter& checkpoint) {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        const Population& population = stepper_.sources()[i]->population();
        checkpoint.addRootList(population.sectionName(kDiffusionSection),
                               std::vector<MeanSquares>(rows_[i].begin(), rows_[i].end()));
        checkpoint.addRootList(population.sectionName(kMotionSection),
                               std::vector<CloudMotion>(rows_[i].begin(), rows_[i].end()));
    }
}

Words DiffusionLog::warnings() const {
    // A beam in a magnet or a foil is no random walk, and nobody takes its rows for a diffusion coefficient.
    const bool isTurbulent = std::isfinite(stepper_.scales().correlationLength);
    Words warnings;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        if (rows_[i].empty()) continue;
        const std::string prefix = warningPrefix(stepper_.sources(), i);
        const DiffusionRow& last = rows_[i].back();
        const LifeRules& life = stepper_.scales().sources[i].life;
        const auto all = static_cast<double>(stepper_.sources()[i]->population().count);
        const bool hasLost = (last.count > 0 && last.count < all) || last.time < stepper_.time();
        const bool hasCutOff = std::isfinite(life.bounds) || std::isfinite(life.lifetime);
        if (life.recycle ? isTurbulent : hasLost && (isTurbulent || hasCutOff))
            warnings.push_back(prefix +
                               "particles start or end during the run, and diffusion.csv counts only those "
                               "in flight, which biases D.");
        if (isTurbulent && last.isDriftingIn(stepper_.field()))
            warnings.push_back(
                prefix +
                "the cloud drifts as a whole, and diffusion.csv counts that as spread. sweep takes it out.");
    }
    return warnings;
}

void DiffusionLog::write() {
    for (std::size_t i = 0; i < rows_.size() && ranks_.isRoot(); ++i) {
        std::string text = "t,dxx,dyy,dzz,dxx_error,dyy_error,dzz_error,count\n";
        for (const DiffusionRow& row : rows_[i])
            text += csvRow({row.time, row.value.x, row.value.y, row.value.z, row.error.x, row.error.y,
                            row.error.z, row.count > 0 ? row.count : NAN});
        writeFile(folder_ / (i == 0 ? "diffusion.csv" : fmt::format("diffusion-{}.csv", i)), text);
    }
}

bool hasSlope(std::span<const DiffusionRow> rows) {
    return rows.size() >= 2 && rows[rows.size() - 2].time >= rows.back().time / 2;
}

Diffusion slopeOf(std::span<const DiffusionRow> rows) {
    const double end = rows.empty() ? 0 : rows.back().time;
    const std::span late(std::ranges::lower_bound(rows, end / 2, {}, &DiffusionRow::time), rows.end());
    if (!hasSlope(rows))
        throw InputError("a diffusion coefficient needs particles in flight and at least two steps.");

    double meanTime = 0;
    for (const DiffusionRow& row : late) meanTime += row.time / static_cast<double>(late.size());
    Diffusion sum;
    double variance = 0;
    for (const DiffusionRow& row : late) {
        const double weight =
            (row.time - meanTime) * row.time;  // A row's value times t is half its displacement².
        sum.parallel += weight * row.parallel;
        sum.across += weight * row.across;
        variance += square(row.time - meanTime);
    }
    return {(sum.parallel + 2 * sum.across) / 3 / variance, sum.parallel / variance, sum.across / variance};
}

}  // namespace gyro
