#include <nlohmann/json.hpp>

#include <map>

#include "sim/detect/crossings.hpp"
#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/row_spool.hpp"
#include "sim/diagnostics/weighted_count.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/npy.hpp"

namespace gyro {
namespace {

constexpr std::string_view kHitColumns =
    "[('id', '<i8'), ('source', '<i4'), ('generation', '<i4'), ('pdg', '<i4'), ('t', '<f8'), ('x', '<f8'), "
    "('y', '<f8'), "
    "('z', '<f8'), ('dx', '<f8'), ('dy', '<f8'), ('dz', '<f8'), ('energy', '<f8'), ('weight', '<f8')]";

std::string rowOf(const Hit& hit) {
    std::string row;
    const auto append = [&](const auto&... values) {
        (row.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    };
    append(hit.id, hit.source, hit.generation, hit.pdg, hit.time, hit.x, hit.direction, hit.energy,
           hit.weight);
    return row;
}

std::string histogramCsv(const Histogram& histogram, std::string_view unit) {
    std::string text = fmt::format("low_{0},high_{0},count\n", unit);
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin)
        text += csvRow({histogram.edges[bin], histogram.edges[bin + 1], histogram.counts[bin]});
    return text;
}

/// Writes what each detector has counted. summary.json has the list in a scene without detectors too.
class DetectorFiles final : public Diagnostic {
public:
    explicit DetectorFiles(const RunContext& context)
        : stepper_(context.stepper),
          ranks_(context.ranks),
          folder_(context.folder),
          crossings_(stepper_.find<Crossings>()) {
        static_assert(sizeof(Hit) == 104, "Its bytes are a part of the checkpoint format.");
        for (std::size_t i = 0; i < count(); ++i) {
            if (!crossings_->detectors()[i].records) continue;
            RowSpool<Hit>& spool =
                spools_.try_emplace(i, folder_ / fmt::format("hits-{}.spool", i), ranks_).first->second;
            if (context.resumed != nullptr) spool.restore(*context.resumed, sectionOf(i));
        }
        if (spools_.empty()) return;
        listener_ = std::make_shared<HitListener::element_type>([this](const std::vector<Hit>& hits) {
            std::map<std::size_t, std::vector<Hit>> byDetector;
            for (const Hit& hit : hits) byDetector[static_cast<std::size_t>(hit.detector)].push_back(hit);
            for (const auto& [detector, own] : byDetector) {
                if (spools_.contains(detector)) spools_.at(detector).append(own);
            }
        });
        crossings_->setListener(listener_);
    }

    void save(ArchiveWriter& checkpoint) override {
        for (auto& [detector, spool] : spools_) spool.save(checkpoint, sectionOf(detector));
    }

    void summarise(std::span<const Moments> /*moments*/, nlohmann::ordered_json& summary) override {
        summary["detectors"] = nlohmann::ordered_json::array();
        if (count() == 0) return;
        crossings_->tallies().exchangeCounts(
            [this](std::vector<std::uint64_t>& counts) { counts = ranks_.sum(std::move(counts)); });
        for (std::size_t i = 0; i < count(); ++i) {
            const DetectorReading reading = crossings_->tallies().read(i);
            summary["detectors"].push_back({{"name", detectorName(crossings_->detectors(), i)},
                                            {"count", weightedCount(reading.count)},
                                            {"mean_energy_ev", reading.meanEnergy},
                                            {"mean_time_of_flight", reading.meanTime}});
        }
    }

    bool writesFiles() const override { return count() > 0; }

    void write() override {
        for (auto& [detector, spool] : spools_) writeHits(detector, spool);
        for (std::size_t i = 0; i < count() && ranks_.isRoot(); ++i) {
            const DetectorReading reading = crossings_->tallies().read(i);
            const Vec3<std::size_t> sides = vecCast<std::size_t>(reading.pixels);
            writeFile(folder_ / fmt::format("image-{}.npy", i),
                      npyHeader("'<f8'", {sides.x, sides.y}).append(bytesOf(reading.image)));
            writeFile(folder_ / fmt::format("energies-{}.csv", i), histogramCsv(reading.energies, "ev"));
            writeFile(folder_ / fmt::format("times-{}.csv", i), histogramCsv(reading.times, "s"));
        }
    }

private:
    std::size_t count() const { return crossings_ != nullptr ? crossings_->detectors().size() : 0; }
    static std::string sectionOf(std::size_t detector) { return fmt::format("journal.hits.{}", detector); }

    void writeHits(std::size_t detector, RowSpool<Hit>& spool) const {
        const std::size_t rows = spool.gather();
        if (!ranks_.isRoot()) return;
        OutputFile file(folder_ / fmt::format("hits-{}.npy", detector));
        file.write(npyHeader(kHitColumns, {rows}));
        // A primary's hits come in no fixed order once secondaries are followed, so they are sorted.
        constexpr std::size_t kMaxHeld = 1 << 20;
        std::vector<Hit> held;
        const auto flush = [&] {
            std::ranges::sort(held, {}, [](const Hit& hit) {
                return std::tuple(hit.time, hit.generation, hit.energy, hit.x.x, hit.x.y, hit.x.z);
            });
            for (const Hit& hit : held) file.write(rowOf(hit));
            held.clear();
        };
        spool.forEachById(stepper_.particleCount(), [&](const Hit& hit) {
            if (!held.empty() && (held.back().id != hit.id || held.size() == kMaxHeld)) flush();
            held.push_back(hit);
        });
        flush();
        file.commit();
    }

    Stepper& stepper_;
    Communicator& ranks_;
    std::filesystem::path folder_;
    Crossings* crossings_;
    std::map<std::size_t, RowSpool<Hit>> spools_;  ///< By detector.
    HitListener listener_;
};

}  // namespace

DiagnosticType detectorFiles() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                return std::make_unique<DetectorFiles>(context);
            },
            {"hits-#.npy", "image-#.npy", "energies-#.csv", "times-#.csv"},
            std::nullopt};
}

}  // namespace gyro
