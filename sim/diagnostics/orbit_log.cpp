#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/orbits.hpp"

namespace gyro {
namespace {

struct OrbitSettings {
    std::int64_t id = 0;

    bool operator==(const OrbitSettings&) const = default;
};

const Keys<OrbitSettings>& orbitKeys() {
    static const Keys<OrbitSettings> declared = [] {
        Keys<OrbitSettings> keys(Effect::Live, Role::Method);
        keys.add("id", "Particle", &OrbitSettings::id)
            .within(0, 1e18)
            .help("The id of a particle whose every step simulate writes to orbits.csv, as --orbits does.");
        return keys;
    }();
    return declared;
}

/// Follows chosen particles through a run, and writes orbits.csv.
class OrbitLog final : public Diagnostic {
public:
    explicit OrbitLog(const RunContext& context)
        : stepper_(context.stepper), ranks_(context.ranks), folder_(context.folder) {
        static_assert(sizeof(OrbitPoint) == 72, "Its bytes are a part of the checkpoint format.");
        if (context.resumed != nullptr) {
            followed_ = context.resumed->list<std::int64_t>("journal.followed");
            if (ranks_.isRoot()) points_ = context.resumed->list<OrbitPoint>("journal.orbits");
        }
        for (const std::int64_t id : context.orbitIds) follow(id, "--orbits");
        for (std::size_t i = 0; const OrbitSettings& orbit : context.settings.items<OrbitSettings>("orbit"))
            follow(orbit.id, fmt::format("orbit.{}.id", i++));
    }

    void record(RunStep /*step*/) override { recordOrbits(stepper_, followed_, points_); }

    /// The particles stand still, and still get a row for each step. Past a million such rows, only the last
    /// does.
    void recordIdleSteps(RunStep last) override {
        std::vector<OrbitPoint> resting;
        recordOrbits(stepper_, followed_, resting);
        if (resting.empty()) return;
        const bool areFew = last.count - last.index <= 1'000'000 / std::ssize(followed_);
        for (std::int64_t step = areFew ? last.index + 1 : last.count; step <= last.count; ++step) {
            for (const OrbitPoint& point : resting)
                points_.push_back({stepper_.timeOfStep(step), point.particle});
        }
    }

    void save(ArchiveWriter& checkpoint) override {
        checkpoint.addRootList("journal.followed", followed_);
        checkpoint.addList("journal.orbits", points_);
    }

    void write() override {
        std::vector<OrbitPoint> all = ranks_.gather(points_);
        if (!all.empty()) writeOrbits(folder_ / "orbits.csv", std::move(all));
    }

private:
    void follow(std::int64_t id, const std::string& place) {
        checkOrbitIds(stepper_, {&id, 1}, place);
        if (std::ranges::count(followed_, id) > 0) return;
        followed_.push_back(id);
        recordOrbits(stepper_, {&id, 1}, points_);
    }

    Stepper& stepper_;
    Communicator& ranks_;
    std::filesystem::path folder_;
    std::vector<std::int64_t> followed_;
    std::vector<OrbitPoint> points_;  ///< This rank's. The root also has all from before a checkpoint.
};

}  // namespace

DiagnosticType orbitLog() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                return std::make_unique<OrbitLog>(context);
            },
            {"orbits.csv"},
            DiagnosticList::of("orbit", orbitKeys())};
}

}  // namespace gyro
