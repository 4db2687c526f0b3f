// The loops that run between those of FollowTracks.

#pragma once

#include "sim/cascade/follow_tracks.hpp"
#include "sim/emission/record_batch.hpp"

namespace gyro {

/// Moves particles from the stacks to the list of spares, the largest first, as far as it has room.
struct ShareStacks {
    Lane* lanes;
    Follower* stacks;
    std::size_t stackDepth;
    Follower* spares;
    std::uint64_t* count;
    std::size_t room;

    GYRO_HOST_DEVICE void operator()(std::size_t index) const {
        const auto depth = static_cast<std::uint64_t>(lanes[index].depth);
        if (depth == 0) return;
        const std::uint64_t first = fetchAdd(*count, depth);
        const std::uint64_t moved = first < room ? lesser(depth, room - first) : 0;
        Follower* stack = stacks + index * stackDepth;
        for (std::uint64_t i = 0; i < depth; ++i)
            (i < moved ? spares[first + i] : stack[i - moved]) = stack[i];
        lanes[index].depth = static_cast<int>(depth - moved);
    }
};

/// Before a pass of the field: the middle of the path that each lane will fly in the result.
struct AimAtField {
    const Lane* lanes;
    FieldReach reach;
    Interval round;
    Vec3d* points;
    double* times;

    GYRO_HOST_DEVICE static float speedOfLane(const Lane& lane) {
        return speedOf({}, static_cast<float>(lane.follower.particle.energy));
    }

    GYRO_HOST_DEVICE void operator()(std::size_t index) const {
        const Lane& lane = lanes[index];
        points[index] = reach.center;
        times[index] = round.end;
        if (!lane.isBusy || !lane.follower.needsField()) return;
        const Particle& particle = lane.follower.particle;
        const double half = reach.from(particle.x, speedOfLane(lane)) / 2;
        points[index] = particle.x + vecCast<double>(particle.direction) * half;
        times[index] = round.end - round.lagOf(lane.follower.primary) - particle.timeLeft +
                       half / atLeast(speedOfLane(lane), 1e5F);
    }
};

struct TakeField {
    Lane* lanes;
    FieldReach reach;
    FieldPass pass;
    Vec3d uniformElectric;

    GYRO_HOST_DEVICE void operator()(std::size_t index) const {
        Follower& follower = lanes[index].follower;
        if (!lanes[index].isBusy || !follower.needsField()) return;
        const Vec3d electric =
            pass.electric != nullptr ? uniformElectric + pass.electric[index] : uniformElectric;
        const bool isDefined = isFinite(pass.magnetic[index] + electric);
        follower.field = isDefined ? LocalField::of(pass.magnetic[index], electric) : LocalField{};
        follower.fieldReach = reach.from(follower.particle.x, AimAtField::speedOfLane(lanes[index]));
    }
};

/// Sends each record of light in a straight line, through all regions, to the detectors. It changes nothing
/// else, so it can be run again if the hits do not fit.
struct ShineOnScreens {
    RecordBatch batch;
    Screens screens;
    double reach;
    const Birth* births;
    std::size_t firstId;
    std::int32_t source;
    Hit* hits;
    std::uint64_t* count;
    std::size_t room;

    GYRO_HOST_DEVICE void operator()(std::size_t index) const {
        const Secondary& record = batch[index];
        if (record.process < kFirstGlow || record.process >= kFirstGlow + kGlows) return;
        const double stop = screens.distanceToAbsorber(record.x, record.direction, reach);
        screens.forEachCrossing(record.x, record.direction, reach, stop, [&](int screen, double distance) {
            const std::uint64_t place = fetchAdd(*count, 1);
            if (place >= room) return;
            const double time = record.time + distance / kLightSpeed;
            hits[place] = {static_cast<std::int64_t>(record.primary),
                           source,
                           screen,
                           time,
                           time - births[record.primary - firstId].time,
                           record.x + record.direction * distance,
                           record.direction,
                           record.energy,
                           record.weight,
                           CascadeIndex::generationOf(record.index),
                           pdgCodeOf(ParticleKind::Photon)};
        });
    }
};

}  // namespace gyro
