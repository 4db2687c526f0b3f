#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "sim/compute/device.hpp"
#include "sim/compute/launch_settings.hpp"
#include "sim/field/turbulence/mode.hpp"
#include "sim/field/turbulence/pairing.hpp"

namespace gyro {

/// The choices that decide which kernel sums the modes, and how it is launched.
struct KernelChoice {
    Placement placement = Placement::Auto;
    Trigonometry trigonometry = Trigonometry::Hardware;
    LaunchSettings launch;
    std::span<const PairedBand>
        pairing{};  ///< Where the modes may be found. It is read only by makeModeSum().
};

/// What a running kernel is made of. The figures are zero on the CPU.
struct KernelReport {
    Placement placement = Placement::Auto;  ///< The one at work.
    bool integerPhases = false;
    int pointsPerThread = 0, threads = 0;
    int registers = 0;
    std::size_t spilledBytes = 0, codeBytes = 0;
    double occupancy = 0;
    int launches = 0;                     ///< Of the kernel, in one pass.
    std::optional<double> compiledShare;  ///< While another kernel is being compiled to take its place.
    std::string problem;                  ///< Why that one will not come.
};

/// Sums plane waves at many points.
class ModeSum {
public:
    ModeSum() = default;
    ModeSum(const ModeSum&) = delete;
    ModeSum& operator=(const ModeSum&) = delete;
    virtual ~ModeSum() = default;

    /// Writes the sum at each point, in tesla. Both arrays are in the device's memory.
    virtual void evaluate(const Vec3d* points, Vec3d* field, std::size_t count) = 0;

    virtual KernelReport report() = 0;

    /// Waits until the chosen kernel, and no stand-in, does the work.
    virtual void waitUntilReady() {}
};

struct AddField {
    const Vec3d* values;
    Vec3d* field;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { field[i] += values[i]; }
};

/// Refuses, with the reason, a choice that this device cannot launch.
/// `standIn` works while a kernel that has to be compiled is not ready.
std::unique_ptr<ModeSum> makeModeSum(Device& device, std::span<const Mode> modes, const KernelChoice& choice,
                                     Placement standIn = Placement::Shared);

/// Cosines a second that the GPU's special function units deliver with nothing else to do; empty on the CPU.
std::optional<double> measureCosineCeiling(Device& device);

/// The rms difference from the double-precision sum, over the field's rms, at `samples` points within
/// `reach` longest wavelengths of the origin.
double measureError(Device& device, ModeSum& sum, std::span<const Mode> modes, double reach,
                    std::size_t samples);

}  // namespace gyro
