#include "sim/diagnostics/diffusion_log.hpp"

#include "sim/io/csv.hpp"

namespace gyro {
namespace {

constexpr std::int64_t kMaxRows = 200;
constexpr const char* kDiffusionSection = "journal.diffusion";

DiffusionRow rowOf(double time, const Displacements& sums) {
    DiffusionRow row{time, {}, {}, sums.parallel.mean(), sums.across.mean()};
    for (int axis = 0; axis < 3; ++axis) {
        row.value[axis] = sums.diffusion[axis].mean();
        row.error[axis] = sums.diffusion[axis].error();
    }
    return row;
}

}  // namespace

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
    static_assert(sizeof(DiffusionRow) == 72, "Its bytes are a part of the checkpoint format.");
    for (std::size_t i = 0; i < rows_.size() && context.resumed != nullptr; ++i)
        rows_[i] = context.resumed->list<DiffusionRow>(
            stepper_.sources()[i]->population().sectionName(kDiffusionSection));
}

void DiffusionLog::record(RunStep step) {
    if (step.index * kMaxRows / step.count == (step.index - 1) * kMaxRows / step.count) return;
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
    for (std::size_t i = 0; i < rows_.size(); ++i)
        checkpoint.addRootList(stepper_.sources()[i]->population().sectionName(kDiffusionSection), rows_[i]);
}

void DiffusionLog::write() {
    for (std::size_t i = 0; i < rows_.size() && ranks_.isRoot(); ++i) {
        std::string text = "t,dxx,dyy,dzz,dxx_error,dyy_error,dzz_error\n";
        for (const DiffusionRow& row : rows_[i])
            text += csvRow(
                {row.time, row.value.x, row.value.y, row.value.z, row.error.x, row.error.y, row.error.z});
        writeFile(folder_ / (i == 0 ? "diffusion.csv" : fmt::format("diffusion-{}.csv", i)), text);
    }
}

Diffusion slopeOf(std::span<const DiffusionRow> rows) {
    const double end = rows.empty() ? 0 : rows.back().time;
    const std::span late(std::ranges::lower_bound(rows, end / 2, {}, &DiffusionRow::time), rows.end());
    if (late.size() < 2)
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
