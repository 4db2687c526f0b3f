#include "sim/compute/for_each.cuh"
#include "sim/field/background.hpp"
#include "sim/field/field_lines.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(WriteBackground);
GYRO_RUN_ON_GPU(AdvanceFieldLine);

}  // namespace gyro
