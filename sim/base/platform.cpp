#include "sim/base/platform.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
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

std::size_t roomBelow(std::size_t limit, std::size_t used) {
    return limit - std::min(limit, used);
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
    bytes = std::min(bytes, roomInControlGroups("/proc/self/cgroup", "/sys/fs/cgroup"));
    for (const auto& [resource, used] : {std::pair(RLIMIT_AS, "VmSize"), std::pair(RLIMIT_DATA, "VmData")}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            bytes = std::min(bytes, roomBelow(limit.rlim_cur, sizeEntryOf("/proc/self/status", used)));
    }
    return bytes;
}

std::size_t roomInControlGroups(const std::filesystem::path& membership, const std::filesystem::path& root) {
    std::size_t room = SIZE_MAX;
    std::ifstream groups(membership);
    for (std::string line; std::getline(groups, line);) {
        const bool isUnified = line.starts_with("0::/");
        if (!isUnified && line.find(":memory:/") == std::string::npos) continue;
        std::filesystem::path folder = isUnified ? root : root / "memory";
        for (const std::filesystem::path& name : std::filesystem::path("." + line.substr(line.find('/')))) {
            folder /= name;
            std::size_t limit = 0;
            if (!(std::ifstream(folder / (isUnified ? "memory.max" : "memory.limit_in_bytes")) >> limit))
                continue;
            // Cached files count against the limit too, but give way.
            std::ifstream statistics(folder / "memory.stat");
            std::size_t used = 0;
            for (std::string key; statistics >> key >> used && key != (isUnified ? "anon" : "total_rss");)
                used = 0;
            room = std::min(room, roomBelow(limit, used));
        }
    }
    return room;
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
    if (std::signal(SIGHUP, noteStopSignal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
    std::signal(SIGPIPE, SIG_IGN);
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

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
      isHeldByAnother_(flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {}

FolderLock::~FolderLock() {
    if (descriptor_ >= 0) close(descriptor_);
}

void restartWithSoftwareOpenGl(const char* const* arguments) {
    constexpr const char* kMark = "GYROLUME_SOFTWARE_GL";
    if (!environment(kMark).empty()) return;
    // A driver reads these once, when it is loaded, so they take a new process.
    for (const auto& [name, value] :
         {std::pair(kMark, "1"), std::pair("LIBGL_ALWAYS_SOFTWARE", "1"),
          std::pair("GALLIUM_DRIVER", "llvmpipe"), std::pair("__GLX_VENDOR_LIBRARY_NAME", "mesa")})
        setenv(name, value, 1);
    unsetenv("MESA_GL_VERSION_OVERRIDE");
    std::fputs("gyrolume: the graphics driver lacks OpenGL 4.3, so software OpenGL is tried instead.\n",
               stderr);
    execv(std::filesystem::read_symlink(ownExecutable()).c_str(), const_cast<char* const*>(arguments));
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
