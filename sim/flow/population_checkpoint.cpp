#include "sim/flow/population_checkpoint.hpp"

namespace gyro {

PopulationCheckpoint::PopulationCheckpoint(Archive& archive, const Solver::Format& format,
                                           GridView<CellKind> kinds, Device& device)
    : format_(format),
      stored_(format.slab.whole + format.ghost * 2),
      kinds_(static_cast<std::size_t>(kinds.layout.stride)),
      kindLayout_(kinds.layout) {
    device.download(kinds_.data(), kinds.data, kinds_.size());
    std::array<float, 2> scales{};
    archive.value("flow.scale", scales);
    archive.flag("flow.odd", isOdd_);
    populations_.resize(
        static_cast<std::size_t>(volumeOf(stored_) * (format.magnetic ? kSlots<true> : kSlots<false>)));
    const bool isHalf = format.storage == Storage::Fp16;
    archive.items(
        "flow.populations", {}, populations_.size(), isHalf ? sizeof(Half) : sizeof(float),
        [&](std::size_t first, std::span<char> bytes) {
            if (!isHalf) std::memcpy(&populations_[first], bytes.data(), bytes.size());
            for (const Half half : Communicator::listOf<Half>({bytes.data(), isHalf ? bytes.size() : 0}))
                populations_[first++] = load(half) * scales[0];
        });
}

float PopulationCheckpoint::arriving(Int3 cell, int slot) const {
    const Slab& slab = format_.slab;
    Int3 sender = slab.first + cell - stepOf(directionOf(slot));
    for (int a = 0; a < 3; ++a)
        sender[a] = slab.periodic[a] != 0 ? (sender[a] + slab.whole[a]) % slab.whole[a] : sender[a];
    const bool isCut =
        !GridLayout{slab.whole, {}}.isInterior(sender) ||
        (kindLayout_.isInterior(sender - slab.first) &&
         kinds_[static_cast<std::size_t>(kindLayout_.indexOf(sender - slab.first))] == CellKind::Solid);
    const bool isAtSender = isOdd_ && !isCut;
    const Int3 place = (isAtSender ? sender : slab.first + cell) + format_.ghost;
    const std::int64_t plane = std::int64_t{isAtSender ? oppositeOf(slot) : slot} * stored_.z + place.z;
    return populations_[static_cast<std::size_t>((plane * stored_.y + place.y) * stored_.x + place.x)];
}

std::vector<float> PopulationCheckpoint::momentsOf(int layer, const Fluid& fluid, float scale) const {
    const Int3 size = format_.slab.layer();
    std::vector<float> moments(static_cast<std::size_t>(volumeOf(size) * format_.moments()));
    withFlag(format_.magnetic, [&](auto magnetic) {
        traverse(size, {}, {1, 1, 1}, [&](Int3 place) {
            Int3 cell = place;
            cell[format_.slab.axis()] = layer;
            auto sums = Arrivals<float, magnetic()>::none();
            std::array<float, kSlots<magnetic()>> f{};
            for (int slot = 0; float& population : f) population = arriving(cell, slot++);
            sums.addAll(f.data());
            CellState<float, magnetic()> state{};
            state.read(sums, fluid);
            for (int m = 0; m < format_.moments(); ++m)
                moments[static_cast<std::size_t>((std::int64_t{m} * size.y + place.y) * size.x + place.x)] =
                    state.moment(m) * scale;
        });
    });
    return moments;
}

}  // namespace gyro
