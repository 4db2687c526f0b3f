#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/support.hpp"

namespace gyro {

struct Outcome {
    int status = -1;  ///< The exit status; -1 if a signal ended it.
    std::string out, err;
};

/// A child process whose output is kept. One that is still running at the end is terminated.
class ChildProcess {
public:
    explicit ChildProcess(std::vector<std::string> command);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    bool started() const { return id_ > 0; }
    std::string outputSoFar() const;
    void signal(int number) const;
    Outcome wait();

private:
    TemporaryFolder folder_;
    pid_t id_ = -1;
};

bool isInstalled(const std::string& program);

/// The built program, which lies beside the tests.
std::string programPath();

Outcome gyrolume(std::vector<std::string> arguments);

/// Starts an Xvfb for the rest of this process and points DISPLAY at it. False if there is no Xvfb.
/// With GYROLUME_TEST_DISPLAY set, that display is used instead.
bool useTestDisplay();

}  // namespace gyro
