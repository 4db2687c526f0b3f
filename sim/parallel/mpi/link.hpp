#pragma once

#include <cstddef>

namespace gyro {

/// What the module gyrolume-mpi.so offers. MPI libraries do not share a binary interface, so all that knows
/// one is in there, and the program starts where there is none.
struct MpiLink {
    struct Place {
        int rank, size, localRank, localSize;
    };

    Place (*start)();
    void (*send)(int to, const char* bytes, std::size_t count);
    std::size_t (*awaitMessage)(int from);  ///< Tells its size.
    void (*receive)(int from, char* bytes, std::size_t count);
    void (*abort)(int status);
    void (*finish)();
};

extern "C" const MpiLink* gyrolumeMpiLink1();

}  // namespace gyro
