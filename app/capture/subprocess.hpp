#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace gyro {

/// Another program, which reads what is written to it.
class FedProgram {
public:
    /// Looks the first word up on the PATH.
    explicit FedProgram(std::vector<std::string> command);
    FedProgram(const FedProgram&) = delete;
    FedProgram& operator=(const FedProgram&) = delete;

    /// Kills one that has not finished.
    ~FedProgram();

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
