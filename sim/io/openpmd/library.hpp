// What reading and writing through openPMD-api have in common.

#pragma once

#include <openPMD/openPMD.hpp>

#include <array>
#include <mutex>

#include "sim/base/platform.hpp"

namespace gyro {

namespace pmd = openPMD;

inline constexpr std::array kPmdAxes{"x", "y", "z"};
inline constexpr const char* kPmdOptions = R"({"backend": "hdf5"})";

/// HDF5 serves one thread at a time. This also stops it from printing its own stack of errors on that thread,
/// for which openPMD-api has no option.
inline std::unique_lock<std::recursive_mutex> lockHdf5() {
    static std::recursive_mutex mutex;
    std::unique_lock lock(mutex);
    using SetErrorPrinter = int(std::int64_t stack, void* print, void* data);
    if (auto* set = reinterpret_cast<SetErrorPrinter*>(platform::findSymbol(nullptr, "H5Eset_auto2")))
        set(0, nullptr, nullptr);
    return lock;
}

}  // namespace gyro
