#include "sim/compute/for_each_cell.cuh"
#include "sim/flow/populations.hpp"

namespace gyro {

GYRO_TRAVERSE_ON_GPU(StepBulk<float, false, false>);
GYRO_TRAVERSE_ON_GPU(StepBulk<float, false, true>);
GYRO_TRAVERSE_ON_GPU(StepBulk<float, true, false>);
GYRO_TRAVERSE_ON_GPU(StepBulk<float, true, true>);
GYRO_TRAVERSE_ON_GPU(StepBulkPairs);
GYRO_TRAVERSE_ON_GPU(StepBulk<Half, false, true>);
GYRO_TRAVERSE_ON_GPU(StepBulk<Half, true, false>);
GYRO_TRAVERSE_ON_GPU(StepBulk<Half, true, true>);

}  // namespace gyro
