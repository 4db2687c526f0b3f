// The only file that knows MPI. It stands alone, so that a cluster's own mpicxx can build it for a packaged
// program: mpicxx -shared -fPIC module.cpp -o gyrolume-mpi.so

#include <mpi.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "link.hpp"

namespace gyro {
namespace {

/// MPI's own waiting spins, which starves the other ranks where they outnumber the cores.
template <typename IsDone>
void waitUntil(IsDone isDone) {
    for (int tries = 0; !isDone(); ++tries) {
        if (tries < 2000)
            std::this_thread::yield();
        else
            std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
}

MpiLink::Place start() {
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    MpiLink::Place place{};
    MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place.size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place.localRank);
    MPI_Comm_size(machine, &place.localSize);
    MPI_Comm_free(&machine);
    return place;
}

void send(int to, const char* bytes, std::size_t count) {
    // It waits for the receiver, so that no rank can flood the first.
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Issend(bytes, static_cast<int>(count), MPI_BYTE, to, 0, MPI_COMM_WORLD, &request);
    waitUntil([&] {
        int done = 0;
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        return done != 0;
    });
}

std::size_t awaitMessage(int from) {
    MPI_Status status{};
    waitUntil([&] {
        int found = 0;
        MPI_Iprobe(from, 0, MPI_COMM_WORLD, &found, &status);
        return found != 0;
    });
    int count = 0;
    MPI_Get_count(&status, MPI_BYTE, &count);
    return static_cast<std::size_t>(count);
}

void receive(int from, char* bytes, std::size_t count) {
    MPI_Recv(bytes, static_cast<int>(count), MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/// A launcher drops what it has not yet read from a rank when the job is aborted, and that is the reason why.
void abortJob(int status) {
    for (int wait = 0, unread = 1; wait < 50 && unread > 0; ++wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        if (ioctl(STDERR_FILENO, FIONREAD, &unread) != 0) break;
    }
    MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace

const MpiLink* gyrolumeMpiLink1() {
    static const MpiLink link{start, send, awaitMessage, receive, abortJob, [] { MPI_Finalize(); }};
    return &link;
}

}  // namespace gyro
