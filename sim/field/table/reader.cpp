#include "sim/field/table/reader.hpp"

#include <array>

#include "sim/compute/counter.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

/// A core keeps only a few reads in flight by itself, so it asks for each cell some turns before it needs it.
template <typename Sampler>
class CpuTableReader final : public TableReader {
public:
    CpuTableReader(const TableStore& store, Sampler sampler)
        : device_(dynamic_cast<CpuDevice&>(store.device())),
          data_(store.data()),
          bytesEach_(bytesPerNode(store.storage())),
          rows_(isChunked(store.storage()) ? 1 : 4),
          sampler_(sampler) {}

    void evaluate(const TableView& table, const TablePass& pass, const LaunchSettings& /*launch*/) override {
        device_.pool().run(pass.count, 1024, [&](std::size_t begin, std::size_t end) {
            std::vector<Vec3f> sums(end - begin);
            for (int grid = table.firstGrid; grid < table.endGrid; ++grid) {
                visit(
                    table, begin, end,
                    [&](std::size_t turn) { return table.locate(grid, pass.points[pass.pointAt(turn)]); },
                    [&](std::size_t turn, Vec3f value) { sums[turn - begin] += value; });
            }
            for (std::size_t turn = begin; turn < end; ++turn)
                pass.write(pass.pointAt(turn), vecCast<double>(sums[turn - begin]) * table.unit);
        });
    }

    std::uint64_t scan(const TableView& table, TableScan scan) override {
        std::uint64_t checksum = 0;
        device_.pool().run(scan.count, 8192, [&](std::size_t begin, std::size_t end) {
            std::uint64_t sum = 0;
            visit(
                table, begin, end,
                [&](std::size_t turn) { return scan.placeAt(table.shape, static_cast<std::uint32_t>(turn)); },
                [&](std::size_t /*turn*/, Vec3f value) { sum += TableScan::digestOf(value); });
            fetchAdd(checksum, sum);
        });
        return checksum;
    }

private:
    template <typename Locate, typename Take>
    [[gnu::flatten]] void visit(const TableView& table, std::size_t begin, std::size_t end, Locate locate,
                                Take take) const {
        constexpr std::size_t kAhead = 16;
        std::array<Place, kAhead> places;
        for (std::size_t turn = begin; turn < end + kAhead; ++turn) {
            Place& place = places[turn % kAhead];
            if (turn >= begin + kAhead && place.inside) take(turn - kAhead, sampler_(table, place));
            if (turn >= end) continue;
            place = locate(turn);
            for (int row = 0; row < rows_; ++row) {
                const Int3 node = table.shape.cornerOf(place.cell, table.shape.xFastest ? row : 2 * row);
                __builtin_prefetch(data_ + static_cast<std::size_t>(table.shape.indexOf(place.grid, node)) *
                                               bytesEach_);
            }
        }
    }

    CpuDevice& device_;
    const std::byte* data_;
    std::size_t bytesEach_;
    int rows_;
    Sampler sampler_;
};

}  // namespace

std::string nameOf(ReadPath path) {
    return tableKeys().nameOf("read", path);
}

ReadPath usualPathFor(TableStorage storage, Backend backend) {
    if (!isChunked(storage)) return ReadPath::Auto;
    return backend == Backend::Cuda ? ReadPath::Lanes : ReadPath::Memcpy;
}

std::vector<ReadPath> pathsFor(const TableStore& store, Interpolation interpolation) {
    using enum ReadPath;
    const bool onGpu = store.device().backend() == Backend::Cuda;
    if (!isChunked(store.storage()))
        return onGpu && interpolation == Interpolation::Trilinear ? std::vector{Auto, Texture3d}
                                                                  : std::vector{Auto};
    if (!onGpu) return {Bytes, Words32, Memcpy};
    return {Bytes, Words32, Ldg8, Ldg16, Memcpy, Lanes, Texture, Textures, Texture2d};
}

std::unique_ptr<TableReader> makeReader(const TableStore& store, ReadPath path, Interpolation interpolation,
                                        [[maybe_unused]] bool wraps) {
    if constexpr (kCudaBuild) {
        if (store.device().backend() == Backend::Cuda)
            return makeGpuReader(store, path, interpolation, wraps);
    }
    return makePlainReader<CpuTableReader>(store, path, interpolation);
}

}  // namespace gyro
