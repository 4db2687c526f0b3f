#include "sim/field/formula/formula_loops.hpp"

#include "sim/compute/for_each.cuh"

namespace gyro {

GYRO_RUN_ON_GPU(PointsToFormula);
GYRO_RUN_ON_GPU(InterpretFormulas);
GYRO_RUN_ON_GPU(PutFormulaValues);
GYRO_RUN_ON_GPU(LimitStepsByFormulas);
GYRO_RUN_ON_GPU(PutScaledField);
GYRO_RUN_ON_GPU(LimitStepsByScale);

}  // namespace gyro
