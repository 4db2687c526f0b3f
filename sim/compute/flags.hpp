#pragma once

#include "sim/compute/archive.hpp"
#include "sim/compute/counter.hpp"

namespace gyro {

/// Things that may have happened, in a device's memory. A loop tells of one with raiseFlag().
class Flags {
public:
    Flags() = default;
    Flags(Device& device, std::size_t count) : flags_(device, count) { clear(); }

    std::uint64_t* at(std::size_t index) const { return flags_.data() + index; }
    /// Each is zero unless it was raised.
    std::vector<std::uint64_t> read() const { return flags_.read(); }
    void clear() const { flags_.zero(); }

    void serialize(Archive& archive, const std::string& name) const {
        if (flags_.size() == 0 || !archive.has(name)) return;
        std::vector<std::uint64_t> flags = read();
        archive.counts(name, flags);
        flags_.write(flags);
    }

private:
    Buffer<std::uint64_t> flags_;
};

}  // namespace gyro
