#include "sim/field/table/store_loops.hpp"

#include "sim/compute/for_each.cuh"

namespace gyro {

GYRO_RUN_ON_GPU(PutValues);
GYRO_RUN_ON_GPU(RescaleHalves);
GYRO_RUN_ON_GPU(PackChunk);
GYRO_RUN_ON_GPU(PlaceNodes);
GYRO_RUN_ON_GPU(KeyByCell);
GYRO_RUN_ON_GPU(PointsToLocal);
GYRO_RUN_ON_GPU(ValuesToWorld);
GYRO_RUN_ON_GPU(FoldRun<Peak, AddToPeak>);
GYRO_RUN_ON_GPU(FoldRun<Peak, AddPartial<Peak>>);

}  // namespace gyro
