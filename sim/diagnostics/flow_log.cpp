#include <nlohmann/json.hpp>

#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/flow_files.hpp"
#include "sim/diagnostics/flow_tables.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/io/numbers.hpp"

namespace gyro {
namespace {

std::string frameName(std::size_t frame) {
    return fmt::format("flow-{:04}.vti", frame);
}

/// A row as the first release stored it, and what has been added to it since.
constexpr std::size_t kFirstBytes = 160, kLaterBytes = sizeof(FlowSample) - kFirstBytes;

/// Follows a flow through a run, on each rank that holds a slab of it. The root writes the files.
class FlowLog final : public Diagnostic {
public:
    FlowLog(const RunContext& context, Flow& flow);

    std::int64_t nextDue(RunStep last) const override { return last.index + 1; }
    void record(RunStep step) override;
    void save(ArchiveWriter& checkpoint) override;
    void summarise(std::span<const Moments> moments, nlohmann::ordered_json& summary) override;
    void write() override;

private:
    std::filesystem::path frameFile(std::size_t frame) const { return folder_ / frameName(frame); }

    void addRow();
    void restoreRows(SectionReader& resumed);

    Flow& flow_;
    std::filesystem::path folder_;
    std::int64_t frames_;
    double doneAtLastRow_ = 0;
    std::vector<FlowSample> rows_;
    std::vector<Node> probes_;
    std::vector<double> frameTimes_;
};

FlowLog::FlowLog(const RunContext& context, Flow& flow)
    : flow_(flow), folder_(context.folder), frames_(flow.settings().frames.value_or(flow.usualFrames())) {
    SectionReader* resumed = context.resumed;
    if (resumed == nullptr) {
        addRow();
        return;
    }
    restoreRows(*resumed);
    for (const double done : resumed->list<double>("journal.flow_done")) doneAtLastRow_ = done;
    for (const double time : resumed->list<double>("journal.frames")) {
        frameTimes_.push_back(time);
        if (flow.ranks().isRoot())
            resumed->extract(frameName(frameTimes_.size() - 1), frameFile(frameTimes_.size() - 1));
    }
}

void FlowLog::addRow() {
    rows_.push_back(flow_.observe());
    if (!flow_.settings().probes.empty()) std::ranges::copy(flow_.readProbes(), std::back_inserter(probes_));
}

void FlowLog::restoreRows(SectionReader& resumed) {
    const std::string first = resumed.text("journal.flow");
    rows_.resize(first.size() / kFirstBytes);
    const bool hasLoads = resumed.has("journal.flow_loads");
    const std::string later = hasLoads ? resumed.text("journal.flow_loads") : "";
    if (rows_.empty() || (hasLoads && later.size() != rows_.size() * kLaterBytes))
        resumed.refuse("journal.flow");
    const double area = flow_.obstacle() != nullptr ? flow_.obstacle()->referenceArea : 1;
    for (std::size_t i = 0; FlowSample& row : rows_) {
        auto* bytes = reinterpret_cast<char*>(&row);
        first.copy(bytes, kFirstBytes, i * kFirstBytes);
        row.torque = {NAN, NAN, NAN};
        row.cd = 2 * row.force.x / area;
        row.cl = 2 * row.force.y / area;
        if (hasLoads) later.copy(bytes + kFirstBytes, kLaterBytes, i * kLaterBytes);
        ++i;
    }
    if (hasLoads) probes_ = resumed.list<Node>("journal.probes");
    if (probes_.size() != rows_.size() * flow_.settings().probes.size()) resumed.refuse("journal.probes");
}

void FlowLog::save(ArchiveWriter& checkpoint) {
    if (!flow_.ranks().isRoot()) return;
    SectionWriter& archive = checkpoint.file();
    static_assert(offsetof(FlowSample, torque) == kFirstBytes);
    std::string first;
    std::string later;
    for (const FlowSample& row : rows_) {
        first.append(reinterpret_cast<const char*>(&row), kFirstBytes);
        later.append(reinterpret_cast<const char*>(&row) + kFirstBytes, kLaterBytes);
    }
    archive.add("journal.flow", first);
    archive.add("journal.flow_loads", later);
    archive.add("journal.probes", bytesOf(probes_));
    archive.add("journal.flow_done", bytesOf(std::vector{doneAtLastRow_}));
    archive.add("journal.frames", bytesOf(frameTimes_));
    for (std::size_t frame = 0; frame < frameTimes_.size(); ++frame)
        archive.addFile(frameName(frame), frameFile(frame));
}

void FlowLog::record(RunStep step) {
    const double done = step.done();
    const bool isNewRow = flow_.time() > rows_.back().time;
    if (isNewRow && (done == 1 || done - doneAtLastRow_ >= 4e-5)) {
        addRow();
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
    writeFinalFlow(folder_, flow_);
    if (!flow_.ranks().isRoot()) return;
    writeFile(folder_ / "flow.csv", flowCsv(flow_, rows_));
    if (!probes_.empty()) writeFile(folder_ / "probes.csv", probesCsv(flow_, rows_, probes_));

    std::string series =
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
    for (std::size_t frame = 0; frame < frameTimes_.size(); ++frame) {
        series += fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n",
                              frameTimes_[frame] * ResultUnits::of(flow_).time, frameName(frame));
    }
    if (!frameTimes_.empty()) writeFile(folder_ / "flow.pvd", series + "</Collection>\n</VTKFile>\n");
}

void FlowLog::summarise(std::span<const Moments> /*moments*/, nlohmann::ordered_json& summary) {
    summary["flow"] = flowSummary(flow_, flow_.observe(), rows_);
}

}  // namespace

DiagnosticType flowLog() {
    return {
        [](const RunContext& context) -> std::unique_ptr<Diagnostic> {
            Flow* flow = flowOf(context.stepper);
            return flow != nullptr && (context.ranks.isRoot() || flow->slab().isSplit)
                       ? std::make_unique<FlowLog>(context, *flow)
                       : nullptr;
        },
        {"flow.csv", "probes.csv", "velocity.npy", "magnetic.npy", "tracers.npy", "flow.pvd", "flow-#.vti"},
        std::nullopt};
}

}  // namespace gyro
