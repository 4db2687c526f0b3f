#include "sim/compute/for_each.cuh"
#include "sim/push/boundaries.hpp"
#include "sim/push/stages.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(GatherPoints);
GYRO_RUN_ON_GPU(ScatterField);
GYRO_RUN_ON_GPU(ListLaggard);
GYRO_RUN_ON_GPU(PlanSubstep);
GYRO_RUN_ON_GPU(EarlyStage<Rk4Push>);
GYRO_RUN_ON_GPU(LastStage<Rk4Push>);
GYRO_RUN_ON_GPU(EarlyStage<NystromPush>);
GYRO_RUN_ON_GPU(LastStage<NystromPush>);
GYRO_RUN_ON_GPU(EarlyStage<BorisPush>);
GYRO_RUN_ON_GPU(LastStage<BorisPush>);
GYRO_RUN_ON_GPU(EarlyStage<HigueraCaryPush>);
GYRO_RUN_ON_GPU(LastStage<HigueraCaryPush>);
GYRO_RUN_ON_GPU(AgeParticle);

}  // namespace gyro
