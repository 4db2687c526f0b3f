#include "sim/diagnostics/history_loops.hpp"

#include "sim/compute/for_each.cuh"
#include "sim/compute/reduce.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(KeepCosine);
GYRO_RUN_ON_GPU(FoldRun<HistorySums, AddToHistory>);
GYRO_RUN_ON_GPU(FoldRun<HistorySums, AddPartial<HistorySums>>);

}  // namespace gyro
