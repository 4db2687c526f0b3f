#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/flow_files.hpp"
#include "sim/diagnostics/measurement.hpp"
#include "sim/emission/emission.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/io/openpmd.hpp"

namespace gyro {
namespace {

/// openPMD allows letters, digits and the underscore. A name that is taken gets the source's number.
Words speciesNamesOf(const Sources& sources) {
    Words names;
    for (const std::shared_ptr<const Particles>& source : sources) {
        std::string name = sourceNameOf(source->population().settings);
        std::ranges::replace_if(name, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
        while (std::ranges::count(names, name) > 0) name += fmt::format("_{}", names.size());
        names.push_back(name);
    }
    return names;
}

/// Writes the particles in flight, the flow and the dose maps as an openPMD series. The root writes, and the
/// other ranks send it their shares.
class SnapshotSeries final : public Diagnostic {
public:
    explicit SnapshotSeries(const RunContext& context)
        : stepper_(context.stepper),
          ranks_(context.ranks),
          folder_(context.folder),
          wanted_(context.snapshots) {
        if (!hasOpenPmd())
            throw InputError(
                "run.snapshots: this build has no openPMD. Install openPMD-api, and build again.");
        if (ranks_.isRoot()) std::filesystem::create_directory(folder_ / kSnapshotFolder);
        if (context.resumed == nullptr || !context.resumed->has(kSection)) return;
        steps_ = context.resumed->list<std::int64_t>(kSection);
        for (const std::int64_t step : steps_) {
            if (ranks_.isRoot()) context.resumed->extract(nameOf(step), folder_ / nameOf(step));
        }
    }

    std::int64_t nextDue(RunStep last) const override { return last.nextOf(wanted_); }

    void record(RunStep step) override {
        if (step.isOneOf(wanted_)) take(step.index, stepper_.time());
    }

    void recordIdleSteps(RunStep last) override {
        while ((last.index = nextDue(last)) <= last.count) take(last.index, stepper_.timeOfStep(last.index));
    }

    void save(ArchiveWriter& checkpoint) override {
        checkpoint.addRootList(kSection, steps_);
        for (const std::int64_t step : steps_) {
            if (ranks_.isRoot()) checkpoint.file().addFile(nameOf(step), folder_ / nameOf(step));
        }
    }

    Words warnings() const override {
        if (wanted_ <= stepper_.scales().steps) return {};
        return {fmt::format("run.snapshots: the run has only {}, and so as many snapshots.",
                            formatCount(stepper_.scales().steps, "step"))};
    }

private:
    static constexpr const char* kSection = "journal.snapshots";

    static std::string nameOf(std::int64_t step) {
        return fmt::format("{}/data_{}.h5", kSnapshotFolder, step);
    }

    void take(std::int64_t step, double time) {
        // An edit that lengthens the step numbers the steps anew, but a series' iterations must rise.
        if (!steps_.empty()) step = std::max(step, steps_.back() + 1);
        std::unique_ptr<OpenPmdWriter> file;
        if (ranks_.isRoot())
            file = std::make_unique<OpenPmdWriter>(folder_ / kSnapshotFolder / "data_%T.h5", step, time,
                                                   stepper_.timeOfStep(1));
        const Words names = speciesNamesOf(stepper_.sources());
        const std::vector<Moments> moments = meter_.measure(stepper_, ranks_);
        for (std::size_t i = 0; i < names.size(); ++i) {
            const Particles& source = *stepper_.sources()[i];
            if (!source.population().key.empty())
                addSpecies(file.get(), names[i], source, static_cast<std::size_t>(moments[i].flying()));
        }
        if (Flow* flow = flowOf(stepper_); flow != nullptr && (ranks_.isRoot() || flow->slab().isSplit))
            addFlowMeshes(file.get(), *flow);
        if (Emission* emission = emissionOf(stepper_)) addDoses(file.get(), *emission);
        if (file) file->close();
        steps_.push_back(step);
    }

    void addSpecies(OpenPmdWriter* file, const std::string& name, const Particles& source,
                    std::size_t flying) const {
        constexpr std::size_t kBatch = 1 << 16;
        const Species& species = source.population().species;
        if (file != nullptr)
            file->beginSpecies(name, flying, species.isPhoton() ? 0 : species.mass, species.charge);
        ranks_.collect(
            [&](const ByteSink& send) {
                for (std::size_t first = 0; first < source.count(); first += kBatch) {
                    std::vector<OpenPmdWriter::Particle> batch;
                    for (const ParticleRecord& own :
                         source.read(first, std::min(kBatch, source.count() - first))) {
                        if (own.status == static_cast<std::int32_t>(Status::Flying))
                            batch.push_back({own.x, own.u * (species.mass * kLightSpeed),
                                             static_cast<std::uint64_t>(own.id)});
                    }
                    if (!batch.empty()) send(bytesOf(batch));
                }
            },
            [&](std::string_view bytes) {
                file->append(Communicator::listOf<OpenPmdWriter::Particle>(bytes));
            });
    }

    void addDoses(OpenPmdWriter* file, Emission& emission) const {
        const std::vector<DoseSettings>& doses = emission.inputs().doses;
        if (!doses.empty() && !ranks_.isAlone())
            emission.exchangeCounts([&](const std::string& /*name*/, std::vector<std::uint64_t>& counts) {
                counts = ranks_.sum(std::move(counts));
            });
        for (std::size_t i = 0; i < doses.size() && file != nullptr; ++i) {
            const DoseSettings& dose = doses[i];
            file->beginMesh(fmt::format("dose_{}", i),
                            {vecCast<int>(dose.cells), dose.center - dose.size / 2,
                             scaled(dose.size, reciprocal(dose.cells)), false},
                            false, {2, 1, -2, 0}, 1);
            const std::vector<double> joules = emission.tallies().doses().read(i);
            const auto plane = static_cast<std::size_t>(dose.cells.y * dose.cells.z);
            for (std::size_t first = 0; first < joules.size(); first += plane)
                file->append(std::span(joules).subspan(first, plane));
        }
    }

    Stepper& stepper_;
    Communicator& ranks_;
    std::filesystem::path folder_;
    std::int64_t wanted_;
    MomentsMeter meter_;
    std::vector<std::int64_t> steps_;  ///< That have a file.
};

}  // namespace

DiagnosticType snapshotSeries() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                return context.snapshots > 0 ? std::make_unique<SnapshotSeries>(context) : nullptr;
            },
            {fmt::format("{}/data_#.h5", kSnapshotFolder)},
            std::nullopt};
}

}  // namespace gyro
