#pragma once

#include "sim/compute/buffer.hpp"
#include "sim/field/field.hpp"

namespace gyro {

/// It runs with the field. One that closes ends on its first point.
using Polyline = std::vector<Vec3d>;
using Polylines = std::vector<Polyline>;

/// One half of a midpoint step along the field. Arm 2n goes forward from line n's seed, and arm 2n + 1 back.
struct AdvanceFieldLine {
    Vec3d* vertices;
    Vec3d* probes;
    const Vec3d* field;
    Vec3d uniform;  ///< Is added to `field`.
    int verticesPerArm, step;
    double stepLength;
    bool completes;

    GYRO_HOST_DEVICE void operator()(std::size_t arm) const {
        Vec3d* last = vertices + arm * static_cast<std::size_t>(verticesPerArm) + step;
        const Vec3d value = field[arm] + uniform;
        const Vec3d advance =
            isFinite(value) ? unit(value) * (arm % 2 == 0 ? stepLength : -stepLength) : Vec3d{};
        probes[arm] = *last + advance * (completes ? 1.0 : 0.5);
        if (completes) last[1] = probes[arm];
    }
};

/// Joins two arms that set out from one seed. An arm ends where it stalls or turns back, or meets the other.
Polyline joinArms(std::span<const Vec3d> forward, std::span<const Vec3d> backward);

/// Traces lines of B or of E on the device, through the same pass that moves the particles.
class FieldLineTracer {
public:
    static constexpr int kStepsEachWay = 100;

    FieldLineTracer(Device& device, bool isElectric) : device_(device), isElectric_(isElectric) {}

    /// Follows the field for `reach` metres each way from every seed.
    Polylines trace(const Field& field, double time, std::span<const Vec3d> seeds, double reach);

    /// Picks up to `count` seeds among `candidates`, so that the lines through a unit of area are in
    /// proportion to the field's strength.
    std::vector<Vec3d> chooseSeeds(const Field& field, double time, std::span<const Vec3d> candidates,
                                   std::size_t count, double reach);

private:
    Device& device_;
    bool isElectric_;
    Buffer<Vec3d> vertices_, probes_, magnetic_, electric_;
};

}  // namespace gyro
