#include "sim/bench/modmul/chain_loops.hpp"

#include "sim/compute/for_each.cuh"

namespace gyro {

GYRO_SHAPE_ON_GPU(RunChain<Link::Multiply>);
GYRO_SHAPE_ON_GPU(RunChain<Link::Multiply, InLocalMemory>);
GYRO_SHAPE_ON_GPU(RunChain<Link::Multiply, InRegisters, false>);
GYRO_SHAPE_ON_GPU(RunChain<Link::InvertByBranches>);
GYRO_SHAPE_ON_GPU(RunChain<Link::InvertByPower>);
GYRO_SHAPE_ON_GPU(RunChain<Link::AddAffine>);
GYRO_SHAPE_ON_GPU(RunChain<Link::AddJacobian>);
GYRO_SHAPE_ON_GPU(RunChain<Link::AddJacobian, InLocalMemory>);

}  // namespace gyro
