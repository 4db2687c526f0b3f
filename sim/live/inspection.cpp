#include "sim/live/inspection.hpp"

#include "sim/diagnostics/orbits.hpp"

namespace gyro {

std::vector<Inspection> inspect(const Stepper& stepper, std::span<const std::int64_t> ids) {
    std::vector<OrbitPoint> records;
    recordOrbits(stepper, ids, records);
    if (records.empty()) return {};
    std::vector<Vec3d> places(records.size());
    std::ranges::transform(records, places.begin(), [](const OrbitPoint& point) { return point.particle.x; });

    std::vector<Inspection> found;
    found.reserve(records.size());
    for (const auto& [b, e] : stepper.field().probeBoth(places, stepper.fieldTime())) {
        const ParticleRecord& particle = records[found.size()].particle;
        const auto owner = std::ranges::find_if(stepper.sources(), [&](const auto& source) {
            return source->population().localIds().contains(static_cast<std::size_t>(particle.id));
        });
        const Species& species = (*owner)->population().species;
        const Vec3d u = particle.u / species.momentumInFiles();
        const Vec3d velocity = velocityOf(u);
        const double momentumAcross = length(cross(u, unit(b))) * species.mass * kLightSpeed;
        const double bending = std::fabs(species.charge) * length(b);
        found.push_back({particle.id, particle.status == static_cast<int>(Status::Flying), particle.x,
                         velocity, b, e, (e + cross(velocity, b)) * species.charge,
                         kineticOf(u) * species.restEnergy(),
                         bending > 0 ? momentumAcross / bending : kInfinity});
    }
    return found;
}

}  // namespace gyro
