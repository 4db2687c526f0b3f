#include "sim/live/saved_state.hpp"

#include "sim/base/error.hpp"

namespace gyro {
namespace {

auto& sectionOf(auto& sections, const std::string& name, std::size_t bytes) {
    const auto found = sections.find(name);
    if (found == sections.end() || found->second.size() != bytes)
        throw Error("the saved state does not fit the scene: {} differs.", name);
    return found->second;
}

}  // namespace

bool SavedState::hasRoomFor(std::size_t bytes) {
    bytes_ += bytes;
    return isWhole();
}

void SavedState::items(const std::string& name, Scope /*scope*/, std::size_t count, std::size_t bytesEach,
                       const Mover& move) {
    const std::size_t bytes = count * bytesEach;
    if (isClosed_) return move(0, sectionOf(onHost_, name, bytes));
    if (hasRoomFor(bytes)) move(0, onHost_[name] = std::vector<char>(bytes));
}

void SavedState::counts(const std::string& name, std::vector<std::uint64_t>& values) {
    items(name, {}, values.size(), sizeof(std::uint64_t), [&](std::size_t /*first*/, std::span<char> bytes) {
        auto* own = reinterpret_cast<char*>(values.data());
        std::copy_n(isClosed_ ? bytes.data() : own, bytes.size(), isClosed_ ? own : bytes.data());
    });
}

bool SavedState::copyOnDevice(const std::string& name, void* data, std::size_t bytes) {
    if (!isClosed_ && !hasRoomFor(bytes)) return true;
    if (!isClosed_) onDevice_[name] = Buffer<char>(device_, bytes);
    char* kept = sectionOf(onDevice_, name, bytes).data();
    if (bytes > 0) device_.copy(isClosed_ ? data : kept, isClosed_ ? kept : data, bytes);
    return true;
}

}  // namespace gyro
