#include <nlohmann/json.hpp>

#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/flow_files.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/io/numbers.hpp"

namespace gyro {
namespace {

std::string frameName(std::size_t frame) {
    return fmt::format("flow-{:04}.vti", frame);
}

/// Follows a flow through a run, on the root.
class FlowLog final : public Diagnostic {
public:
    FlowLog(const RunContext& context, Flow& flow);

    void record(RunStep step) override;
    void save(ArchiveWriter& checkpoint) override;
    void summarise(std::span<const Moments> moments, nlohmann::ordered_json& summary) override;
    void write() override;

private:
    std::filesystem::path frameFile(std::size_t frame) const { return folder_ / frameName(frame); }

    Flow& flow_;
    std::filesystem::path folder_;
    std::int64_t frames_;
    double doneAtLastRow_ = 0;
    std::vector<FlowSample> rows_;
    std::vector<double> frameTimes_;
};

FlowLog::FlowLog(const RunContext& context, Flow& flow)
    : flow_(flow), folder_(context.folder), frames_(flow.settings().frames.value_or(flow.usualFrames())) {
    SectionReader* resumed = context.resumed;
    if (resumed == nullptr) {
        rows_.push_back(flow.observe());
        return;
    }
    rows_ = resumed->list<FlowSample>("journal.flow");
    if (rows_.empty()) resumed->refuse("journal.flow");
    for (const double done : resumed->list<double>("journal.flow_done")) doneAtLastRow_ = done;
    for (const double time : resumed->list<double>("journal.frames")) {
        OutputFile frame(frameFile(frameTimes_.size()));
        resumed->stream(frameName(frameTimes_.size()), [&](std::string_view bytes) { frame.write(bytes); });
        frame.commit();
        frameTimes_.push_back(time);
    }
}

void FlowLog::save(ArchiveWriter& checkpoint) {
    SectionWriter& archive = checkpoint.file();
    static_assert(sizeof(FlowSample) == 160);
    archive.add("journal.flow", bytesOf(rows_));
    archive.add("journal.flow_done", bytesOf(std::vector{doneAtLastRow_}));
    archive.add("journal.frames", bytesOf(frameTimes_));
    for (std::size_t frame = 0; frame < frameTimes_.size(); ++frame) {
        archive.begin(frameName(frame));
        std::ifstream file =
            atPlace(frameFile(frame).string(), [&] { return openForReading(frameFile(frame)); });
        for (std::string piece(kPieceBytes, ' '); file;)
            archive.write({piece.data(), bytesFrom(file)(piece)});
    }
}

void FlowLog::record(RunStep step) {
    const double done = step.done();
    const bool isNewRow = flow_.time() > rows_.back().time;
    if (isNewRow && (done == 1 || done - doneAtLastRow_ >= 4e-5)) {
        rows_.push_back(flow_.observe());
        doneAtLastRow_ = done;
    }
    const bool isNewFrame = frameTimes_.empty() || flow_.time() > frameTimes_.back();
    if (isNewFrame &&
        done * static_cast<double>(frames_) + 1e-9 >= static_cast<double>(frameTimes_.size() + 1)) {
        writeVtkImage(frameFile(frameTimes_.size()), flow_);
        frameTimes_.push_back(flow_.time());
    }
}

void FlowLog::write() {
    writeFinalFlow(folder_, flow_, rows_);

    std::string series =
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
    for (std::size_t frame = 0; frame < frameTimes_.size(); ++frame) {
        series +=
            fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", frameTimes_[frame], frameName(frame));
    }
    if (!frameTimes_.empty()) writeFile(folder_ / "flow.pvd", series + "</Collection>\n</VTKFile>\n");
}

void FlowLog::summarise(std::span<const Moments> /*moments*/, nlohmann::ordered_json& summary) {
    const FlowSample& end = flow_.observe();
    const FlowBox& box = flow_.setup().box;
    const Obstacle* obstacle = flow_.obstacle();
    summary["flow"] = {{"solid_cells", obstacle != nullptr ? obstacle->solidCells : 0},
                       {"steps", flow_.steps()},
                       {"time", end.time},
                       {"cell_size", box.cellSize},
                       {"low", {box.low.x, box.low.y, box.low.z}},
                       {"mass_error", end.massExcess}};
    if (obstacle != nullptr) {
        summary["flow"]["force"] = {end.force.x, end.force.y, end.force.z};
        summary["flow"]["frontal_area"] = obstacle->frontalArea;
    }
}

}  // namespace

DiagnosticType flowLog() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                Flow* flow = flowOf(context.stepper);
                return flow != nullptr && context.ranks.isRoot() ? std::make_unique<FlowLog>(context, *flow)
                                                                 : nullptr;
            },
            {"flow.csv", "velocity.npy", "magnetic.npy", "tracers.npy", "flow.pvd", "flow-#.vti"},
            std::nullopt};
}

}  // namespace gyro
