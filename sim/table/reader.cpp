#include "sim/table/reader.hpp"

#include "sim/core/counter.hpp"
#include "sim/core/for_each.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {
namespace {

template <typename Sampler>
class CpuTableReader final : public TableReader {
public:
    CpuTableReader(CpuDevice& device, Sampler sampler) : device_(device), sampler_(sampler) {}

    void evaluate(const TableView& table, const TablePass& pass, const LaunchSettings& /*launch*/) override {
        device_.pool().run(pass.count, 1024, [&](std::size_t begin, std::size_t end) {
            for (std::size_t turn = begin; turn < end; ++turn) {
                const std::size_t i = pass.pointAt(turn);
                pass.write(i, table.at(pass.points[i], sampler_));
            }
        });
    }

    std::uint64_t scan(const TableView& table, TableScan scan) override {
        std::uint64_t checksum = 0;
        device_.pool().run(scan.count, 8192, [&](std::size_t begin, std::size_t end) {
            std::uint64_t sum = 0;
            for (auto turn = static_cast<std::uint32_t>(begin); turn < end; ++turn)
                sum += TableScan::digestOf(sampler_(table, scan.placeAt(table.shape, turn)));
            fetchAdd(checksum, sum);
        });
        return checksum;
    }

private:
    CpuDevice& device_;
    Sampler sampler_;
};

}  // namespace

std::string nameOf(ReadPath path) {
    return formatValue(parameterFor("field.table.read"), static_cast<std::int64_t>(path));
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
    if (!onGpu) return {Bytes, Words, Memcpy};
    return {Bytes, Words, Ldg8, Ldg16, Memcpy, Lanes, Texture, Textures, Texture2d};
}

std::unique_ptr<TableReader> makeReader(const TableStore& store, ReadPath path, Interpolation interpolation,
                                        [[maybe_unused]] bool wraps) {
    if constexpr (kCudaBuild) {
        if (store.device().backend() == Backend::Cuda)
            return makeGpuReader(store, path, interpolation, wraps);
    }
    return makePlainReader<CpuTableReader>(dynamic_cast<CpuDevice&>(store.device()), store, path,
                                           interpolation);
}

}  // namespace gyro
