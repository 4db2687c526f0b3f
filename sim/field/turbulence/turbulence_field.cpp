#include "sim/field/turbulence/turbulence_field.hpp"

namespace gyro {

FieldScales TurbulenceField::scalesAt(const StartPoints& /*starts*/) const {
    const ModeStatistics& waves = modes_->statistics;
    FieldScales scales{.rms = waves.rms};
    if (waves.shortest > 0) scales.shortestWave = waves.shortest;
    if (waves.correlationLength > 0) {
        scales.correlationLength = waves.correlationLength;
        scales.correlatedRms = waves.rms;
    }
    return scales;
}

Words TurbulenceField::warnings() const {
    Words warnings;
    if (!file_.empty() && modes_->unedited == 0)
        warnings.push_back(file_ + " has no rows, so it gives no turbulence.");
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
    if (sum_) sum_->waitUntilReady();
}

}  // namespace gyro
