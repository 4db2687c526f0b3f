#include <nlohmann/json.hpp>

#include "sim/diagnostics/diagnostic.hpp"

namespace gyro {
namespace {

nlohmann::ordered_json tableSummary(const TableReport& table) {
    const Int3 nodes = table.shape.nodes;
    nlohmann::ordered_json summary{{"cells", {nodes.x, nodes.y, nodes.z}}, {"bytes", table.bytes}};
    if (table.bands.empty())
        summary.update({{"rms", table.statistics.rms}, {"divergence", table.statistics.divergence}});
    if (table.filterError) summary["filter_error"] = *table.filterError;
    for (const BandReport& band : table.bands) {
        summary["bands"].push_back({{"shortest", band.shortest},
                                    {"longest", band.longest},
                                    {"modes", band.modes},
                                    {"spacing", band.spacing},
                                    {"power_kept", band.powerKept},
                                    {"error", band.error},
                                    {"divergence", band.divergence},
                                    {"shift", band.shift}});
    }
    return summary;
}

/// Writes the modes exactly as they were used, and what was measured of each table.
class FieldFiles final : public Diagnostic {
public:
    explicit FieldFiles(const RunContext& context)
        : field_(context.stepper.field()), folder_(context.folder) {}

    void summarise(std::span<const Moments> /*moments*/, nlohmann::ordered_json& summary) override {
        if (const Table* table = field_.table()) summary["table"] = tableSummary(*table->report());
        for (const TableField* part : field_.tables()) {
            if (part->table() != field_.table())
                summary["tables"][part->key()] = tableSummary(*part->table()->report());
        }
    }

    void write() override {
        writeModes(folder_ / "modes.csv", field_.modes()->used);
        if (const Table* table = field_.bakedTable(); table != nullptr && !table->bake()->closedForms)
            writeModes(folder_ / "baked_modes.csv", table->bake()->bakedModes());
    }

private:
    const Field& field_;
    std::filesystem::path folder_;
};

}  // namespace

DiagnosticType fieldFiles() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                return context.ranks.isRoot() ? std::make_unique<FieldFiles>(context) : nullptr;
            },
            {"modes.csv", "baked_modes.csv"},
            std::nullopt};
}

}  // namespace gyro
