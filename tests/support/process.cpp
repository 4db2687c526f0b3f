#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"

namespace gyro {

ChildProcess::ChildProcess(std::vector<std::string> command) {
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, folder_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, folder_.write("err", "").c_str(), O_WRONLY, 0);
    if (posix_spawnp(&id_, arguments[0], &files, nullptr, arguments.data(), environ) != 0) id_ = -1;
    posix_spawn_file_actions_destroy(&files);
}

ChildProcess::~ChildProcess() {
    if (!started()) return;
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
}

std::string ChildProcess::outputSoFar() const {
    return readFile(folder_.path("out"));
}

void ChildProcess::signal(int number) const {
    if (started()) kill(id_, number);
}

Outcome ChildProcess::wait() {
    int status = 0;
    if (!started() || !eventually([&] { return waitpid(id_, &status, WNOHANG) == id_; })) return {};
    id_ = -1;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, outputSoFar(), readFile(folder_.path("err"))};
}

bool isInstalled(const std::string& program) {
    return ChildProcess({"sh", "-c", "command -v " + program}).wait().status == 0;
}

std::string programPath() {
    return (std::filesystem::canonical(platform::ownExecutable()).parent_path() / "gyrolume").string();
}

Outcome gyrolume(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), programPath());
    return ChildProcess(arguments).wait();
}

bool useTestDisplay() {
    static const TemporaryFolder settings;  // A test's window must not touch the user's own.
    setenv("XDG_CONFIG_HOME", settings.path().c_str(), 1);
    std::filesystem::remove_all(platform::configFolder());
    std::string display = platform::environment("GYROLUME_TEST_DISPLAY");
    if (display.empty()) {
        // With -displayfd it takes a free number, and prints it once it is ready.
        static const ChildProcess server(
            {"Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"});
        if (!server.started() || !eventually([] { return server.outputSoFar().ends_with('\n'); }))
            return false;
        display = fmt::format(":{}", trim(server.outputSoFar()));
    }
    return setenv("DISPLAY", display.c_str(), 1) == 0;
}

}  // namespace gyro
