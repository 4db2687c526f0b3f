#include "sim/compute/for_each.cuh"
#include "sim/detect/detector_tallies.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(KeepPathStart);
GYRO_RUN_ON_GPU(FindCrossings<false>);
GYRO_RUN_ON_GPU(FindCrossings<true>);
GYRO_RUN_ON_GPU(StopParticle);
GYRO_RUN_ON_GPU(TallyHit);

}  // namespace gyro
