#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/history_loops.hpp"
#include "sim/diagnostics/measurement.hpp"
#include "sim/io/csv.hpp"

namespace gyro {
namespace {

/// Follows each source's energy, its number in flight and its pitch-angle diffusion, and writes history.csv.
class HistoryLog final : public Diagnostic {
public:
    explicit HistoryLog(const RunContext& context)
        : stepper_(context.stepper),
          ranks_(context.ranks),
          folder_(context.folder),
          own_(stepper_.sources().size()) {
        for (std::size_t i = 0; i < own_.size(); ++i) {
            const Particles& source = *stepper_.sources()[i];
            if (std::isfinite(stepper_.scales().correlationLength) && !source.population().settings.recycle)
                keepCosines(source, own_[i]);
            if (context.resumed != nullptr && context.resumed->has(sectionOf(i)))
                own_[i].rows = context.resumed->list<Row>(sectionOf(i));
        }
        if (own_.front().rows.empty()) addRows(stepper_.time());
    }

    std::int64_t nextDue(RunStep last) const override { return last.nextOf(kMaxRows); }

    void record(RunStep step) override {
        if (step.isOneOf(kMaxRows)) addRows(stepper_.time());
    }

    void recordIdleSteps(RunStep last) override {
        for (std::int64_t row = last.index * kMaxRows / last.count + 1, before = last.index; row <= kMaxRows;
             ++row) {
            const std::int64_t step = (row * last.count + kMaxRows - 1) / kMaxRows;
            if (std::exchange(before, step) == step) continue;
            for (OfSource& own : own_) own.rows.push_back({stepper_.timeOfStep(step), {}});
        }
    }

    void save(ArchiveWriter& checkpoint) override {
        for (std::size_t i = 0; i < own_.size(); ++i) checkpoint.addRootList(sectionOf(i), own_[i].rows);
    }

    void write() override {
        for (std::size_t i = 0; i < own_.size() && ranks_.isRoot(); ++i) {
            const double restEnergy =
                stepper_.sources()[i]->population().species.restEnergy() / kElectronVolt;
            CsvColumns columns{{"t", {}}, {"confined", {}}, {"energy_ev", {}}, {"energy_spread_ev", {}}};
            if (own_[i].hasCosines) columns.insert(columns.end(), {{"d_mumu", {}}, {"d_mumu_error", {}}});
            for (const auto& [time, sums] : own_[i].rows) {
                const auto& [kinetic, pitch] = sums;
                const std::array values{time,
                                        kinetic.count,
                                        kinetic.count > 0 ? kinetic.mean() * restEnergy : NAN,
                                        kinetic.deviation() * restEnergy,
                                        pitch.mean(),
                                        pitch.error()};
                for (std::size_t column = 0; column < columns.size(); ++column)
                    columns[column].second.push_back(values.at(column));
            }
            writeFile(folder_ / (i == 0 ? "history.csv" : fmt::format("history-{}.csv", i)),
                      csvTable(columns));
        }
    }

private:
    static constexpr std::int64_t kMaxRows = 100;

    struct Row {
        double time;
        HistorySums sums;
    };
    static_assert(sizeof(Row) == 88, "Its bytes are a part of the checkpoint format.");

    struct OfSource {
        std::vector<Row> rows;
        bool hasCosines = false;
        Column<double> firstCosines;
        Reduction<HistorySums> reduction;
    };

    std::string sectionOf(std::size_t source) const {
        return stepper_.sources()[source]->population().sectionName("journal.history");
    }

    /// The starts are drawn again, so a checkpoint need not hold them.
    void keepCosines(const Particles& source, OfSource& own) const {
        constexpr std::size_t kBatch = 1 << 18;
        own.hasCosines = true;
        own.firstCosines = source.store().column<double>("history.first_cosine");
        for (std::size_t first = 0; first < source.count(); first += kBatch) {
            const ParticleStore starts =
                firstStartsOf(stepper_, source, first, std::min(kBatch, source.count() - first));
            forEach(
                stepper_.device(), starts.count(),
                KeepCosine{starts.view().u, stepper_.field().meanAxis(), own.firstCosines.data() + first});
            stepper_.device().finish();
        }
    }

    void addRows(double time) {
        for (std::size_t i = 0; i < own_.size(); ++i) {
            const Particles& source = *stepper_.sources()[i];
            const AddToHistory add{source.view(), own_[i].firstCosines.data(), stepper_.field().meanAxis(),
                                   time};
            own_[i].rows.push_back({time, sumOverSource(stepper_, source, ranks_, own_[i].reduction, add)});
        }
    }

    Stepper& stepper_;
    Communicator& ranks_;
    std::filesystem::path folder_;
    std::vector<OfSource> own_;
};

}  // namespace

DiagnosticType historyLog() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                return context.stepper.particleCount() > 0 ? std::make_unique<HistoryLog>(context) : nullptr;
            },
            {"history.csv", "history-#.csv"},
            std::nullopt};
}

}  // namespace gyro
