#include "sim/compute/for_each.cuh"
#include "sim/compute/reduce.hpp"
#include "sim/particles/life_cycle.hpp"
#include "sim/particles/moments.hpp"
#include "sim/push/integrators.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(EmitParticle);
GYRO_RUN_ON_GPU(AgeParticle);
GYRO_RUN_ON_GPU(Rk4Stage);
GYRO_RUN_ON_GPU(NystromStage);
GYRO_RUN_ON_GPU(BorisStage);
GYRO_RUN_ON_GPU(FoldRun<Moments, AddToMoments>);
GYRO_RUN_ON_GPU(FoldRun<Moments, AddPartial<Moments>>);

}  // namespace gyro
