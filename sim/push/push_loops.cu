#include "sim/compute/for_each.cuh"
#include "sim/push/boundaries.hpp"
#include "sim/push/integrators.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(GatherPoints);
GYRO_RUN_ON_GPU(ScatterField);
GYRO_RUN_ON_GPU(Rk4Stage);
GYRO_RUN_ON_GPU(NystromStage);
GYRO_RUN_ON_GPU(BorisStage);
GYRO_RUN_ON_GPU(AgeParticle);

}  // namespace gyro
