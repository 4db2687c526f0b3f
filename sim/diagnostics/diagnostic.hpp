#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/diagnostics/diagnostic_settings.hpp"
#include "sim/parallel/archives.hpp"
#include "sim/push/stepper.hpp"

namespace gyro {

/// What --orbits and --orbit-every ask for.
struct OrbitChoice {
    std::vector<std::int64_t> ids;
    std::optional<std::int64_t> every;
};

/// The only folder among the results.
inline constexpr const char* kSnapshotFolder = "snapshots";

/// What a diagnostic is built from. The references outlive it.
struct RunContext {
    Stepper& stepper;
    Communicator& ranks;
    std::filesystem::path folder;  ///< Where the results gather until they are whole.
    const DiagnosticSettings& settings;
    OrbitChoice orbits;
    /// The checkpoint of the run that goes on. It is null for a new run, and valid only in a constructor.
    SectionReader* resumed = nullptr;
    std::int64_t snapshots = 0;  ///< As in RunSettings.
};

/// One step of a run.
struct RunStep {
    std::int64_t index = 0;  ///< From 1.
    std::int64_t count = 0;

    double done() const { return static_cast<double>(index) / static_cast<double>(count); }

    /// The first later step that gets one of `rows` evenly spaced rows.
    std::int64_t nextOf(std::int64_t rows) const {
        return ((index * rows / count + 1) * count + rows - 1) / rows;
    }
    bool isOneOf(std::int64_t rows) const { return index * rows / count != (index - 1) * rows / count; }
};

/// Observes a run and writes results. It never changes the run. Every rank has one and makes the same calls.
class Diagnostic {
public:
    Diagnostic() = default;
    Diagnostic(const Diagnostic&) = delete;
    Diagnostic& operator=(const Diagnostic&) = delete;
    virtual ~Diagnostic() = default;

    /// The first step after `last` that record() must see. The steps up to there may be taken as one stride.
    virtual std::int64_t nextDue(RunStep last) const { return last.index + Stepper::kLongestStride; }
    /// Called after that step, and after any others at which a stride ends.
    virtual void record(RunStep /*step*/) {}
    /// Called once instead for all the steps after `last`, if nothing is left to move in them.
    virtual void recordIdleSteps(RunStep /*last*/) {}
    /// Adds all that it has recorded to a checkpoint. Its constructor reads that back.
    virtual void save(ArchiveWriter& /*checkpoint*/) {}

    /// Called at the end, before any file is written. `moments` are each source's. The root's summary is
    /// kept.
    virtual void summarise(std::span<const Moments> /*moments*/, nlohmann::ordered_json& /*summary*/) {}
    /// Where its results mean less than they seem to. It is called after summarise().
    virtual Words warnings() const { return {}; }
    /// False if this run gives it no file to write.
    virtual bool writesFiles() const { return true; }
    /// Writes its files. Only the root may create one.
    virtual void write() {}
};

struct DiagnosticType {
    /// Returns null where the scene has nothing for it to observe.
    std::unique_ptr<Diagnostic> (*make)(const RunContext&);
    /// The files that it may write. A # in a name stands for any number.
    Words files;
    std::optional<DiagnosticList> list;
};

/// Every kind of diagnostic, in the order in which they write.
std::span<const DiagnosticType> diagnosticTypes();

}  // namespace gyro
