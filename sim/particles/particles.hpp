#pragma once

#include <functional>

#include "sim/compute/archive.hpp"
#include "sim/compute/buffer.hpp"
#include "sim/particles/life_cycle.hpp"
#include "sim/particles/population.hpp"
#include "sim/push/integrators.hpp"
#include "sim/push/run_settings.hpp"

namespace gyro {

/// One row of particles.npy.
struct ParticleRecord {
    std::int64_t id;
    Vec3d x, u;
    std::int32_t status;
    std::uint32_t life;

    bool operator==(const ParticleRecord&) const = default;
};

/// Owns the particles' arrays, and moves them.
class Particles {
public:
    /// Evaluates the field at one point for each particle.
    using FieldPass = std::function<void(const Vec3d* points, Vec3d* field)>;

    static constexpr std::size_t kBytesEach = 7 * sizeof(Vec3d) + sizeof(Birth) + sizeof(Status);

    Particles(Device& device, std::size_t count);

    /// Starts all particles anew. `population` must have this many ids.
    void emit(const Population& population, double release);

    /// If `pass` throws, no particle has changed.
    void move(Integrator integrator, const FieldPass& pass, const Force& force, Interval step);
    /// Ends a step: releases, ends and recycles particles.
    void age(const LifeRules& rules, Interval step);

    void serialize(Archive& archive);

    std::size_t count() const { return x_.size(); }
    ParticleView view() const { return {x_.data(), u_.data(), b_.data(), birth_.data(), status_.data()}; }
    std::vector<ParticleRecord> read(std::size_t first, std::size_t count) const;

private:
    template <typename Stage>
    void runStages(const StageContext& context, const FieldPass& pass, bool firstNeedsField);

    Device* device_;
    Buffer<Vec3d> x_, u_, b_;
    Buffer<Birth> birth_;
    Buffer<Status> status_;
    Buffer<Vec3d> stageX_, stageU_, xSum_, uSum_;
    Buffer<Start> listed_;
    Source source_;
};

}  // namespace gyro
