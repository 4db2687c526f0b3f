#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace gyro {

/// Another program, which reads what is written to it.
class Subprocess {
public:
    /// Looks the first word up on the PATH.
    explicit Subprocess(std::vector<std::string> command);
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;

    /// Kills one that has not finished.
    ~Subprocess();

    bool hasStarted() const { return id_ > 0; }

    /// False once it has stopped reading.
    bool feed(std::string_view bytes) const;

    /// Ends its input, and waits for it. Returns its complaints if it failed.
    std::optional<std::string> finish();

private:
    int id_ = -1, input_ = -1;
    std::FILE* complaints_;
};

}  // namespace gyro
