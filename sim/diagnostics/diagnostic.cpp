#include "sim/diagnostics/diagnostic.hpp"

namespace gyro {

// Each is defined in the file of its name.
DiagnosticType particleFiles(), diffusionLog(), orbitLog(), emissionFiles(), recordFile(), flowLog(),
    fieldFiles(), historyLog(), detectorFiles(), depositFiles(), snapshotSeries();

std::span<const DiagnosticType> diagnosticTypes() {
    static const std::array types{particleFiles(), diffusionLog(), orbitLog(),      emissionFiles(),
                                  recordFile(),    flowLog(),      fieldFiles(),    historyLog(),
                                  detectorFiles(), depositFiles(), snapshotSeries()};
    return types;
}

}  // namespace gyro
