#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/orbits.hpp"
#include "sim/diagnostics/row_spool.hpp"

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
        : stepper_(context.stepper),
          ranks_(context.ranks),
          folder_(context.folder),
          spool_(folder_ / "orbits.spool", ranks_) {
        static_assert(sizeof(OrbitPoint) == 72, "Its bytes are a part of the checkpoint format.");
        if (SectionReader* resumed = context.resumed) {
            followed_ = resumed->list<std::int64_t>("journal.followed");
            std::ranges::sort(followed_);
            spool_.restore(*resumed, "journal.orbits");
            for (const std::int64_t every : resumed->has(kEverySection)
                                                ? resumed->list<std::int64_t>(kEverySection)
                                                : std::vector<std::int64_t>())
                every_ = std::max(every, std::int64_t{1});
        }
        every_ = context.orbits.every.value_or(every_);
        std::vector<std::int64_t> wanted = context.orbits.ids;
        for (std::size_t i = 0; const OrbitSettings& orbit : context.settings.items<OrbitSettings>("orbit")) {
            checkOrbitId(stepper_, orbit.id, fmt::format("orbit.{}.id", i++));
            wanted.push_back(orbit.id);
        }
        follow(std::move(wanted));
    }

    std::int64_t nextDue(RunStep last) const override {
        return followed_.empty() ? Diagnostic::nextDue(last)
                                 : last.index - last.index % every_ + std::min(every_, last.count);
    }

    void record(RunStep step) override {
        if (isDue(step)) spool_.append(pointsOf(followed_));
    }

    /// The particles stand still, and still get their rows. Past a million such rows, only the last step
    /// does.
    void recordIdleSteps(RunStep last) override {
        std::vector<OrbitPoint> resting = pointsOf(followed_);
        if (resting.empty()) return;
        const bool areFew = (last.count - last.index) / every_ <= 1'000'000 / std::ssize(followed_);
        for (std::int64_t step = last.index; step < last.count;) {
            step = areFew ? std::min((step / every_ + 1) * every_, last.count) : last.count;
            for (OrbitPoint& point : resting) point.time = stepper_.timeOfStep(step);
            spool_.append(resting);
        }
    }

    void save(ArchiveWriter& checkpoint) override {
        checkpoint.addRootList("journal.followed", followed_);
        checkpoint.addRootList(kEverySection, std::vector{every_});
        spool_.save(checkpoint, "journal.orbits");
    }

    bool writesFiles() const override { return !followed_.empty(); }

    void write() override {
        spool_.gather();
        if (!ranks_.isRoot() || followed_.empty()) return;
        OutputFile out(folder_ / "orbits.csv");
        out.write(kOrbitHeader);
        spool_.forEachById(stepper_.particleCount(),
                           [&](const OrbitPoint& point) { out.write(csvRowOf(point)); });
        out.commit();
    }

private:
    static constexpr const char* kEverySection = "journal.orbit_every";

    bool isDue(RunStep step) const { return step.index % every_ == 0 || step.index == step.count; }

    /// Those that are new get a first row.
    void follow(std::vector<std::int64_t> ids) {
        std::ranges::sort(ids);
        ids.erase(std::ranges::unique(ids).begin(), ids.end());
        std::erase_if(ids, [this](std::int64_t id) { return std::ranges::binary_search(followed_, id); });
        spool_.append(pointsOf(ids));
        followed_.insert(followed_.end(), ids.begin(), ids.end());
        std::ranges::sort(followed_);
    }

    std::vector<OrbitPoint> pointsOf(std::span<const std::int64_t> ids) const {
        std::vector<OrbitPoint> points;
        recordOrbits(stepper_, ids, points);
        return points;
    }

    Stepper& stepper_;
    Communicator& ranks_;
    std::filesystem::path folder_;
    std::vector<std::int64_t> followed_;  ///< In rising order.
    std::int64_t every_ = 1;
    RowSpool<OrbitPoint> spool_;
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
