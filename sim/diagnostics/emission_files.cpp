#include "sim/emission/emission.hpp"

#include <nlohmann/json.hpp>

#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/spectrum_files.hpp"
#include "sim/diagnostics/weighted_count.hpp"
#include "sim/io/npy.hpp"

namespace gyro {
namespace {

std::string linesCsv(const EmissionTotals& totals) {
    std::string text = "line,name,energy_ev,count\n";
    for (std::size_t number = 0; const LineTotal& line : totals.lines)
        text += fmt::format("{},{},{},{}\n", number++, line.name, line.energy,
                            weightedCount(line.count, totals.forcing).dump());
    return text;
}

std::string yieldsCsv(const EmissionTotals& totals) {
    std::size_t end = totals.yields.size();
    while (end > 1 && totals.yields[end - 1] == 0) --end;
    std::string text = "least,most,primaries\n";
    for (std::size_t bin = 0; bin < end; ++bin) {
        text += fmt::format("{},{},{}\n", minYieldIn(bin) * totals.weight,
                            (minYieldIn(bin + 1) - 1) * totals.weight, totals.yields[bin]);
    }
    return text;
}

nlohmann::ordered_json regionsSummary(const std::vector<RegionSettings>& regions,
                                      const EmissionTotals& totals) {
    auto list = nlohmann::ordered_json::array();
    for (const RegionTotals& region : totals.regions) {
        auto byProcess = nlohmann::ordered_json::object();
        for (std::size_t i = 0; i < kProcesses; ++i)
            byProcess[nameOf(static_cast<Process>(i))] = weightedCount(region.byProcess[i], totals.forcing);
        list.push_back({{"name", regionName(regions, list.size())},
                        {"path_length", region.path},
                        {"deposited", region.deposited},
                        {"radiated", region.radiated},
                        {"secondaries", weightedCount(region.secondaries, totals.forcing)},
                        {"by_process", byProcess}});
    }
    return list;
}

/// Writes the tallies of what the regions emitted. summary.json has its entries in a scene without regions
/// too.
class EmissionFiles final : public Diagnostic {
public:
    explicit EmissionFiles(const RunContext& context)
        : emission_(emissionOf(context.stepper)), ranks_(context.ranks), folder_(context.folder) {}

    void summarise(std::span<const Moments> /*moments*/, nlohmann::ordered_json& summary) override {
        if (emission_ != nullptr) poolTotals();
        summary["emission"] = {{"secondaries", weightedCount(totals_.secondaries(), totals_.forcing)},
                               {"checksum", fmt::format("{:016x}", totals_.checksum)},
                               {"records", totals_.records},
                               {"weight", totals_.weight}};
        summary["regions"] = nlohmann::ordered_json::array();
        if (emission_ == nullptr) return;
        const auto [low, high] = emission_->matter().view().bounds;
        summary["emission"]["map"] = {{"low", {low.x, low.y, low.z}}, {"high", {high.x, high.y, high.z}}};
        if (emission_->inputs().settings.follow) summary["emission"]["escaped"] = totals_.escaped;
        summary["regions"] = regionsSummary(emission_->inputs().regions, totals_);
    }

    Words warnings() const override {
        const auto isUnreached = [](const RegionTotals& region) { return region.path == 0; };
        if (emission_ == nullptr || !std::ranges::all_of(totals_.regions, isUnreached)) return {};
        return {
            "no particle has reached a region, so the tallies are empty. Lengthen run.duration, or check "
            "where the source points."};
    }

    bool writesFiles() const override { return emission_ != nullptr; }

    void write() override {
        if (emission_ == nullptr || !ranks_.isRoot()) return;
        writeSpectra(folder_, totals_.spectrum, totals_.forcing);
        writeFile(folder_ / "lines.csv", linesCsv(totals_));
        writeFile(folder_ / "yields.csv", yieldsCsv(totals_));
        const std::size_t side = emission_->tallies().grid().side;
        OutputFile map(folder_ / "emission_map.npy");
        map.write(npyHeader(totals_.forcing == 1 ? "'<u8'" : "'<f8'", {side, side, side}));
        std::vector<std::uint64_t> counts = emission_->tallies().map();
        if (totals_.forcing > 1)
            std::ranges::transform(counts, counts.begin(),
                                   [this](std::uint64_t count) { return bitsOf(totals_.photons(count)); });
        map.write(bytesOf(counts));
        map.commit();
    }

private:
    /// Moves all ranks' counts to the root.
    void poolTotals() {
        emission_->exchangeCounts([this](const std::string& /*name*/, std::vector<std::uint64_t>& counts) {
            counts = ranks_.sum(std::move(counts));
        });
        totals_ = emission_->totals();
        totals_.yields = ranks_.sum(std::move(totals_.yields));
    }

    Emission* emission_;
    Communicator& ranks_;
    std::filesystem::path folder_;
    EmissionTotals totals_;
};

}  // namespace

DiagnosticType emissionFiles() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                return std::make_unique<EmissionFiles>(context);
            },
            {"spectrum.csv", "spectrum.msa", "light.msa", "xray.msa", "lines.csv", "yields.csv",
             "emission_map.npy"},
            std::nullopt};
}

}  // namespace gyro
