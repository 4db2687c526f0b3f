#pragma once

#include "sim/diagnostics/diagnostic.hpp"
#include "sim/diagnostics/measurement.hpp"

namespace gyro {

/// The mean squared displacement over 2t, in m²/s, at one time.
struct MeanSquares {
    double time = 0;
    Vec3d value, error;
    double parallel = 0, across = 0;  ///< Along the mean field, and for one dimension across it.
};

/// Both are zero in the rows of a checkpoint of the first release.
struct CloudMotion {
    double count = 0;  ///< In flight.
    Vec3d drift;       ///< The mean displacement over √(2t).
};

struct DiffusionRow : MeanSquares, CloudMotion {
    /// Whether `field` has moved the cloud as a whole, by more than chance and by enough to matter beside its
    /// spread.
    bool isDriftingIn(const Field& field) const;
    /// Takes the motion of the cloud's centre out of `parallel` and `across`. `axis` is the mean field's
    /// direction.
    void subtractDrift(Vec3d axis);
};

/// Measures each source's running diffusion coefficients at up to 200 evenly spaced steps, the last among
/// them.
class DiffusionLog final : public Diagnostic {
public:
    explicit DiffusionLog(const RunContext& context);

    std::int64_t nextDue(RunStep last) const override;
    void record(RunStep step) override;
    void save(ArchiveWriter& checkpoint) override;
    Words warnings() const override;
    void write() override;

    /// There is no row for a time at which none of the source's particles was in flight.
    const std::vector<DiffusionRow>& rows(std::size_t source) const { return rows_.at(source); }

private:
    Stepper& stepper_;
    Communicator& ranks_;
    std::filesystem::path folder_;
    std::vector<std::vector<DiffusionRow>> rows_;
    std::vector<Reduction<Displacements>> reductions_;
};

struct Diffusion {
    double mean = 0, parallel = 0, across = 0;
};

/// Whether the rows are enough for slopeOf().
bool hasSlope(std::span<const DiffusionRow> rows);

/// Half the slope of the mean squared displacement over the run's second half, by least squares.
Diffusion slopeOf(std::span<const DiffusionRow> rows);

}  // namespace gyro
