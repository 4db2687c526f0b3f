#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sim/io/files.hpp"
#include "sim/parallel/partition.hpp"

namespace gyro {

/// The processes that share a run. This one works alone; sim/mpi has one that does not. Every member must
/// make the same calls in the same order. The first writes the files.
class Team {
public:
    virtual ~Team() = default;

    static Team& alone();

    Share share() const { return share_; }
    bool isFirst() const { return share_.index == 0; }
    bool isAlone() const { return share_.parts == 1; }

    /// Among the members on this machine.
    Share localShare() const { return localShare_; }

    /// Hands the first member's `take` all that each one's `give` writes, a member after another.
    void collect(const std::function<void(const ByteSink&)>& give, const ByteSink& take);

    /// The first member's bytes, for all.
    std::string broadcast(std::string bytes);

    /// All members' lists in a row, for the first; an empty one for the others.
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

    /// The sums for the first member, and zeros for the others.
    std::vector<std::uint64_t> sum(std::vector<std::uint64_t> counts);

    bool any(bool holds);

    /// After a failure of this member, ends the others. It may not return.
    virtual void abandon(int /*status*/) {}

protected:
    virtual void send(std::size_t /*to*/, std::string_view /*bytes*/) {}
    virtual std::string receive(std::size_t /*from*/) { return {}; }

    void takePlace(Share share, Share localShare) {
        share_ = share;
        localShare_ = localShare;
    }

private:
    template <typename T>
    static std::vector<T> listOf(std::string_view bytes) {
        std::vector<T> values(bytes.size() / sizeof(T));
        bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
        return values;
    }

    Share share_, localShare_;
};

}  // namespace gyro
