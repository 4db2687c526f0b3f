#include "sim/diagnostics/particle_files.hpp"

#include <nlohmann/json.hpp>

#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/measurement.hpp"
#include "sim/io/npy.hpp"

namespace gyro {
namespace {

void appendRow(std::string& rows, ParticleRecord record, const Population& source, double time) {
    record.u = record.u * source.species.momentumInFiles();
    static_assert(sizeof(ParticleRecord) == 64);
    const auto append = [&](const auto& value) {
        rows.append(reinterpret_cast<const char*>(&value), sizeof value);
    };
    append(record);
    append(static_cast<std::int32_t>(source.index));
    append(time);
}

nlohmann::ordered_json sourceSummary(const Population& population, const SourceScales& scales,
                                     const Moments& moments) {
    const auto mean = [](const Tally& tally) { return tally.count > 0 ? tally.mean() : NAN; };
    return {{"name", sourceNameOf(population.settings)},
            {"mass", population.species.isPhoton() ? 0 : population.species.mass},
            {"charge", population.species.charge},
            {"first_id", population.firstId},
            {"count", population.count},
            {"flying", static_cast<std::int64_t>(moments.flying())},
            {"energy_drift", moments.drift.mean()},
            {"field", scales.field},
            {"gyro_radius", scales.gyroRadius},
            {"gyro_period", scales.gyroPeriod},
            {"dxx", mean(moments.diffusion[0])},
            {"dyy", mean(moments.diffusion[1])},
            {"dzz", mean(moments.diffusion[2])},
            {"d_parallel", mean(moments.parallel)},
            {"d_perpendicular", mean(moments.across)}};
}

/// Writes every particle at its release and at the end, and the figures of each source.
class ParticleFiles final : public Diagnostic {
public:
    explicit ParticleFiles(const RunContext& context)
        : stepper_(context.stepper), ranks_(context.ranks), folder_(context.folder) {}

    void summarise(std::span<const Moments> moments, nlohmann::ordered_json& summary) override {
        const Moments all = pooled(stepper_.sources(), moments);
        const Scales& scales = stepper_.scales();
        summary["particles"] = {{"count", stepper_.particleCount()},
                                {"flying", static_cast<std::int64_t>(all.flying())},
                                {"energy_drift", all.drift.mean()}};
        summary["scales"] = {{"field", scales.first().field},
                             {"gyro_radius", scales.first().gyroRadius},
                             {"gyro_period", scales.first().gyroPeriod},
                             {"correlation_length", scales.correlationLength}};
        summary["sources"] = nlohmann::ordered_json::array();
        for (std::size_t i = 0; i < moments.size(); ++i) {
            const Population& population = stepper_.sources()[i]->population();
            if (!population.key.empty())
                summary["sources"].push_back(sourceSummary(population, scales.sources[i], moments[i]));
        }
    }

    void write() override {
        writeTable("initial.npy", &ParticleFiles::initialRows);
        writeTable("particles.npy", &ParticleFiles::finalRows);
    }

private:
    using Rows = std::string (ParticleFiles::*)(const Particles&, std::size_t first, std::size_t count) const;

    /// The starts are drawn again, so they take no memory during the run and need no place in a checkpoint.
    std::string initialRows(const Particles& source, std::size_t first, std::size_t count) const {
        const Population& population = source.population();
        const ParticleStore starts = firstStartsOf(stepper_, source, first, count);
        const std::vector<Birth> births = starts.births().read(0, count);
        std::string rows;
        for (std::size_t i = 0;
             ParticleRecord record : starts.read(0, count, population.localIds().first + first)) {
            record.status = static_cast<std::int32_t>(Status::Flying);
            appendRow(rows, record, population, births[i++].time);
        }
        return rows;
    }

    std::string finalRows(const Particles& source, std::size_t first, std::size_t count) const {
        return presentRowsOf(stepper_, source, first, count);
    }

    void writeTable(const char* name, Rows rowsOf) const {
        constexpr std::size_t kBatch = 1 << 16;
        const auto file = ranks_.isRoot() ? std::make_unique<OutputFile>(folder_ / name) : nullptr;
        if (file) file->write(npyHeader(kParticleColumns, {stepper_.particleCount()}));
        for (const std::shared_ptr<const Particles>& source : stepper_.sources()) {
            ranks_.collect(
                [&](const ByteSink& send) {
                    for (std::size_t first = 0; first < source->count(); first += kBatch)
                        send((this->*rowsOf)(*source, first, std::min(kBatch, source->count() - first)));
                },
                [&](std::string_view bytes) { file->write(bytes); });
        }
        if (file) file->commit();
    }

    Stepper& stepper_;
    Communicator& ranks_;
    std::filesystem::path folder_;
};

}  // namespace

std::string presentRowsOf(const Stepper& stepper, const Particles& source, std::size_t first,
                          std::size_t count) {
    const std::vector<double> endTimes = source.store().endTimes().read(first, count);
    std::string rows;
    for (std::size_t i = 0; const ParticleRecord& record : source.read(first, count)) {
        appendRow(rows, record, source.population(),
                  hasEnded(static_cast<Status>(record.status)) ? endTimes[i] : stepper.time());
        ++i;
    }
    return rows;
}

DiagnosticType particleFiles() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                return std::make_unique<ParticleFiles>(context);
            },
            {"particles.npy", "initial.npy"},
            std::nullopt};
}

}  // namespace gyro
