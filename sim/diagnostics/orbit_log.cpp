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
        : stepper_(context.stepper),
          ranks_(context.ranks),
          folder_(context.folder),
          spool_(folder_ / "orbits.spool") {
        static_assert(sizeof(OrbitPoint) == 72, "Its bytes are a part of the checkpoint format.");
        if (context.resumed != nullptr) {
            followed_ = context.resumed->list<std::int64_t>("journal.followed");
            if (ranks_.isRoot())
                context.resumed->stream("journal.orbits", [this](std::string_view bytes) { append(bytes); });
        }
        for (const std::int64_t id : context.orbitIds) follow(id, "--orbits");
        for (std::size_t i = 0; const OrbitSettings& orbit : context.settings.items<OrbitSettings>("orbit"))
            follow(orbit.id, fmt::format("orbit.{}.id", i++));
    }

    void record(RunStep /*step*/) override { recordNow(followed_); }

    /// The particles stand still, and still get a row for each step. Past a million such rows, only the last
    /// does.
    void recordIdleSteps(RunStep last) override {
        std::vector<OrbitPoint> resting;
        recordOrbits(stepper_, followed_, resting);
        if (resting.empty()) return;
        const bool areFew = last.count - last.index <= 1'000'000 / std::ssize(followed_);
        for (std::int64_t step = areFew ? last.index + 1 : last.count; step <= last.count; ++step) {
            for (OrbitPoint& point : resting) point.time = stepper_.timeOfStep(step);
            append(bytesOf(resting));
        }
    }

    void save(ArchiveWriter& checkpoint) override {
        checkpoint.addRootList("journal.followed", followed_);
        checkpoint.add("journal.orbits", [this](const ByteSink& send) { spool_.readBack(0, send); });
    }

    bool writesFiles() const override { return !followed_.empty(); }

    /// The rows go by id, so the spool is read once for each group of ids that fits in memory.
    void write() override {
        ranks_.collect(
            [this](const ByteSink& send) {
                if (!ranks_.isRoot()) spool_.readBack(0, send);
            },
            [this](std::string_view bytes) { append(bytes); });
        if (!ranks_.isRoot() || followed_.empty()) return;
        constexpr std::size_t kMaxBytesHeld = std::size_t{32} << 20;
        const std::size_t group = 1 + kMaxBytesHeld / (bytes_ / followed_.size() + 1);
        std::ranges::sort(followed_);
        OutputFile out(folder_ / "orbits.csv");
        out.write(kOrbitHeader);
        for (std::size_t first = 0; first < followed_.size(); first += group) {
            const std::int64_t lowest = followed_[first];
            const std::int64_t highest = followed_[std::min(first + group, followed_.size()) - 1];
            std::vector<OrbitPoint> held;
            forEachPoint([&](const OrbitPoint& point) {
                if (point.particle.id == lowest) out.write(csvRowOf(point));
                if (point.particle.id > lowest && point.particle.id <= highest) held.push_back(point);
            });
            writeOrbitRows(out, std::move(held));
        }
        out.commit();
    }

private:
    void follow(std::int64_t id, const std::string& place) {
        checkOrbitIds(stepper_, {&id, 1}, place);
        if (std::ranges::count(followed_, id) > 0) return;
        followed_.push_back(id);
        recordNow({&id, 1});
    }

    void recordNow(std::span<const std::int64_t> ids) {
        std::vector<OrbitPoint> points;
        recordOrbits(stepper_, ids, points);
        append(bytesOf(points));
    }

    void append(std::string_view bytes) {
        spool_.write(bytes);
        bytes_ += bytes.size();
    }

    void forEachPoint(const std::function<void(const OrbitPoint&)>& take) {
        std::string pending;
        spool_.readBack(0, [&](std::string_view bytes) {
            pending += bytes;
            std::size_t used = 0;
            for (OrbitPoint point{}; used + sizeof point <= pending.size(); used += sizeof point) {
                std::memcpy(&point, &pending[used], sizeof point);
                take(point);
            }
            pending.erase(0, used);
        });
    }

    Stepper& stepper_;
    Communicator& ranks_;
    std::filesystem::path folder_;
    std::vector<std::int64_t> followed_;
    OutputFile spool_;  ///< This rank's points, never named. The root also has all from before a checkpoint.
    std::size_t bytes_ = 0;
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
