#include "sim/bench/random_loops.hpp"

#include "sim/compute/for_each.cuh"

namespace gyro {

GYRO_SHAPE_ON_GPU(SumDraws<true, false>);
GYRO_SHAPE_ON_GPU(SumDraws<true, true>);
GYRO_SHAPE_ON_GPU(SumDraws<false, false>);
GYRO_SHAPE_ON_GPU(SumDraws<false, true>);

}  // namespace gyro
