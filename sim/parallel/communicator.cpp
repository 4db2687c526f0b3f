#include "sim/parallel/communicator.hpp"

#include <algorithm>

namespace gyro {

Communicator& Communicator::alone() {
    static Communicator ranks;
    return ranks;
}

void Communicator::collect(const std::function<void(const ByteSink&)>& give, const ByteSink& take) {
    if (!isRoot()) {
        give([this](std::string_view bytes) {
            for (std::size_t at = 0; at < bytes.size(); at += kPieceBytes)
                send(0, bytes.substr(at, kPieceBytes));
        });
        return send(0, "");  // An empty message ends a rank's turn.
    }
    give(take);
    for (std::size_t rank = 1; rank < partition_.parts; ++rank) {
        for (std::string piece = receive(rank); !piece.empty(); piece = receive(rank)) take(piece);
    }
}

std::string Communicator::broadcast(std::string bytes) {
    if (!isRoot()) return receive(0);
    for (std::size_t rank = 1; rank < partition_.parts; ++rank) send(rank, bytes);
    return bytes;
}

std::vector<std::uint64_t> Communicator::sum(std::vector<std::uint64_t> counts) {
    std::size_t next = 0;
    collect(
        [&](const ByteSink& write) {
            if (!isRoot()) write(bytesOf(counts));
        },
        [&](std::string_view piece) {
            for (const std::uint64_t count : listOf<std::uint64_t>(piece))
                counts[next++ % counts.size()] += count;
        });
    if (!isRoot()) std::ranges::fill(counts, 0);
    return counts;
}

std::string Communicator::shift(std::optional<std::size_t> to, std::string_view bytes,
                                std::optional<std::size_t> from) {
    // A send waits for its receiver, so every other rank receives first.
    const bool sendsFirst = partition_.index % 2 == 0;
    if (to && sendsFirst) send(*to, bytes);
    std::string received = from ? receive(*from) : "";
    if (to && !sendsFirst) send(*to, bytes);
    return received;
}

bool Communicator::any(bool holds) {
    return isAlone() ? holds : broadcast(sum({holds ? 1U : 0U})).front() > 0;
}

}  // namespace gyro
