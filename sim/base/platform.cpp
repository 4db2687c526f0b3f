#include "sim/base/platform.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <memory>

#include "sim/base/text.hpp"

namespace gyro::platform {
namespace {

/// The value after `key` in a file of "key: value" lines.
std::string entryOf(const char* path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key))
            return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
    }
    return {};
}

/// In bytes, of an entry such as "MemAvailable: 123 kB".
std::size_t sizeEntryOf(const char* path, std::string_view key) {
    return std::strtoull(entryOf(path, key).c_str(), nullptr, 10) * 1024;
}

/// In milliseconds of the monotonic clock; 0 until a signal has come.
std::atomic<std::int64_t> stopRequestedAt = 0;

void noteStopSignal(int signal) {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    const std::int64_t now = 1 + time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
    // Launchers pass a signal on to a process that has already had it, so one right behind the first does not
    // count.
    if (std::int64_t first = 0;
        stopRequestedAt.compare_exchange_strong(first, now) || signal != SIGINT || now - first < 1000)
        return;
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
}

std::string linkTo(int descriptor) {
    return "/proc/self/fd/" + std::to_string(descriptor);
}

/// An empty HOME must not make paths that start in the working folder.
std::filesystem::path userFolder(const char* variable, const char* inHome) {
    if (const std::filesystem::path given = environment(variable); given.is_absolute())
        return given / "gyrolume";
    return std::filesystem::path(environment("HOME") + inHome) / "gyrolume";
}

}  // namespace

int usableCores() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
    return allCores();
}

int allCores() {
    return static_cast<int>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
}

std::string processorName() {
    const std::string name = entryOf("/proc/cpuinfo", "model name");
    return name.empty() ? "CPU" : name;
}

std::size_t availableMemory() {
    std::size_t bytes = sizeEntryOf("/proc/meminfo", "MemAvailable");
    if (bytes == 0) bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (std::size_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit)
        bytes = std::min(bytes, limit);
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
    return bytes;
}

std::size_t residentMemory() {
    return sizeEntryOf("/proc/self/status", "VmRSS");
}

void adviseLargePages(void* memory, std::size_t bytes) {
    constexpr std::size_t kLargePage = std::size_t{2} << 20;
    if (std::align(kLargePage, kLargePage, memory, bytes) != nullptr)
        madvise(memory, bytes / kLargePage * kLargePage, MADV_HUGEPAGE);
}

bool errorStreamIsTerminal() {
    return isatty(STDERR_FILENO) == 1;
}

void surviveFileSizeLimit() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void catchStopSignals() {
    std::signal(SIGINT, noteStopSignal);
    std::signal(SIGTERM, noteStopSignal);
}

bool isStopRequested() {
    return stopRequestedAt != 0;
}

bool isProcessAlive(int id) {
    if (id <= 0 || (kill(id, 0) != 0 && errno != EPERM)) return false;
    // One that has ended still answers until its parent has waited for it.
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), status);
    return status.find(") Z ") == std::string::npos;
}

std::FILE* openUnnamedFile(const std::filesystem::path& folder) {
    const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0) return nullptr;
    std::FILE* file = access(linkTo(descriptor).c_str(), F_OK) == 0 ? fdopen(descriptor, "w+b") : nullptr;
    if (file == nullptr) close(descriptor);
    return file;
}

bool nameFile(std::FILE* unnamed, const std::filesystem::path& path) {
    unlink(path.c_str());
    return linkat(AT_FDCWD, linkTo(fileno(unnamed)).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool syncFile(std::FILE* file) {
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

int processId() {
    return getpid();
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path cacheFolder() {
    return userFolder("XDG_CACHE_HOME", "/.cache");
}

std::filesystem::path configFolder() {
    return userFolder("XDG_CONFIG_HOME", "/.config");
}

std::filesystem::path ownExecutable() {
    return "/proc/self/exe";
}

void lowerThreadPriority() {
    setpriority(PRIO_PROCESS, 0, 10);  // On Linux this names the calling thread.
}

void* openLibrary(std::initializer_list<std::string> names) {
    for (const std::string& name : names) {
        if (void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
    }
    return nullptr;
}

void* findSymbol(void* library, const char* name) {
    return dlsym(library, name);
}

}  // namespace gyro::platform
