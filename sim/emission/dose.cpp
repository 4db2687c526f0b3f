#include "sim/emission/dose.hpp"

#include <bit>

#include "sim/base/error.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

/// Where a count is split for adding up over processes, which leaves room for the carries.
constexpr int kLowBits = 44;

}  // namespace

Doses::Doses(Device& device, const std::vector<DoseSettings>& doses) : device_(&device) {
    for (const DoseSettings& dose : doses) {
        const Int3 cells = vecCast<int>(dose.cells);
        const auto voxels = static_cast<std::size_t>(volumeOf(cells));
        const std::size_t copies = std::bit_floor(
            std::clamp<std::size_t>((1 << 16) / voxels, 1, device.backend() == Backend::Cuda ? 1024 : 64));
        if (const std::size_t bytes = voxels * copies * sizeof(WideCount);
            bytes > device.availableBytes() / 4)
            throw InputError(
                "dose.{}.cells: they need {} of memory, which is more than a quarter of what is free.",
                grids_.size(), formatBytes(bytes));
        counts_.emplace_back(device, voxels * copies);
        grids_.push_back({dose.center - dose.size / 2,
                          vecCast<float>(scaled(dose.cells, reciprocal(dose.size))), cells,
                          counts_.back().data(), copies});
    }
    onDevice_ = Buffer<DoseGrid>(device, grids_);
    clear();
}

void Doses::clear() const {
    for (const Buffer<WideCount>& counts : counts_) counts.zero();
}

std::vector<WideCount> Doses::folded(std::size_t map) const {
    std::vector<WideCount> counts = counts_.at(map).read();
    const std::size_t copies = grids_[map].copies;
    for (std::size_t voxel = 0; copies > 1 && voxel < counts.size() / copies; ++voxel) {
        WideCount sum{};
        for (const WideCount& copy : std::span(counts).subspan(voxel * copies, copies)) {
            sum.low += copy.low;
            sum.high += copy.high + (sum.low < copy.low ? 1 : 0);
        }
        counts[voxel] = sum;
    }
    counts.resize(counts.size() / copies);
    return counts;
}

void Doses::exchangeCounts(std::size_t map,
                           const std::function<void(std::vector<std::uint64_t>&)>& change) const {
    std::vector<std::uint64_t> words;
    for (const auto& [low, high] : folded(map))
        words.insert(words.end(),
                     {low & ((1ULL << kLowBits) - 1), low >> kLowBits | high << (64 - kLowBits)});
    change(words);
    std::vector<WideCount> counts(counts_[map].size());
    for (std::size_t voxel = 0; voxel < words.size() / 2; ++voxel) {
        WideCount& count = counts[voxel * grids_[map].copies];
        count = {words[2 * voxel + 1] << kLowBits, words[2 * voxel + 1] >> (64 - kLowBits)};
        count.add(words[2 * voxel]);
    }
    counts_[map].write(counts);
}

std::vector<double> Doses::read(std::size_t map) const {
    const std::vector<WideCount> counts = folded(map);
    std::vector<double> joules(counts.size());
    std::ranges::transform(counts, joules.begin(), &WideCount::joules);
    return joules;
}

std::vector<double> Doses::project(std::size_t map, DoseLayers layers) const {
    const DoseGrid& grid = grids_.at(map);
    const auto count = static_cast<std::size_t>(volumeOf(grid.cells) / grid.cells[layers.axis]);
    projection_.reserve(*device_, count);
    forEach(*device_, count, ProjectDose{grid, layers, projection_.data()});
    return projection_.read(0, count);
}

}  // namespace gyro
