#include "sim/live/picture_loops.hpp"

#include "sim/compute/for_each.cuh"
#include "sim/compute/for_each_cell.cuh"
#include "sim/compute/reduce.hpp"
#include "sim/live/flow_picture_loops.hpp"
#include "sim/live/rake_loops.hpp"
#include "sim/live/spark_loops.hpp"
#include "sim/live/track_loops.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(RecordTrail);
GYRO_RUN_ON_GPU(EncodeParticle);
GYRO_RUN_ON_GPU(EncodeTrail);
GYRO_RUN_ON_GPU(SampleSparks);
GYRO_RUN_ON_GPU(EncodeSpark);
GYRO_RUN_ON_GPU(EncodeTrack);
GYRO_RUN_ON_GPU(EncodeTracer);
GYRO_TRAVERSE_ON_GPU(EncodeVoxel);
GYRO_TRAVERSE_ON_GPU(SamplePressure);
GYRO_RUN_ON_GPU(TraceStreamline);
GYRO_RUN_ON_GPU(SampleProfile);
GYRO_RUN_ON_GPU(MoveDye);
GYRO_RUN_ON_GPU(EncodeDye);
GYRO_RUN_ON_GPU(FoldRun<Box, AddTrailToBox>);
GYRO_RUN_ON_GPU(FoldRun<Box, AddPartial<Box>>);
GYRO_RUN_ON_GPU(FoldRun<Nearest, CompareToRay>);
GYRO_RUN_ON_GPU(FoldRun<Nearest, AddPartial<Nearest>>);

}  // namespace gyro
