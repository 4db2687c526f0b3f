#pragma once

#include "sim/compute/flags.hpp"
#include "sim/detect/detector_tallies.hpp"
#include "sim/push/stepper.hpp"

namespace gyro {

/// Hears of all hits, in no order, for as long as its owner holds it.
using HitListener = std::shared_ptr<const std::function<void(const std::vector<Hit>&)>>;

/// Counts the particles that cross detectors, and finds those that a detector or an electrode absorbs. It
/// comes before Emission, which then ends their walks there, and Absorption stops them after that.
class Crossings final : public StepAction {
public:
    static constexpr std::size_t kBytesEach = sizeof(Start) + sizeof(Stop) + sizeof(double);

    /// It goes on with the counts of `earlier`, unless that is null.
    Crossings(Device& device, std::vector<DetectorSettings> detectors, std::span<const Conductor> conductors,
              const Sources& sources, bool isGuided, std::int64_t forcing, const Crossings* earlier);

    Phase phase() const override { return Phase::Interact; }
    void beginRound(Stepper& stepper) override;
    void apply(Stepper& stepper, Interval step) override;
    void restart() override;
    void serialize(Archive& archive) override;
    bool endsParticles(const Stepper& /*stepper*/) const override { return true; }
    Words warnings(const Stepper& stepper, std::span<const Moments> moments) const override;

    /// Stops the particles that apply() has found to be absorbed.
    void absorb(Stepper& stepper, Interval step) const;
    /// Counts the first `count` of them.
    void addHits(const Buffer<Hit>& hits, std::size_t count) const;
    void setListener(const HitListener& listener) { listener_ = listener; }

    const std::vector<DetectorSettings>& detectors() const { return detectors_; }
    DetectorTallies& tallies() const { return *tallies_; }

private:
    struct Columns {
        Column<Vec3d> startX, startU;
        Column<double> timesLeft;
        Column<Stop> stops;
    };

    template <bool kThroughMatter>
    void find(Stepper& stepper, std::size_t source, ActiveList active, Interval step);

    Device& device_;
    std::vector<DetectorSettings> detectors_;
    Conductors conductors_;
    bool isGuided_;
    std::shared_ptr<DetectorTallies> tallies_;
    std::vector<Columns> columns_;
    Buffer<Hit> hits_;
    Buffer<std::uint64_t> hitCount_;
    Flags startsInside_;
    std::weak_ptr<HitListener::element_type> listener_;
};

/// The second half of Crossings.
class Absorption final : public StepAction {
public:
    Phase phase() const override { return Phase::Interact; }
    void apply(Stepper& stepper, Interval step) override { stepper.find<Crossings>()->absorb(stepper, step); }
};

}  // namespace gyro
