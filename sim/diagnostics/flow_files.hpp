#pragma once

#include <filesystem>

#include "sim/flow/flow.hpp"
#include "sim/io/section_file.hpp"

namespace gyro {

/// Follows a flow through a run, and writes its results.
class FlowLog {
public:
    /// Takes the first row, or what `resumed` holds, which may be null.
    FlowLog(Flow& flow, const FlowSettings& settings, std::filesystem::path folder, SectionReader* resumed);
    FlowLog(const FlowLog&) = delete;
    FlowLog& operator=(const FlowLog&) = delete;
    ~FlowLog();

    /// Call after each step of the run. `done` runs from 0 to 1.
    void record(double done);

    void save(SectionWriter& archive) const;

    /// Writes flow.csv, velocity.npy and their like, and gives the VTK frames their names.
    void commit();

private:
    std::filesystem::path pendingFrame(std::size_t frame) const;

    Flow& flow_;
    std::filesystem::path folder_;
    std::int64_t frames_;
    double doneAtLastRow_ = 0;
    std::vector<FlowSample> rows_;
    std::vector<double> frameTimes_;
};

/// A VTK image file with a point at each cell's centre, in the flow's own units.
void writeVtkImage(const std::filesystem::path& file, Flow& flow);

}  // namespace gyro
