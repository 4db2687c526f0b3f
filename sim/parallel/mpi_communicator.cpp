#include "sim/parallel/mpi_communicator.hpp"

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/parallel/mpi/link.hpp"

namespace gyro {
namespace {

/// Null where there is none.
const MpiLink* loadMpi() {
    std::error_code ignored;
    const std::filesystem::path folder =
        std::filesystem::canonical(platform::ownExecutable(), ignored).parent_path();
    decltype(gyrolumeMpiLink1)* entry = nullptr;
    void* library =
        platform::openLibrary({folder / "gyrolume-mpi.so", folder / "../lib/gyrolume/gyrolume-mpi.so"});
    return platform::bindSymbol(entry, library, "gyrolumeMpiLink1") ? entry() : nullptr;
}

class MpiCommunicator final : public Communicator {
public:
    explicit MpiCommunicator(const MpiLink& link) : link_(link) {
        const MpiLink::Place place = link.start();
        const auto shareOf = [](int rank, int size) {
            return Partition{static_cast<std::size_t>(rank), static_cast<std::size_t>(size)};
        };
        takePlace(shareOf(place.rank, place.size), shareOf(place.localRank, place.localSize));
    }
    MpiCommunicator(const MpiCommunicator&) = delete;
    MpiCommunicator& operator=(const MpiCommunicator&) = delete;
    ~MpiCommunicator() override { link_.finish(); }

    void abandon(int status) override { link_.abort(status); }

private:
    void send(std::size_t to, std::string_view bytes) override {
        link_.send(static_cast<int>(to), bytes.data(), bytes.size());
    }

    std::string receive(std::size_t from) override {
        std::string bytes(link_.awaitMessage(static_cast<int>(from)), ' ');
        link_.receive(static_cast<int>(from), bytes.data(), bytes.size());
        return bytes;
    }

    const MpiLink& link_;
};

}  // namespace

bool hasMpi() {
    return loadMpi() != nullptr;
}

std::unique_ptr<Communicator> joinRanks() {
    // Open MPI's launcher and MPICH's tell the number of ranks. Slurm's with PMIx only tells each its own.
    std::string ranks = platform::environment("OMPI_COMM_WORLD_SIZE");
    if (ranks.empty()) ranks = platform::environment("PMI_SIZE");
    if (ranks.empty() && !platform::environment("PMIX_RANK").empty())
        ranks = platform::environment("SLURM_STEP_NUM_TASKS");
    if (ranks.empty() || ranks == "1") return std::make_unique<Communicator>();

    const MpiLink* link = loadMpi();
    if (link == nullptr) {
        throw InputError(
            "{} ranks were started, and this gyrolume has no module for the MPI here. Build it with mpicxx "
            "on the PATH.",
            ranks);
    }
    auto joined = std::make_unique<MpiCommunicator>(*link);
    if (joined->isAlone()) {
        throw InputError(
            "{} ranks were started, and they do not see each other: the launcher belongs to another MPI than "
            "the one "
            "that gyrolume was built with.",
            ranks);
    }
    return joined;
}

}  // namespace gyro
