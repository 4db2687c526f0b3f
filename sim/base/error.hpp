#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace gyro {

/// A failure that is not the user's doing. The program exits with status 1.
class Error : public std::runtime_error {
public:
    template <typename... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Something the user can correct. The message says where, what and what to do; exit status 2.
class InputError : public Error {
public:
    using Error::Error;
};

/// Marks a failure that the CPU back end would not have had.
struct OfGpu {
    virtual ~OfGpu() = default;
};

class GpuFailure : public Error, public OfGpu {
public:
    using Error::Error;
};

class GpuOutOfMemory : public InputError, public OfGpu {
public:
    using InputError::InputError;
};

inline bool isOfGpu(const std::exception& failure) {
    return dynamic_cast<const OfGpu*>(&failure) != nullptr;
}

/// Runs `action`, and puts `place` in front of any complaint about its input.
template <typename Action>
auto atPlace(std::string_view place, Action action) {
    try {
        return action();
    } catch (const InputError& error) {
        throw InputError("{}: {}", place, error.what());
    }
}

}  // namespace gyro
