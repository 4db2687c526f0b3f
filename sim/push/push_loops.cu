#include "sim/compute/for_each.cuh"
#include "sim/push/aiming.hpp"
#include "sim/push/boundaries.hpp"
#include "sim/push/guiding_centre_loops.hpp"
#include "sim/push/radiation.hpp"
#include "sim/push/stages.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(GatherPoints);
GYRO_RUN_ON_GPU(ScatterField);
GYRO_RUN_ON_GPU(ListLaggard);
GYRO_RUN_ON_GPU(StageStepOfStride);
GYRO_RUN_ON_GPU(PlanSubstep);
GYRO_RUN_ON_GPU(EarlyStage<Rk4Push>);
GYRO_RUN_ON_GPU(LastStage<Rk4Push>);
GYRO_RUN_ON_GPU(EarlyStage<NystromPush>);
GYRO_RUN_ON_GPU(LastStage<NystromPush>);
GYRO_RUN_ON_GPU(EarlyStage<BorisPush>);
GYRO_RUN_ON_GPU(LastStage<BorisPush>);
GYRO_RUN_ON_GPU(LastStage<CoastingPush>);
GYRO_RUN_ON_GPU(EarlyStage<HigueraCaryPush>);
GYRO_RUN_ON_GPU(LastStage<HigueraCaryPush>);
GYRO_RUN_ON_GPU(GuidingStage);
GYRO_RUN_ON_GPU(GuidingStagesAtOnce);
GYRO_RUN_ON_GPU(RebuildMomentum);
GYRO_RUN_ON_GPU(LastStage<GuidingCentrePush>);
GYRO_RUN_ON_GPU(Radiate);
GYRO_RUN_ON_GPU(ListNewborn);
GYRO_RUN_ON_GPU(AimParticle);
GYRO_RUN_ON_GPU(AgeParticle);

}  // namespace gyro
