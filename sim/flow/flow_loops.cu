#include "sim/compute/for_each.cuh"
#include "sim/compute/for_each_cell.cuh"
#include "sim/compute/reduce.hpp"
#include "sim/flow/observation.hpp"
#include "sim/flow/start.hpp"
#include "sim/flow/tracers.hpp"

namespace gyro {

GYRO_TRAVERSE_ON_GPU(AddToCells);
GYRO_TRAVERSE_ON_GPU(MarkSolids);
GYRO_TRAVERSE_ON_GPU(FindEdges);
GYRO_TRAVERSE_ON_GPU(StartCell<false>);
GYRO_TRAVERSE_ON_GPU(StartCell<true>);
GYRO_TRAVERSE_ON_GPU(StirCell<false>);
GYRO_TRAVERSE_ON_GPU(StirCell<true>);
GYRO_TRAVERSE_ON_GPU(ObserveStrip<false>);
GYRO_TRAVERSE_ON_GPU(ObserveStrip<true>);
GYRO_TRAVERSE_ON_GPU(FillGhosts);
GYRO_TRAVERSE_ON_GPU(SurveyStrip);
GYRO_RUN_ON_GPU(MarkEdge);
GYRO_RUN_ON_GPU(StepEdge<false>);
GYRO_RUN_ON_GPU(StepEdge<true>);
GYRO_RUN_ON_GPU(MoveTracer);
GYRO_RUN_ON_GPU(AddCarriedField);
GYRO_RUN_ON_GPU(FoldRun<FlowSums, AddPartial<FlowSums>>);

}  // namespace gyro
