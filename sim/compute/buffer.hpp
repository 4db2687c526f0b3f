#pragma once

#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "sim/compute/device.hpp"

namespace gyro {

/// An array in a device's memory. Its content starts undefined.
template <typename T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    Buffer(Device& device, std::size_t size)
        : device_(&device),
          data_(size > 0 ? static_cast<T*>(device.allocate(size * sizeof(T))) : nullptr),
          size_(size) {
        device.bytesInBuffers += bytes();
    }
    Buffer(Device& device, std::span<const T> values) : Buffer(device, values.size()) { write(values); }
    Buffer(Buffer&& other) noexcept { *this = std::move(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~Buffer() {
        if (data_ == nullptr) return;
        device_->release(static_cast<void*>(data_));
        device_->bytesInBuffers -= bytes();
    }

    T* data() const { return data_; }
    std::size_t size() const { return size_; }
    std::size_t bytes() const { return size_ * sizeof(T); }

    /// Makes room for `size` items, dropping the content if it has to move.
    void reserve(Device& device, std::size_t size) {
        if (size > size_ || size < size_ / 4) *this = Buffer(device, size);
    }

    void zero() const {
        if (size_ > 0) device_->zero(data_, bytes());
    }

    /// Replaces its first items.
    void write(std::span<const T> values) const {
        if (!values.empty())
            device_->upload(static_cast<void*>(data_), static_cast<const void*>(values.data()),
                            values.size_bytes());
    }

    std::vector<T> read(std::size_t first, std::size_t count) const {
        std::vector<T> values(count);
        if (count > 0) device_->download(values.data(), data_ + first, count * sizeof(T));
        return values;
    }
    std::vector<T> read() const { return read(0, size_); }

private:
    Device* device_ = nullptr;
    T* data_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace gyro
