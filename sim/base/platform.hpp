#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <initializer_list>
#include <string>

/// What is particular to the operating system.
namespace gyro::platform {

/// The cores that this process may run on.
int usableCores();
int allCores();

std::string processorName();

/// What can be allocated without swapping or passing a container's or a shell's limit.
std::size_t availableMemory();

std::size_t residentMemory();

/// Asks for large pages, so that reads at random do not each miss the address cache too.
void adviseLargePages(void* memory, std::size_t bytes);

bool errorStreamIsTerminal();

int processId();

/// Makes a write past the limit on file sizes fail like any other, where it would end the program.
void surviveFileSizeLimit();

/// From now on, Ctrl-C, SIGTERM and SIGHUP only make isStopRequested() true, and a closed pipe only fails the
/// write. Another Ctrl-C, a second or more later, ends the program.
void catchStopSignals();
bool isStopRequested();

bool isProcessAlive(int id);

/// Holds a folder for this process, until it is destroyed or the process ends.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

    bool isHeldByAnother() const { return isHeldByAnother_; }

private:
    int descriptor_;
    bool isHeldByAnother_;
};

/// The least room that any of a process's control groups leaves it. `membership` is its /proc/PID/cgroup, and
/// `root` is where the groups are mounted.
std::size_t roomInControlGroups(const std::filesystem::path& membership, const std::filesystem::path& root);

/// Starts the program again with Mesa's software OpenGL. It returns only if that is in use already.
void restartWithSoftwareOpenGl(const char* const* arguments);

/// A file in `folder` that vanishes with the program unless it is given a name; null where there can be none.
std::FILE* openUnnamedFile(const std::filesystem::path& folder);
bool nameFile(std::FILE* unnamed, const std::filesystem::path& path);

/// Waits until what has been flushed is on the disk.
bool syncFile(std::FILE* file);

/// An environment variable's value; empty if it is not set.
std::string environment(const char* name);

/// Where compiled kernels and tuning results are kept. It may not exist or be writable.
std::filesystem::path cacheFolder();

/// Where the user's settings, lessons and unsaved scenes are kept. It may not exist.
std::filesystem::path configFolder();

std::filesystem::path ownExecutable();

/// Lets the calling thread yield to the window and the simulation.
void lowerThreadPriority();

/// Loads the first of these shared libraries that exists, for the rest of the run; null if none does.
void* openLibrary(std::initializer_list<std::string> names);

/// A null `library` stands for all that this program is linked with.
void* findSymbol(void* library, const char* name);

template <typename Function>
bool bindSymbol(Function*& function, void* library, const char* name) {
    function = library != nullptr ? reinterpret_cast<Function*>(findSymbol(library, name)) : nullptr;
    return function != nullptr;
}

}  // namespace gyro::platform
