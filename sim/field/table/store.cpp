#include "sim/field/table/store.hpp"

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

std::string nameOfStorage(TableStorage storage) {
    return tableKeys().nameOf("storage", storage);
}

std::size_t bytesToAllocate(const Device& device, const TableShape& shape, TableStorage storage) {
    const std::size_t available = device.availableBytes();
    const double room = 0.95 * static_cast<double>(available);
    const auto bytesAs = [&](TableStorage kind) {
        return static_cast<double>(shape.count()) * static_cast<double>(bytesPerNode(kind));
    };
    if (bytesAs(storage) <= room) {
        const auto bytes = static_cast<std::size_t>(bytesAs(storage));
        const std::size_t row = isChunked(storage) ? TableStore::kRowBytes : 1;
        return (bytes + row - 1) / row * row;
    }

    const auto sideAs = [&](TableStorage kind) {
        return std::floor(std::cbrt(room / shape.grids / static_cast<double>(bytesPerNode(kind))));
    };
    const TableStorage smaller =
        bytesAs(TableStorage::Fp32) <= room ? TableStorage::Fp32 : TableStorage::Fp16;
    std::string advice = fmt::format("Up to {}³ would fit", sideAs(storage));
    if (bytesAs(smaller) <= room) {
        advice += fmt::format(", and all of it with storage = \"{}\", in {}", nameOfStorage(smaller),
                              formatBytes(static_cast<std::size_t>(bytesAs(smaller))));
    } else if (smaller != storage) {
        advice += fmt::format(", or {}³ with storage = \"fp16\"", sideAs(smaller));
    }
    throw InputError("a table of {} needs {} as {}, and this {} has {} free. {}.", describe(shape),
                     formatBytes(static_cast<std::size_t>(std::min(bytesAs(storage), 1e19))),
                     nameOfStorage(storage), device.backend() == Backend::Cuda ? "GPU" : "machine",
                     formatBytes(available), advice);
}

}  // namespace

std::size_t bytesPerNode(TableStorage storage) {
    if (isChunked(storage)) return sizeof(Chunk);
    return 3 * (storage == TableStorage::Fp32 ? sizeof(float) : sizeof(Half));
}

std::string describe(const TableShape& shape) {
    const std::string sides = fmt::format("{} × {} × {}", shape.nodes.x, shape.nodes.y, shape.nodes.z);
    return shape.grids > 1 ? fmt::format("{} grids of {}", shape.grids, sides) : sides;
}

TableStore::TableStore(Device& device, TableShape shape, TableStorage storage)
    : device_(&device),
      shape_(shape),
      storage_(storage),
      memory_(device, bytesToAllocate(device, shape, storage)) {
    if (device.backend() == Backend::Cpu) platform::adviseLargePages(data(), bytes());
    if (storage == TableStorage::Fp16) memory_.zero();
}

/// The largest value is not known until the file's end. When one comes that a half cannot hold, the unit
/// grows by a power of two, and what is there already is scaled to match.
void TableStore::fitHalvesTo(double peak) {
    constexpr double kLargestHalf = 65'504;
    if (peak <= kLargestHalf * unit_) return;
    const double unit = std::ldexp(1.0, std::ilogb(peak) - 13);
    if (unit_ > 0) {
        forEach(*device_, static_cast<std::size_t>(3 * shape_.count()),
                RescaleHalves{reinterpret_cast<Half*>(data()), static_cast<float>(unit_ / unit)}, 1 << 16);
    }
    unit_ = unit;
}

void TableStore::put(const double* values, std::int64_t first, std::size_t count, bool planar,
                     double factor) {
    if (storage_ == TableStorage::Fp16) fitHalvesTo(factor * peak_(*device_, count, AddToPeak{values}).size);
    forEach(*device_, count,
            PutValues{values, factor / unit(), first, planar ? shape_.count() : 0, storage_, data()},
            1 << 14);
}

void TableStore::seal() {
    peak_ = {};
    if (!isChunked(storage_)) return;
    const auto count = static_cast<std::size_t>(shape_.count());
    const std::size_t slice = device_->backend() == Backend::Cuda ? 1 << 24 : 1 << 19;
    for (std::size_t first = 0; first < count; first += slice) {
        const std::size_t end = std::min(count, first + slice);
        forEach(
            *device_, end - first,
            PackChunk{reinterpret_cast<Chunk*>(data()), shape_, first, storage_ == TableStorage::ChunkBytes});
        device_->finish();
        device_->reportProgress("Packing the chunks", static_cast<double>(end) / static_cast<double>(count));
    }
}

}  // namespace gyro
