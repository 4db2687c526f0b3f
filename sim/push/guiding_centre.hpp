#pragma once

#include "sim/compute/flags.hpp"
#include "sim/field/field.hpp"
#include "sim/push/guiding_centre_loops.hpp"

namespace gyro {

/// Takes guiding centres through the stages of a step, and remembers where its equations did not hold.
class GuidingCentres {
public:
    GuidingCentres(Device& device, const Sources& sources, const Field& field);

    /// Leaves the ends of the step in the context's `scratch.x`. It changes no particle.
    void advance(const Field& field, std::size_t source, const StageContext& context);
    /// Leaves their momenta in `scratch.u`. The column `b` must hold the field at those ends.
    void finish(std::size_t source, const StageContext& context) const;

    const Flags& faults() const { return faults_; }
    Words warnings() const;

private:
    /// The stencils take much memory, so they are laid out for only so many particles at a time.
    static constexpr std::size_t kSlice = std::size_t{1} << 18;

    Device& device_;
    bool fieldVaries_;
    Flags faults_;
    std::vector<Column<GuidingState>> states_;
    Buffer<Vec3d> points_, magnetic_, electric_;
    Buffer<double> times_;
    Buffer<GuidingSlope> slopes_;
};

}  // namespace gyro
