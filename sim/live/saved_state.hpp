#pragma once

#include <map>

#include "sim/compute/archive.hpp"

namespace gyro {

/// A simulation's state in memory. Its large arrays never leave the device.
class SavedState final : public Archive {
public:
    /// It stops copying once it would need more than `maxBytes`, and is then not whole.
    SavedState(Device& device, std::size_t maxBytes) : device_(device), maxBytes_(maxBytes) {}

    /// What the whole state takes.
    std::size_t bytes() const { return bytes_; }
    bool isWhole() const { return bytes_ <= maxBytes_; }
    /// From now on, serialize() restores from it, as often as is wanted.
    void close() { isClosed_ = true; }

    bool isRestoring() const override { return isClosed_; }
    bool has(const std::string& name) const override {
        return !isClosed_ || onHost_.contains(name) || onDevice_.contains(name);
    }
    void items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
               const Mover& move) override;
    void counts(const std::string& name, std::vector<std::uint64_t>& values) override;
    bool copyOnDevice(const std::string& name, void* data, std::size_t bytes) override;

private:
    bool hasRoomFor(std::size_t bytes);

    Device& device_;
    std::size_t maxBytes_, bytes_ = 0;
    bool isClosed_ = false;
    std::map<std::string, std::vector<char>> onHost_;
    std::map<std::string, Buffer<char>> onDevice_;
};

}  // namespace gyro
