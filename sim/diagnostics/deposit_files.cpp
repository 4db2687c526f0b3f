#include <nlohmann/json.hpp>

#include <numeric>

#include "sim/diagnostics/diagnostic.hpp"
#include "sim/emission/emission.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/npy.hpp"

namespace gyro {
namespace {

std::string pulsesCsv(std::span<const std::uint64_t> counts, const Resolution& resolution) {
    std::string text = "energy_ev,count\n";
    const std::vector<SpectrumBar> bars = barsOfChannels(counts);
    if (!resolution.resolution) {
        for (const auto& [energy, count] : bars) text += fmt::format("{},{:.0f}\n", energy, count);
        return text;
    }
    const auto [edges, blurred] = asMeasured(bars, resolution);
    for (std::size_t bin = 0; bin < blurred.size(); ++bin)
        text += csvRow({(edges[bin] + edges[bin + 1]) / 2, blurred[bin]});
    return text;
}

/// Writes the dose maps and the pulse heights. It comes after EmissionFiles, which brings the maps to the
/// root.
class DepositFiles final : public Diagnostic {
public:
    DepositFiles(const RunContext& context, const Emission& emission)
        : emission_(emission), ranks_(context.ranks), folder_(context.folder) {}

    void summarise(std::span<const Moments> /*moments*/, nlohmann::ordered_json& summary) override {
        warnings_.clear();
        for (std::size_t i = 0; i < doses().size(); ++i) {
            const std::vector<double> map = emission_.tallies().doses().read(i);
            const double deposited = std::accumulate(map.begin(), map.end(), 0.0);
            summary["doses"].push_back({{"name", doseName(doses(), i)}, {"deposited", deposited}});
            if (deposited == 0 && ranks_.isRoot())
                warnings_.push_back(fmt::format("dose.{} is empty: no energy was deposited in its box.", i));
        }
    }

    Words warnings() const override { return warnings_; }

    void write() override {
        const PulseHeights& pulses = emission_.pulseHeights();
        for (std::size_t slot = 0; const std::size_t region : pulses.regions()) {
            const std::vector<std::uint64_t> counts = ranks_.sum(pulses.read(slot++));
            if (ranks_.isRoot())
                writeFile(folder_ / fmt::format("pulses-{}.csv", region),
                          pulsesCsv(counts, emission_.inputs().regions[region]));
        }
        for (std::size_t i = 0; i < doses().size() && ranks_.isRoot(); ++i) {
            const Vec3<std::size_t> cells = vecCast<std::size_t>(doses()[i].cells);
            writeFile(folder_ / fmt::format("dose-{}.npy", i),
                      npyHeader("'<f8'", {cells.x, cells.y, cells.z})
                          .append(bytesOf(emission_.tallies().doses().read(i))));
        }
    }

private:
    const std::vector<DoseSettings>& doses() const { return emission_.inputs().doses; }

    const Emission& emission_;
    Communicator& ranks_;
    std::filesystem::path folder_;
    Words warnings_;
};

}  // namespace

DiagnosticType depositFiles() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                const Emission* emission = emissionOf(context.stepper);
                if (emission == nullptr ||
                    (emission->inputs().doses.empty() && emission->pulseHeights().regions().empty()))
                    return nullptr;
                return std::make_unique<DepositFiles>(context, *emission);
            },
            {"dose-#.npy", "pulses-#.csv"},
            std::nullopt};
}

}  // namespace gyro
