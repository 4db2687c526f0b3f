#include "sim/parallel/communicator.hpp"

#include <algorithm>

namespace gyro {

Team& Team::alone() {
    static Team team;
    return team;
}

void Team::collect(const std::function<void(const ByteSink&)>& give, const ByteSink& take) {
    if (!isFirst()) {
        give([this](std::string_view bytes) {
            for (std::size_t at = 0; at < bytes.size(); at += kPieceBytes)
                send(0, bytes.substr(at, kPieceBytes));
        });
        return send(0, "");  // An empty message ends a member's turn.
    }
    give(take);
    for (std::size_t member = 1; member < share_.parts; ++member) {
        for (std::string piece = receive(member); !piece.empty(); piece = receive(member)) take(piece);
    }
}

std::string Team::broadcast(std::string bytes) {
    if (!isFirst()) return receive(0);
    for (std::size_t member = 1; member < share_.parts; ++member) send(member, bytes);
    return bytes;
}

std::vector<std::uint64_t> Team::sum(std::vector<std::uint64_t> counts) {
    std::size_t next = 0;
    collect(
        [&](const ByteSink& write) {
            if (!isFirst()) write(bytesOf(counts));
        },
        [&](std::string_view piece) {
            for (const std::uint64_t count : listOf<std::uint64_t>(piece))
                counts[next++ % counts.size()] += count;
        });
    if (!isFirst()) std::ranges::fill(counts, 0);
    return counts;
}

bool Team::any(bool holds) {
    return isAlone() ? holds : broadcast(sum({holds ? 1U : 0U})).front() > 0;
}

}  // namespace gyro
