#include "app/capture/subprocess.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

#include "sim/base/text.hpp"

namespace gyro {

Subprocess::Subprocess(std::vector<std::string> command) : complaints_(std::tmpfile()) {
    // A socket, as a write to a pipe whose reader has gone would end this program.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    if (complaints_ != nullptr) posix_spawn_file_actions_adddup2(&files, fileno(complaints_), STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);  // Ctrl-C is for this program to handle.
    if (posix_spawnp(&id_, words[0], &files, &attributes, words.data(), environ) != 0) id_ = -1;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[0]);
    input_ = ends[1];
}

Subprocess::~Subprocess() {
    if (hasStarted()) kill(id_, SIGKILL);
    if (hasStarted()) waitpid(id_, nullptr, 0);
    if (input_ >= 0) close(input_);
    if (complaints_ != nullptr) std::fclose(complaints_);
}

bool Subprocess::feed(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
    }
    return true;
}

std::optional<std::string> Subprocess::finish() {
    close(std::exchange(input_, -1));
    int status = -1;
    if (hasStarted()) waitpid(std::exchange(id_, -1), &status, 0);
    if (status == 0) return std::nullopt;
    std::string text(400, ' ');
    const bool isRead = complaints_ != nullptr && std::fseek(complaints_, 0, SEEK_SET) == 0;
    text.resize(isRead ? std::fread(text.data(), 1, text.size(), complaints_) : 0);
    return std::string(trim(text));
}

}  // namespace gyro
