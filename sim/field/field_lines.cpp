#include "sim/field/field_lines.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

/// How many of an arm's points are on the line.
std::size_t usableLengthOf(std::span<const Vec3d> arm) {
    std::size_t count = 1;
    for (Vec3d heading; count < arm.size(); ++count) {
        const Vec3d step = arm[count] - arm[count - 1];
        if (!(dot(step, step) > 0) || dot(step, heading) < 0) break;
        heading = step;
    }
    return count;
}

double squaredDistanceToSegment(Vec3d x, Vec3d from, Vec3d to) {
    const Vec3d along = to - from;
    const double share = dot(along, along) > 0 ? dot(x - from, along) / dot(along, along) : 0;
    const Vec3d gap = x - from - along * std::clamp(share, 0.0, 1.0);
    return dot(gap, gap);
}

/// A place where a line may be seeded.
struct Candidate {
    Vec3d x, direction;
    double strength = 0;
    double squaredGap = kInfinity;  ///< To the nearest line so far.

    /// The flux through the room around it. The next line goes where that is greatest.
    double freeFlux(double reach) const { return strength * std::min(squaredGap, square(reach)); }
};

}  // namespace

Polyline joinArms(std::span<const Vec3d> forward, std::span<const Vec3d> backward) {
    forward = forward.first(usableLengthOf(forward));
    backward = backward.first(usableLengthOf(backward));
    // The index at which the forward arm comes back to a point, or else 0.
    const auto returnTo = [&](Vec3d point) -> std::size_t {
        for (std::size_t i = 4; i < forward.size(); ++i) {
            const Vec3d step = forward[i] - forward[i - 1];
            if (squaredDistanceToSegment(point, forward[i - 1], forward[i]) < 0.1 * dot(step, step)) return i;
        }
        return 0;
    };
    std::size_t closing = returnTo(forward.front());
    if (closing > 0) backward = backward.first(1);
    if (closing == 0) closing = returnTo(backward.back());
    Polyline line(backward.rbegin(), backward.rend());
    std::ranges::copy(forward.first(closing > 0 ? closing : forward.size()).subspan(1),
                      std::back_inserter(line));
    if (closing > 0) line.push_back(backward.back());
    return line;
}

Polylines FieldLineTracer::trace(const Field& field, double time, std::span<const Vec3d> seeds,
                                 double reach) {
    constexpr std::size_t kPerArm = kStepsEachWay + 1;
    const std::size_t arms = 2 * seeds.size();
    if (arms == 0) return {};
    std::vector<Vec3d> vertices;
    std::vector<Vec3d> probes;
    for (const Vec3d seed : seeds) {
        vertices.insert(vertices.end(), 2 * kPerArm, seed);
        probes.insert(probes.end(), 2, seed);
    }
    vertices_.reserve(device_, vertices.size());
    for (Buffer<Vec3d>* buffer : {&probes_, &magnetic_, &electric_}) buffer->reserve(device_, arms);
    vertices_.write(vertices);
    probes_.write(probes);
    electric_.zero();
    const bool hasLocalE = isElectric_ && field.traits().electric;
    for (int step = 0; step < kStepsEachWay; ++step) {
        for (const bool completes : {false, true}) {
            if (hasLocalE || !isElectric_)
                field.evaluate(
                    {probes_.data(), arms, time, magnetic_.data(), hasLocalE ? electric_.data() : nullptr});
            forEach(device_, arms,
                    AdvanceFieldLine{vertices_.data(), probes_.data(),
                                     isElectric_ ? electric_.data() : magnetic_.data(),
                                     isElectric_ ? field.uniformElectric() : Vec3d{}, kPerArm, step,
                                     reach / kStepsEachWay, completes});
        }
    }
    vertices = vertices_.read(0, vertices.size());
    Polylines lines;
    lines.reserve(seeds.size());
    for (std::span<const Vec3d> rest = vertices; !rest.empty(); rest = rest.subspan(2 * kPerArm))
        lines.push_back(joinArms(rest.first(kPerArm), rest.subspan(kPerArm, kPerArm)));
    return lines;
}

std::vector<Vec3d> FieldLineTracer::chooseSeeds(const Field& field, double time,
                                                std::span<const Vec3d> candidates, std::size_t count,
                                                double reach) {
    std::vector<Candidate> open;
    for (std::size_t i = 0; const FieldValue& both : field.probeBoth(candidates, time)) {
        const Vec3d value = isElectric_ ? both.electric : both.magnetic;
        if (isFinite(value) && length(value) > 0) open.push_back({candidates[i], unit(value), length(value)});
        ++i;
    }
    if (open.empty()) return {};
    // The field at a wire or a charge has no limit, and would draw all lines to itself.
    std::ranges::stable_sort(open, std::greater(), &Candidate::strength);
    const double ceiling = open[open.size() / 50].strength;
    for (Candidate& candidate : open) candidate.strength = std::min(candidate.strength, ceiling);

    // Lines are traced a few at a time, as each trace takes hundreds of launches. Until it is traced, a line
    // counts as straight.
    std::vector<Vec3d> seeds;
    for (std::size_t round = 1; round <= 4; ++round) {
        std::vector<Candidate> guessed = open;
        const std::size_t first = seeds.size();
        while (seeds.size() < (count * round + 3) / 4) {
            const Candidate best =
                std::ranges::max(guessed, {}, [reach](const Candidate& one) { return one.freeFlux(reach); });
            if (best.squaredGap == 0) break;
            seeds.push_back(best.x);
            for (Candidate& other : guessed)
                other.squaredGap =
                    std::min(other.squaredGap, square(length(cross(other.x - best.x, best.direction))));
        }
        if (round == 4) break;
        for (const Polyline& line : trace(field, time, std::span(seeds).subspan(first), reach)) {
            for (Candidate& other : open) {
                for (std::size_t i = 0; i < line.size(); i += 4)
                    other.squaredGap = std::min(
                        other.squaredGap,
                        squaredDistanceToSegment(other.x, line[i], line[std::min(i + 4, line.size() - 1)]));
            }
        }
    }
    return seeds;
}

}  // namespace gyro
