#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sim/compute/buffer.hpp"

namespace gyro {

/// A checkpoint, as the parts of a simulation see it. Each part names its state once, in a serialize() that
/// both saves and restores. The names and the bytes are a file format, and are the same on every device.
class Archive {
public:
    /// Which items of a section this rank holds. By default, every rank holds all of them.
    struct Scope {
        bool isSplit = false;
        std::size_t first = 0, total = 0;  ///< Of a section that is split among the ranks.
    };

    /// Moves whole items, from the one numbered `first`, into `bytes` for saving and out of them for
    /// restoring.
    using Mover = std::function<void(std::size_t first, std::span<char> bytes)>;

    virtual ~Archive() = default;

    virtual bool isRestoring() const = 0;
    /// Whether the section can be moved: always when saving. Older checkpoints lack some sections.
    virtual bool has(const std::string& name) const = 0;
    virtual void items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
                       const Mover& move) = 0;

    /// Counters that add up over the ranks. The root gets their sum back, and the others zeros.
    virtual void counts(const std::string& name, std::vector<std::uint64_t>& values) = 0;

    /// An archive in the device's own memory copies an array as it lies there, and returns true. Any other
    /// needs items().
    virtual bool copyOnDevice(const std::string& /*name*/, void* /*data*/, std::size_t /*bytes*/) {
        return false;
    }

    template <typename T>
    void value(const std::string& name, T& kept) {
        static_assert(std::is_trivially_copyable_v<T>);
        items(name, {}, 1, sizeof kept, [&](std::size_t /*first*/, std::span<char> bytes) {
            if (isRestoring()) std::memcpy(&kept, bytes.data(), sizeof kept);
            if (!isRestoring()) std::memcpy(bytes.data(), &kept, sizeof kept);
        });
    }

    void flag(const std::string& name, bool& kept) {
        std::uint8_t byte = kept ? 1 : 0;
        value(name, byte);
        kept = byte != 0;
    }

    template <typename T>
    void array(const std::string& name, Scope scope, Device& device, const Buffer<T>& kept) {
        if (copyOnDevice(name, kept.data(), kept.bytes())) return;
        items(name, scope, kept.size(), sizeof(T), [&](std::size_t first, std::span<char> bytes) {
            if (isRestoring()) device.upload(kept.data() + first, bytes.data(), bytes.size());
            if (!isRestoring()) device.download(bytes.data(), kept.data() + first, bytes.size());
        });
    }
};

}  // namespace gyro
