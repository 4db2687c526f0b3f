#include "sim/compute/for_each.cuh"
#include "sim/emission/pulse_heights.hpp"
#include "sim/emission/strategy_loops.hpp"
#include "sim/emission/tally_loops.hpp"

namespace gyro {

GYRO_RUN_ON_GPU(FlagWalkers);
GYRO_RUN_ON_GPU(MeasureTape);
GYRO_RUN_ON_GPU(GatherCounts);
GYRO_RUN_ON_GPU(SetCounters);
GYRO_RUN_ON_GPU(GatherRecords);
GYRO_RUN_ON_GPU(TallyRecords);
GYRO_RUN_ON_GPU(KeepStarts);
GYRO_RUN_ON_GPU(CloseLife);
GYRO_RUN_ON_GPU(CountPulse);
GYRO_RUN_ON_GPU(ProjectDose);
GYRO_RUN_ON_GPU(CountOpenLives);
GYRO_RUN_ON_GPU(ResetTrackCounters);
GYRO_RUN_ON_GPU(CarrySums);

}  // namespace gyro
