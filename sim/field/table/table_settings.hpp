#pragma once

#include "sim/schema/keys.hpp"

namespace gyro {

enum class TableQuantity : std::uint8_t { Magnetic, Electric };
enum class Outside : std::uint8_t { Periodic, Zero, Mirrored };
enum class Interpolation : std::uint8_t { Trilinear, Tricubic };
enum class TableStorage : std::uint8_t { Fp32, Fp16, ChunkFp16, ChunkBytes };
enum class ReadPath : std::uint8_t {
    Auto,
    Bytes,
    Words32,
    Ldg8,
    Ldg16,
    Memcpy,
    Lanes,
    Texture,
    Textures,
    Texture2d,
    Texture3d
};

inline bool isChunked(TableStorage storage) {
    return storage == TableStorage::ChunkFp16 || storage == TableStorage::ChunkBytes;
}

inline constexpr int kMaxBands = 12, kMaxTableSide = 500'000;
inline constexpr const char* kGridExtensions = ".npy .h5 .vti .vtk .raw .bin .txt .csv .dat .table";

struct TableSettings {
    bool enabled = false;
    TableQuantity quantity = TableQuantity::Magnetic;
    std::string file, array;
    bool bake = false;
    double unit = 1;
    std::optional<Vec3d> cells;
    std::optional<double> gigabytes;
    std::optional<std::int64_t> bands;
    std::optional<Vec3d> origin, spacing;
    std::optional<Outside> outside;
    std::optional<Interpolation> interpolation;
    TableStorage storage = TableStorage::Fp32;
    ReadPath read = ReadPath::Auto;
    bool sort = false;

    bool isInUse() const { return enabled && (bake || !file.empty()); }
    bool isBaked() const { return enabled && bake && file.empty(); }
    bool operator==(const TableSettings&) const = default;
};

const Keys<TableSettings>& tableKeys();

}  // namespace gyro
