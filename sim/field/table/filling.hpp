#pragma once

// The two ways that a table gets its values. Both report their progress to the device, which may cancel them.

#include "sim/field/analytic/closed_form_field.hpp"
#include "sim/field/table/bake_plan.hpp"
#include "sim/field/table/grid_file.hpp"
#include "sim/field/table/store.hpp"
#include "sim/field/turbulence/mode_sum.hpp"

namespace gyro {

/// Streams the file in. Refuses a value that is not finite, and names its sample. Notes the peak in its
/// header.
TableStore loadTable(Device& device, GridFile& file, TableStorage storage);

TableStore bakeTable(Device& device, const BakePlan& plan);

/// The exact field of one band, by the same pass that moves the particles.
class BandField {
public:
    BandField(Device& device, const BakePlan& plan, const BakeBand& band);

    /// The points are in the band's own coordinates.
    void evaluate(const Vec3d* points, Vec3d* field, std::size_t count);

private:
    ClosedFormField closedForms_;
    std::unique_ptr<ModeSum> sum_;
};

}  // namespace gyro
