#include "sim/core/platform.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include <memory>
#include "sim/core/text.hpp"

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

}  // namespace

int usableCores() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
    return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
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

int processId() {
    return getpid();
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path cacheFolder() {
    const std::filesystem::path cache = environment("XDG_CACHE_HOME");
    return (cache.empty() ? std::filesystem::path(environment("HOME") + "/.cache") : cache) / "gyrolume";
}

std::filesystem::path configFolder() {
    const std::filesystem::path config = environment("XDG_CONFIG_HOME");
    return (config.empty() ? std::filesystem::path(environment("HOME") + "/.config") : config) / "gyrolume";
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
