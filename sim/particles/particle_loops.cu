#include "sim/compute/for_each.cuh"
#include "sim/compute/reduce.hpp"
#include "sim/particles/life_cycle.hpp"
#include "sim/particles/moments.hpp"
#include "sim/particles/particle_store.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(EmitParticle);
GYRO_RUN_ON_GPU(FlagActive);
GYRO_RUN_ON_GPU(ListFlagged);
GYRO_RUN_ON_GPU(FoldRun<Moments, AddToMoments>);
GYRO_RUN_ON_GPU(FoldRun<Moments, AddPartial<Moments>>);
GYRO_RUN_ON_GPU(FoldRun<Displacements, AddToDisplacements>);
GYRO_RUN_ON_GPU(FoldRun<Displacements, AddPartial<Displacements>>);

}  // namespace gyro
