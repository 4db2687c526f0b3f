#include "sim/matter/process/relaxation.hpp"

#include <fmt/format.h>
#include <xraylib.h>

#include <map>
#include <memory>
#include <utility>

namespace gyro {
namespace {

using Vacancies = std::array<double, kInnerShells>;

std::string lineName(int z, std::size_t shell, int line) {
    static const std::map<int, const char*> siegbahn{
        {KL3_LINE, "Kα1"},  {KL2_LINE, "Kα2"},  {KM3_LINE, "Kβ1"},  {KM2_LINE, "Kβ3"},  {KN3_LINE, "Kβ2"},
        {L3M5_LINE, "Lα1"}, {L3M4_LINE, "Lα2"}, {L2M4_LINE, "Lβ1"}, {L3N5_LINE, "Lβ2"}, {L1M3_LINE, "Lβ3"},
        {L1M2_LINE, "Lβ4"}, {L2N4_LINE, "Lγ1"}, {L3M1_LINE, "Ll"},  {L2M1_LINE, "Lη"},  {M5N7_LINE, "Mα1"},
        {M5N6_LINE, "Mα2"}, {M4N6_LINE, "Mβ"},  {M3N5_LINE, "Mγ"}};
    constexpr std::array<const char*, kInnerShells> kShells{"K",  "L1", "L2", "L3", "M1",
                                                            "M2", "M3", "M4", "M5"};
    const std::unique_ptr<char, decltype(&xrlFree)> symbol(AtomicNumberToSymbol(z, nullptr), xrlFree);
    return fmt::format("{} {}", symbol.get(),
                       siegbahn.contains(line) ? siegbahn.at(line) : kShells.at(shell));
}

/// Appends the lines that fill one shell, and the chance of each.
void addLinesOfShell(std::vector<Relaxation::Line>& lines, std::vector<double>& chances, int z,
                     std::size_t shell) {
    // xraylib numbers a shell's lines downwards, in the order of the shells that they empty.
    constexpr std::array<int, kInnerShells + 1> kFirstLines{KL1_LINE,  L1L2_LINE, L2L3_LINE, L3M1_LINE,
                                                            M1M2_LINE, M2M3_LINE, M3M4_LINE, M4M5_LINE,
                                                            M5N1_LINE, N1N2_LINE};
    const auto filled = static_cast<int>(shell);
    const double photons = FluorYield(z, filled, nullptr);
    const std::size_t first = lines.size();
    double rates = 0;
    for (int line = kFirstLines.at(shell); line > kFirstLines.at(shell + 1) && photons > 0; --line) {
        const double rate = RadRate(z, line, nullptr);
        const double energy = rate > 0 ? 1000 * LineEnergy(z, line, nullptr) : 0;
        if (energy <= 0) continue;
        lines.push_back(
            {lineName(z, shell, line), energy, filled, filled + 1 + kFirstLines.at(shell) - line});
        chances.push_back(rate);
        rates += rate;
    }
    for (std::size_t i = first; i < lines.size(); ++i) chances[i] *= photons / rates;
}

/// The mean vacancies that one in `shell` leaves in others by a transition without a photon.
Vacancies silentMovesOf(int z, std::size_t shell) {
    struct CosterKronig {
        std::size_t from, to;
        int transition;
    };
    constexpr std::array<CosterKronig, 13> kMoves{{{1, 2, FL12_TRANS},
                                                   {1, 3, FL13_TRANS},
                                                   {2, 3, FL23_TRANS},
                                                   {4, 5, FM12_TRANS},
                                                   {4, 6, FM13_TRANS},
                                                   {4, 7, FM14_TRANS},
                                                   {4, 8, FM15_TRANS},
                                                   {5, 6, FM23_TRANS},
                                                   {5, 7, FM24_TRANS},
                                                   {5, 8, FM25_TRANS},
                                                   {6, 7, FM34_TRANS},
                                                   {6, 8, FM35_TRANS},
                                                   {7, 8, FM45_TRANS}}};
    Vacancies moves{};
    for (const auto& [from, to, transition] : kMoves)
        moves.at(to) += from == shell ? CosKronTransProb(z, transition, nullptr) : 0;
    if (shell >= kFirstMShell) return moves;

    // xraylib numbers Auger transitions by their two new vacancies: the first up to M5, and the second up to
    // Q3.
    constexpr std::array<int, kFirstMShell> kFirstTransitions{K_L1L1_AUGER, L1_L2L2_AUGER, L2_L3L3_AUGER,
                                                              L3_M1M1_AUGER};
    constexpr std::size_t kAllShells = Q3_SHELL + 1;
    const double augers = AugerYield(z, static_cast<int>(shell), nullptr);
    int transition = kFirstTransitions.at(shell);
    for (std::size_t one = shell + 1; one < kInnerShells; ++one) {
        for (std::size_t other = shell + 1; other < kAllShells; ++other) {
            const double chance = augers * AugerRate(z, transition++, nullptr);
            moves.at(one) += chance;
            if (other < kInnerShells) moves.at(other) += chance;
        }
    }
    return moves;
}

void addScaled(std::vector<double>& sums, const std::vector<double>& values, double factor) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += factor * values[i];
}

}  // namespace

Relaxation relaxationOf(int z) {
    Relaxation cascade;
    std::vector<double> chances;
    for (std::size_t shell = 0; shell < kInnerShells; ++shell)
        addLinesOfShell(cascade.lines, chances, z, shell);

    for (std::size_t shell = kInnerShells; shell-- > 0;) {
        std::vector<double>& first = cascade.first.at(shell);
        for (std::size_t i = 0; i < chances.size(); ++i)
            first.push_back(std::cmp_equal(cascade.lines[i].shell, shell) ? chances[i] : 0);
        const Vacancies moves = silentMovesOf(z, shell);
        for (std::size_t to = shell + 1; to < kInnerShells; ++to)
            addScaled(first, cascade.first.at(to), moves.at(to));

        cascade.mean.at(shell) = first;
        for (std::size_t i = 0; i < first.size(); ++i) {
            const auto next = static_cast<std::size_t>(cascade.lines[i].next);
            if (first[i] > 0 && next < kInnerShells)
                addScaled(cascade.mean.at(shell), cascade.mean.at(next), first[i]);
        }
    }
    return cascade;
}

}  // namespace gyro
