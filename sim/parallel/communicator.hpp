#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/io/files.hpp"
#include "sim/parallel/partition.hpp"

namespace gyro {

/// The processes that share a run. This one works alone; sim/mpi has one that does not. Every rank must
/// make the same calls in the same order. The first writes the files.
class Communicator {
public:
    virtual ~Communicator() = default;

    static Communicator& alone();

    Partition partition() const { return partition_; }
    bool isRoot() const { return partition_.index == 0; }
    bool isAlone() const { return partition_.parts == 1; }

    /// Among the ranks on this machine.
    Partition localPartition() const { return localPartition_; }

    /// Hands the root's `take` all that each one's `give` writes, a rank after another.
    void collect(const std::function<void(const ByteSink&)>& give, const ByteSink& take);

    /// The root's bytes, for all.
    std::string broadcast(std::string bytes);

    /// All ranks' lists in a row, for the first; an empty one for the others.
    template <typename T>
    std::vector<T> gather(const std::vector<T>& own) {
        std::string all;
        collect([&](const ByteSink& write) { write(bytesOf(own)); },
                [&](std::string_view bytes) { all += bytes; });
        return listOf<T>(all);
    }

    template <typename T>
    std::vector<T> broadcast(const std::vector<T>& values) {
        return listOf<T>(broadcast(std::string(bytesOf(values))));
    }

    /// The sums for the root, and zeros for the others.
    std::vector<std::uint64_t> sum(std::vector<std::uint64_t> counts);

    bool any(bool holds);

    /// Sends `bytes` to one rank and returns what another sends. All ranks shift the same way at once.
    std::string shift(std::optional<std::size_t> to, std::string_view bytes, std::optional<std::size_t> from);

    template <typename T>
    static std::vector<T> listOf(std::string_view bytes) {
        std::vector<T> values(bytes.size() / sizeof(T));
        bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
        return values;
    }

    /// After a failure of this rank, ends the others. It may not return.
    virtual void abandon(int /*status*/) {}

protected:
    virtual void send(std::size_t /*to*/, std::string_view /*bytes*/) {}
    virtual std::string receive(std::size_t /*from*/) { return {}; }

    void takePlace(Partition partition, Partition localPartition) {
        partition_ = partition;
        localPartition_ = localPartition;
    }

private:
    Partition partition_, localPartition_;
};

}  // namespace gyro
