#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/commands.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/cpu_device.hpp"
#include "sim/field/turbulence/simd_sum.hpp"
#include "sim/io/section_file.hpp"
#include "sim/matter/material.hpp"
#include "sim/parallel/mpi_communicator.hpp"
#include "sim/scene/scene_reference.hpp"

namespace gyro {

void info(const Options& options) {
    if (options.materials) {
        return fmt::print(
            "Any element or chemical formula, such as Cu or CaCO3, and these.\n\n{}\n\nNIST "
            "compounds:\n\n{}\n",
            fmt::join(commonMaterials(), "\n"), fmt::join(nistCompounds(), "\n"));
    }
    if (options.keys) return fmt::print("{}", sceneReference());
    const std::unique_ptr<Device> chosen = openDevice(options.backend, options.threads);
    fmt::print("gyrolume {} (scene format {}, checkpoint format {}, {} MPI)\n\nBack ends\n", GYRO_VERSION,
               kSceneFormat, kCheckpointFormat, hasMpi() ? "with" : "without");
    const auto describe = [&](const Device& device, const std::string& details) {
        fmt::print("  {:<5} {}, {}{} free{}\n", nameOf(device.backend()), device.name(), details,
                   formatBytes(device.availableBytes()),
                   device.backend() == chosen->backend() ? " (in use)" : "");
    };
    if (const std::string reason = whyNoCuda(); reason.empty()) {
        describe(*openDevice(Backend::Cuda), "");
    } else {
        fmt::print("  cuda  not available: {}\n", reason);
    }
    const CpuDevice cpu(options.threads);
    describe(cpu, fmt::format("{}, {}, ", formatCount(cpu.options().threads, "thread"), simdName()));

    fmt::print("\nPresets\n");
    for (const Preset& preset : presets()) fmt::print("  {:<15} {}\n", preset.name, preset.summary);
}

}  // namespace gyro
