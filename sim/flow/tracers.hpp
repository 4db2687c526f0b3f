#pragma once

#include "sim/compute/random.hpp"
#include "sim/flow/flow_fields.hpp"

namespace gyro {

/// Carries a passive point with the flow, by the midpoint rule. Places are in cells from the low corner.
struct MoveTracer {
    FlowFields fields;
    Vec3d* places;
    std::uint64_t seed;
    std::uint32_t round;  ///< 0 scatters them.
    int substeps;
    double cellsPerSubstep;  ///< At the speed U.
    bool hasInflow;

    GYRO_HOST_DEVICE bool isInFluid(Vec3d& place) const {
        return fields.wrap(place) && fields.kinds.layout.isInterior(vecCast<int>(place)) &&
               fields.kinds(vecCast<int>(place)) != CellKind::Solid;
    }

    GYRO_HOST_DEVICE Vec3d moveAt(Vec3d place) const {
        return fields.wrap(place)
                   ? vecCast<double>(FlowFields::interpolate(fields.motion, place)) * cellsPerSubstep
                   : Vec3d{};
    }

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        Vec3d place = round > 0 ? places[i] : Vec3d{};
        for (int substep = 0; substep < substeps && round > 0; ++substep)
            place += moveAt(place + moveAt(place) / 2);

        // One that has left starts again: at the inflow, or anywhere.
        RandomStream random(seed, Purpose::Tracer, i, round);
        const Vec3d size = vecCast<double>(fields.cells());
        for (int attempt = 0; attempt < 32 && (!isInFluid(place) || (round == 0 && attempt == 0));
             ++attempt) {
            const double depth =
                hasInflow && round > 0 ? std::fmin(size.x, substeps * cellsPerSubstep) : size.x;
            place = {depth * random.uniform(), size.y * random.uniform(),
                     fields.cells().z > 1 ? size.z * random.uniform() : 0.5};
        }
        places[i] = place;
    }
};

}  // namespace gyro
