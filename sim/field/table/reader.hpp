#pragma once

#include <memory>

#include "sim/compute/launch_settings.hpp"
#include "sim/field/table/samplers.hpp"
#include "sim/field/table/store.hpp"

namespace gyro {

/// Points in, the field out. The arrays are in the device's memory.
struct TablePass {
    const Vec3d* points = nullptr;
    Vec3d* field = nullptr;
    std::size_t count = 0;
    bool adds = false;                    ///< To what `field` holds.
    const std::uint64_t* keys = nullptr;  ///< If not null, their low halves give the order of the points.

    GYRO_HOST_DEVICE std::size_t pointAt(std::size_t turn) const {
        return keys != nullptr ? keys[turn] & 0xFFFF'FFFF : turn;
    }
    GYRO_HOST_DEVICE void write(std::size_t i, Vec3d value) const {
        field[i] = adds ? field[i] + value : value;
    }
};

/// A visit to `count` cells, in the order of memory or at random, with no points to read and no field to
/// write. Its time is the table's alone.
struct TableScan {
    std::uint32_t count = 0;
    bool atRandom = false;

    GYRO_HOST_DEVICE static std::uint32_t scramble(std::uint32_t bits) {
        bits = (bits ^ bits >> 16) * 0x9E37'79B1U;
        bits = (bits ^ bits >> 15) * 0xD251'1F53U;
        return bits ^ bits >> 16;
    }

    GYRO_HOST_DEVICE Place placeAt(const TableShape& shape, std::uint32_t turn) const {
        const Vec3f fraction{0.25F, 0.5F, 0.625F};
        if (!atRandom) {
            const auto grid = shape.grids > 1 ? static_cast<int>(turn / volumeOf(shape.nodes)) : 0;
            return {grid, shape.nodeAt(turn), fraction};
        }
        const auto draw = [&](int limit) {
            turn = scramble(turn + 1);
            return static_cast<int>(std::uint64_t{turn} * static_cast<std::uint32_t>(limit) >> 32);
        };
        return {draw(shape.grids), {draw(shape.nodes.x), draw(shape.nodes.y), draw(shape.nodes.z)}, fraction};
    }

    /// Every bit of a value counts towards the scan's checksum, which is a sum and so has no order.
    GYRO_HOST_DEVICE static std::uint64_t digestOf(Vec3f value) {
        return std::uint64_t{wordOf(value.x)} + 3ULL * wordOf(value.y) + 5ULL * wordOf(value.z);
    }
};

/// One way of reading one store, which must outlive it.
class TableReader {
public:
    TableReader() = default;
    TableReader(const TableReader&) = delete;
    TableReader& operator=(const TableReader&) = delete;
    virtual ~TableReader() = default;

    virtual void evaluate(const TableView& table, const TablePass& pass, const LaunchSettings& launch) = 0;

    /// Waits for the scan, and returns its checksum.
    virtual std::uint64_t scan(const TableView& table, TableScan scan) = 0;
};

std::string nameOf(ReadPath path);

/// What `auto` stands for.
ReadPath usualPathFor(TableStorage storage, Backend backend);

/// The paths that differ for this store on its device. For nodes, `auto` stands for plain loads.
std::vector<ReadPath> pathsFor(const TableStore& store, Interpolation interpolation);

/// Refuses a path that is past a limit of the device, and names the limit. On the CPU, a path that only a
/// GPU has is replaced by the plain one. Only hardware filtering needs to know whether the table `wraps`.
std::unique_ptr<TableReader> makeReader(const TableStore& store, ReadPath path, Interpolation interpolation,
                                        bool wraps);

/// Makes a `Reader<Sampler>` for the paths that both back ends have.
template <template <typename> class Reader>
std::unique_ptr<TableReader> makePlainReader(const TableStore& store, ReadPath path,
                                             Interpolation interpolation) {
    const auto reader = [&]<typename Sampler>(Sampler sampler) -> std::unique_ptr<TableReader> {
        return std::make_unique<Reader<Sampler>>(store, sampler);
    };
    const auto ofNodes = [&]<typename Stored>(const Stored* values) {
        return interpolation == Interpolation::Tricubic ? reader(CubicSampler<Stored>{{values}})
                                                        : reader(LinearSampler<Stored>{{values}});
    };
    const auto ofChunks = [&]<typename Fetch>(Fetch fetch) {
        return reader(ChunkSampler<Fetch>{fetch, store.storage() == TableStorage::ChunkBytes});
    };
    const void* data = store.data();
    if (store.storage() == TableStorage::Fp32) return ofNodes(static_cast<const float*>(data));
    if (store.storage() == TableStorage::Fp16) return ofNodes(static_cast<const Half*>(data));
    if (path == ReadPath::Bytes)
        return ofChunks(FetchPieces<std::uint8_t>{static_cast<const std::uint8_t*>(data)});
    if (path == ReadPath::Words32)
        return ofChunks(FetchPieces<std::uint32_t>{static_cast<const std::uint32_t*>(data)});
    return ofChunks(FetchByMemcpy{data});
}

/// Defined in cuda/readers.cu.
std::unique_ptr<TableReader> makeGpuReader(const TableStore& store, ReadPath path,
                                           Interpolation interpolation, bool wraps);

}  // namespace gyro
