#include "sim/compute/for_each.cuh"
#include "sim/field/analytic/closed_form_loops.hpp"
#include "sim/field/analytic/wire_loops.hpp"
#include "sim/field/field_lines.hpp"
#include "sim/field/turbulence/mode_sum.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(SumClosedForms<kLightForms>);
GYRO_RUN_ON_GPU(SumClosedForms<kAllForms>);
GYRO_RUN_ON_GPU(SumWire);
GYRO_RUN_ON_GPU(LimitStepsByWire);
GYRO_RUN_ON_GPU(AddField);
GYRO_RUN_ON_GPU(ShiftPoints);
GYRO_RUN_ON_GPU(PutMovingWaves);

GYRO_RUN_ON_GPU(AdvanceFieldLine);

}  // namespace gyro
