#include "sim/field/turbulence/cpu_mode_sum.hpp"

#include <algorithm>

#include "sim/field/turbulence/simd_sum.hpp"

namespace gyro {
namespace {

/// The vector kernel's plain twin: one point and one wave at a time, with the library's cosine.
template <typename Wave>
Vec3d plainSum(const std::vector<Wave>& waves, const PackedModes& packed, Vec3d point) {
    Vec3<typename Wave::Real> total;
    for (const Tile& tile : packed.tiles) {
        const typename Wave::Position position = Wave::locate(point, tile.exponent);
        Vec3<typename Wave::Real> sum;
        for (const Wave& wave : std::span(waves).subspan(static_cast<std::size_t>(tile.first),
                                                         static_cast<std::size_t>(tile.count))) {
            sum += wave.b * LibraryCosine::of(wave.phaseAt(position));
        }
        total += sum;
    }
    return vecCast<double>(total) * packed.scale;
}

/// Calls `sum(first, size)` for chunks of about 50 µs, each a multiple of `step` points. An edit may cut in
/// after about 20 ms. `cost` is that of a point, in waves of the vector kernel.
void inSlices(CpuDevice& device, std::size_t count, std::size_t cost, std::size_t step, const auto& sum) {
    const std::size_t chunk = std::max(step, 150'000 / cost / step * step);
    const std::size_t chunksEach = std::max<std::size_t>(1, 60'000'000 / (chunk * cost));
    const std::size_t slice = chunk * chunksEach * static_cast<std::size_t>(device.pool().threads());
    for (std::size_t first = 0; first < count; first += slice) {
        device.throwIfInterrupted();
        device.pool().run(std::min(slice, count - first), chunk,
                          [&](std::size_t begin, std::size_t end) { sum(first + begin, end - begin); });
    }
}

class CpuPairedSum final : public ModeSum {
public:
    CpuPairedSum(CpuDevice& device, PairedWaves waves) : device_(device), waves_(std::move(waves)) {}

    void evaluate(const Vec3d* points, Vec3d* field, std::size_t count) override {
        inSlices(device_, count, waves_.tiles.size() * PairedBand::kModes / 2, kSimdBlockPoints,
                 [&](std::size_t first, std::size_t size) {
                     simdPairedSum(waves_, points + first, field + first, size, device_.options().lanes);
                 });
    }

    KernelReport report() override {
        KernelReport report;
        report.placement = Placement::Paired;
        report.integerPhases = true;
        return report;
    }

private:
    CpuDevice& device_;
    PairedWaves waves_;
};

class CpuModeSum final : public ModeSum {
public:
    CpuModeSum(CpuDevice& device, PackedModes packed, bool vectorised)
        : device_(device),
          packed_(std::move(packed)),
          shortWaves_(shortWavesOf(packed_)),
          vectorised_(vectorised) {}

    void evaluate(const Vec3d* points, Vec3d* field, std::size_t count) override {
        inSlices(device_, count, (packed_.size() + 16) * (vectorised_ ? 1 : 30),
                 vectorised_ ? kSimdBlockPoints : 1,
                 [&](std::size_t first, std::size_t size) { sum(points + first, field + first, size); });
    }

    KernelReport report() override {
        KernelReport report;
        report.integerPhases = std::holds_alternative<std::vector<LatticeWave>>(packed_.waves);
        return report;
    }

private:
    void sum(const Vec3d* points, Vec3d* field, std::size_t count) const {
        if (vectorised_) return simdSum(packed_, shortWaves_, points, field, count, device_.options().lanes);
        std::visit(
            [&](const auto& waves) {
                for (std::size_t i = 0; i < count; ++i) field[i] = plainSum(waves, packed_, points[i]);
            },
            packed_.waves);
    }

    CpuDevice& device_;
    PackedModes packed_;
    std::vector<ShortWave> shortWaves_;
    bool vectorised_;
};

}  // namespace

std::unique_ptr<ModeSum> makeCpuModeSum(CpuDevice& device, PackedModes packed, Trigonometry trigonometry) {
    return std::make_unique<CpuModeSum>(device, std::move(packed), trigonometry == Trigonometry::Hardware);
}

std::unique_ptr<ModeSum> makeCpuModeSum(CpuDevice& device, PairedWaves waves) {
    return std::make_unique<CpuPairedSum>(device, std::move(waves));
}

}  // namespace gyro
