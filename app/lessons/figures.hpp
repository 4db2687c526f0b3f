#pragma once

// The figures in a lesson's text: {gyro_radius}, {slow.gyro_radius}, {shared:seconds}, or one over another.

#include <map>

#include "sim/bench/bench_row.hpp"
#include "sim/live/snapshot.hpp"

namespace gyro {

/// A stretch of a lesson's text: plain words, or what stands between braces.
struct Phrase {
    std::string text;
    bool isFigure = false;
};

/// "{{" and "}}" stand for braces. Refuses one that is not closed.
std::vector<Phrase> phrasesOf(std::string_view text);

/// One figure by name: of this run, of an earlier `step`'s, or of a benchmark's `row`.
struct Term {
    std::string step, row, name;
};

/// The one term of a phrase, or the two of a ratio. Refuses an unknown name, with the nearest.
std::vector<Term> termsOf(std::string_view phrase);

/// A figure that was not measured has no text.
struct Figure {
    double value = NAN;
    std::string text;
};

using Figures = std::map<std::string, Figure>;

/// Every figure of a run.
Figures figuresOf(const Snapshot& snapshot);

/// `term.row` is the first words of a variant. The latest benchmark's rows go first.
Figure figureOf(std::span<const BenchRow> rows, const Term& term);

Figure ratioOf(const Figure& a, const Figure& b);

/// "0.0123", "12.3", "12,300", "12.3 million", "1.23e15".
std::string formatPlainly(double value);

}  // namespace gyro
