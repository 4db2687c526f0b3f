#include "sim/compute/for_each.cuh"
#include "sim/compute/for_each_cell.cuh"
#include "sim/flow/observation.hpp"
#include "sim/flow/start.hpp"
#include "sim/flow/tracers.hpp"

namespace gyro {

GYRO_TRAVERSE_ON_GPU(AddToCells);
GYRO_TRAVERSE_ON_GPU(MoveLayer);
GYRO_TRAVERSE_ON_GPU(FindSurface);
GYRO_TRAVERSE_ON_GPU(CalmSolid<false>);
GYRO_TRAVERSE_ON_GPU(CalmSolid<true>);
GYRO_TRAVERSE_ON_GPU(StartCell<false>);
GYRO_TRAVERSE_ON_GPU(StartCell<true>);
GYRO_TRAVERSE_ON_GPU(StirCell<false>);
GYRO_TRAVERSE_ON_GPU(StirCell<true>);
GYRO_TRAVERSE_ON_GPU(ObserveStrip<false>);
GYRO_TRAVERSE_ON_GPU(ObserveStrip<true>);
GYRO_TRAVERSE_ON_GPU(FillGhosts);
GYRO_TRAVERSE_ON_GPU(SurveyStrip);
GYRO_RUN_ON_GPU(StepSurface<false, float>);
GYRO_RUN_ON_GPU(StepSurface<false, Half>);
GYRO_RUN_ON_GPU(StepSurface<true, float>);
GYRO_RUN_ON_GPU(StepSurface<true, Half>);
GYRO_RUN_ON_GPU(ProbeFlow);
GYRO_RUN_ON_GPU(MoveTracer);
GYRO_RUN_ON_GPU(AddCarriedField);
GYRO_RUN_ON_GPU(FoldSums);

}  // namespace gyro
