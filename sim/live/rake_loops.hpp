// The loops behind streamlines, dye and profiles, on either back end. Places are in cells from the low
// corner.

#pragma once

#include "sim/flow/flow_fields.hpp"
#include "sim/live/rake.hpp"
#include "sim/live/vertex.hpp"

namespace gyro {

/// It is zero outside the box and in a solid.
GYRO_HOST_DEVICE Vec3d velocityInBox(const FlowFields& fields, Vec3d place) {
    for (int a = 0; a < 3; ++a) {
        if (!(place[a] >= 0 && place[a] < fields.cells()[a])) return {};
    }
    if (fields.kinds(vecCast<int>(place)) == CellKind::Solid) return {};
    return vecCast<double>(FlowFields::interpolate(fields.motion, place));
}

/// Arm 2n goes downstream from the rake's point n, and arm 2n + 1 upstream.
struct TraceStreamline {
    static constexpr std::size_t kPoints = 256;

    FlowFields fields;
    Rake rake;
    std::size_t lines;
    double stepLength;
    Vec3f* places;

    GYRO_HOST_DEVICE void operator()(std::size_t arm) const {
        const double step = (arm % 2 == 0 ? stepLength : -stepLength) / 2;
        Vec3d place = rake.at(arm / 2, lines);
        GYRO_KEEP_ROLLED
        for (std::size_t i = 0; i < 2 * kPoints; ++i) {
            if (i % 2 == 0) places[arm * kPoints + i / 2] = vecCast<float>(place);
            const Vec3d midway = place + unit(velocityInBox(fields, place)) * (step / 2);
            place += unit(velocityInBox(fields, midway)) * step;
        }
    }
};

struct SampleProfile {
    static constexpr std::size_t kPoints = 128;

    FlowFields fields;
    Rake rake;
    Vec3f* velocities;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        velocities[i] = vecCast<float>(velocityInBox(fields, rake.at(i, kPoints)));
    }
};

/// Each nozzle's thread of dye, as a ring of drops.
struct DyeRing {
    static constexpr std::size_t kDrops = 1024;

    Vec3f* places;
    std::size_t released;  ///< By each nozzle.

    GYRO_HOST_DEVICE Vec3f& at(std::size_t nozzle, std::size_t age) const {
        return places[nozzle * kDrops + (released + kDrops - 1 - age) % kDrops];
    }
};

/// Takes `substeps` substeps, with a new drop at each nozzle after each. The ring counts them already.
struct MoveDye {
    FlowFields fields;
    Rake rake;
    DyeRing ring;
    std::size_t nozzles, substeps;
    double cellsPerSubstep;  ///< At the speed U.

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const std::size_t nozzle = i / DyeRing::kDrops;
        const std::size_t age = i % DyeRing::kDrops;
        if (age >= ring.released) return;
        Vec3d place = age < substeps ? rake.at(nozzle, nozzles) : vecCast<double>(ring.at(nozzle, age));
        for (std::size_t done = 0; done < substeps && done < age; ++done) {
            place += velocityInBox(fields, place + velocityInBox(fields, place) * (cellsPerSubstep / 2)) *
                     cellsPerSubstep;
            if (Vec3d wrapped = place; fields.wrap(wrapped)) place = wrapped;
        }
        ring.at(nozzle, age) = vecCast<float>(place);
    }
};

/// Dye fades with age, and as it is stretched. A thread breaks where it is stretched too far to follow.
struct EncodeDye {
    DyeRing ring;
    float spacing;  ///< Between drops that move at the speed U.
    Vec3d corner;
    double cellSize;  ///< Both as the vertices have them.
    Vertex* vertices;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const std::size_t nozzle = i / DyeRing::kDrops;
        const std::size_t age = i % DyeRing::kDrops;
        vertices[i] = {};
        if (age + 1 >= ring.released) return;
        const Vec3f place = ring.at(nozzle, age);
        const float stretch = sqrtf(squaredLength(ring.at(nozzle, age + 1) - place)) / spacing;
        const float youth = 1 - static_cast<float>(age + 1) / DyeRing::kDrops;
        vertices[i] = {vecCast<float>(corner + vecCast<double>(place) * cellSize), 0, 0, 0,
                       toByte(fminf(3 * youth, 1.5F - stretch / 6))};
    }
};

}  // namespace gyro
