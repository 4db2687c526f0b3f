#pragma once

namespace gyro {

/// Returns the exit status: 0 done, 2 bad input, 1 any other failure.
int runCommandLine(int argc, const char* const* argv);

}  // namespace gyro
