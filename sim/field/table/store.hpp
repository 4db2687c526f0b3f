#pragma once

#include "sim/compute/buffer.hpp"
#include "sim/field/table/store_loops.hpp"

namespace gyro {

std::size_t bytesPerNode(TableStorage storage);

/// "640 × 640 × 640", or "4 grids of 227 × 227 × 227".
std::string describe(const TableShape& shape);

/// A table's values in a device's memory. They arrive in runs, and are converted as they do.
class TableStore {
public:
    /// Chunks are allocated in whole rows of this length, so that a 2D texture can lie over them.
    static constexpr std::size_t kRowBytes = 1 << 20;

    /// Refuses a table that does not fit, and says what would.
    TableStore(Device& device, TableShape shape, TableStorage storage);

    /// Takes `count` values from the device's memory, the first of which is number `first`. Three values
    /// make a node, unless `planar`: then all x components come first, then all y, then all z.
    void put(const double* values, std::int64_t first, std::size_t count, bool planar = false,
             double factor = 1);

    /// Call once, when every value is there.
    void seal();

    Device& device() const { return *device_; }
    const TableShape& shape() const { return shape_; }
    TableStorage storage() const { return storage_; }
    std::byte* data() const { return memory_.data(); }
    std::size_t bytes() const { return static_cast<std::size_t>(shape_.count()) * bytesPerNode(storage_); }

    /// What a stored 1 stands for, in the unit of the values that were put.
    double unit() const { return unit_ > 0 ? unit_ : 1; }

private:
    void fitHalvesTo(double peak);

    Device* device_;
    TableShape shape_;
    TableStorage storage_;
    Buffer<std::byte> memory_;
    double unit_ = 0;  ///< 0 until halves have met a value.
    Reduction<Peak> peak_;
};

}  // namespace gyro
