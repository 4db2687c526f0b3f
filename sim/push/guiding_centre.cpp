#include "sim/push/guiding_centre.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {

GuidingCentres::GuidingCentres(Device& device, const Sources& sources, const Field& field)
    : device_(device), fieldVaries_(field.traits().variesInTime), faults_(device, 2) {
    std::size_t points = 0;
    for (const std::shared_ptr<const Particles>& source : sources) {
        states_.push_back(source->store().column<GuidingState>("stage.guiding_centre"));
        points = std::max(points, kStencilPoints * std::min(source->count(), kSlice));
    }
    points_ = Buffer<Vec3d>(device, points);
    slopes_ = Buffer<GuidingSlope>(device, points / kStencilPoints * GuidingMethod::kStages);
    magnetic_ = Buffer<Vec3d>(device, points);
    electric_ = Buffer<Vec3d>(device, field.traits().electric ? points : 0);
    times_ = Buffer<double>(device, fieldVaries_ ? points : 0);
}

void GuidingCentres::advance(const Field& field, std::size_t source, const StageContext& context) {
    for (std::size_t first = 0; first < context.active.count; first += kSlice) {
        StageContext part = context;
        part.active = context.active.slice(first, kSlice);
        part.scratch.x += first;
        const GuidingArrays arrays{states_[source].data() + first,
                                   slopes_.data(),
                                   points_.data(),
                                   magnetic_.data(),
                                   electric_.data(),
                                   times_.data()};
        FieldPass pass{arrays.points, kStencilPoints * part.active.count, 0, arrays.magnetic,
                       arrays.electric};
        pass.clocks.times = arrays.times;
        if (const std::optional<SumClosedForms<kLightForms>> forms = field.asLightForms(pass)) {
            const std::size_t block = device_.backend() == Backend::Cpu ? 16 : 1;
            forEach(device_, (part.active.count + block - 1) / block,
                    GuidingStagesAtOnce{{part, arrays, faults_.at(0), 0}, *forms, block}, 1);
            continue;
        }
        for (int stage = 0; stage <= GuidingMethod::kStages; ++stage) {
            if (stage > 0) field.evaluate(pass);
            forEach(device_, part.active.count, GuidingStage{part, arrays, faults_.at(0), stage}, 1024);
        }
    }
}

void GuidingCentres::finish(std::size_t source, const StageContext& context) const {
    forEach(device_, context.active.count, RebuildMomentum{context, states_[source].data(), fieldVaries_});
}

Words GuidingCentres::warnings() const {
    const std::vector<std::uint64_t> faults = faults_.read();
    Words warnings;
    if (faults[static_cast<std::size_t>(GuidingFault::NotAdiabatic)] != 0)
        warnings.emplace_back(
            "the field is not adiabatic for some particles: it changes within ten gyro-radii, so their "
            "guiding centres are "
            "not to be trusted. Choose another run.integrator.");
    if (faults[static_cast<std::size_t>(GuidingFault::FastDrift)] != 0)
        warnings.emplace_back(
            "the E×B drift is not slow beside some particles or beside light, and a guiding centre's energy "
            "leaves it out. "
            "Choose another run.integrator.");
    return warnings;
}

}  // namespace gyro
