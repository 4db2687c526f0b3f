#include "sim/compute/for_each.cuh"
#include "sim/compute/for_each_cell.cuh"
#include "sim/compute/reduce.hpp"
#include "sim/field/electrodes/multigrid_loops.hpp"
#include "sim/field/electrodes/potential.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(CutLine);
GYRO_RUN_ON_GPU(AddMultiple);
GYRO_RUN_ON_GPU(FoldRun<Products, AddToProducts>);
GYRO_RUN_ON_GPU(FoldRun<Products, AddPartial<Products>>);
GYRO_RUN_ON_GPU(PutElectrodeField);
GYRO_RUN_ON_GPU(ReadPotential);
GYRO_RUN_ON_GPU(LimitStepsByElectrodes);
GYRO_TRAVERSE_ON_GPU(GroundWalls);
GYRO_TRAVERSE_ON_GPU(MarkWholeCell);
GYRO_TRAVERSE_ON_GPU(BuildStencil);
GYRO_TRAVERSE_ON_GPU(BuildSources);
GYRO_TRAVERSE_ON_GPU(CoarsenStencil);
GYRO_TRAVERSE_ON_GPU(Relax);
GYRO_TRAVERSE_ON_GPU(Multiply);
GYRO_TRAVERSE_ON_GPU(Restrict);
GYRO_TRAVERSE_ON_GPU(Prolong);
GYRO_TRAVERSE_ON_GPU(AddSolution);
GYRO_TRAVERSE_ON_GPU(Differentiate);
GYRO_TRAVERSE_ON_GPU(DifferentiateAcross);

}  // namespace gyro
