#include "sim/field/turbulence/turbulence_field.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {

TurbulenceField::TurbulenceField(Device& device, std::shared_ptr<const ModeList> modes,
                                 const TurbulenceSettings& settings, Vec3d axis, Summing summing)
    : device_(device),
      modes_(std::move(modes)),
      file_(settings.file),
      whyNotPaired_(settings.enabled ? whyNotPaired(settings) : ""),
      speed_(settings.alfvenSpeed),
      wantedShare_(speed_ > 0 ? settings.forwardShare : 1) {
    if (summing.isBaked) return;
    summing.choice.pairing = modes_->pairing;
    // The modes are dealt out in turn, so that each way has its share of every part of the spectrum.
    std::array<std::vector<Mode>, 2> ways;
    double owed = 0;
    for (const Mode& mode : modes_->used) {
        const double energy = dot(mode.b, mode.b) / 2;
        owed += wantedShare_ * energy;
        const bool isForward = wantedShare_ == 1 || (wantedShare_ > 0 && owed >= energy / 2);
        ways[isForward ? 0 : 1].push_back(mode);
        owed -= isForward ? energy : 0;
    }
    forwardShare_ = wantedShare_ - owed / square(modes_->statistics.rms);
    for (std::size_t way = 0; way < ways.size(); ++way) {
        if (ways[way].empty()) continue;
        trains_.push_back({axis * (way == 0 ? speed_ : -speed_),
                           makeModeSum(device, ways[way], summing.choice, summing.standIn)});
        // Both ways have one placement, so that scene.toml can record it.
        if (summing.choice.placement == Placement::Auto) summing.choice.placement = report().placement;
    }
}

void TurbulenceField::evaluate(const FieldPass& pass) {
    if (speed_ == 0) return trains_.front().sum->evaluate(pass.points, pass.magnetic, pass.count);
    shifted_.reserve(device_, pass.count);
    values_.reserve(device_, pass.count);
    FieldPass own = pass;
    for (const auto& [velocity, sum] : trains_) {
        forEach(device_, pass.count, ShiftPoints{velocity, pass, shifted_.data()});
        sum->evaluate(shifted_.data(), values_.data(), pass.count);
        forEach(device_, pass.count, PutMovingWaves{velocity, values_.data(), own});
        own.addsMagnetic = own.addsElectric = true;
    }
}

FieldScales TurbulenceField::scalesAt(const StartPoints& /*starts*/) const {
    const ModeStatistics& waves = modes_->statistics;
    FieldScales scales{.rms = waves.rms};
    if (waves.shortest > 0) scales.shortestWave = waves.shortest;
    if (waves.correlationLength > 0) {
        scales.correlationLength = waves.correlationLength;
        scales.correlatedRms = waves.rms;
        if (speed_ > 0) scales.period = waves.correlationLength / speed_;
    }
    return scales;
}

Words TurbulenceField::warnings() const {
    Words warnings;
    if (!file_.empty() && modes_->unedited == 0)
        warnings.push_back(file_ + " has no rows, so it gives no turbulence.");
    if (!trains_.empty() && std::fabs(forwardShare_ - wantedShare_) > 0.05)
        warnings.push_back(fmt::format(
            "field.turbulence.forward_share: so few modes can only be split to give {:.2g}.", forwardShare_));
    if (!whyNotPaired_.empty())
        warnings.push_back("field.turbulence.sampling: the modes are drawn independently, as " +
                           whyNotPaired_ + ".");
    if (modes_->strayEdits > 0) {
        warnings.push_back(fmt::format("field.turbulence.edit: {} past the last mode, with no effect.",
                                       formatCount(modes_->strayEdits, "edit")));
    }
    if (const double obliquity = modes_->statistics.worstObliquity; obliquity > 1e-4) {
        warnings.push_back(
            fmt::format("{} has an amplitude {:.2g}° from perpendicular to its wave vector, so the field "
                        "has a divergence. It is used as given.",
                        file_, std::asin(std::min(1.0, obliquity)) * 180 / kPi));
    }
    return warnings;
}

void TurbulenceField::waitUntilReady() {
    for (const Train& train : trains_) train.sum->waitUntilReady();
}

}  // namespace gyro
