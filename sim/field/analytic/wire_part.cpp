#include "sim/field/analytic/wire_part.hpp"

#include "sim/compute/buffer.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/field/analytic/wire_loops.hpp"
#include "sim/io/number_table.hpp"

namespace gyro {
namespace {

std::vector<Vec3d> cornersOf(const WirePart::Settings& settings, Words& warnings) {
    if (settings.file.empty()) return settings.points.value_or(std::vector<Vec3d>());
    const NumberTable table = readNumberTable(
        settings.file, {{"x", Unit::Metre}, {"y", Unit::Metre}, {"z", Unit::Metre}}, &warnings);
    if (table.rows() < 2 || table.rows() > WirePart::kMaxPoints)
        throw InputError("{}: a wire needs from 2 to {}, and this has {}.", settings.file,
                         formatCount(WirePart::kMaxPoints, "point"), table.rows());
    std::vector<Vec3d> corners(table.rows());
    for (std::size_t i = 0; i < corners.size(); ++i)
        corners[i] = {table.row(i)[0], table.row(i)[1], table.row(i)[2]};
    return corners;
}

class WireField final : public FieldSource {
public:
    WireField(const WirePart::Settings& settings, const PartContext& context)
        : device_(context.device), strength_(kVacuumPermeability * settings.current / (4 * kPi)) {
        std::vector<Vec3d> corners = cornersOf(settings, warnings_);
        if (corners.empty())
            warnings_.push_back(context.key + " is a wire with no points, so it adds nothing to the field.");
        for (Vec3d& corner : corners) {
            corner = context.pose.center + context.pose.rotation.toWorld(corner);
            bounds_.include(corner);
        }
        onDevice_ = Buffer<Vec3d>(device_, corners);
        corners_ = std::make_shared<const std::vector<Vec3d>>(std::move(corners));
    }

    FieldTraits traits() const override { return {.magnetic = count() > 0, .limitsSteps = count() > 0}; }

    void evaluate(const FieldPass& pass) override {
        for (std::size_t first = 0; first < pass.count; first += slice()) {
            if (first > 0) pause();
            const FieldPass part = pass.slice(first, slice());
            forEach(device_, part.count, SumWire{onDevice_.data(), count(), strength_, part}, grain());
        }
    }

    void limitSteps(const StepLimits& limits) override {
        for (std::size_t first = 0; first < limits.active.count; first += slice()) {
            if (first > 0) pause();
            const StepLimits part = limits.slice(first, slice());
            forEach(device_, part.active.count, LimitStepsByWire{onDevice_.data(), count(), part}, grain());
        }
    }

    FieldScales scalesAt(const StartPoints& starts) const override {
        if (count() == 0) return {};
        const double distance = distanceToWire(corners_->data(), count(), starts.center);
        return {.length = distance > 1e-9 * length(bounds_.high - bounds_.low) ? distance : kInfinity};
    }
    Vec3d meanAt(Vec3d x) const override {
        return count() > 0 ? SumWire{corners_->data(), count(), strength_, {}}.at(x) : Vec3d{};
    }
    std::vector<FieldFeature> features() const override { return {}; }

    /// A very long wire stands for an endless one, so the view keeps to the part of it that is near.
    std::vector<FieldShape> shapes(Vec3d start) const override {
        if (count() == 0) return {};
        FieldShape shape{{}, (bounds_.low + bounds_.high) / 2, 0, 0, std::nullopt, std::nullopt, corners_};
        const bool isClosed = corners_->front() == corners_->back();
        shape.frame.include(start, Vec3d{1, 1, 1} * distanceToWire(corners_->data(), count(), start));
        if (isClosed || count() > 2) shape.frame = bounds_;
        return {shape};
    }
    Words warnings() const override { return warnings_; }

private:
    std::size_t count() const { return corners_->size(); }
    std::size_t slice() const { return 1 + 4096 * device_.maxHeavyItems() / count(); }
    std::size_t grain() const { return 1 + 4096 / count(); }
    void pause() {
        device_.finish();
        device_.throwIfInterrupted();
    }

    Device& device_;
    double strength_;
    Words warnings_;
    Bounds bounds_;
    std::shared_ptr<const std::vector<Vec3d>> corners_;
    Buffer<Vec3d> onDevice_;
};

}  // namespace

// clang-format off
void WirePart::declareKeys(Keys<Settings>& keys) {
    keys.add("current", "Current", &Settings::current).in(Unit::Ampere).within(-1e25, 1e25).help("It flows from the first point to the last.");
    keys.add("points", "Points", &Settings::points).in(Unit::Metre).within(-kMaxLength, kMaxLength).replacedBy("file")
        .help("The corners, along the part's own axes, such as [[0, 0, -1], [0, 0, 1]]. At most 100,000.");
    keys.add("file", "File", &Settings::file).file(".csv").help("A CSV file of the corners, instead: columns x,y,z.");
    keys.check([](const Settings& wire, const Checker& checker) {
        const std::size_t count = wire.points && wire.file.empty() ? wire.points->size() : 2;
        checker.require(count >= 2 && count <= kMaxPoints, "points",
                        fmt::format("a wire needs from 2 to {}, and this has {}.", formatCount(kMaxPoints, "point"), count));
    });
}
// clang-format on

std::shared_ptr<FieldSource> WirePart::make(const Settings& settings, const PartContext& context) {
    return std::make_shared<WireField>(settings, context);
}

}  // namespace gyro
