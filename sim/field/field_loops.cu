#include "sim/compute/for_each.cuh"
#include "sim/field/analytic/closed_form_loops.hpp"
#include "sim/field/field_lines.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(SumClosedForms);
GYRO_RUN_ON_GPU(AdvanceFieldLine);

}  // namespace gyro
