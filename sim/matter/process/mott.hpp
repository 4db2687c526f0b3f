#pragma once

namespace gyro {

/// Mott's cross section for a bare nucleus over Rutherford's. `z` is negative for a positron, and `sine` is
/// sin(θ/2).
double mottRatio(int z, double beta, double sine);

}  // namespace gyro
