// Finds a particle's haven: the ball, and the terms, within which its steps need no checks. A haven only
// saves work, so its size changes no result.

#pragma once

#include "sim/push/flight.hpp"

namespace gyro {

/// A fixed step may be too long by as much as it has been before, since only the worst is recorded.
GYRO_HOST_DEVICE double slackOf(const Flight& flight, std::size_t i) {
    constexpr double kShortOfRounding = 1 - 1e-12;
    const float worst = flight.particles.stepExcess[i];
    if (flight.control.isAdaptive || worst < 1) return kShortOfRounding;
    // All up to halfway to the next float is recorded as the same.
    return kShortOfRounding / 2 * (double{worst} + double{nextafterf(worst, INFINITY)});
}

GYRO_HOST_DEVICE Leeway leewayOf(const Flight& flight, std::size_t i, double h) {
    const Vec3d x = flight.particles.x[i];
    const double slack = slackOf(flight, i);
    StepControl::Room room = {kInfinity, flight.control.maxPathAnywhere};
    if (flight.control.featureCount > 0)
        room = flight.control.roomAround(
            x, 1.5 * length(velocityOf(flight.particles.u[i])) * std::fabs(h) / slack);
    if (flight.rules.bounds < kInfinity) room.narrowTo(flight.rules.bounds - length(x - flight.rules.center));
    for (std::size_t body = 0; body < flight.absorberCount; ++body)
        room.narrowTo(length(x - flight.absorbers[body].center) - flight.absorbers[body].radius);
    return {x, room.radius, slack * room.path, slack * flight.control.maxTurn};
}

/// Narrows a leeway to the steps that safe cells allow, if the particle is in one and its steps are such.
GYRO_HOST_DEVICE bool fitToCells(const Flight& flight, std::size_t i, InlineFormulas formulas, Leeway& leeway,
                                 FormulaTerms& terms) {
    if (flight.cells.marks == nullptr) return false;
    const Vec3d u = flight.particles.u[i];
    const int octave = std::ilogb(std::fmin(std::fmax(length(u), 1e-12), 1e17));
    // A class reaches a little past its octave, so that a particle does not change class at every step.
    const double leastGamma2 = 1 + square(std::ldexp(0.8, octave));
    const double most = std::ldexp(2.5, octave);
    const double gamma = std::sqrt(leastGamma2);
    const double path = kLightSpeed * flight.cells.longest * most / std::sqrt(1 + square(most));
    // E may change the velocity in a step by as much as the class's top speed.
    const double boost =
        flight.hasElectricField() ? path * gamma / (kLightSpeed * square(flight.cells.longest)) : 0;
    const Force local = flight.force.at(i);
    if (!(length(u) < most && length(local.electric) <= 0.8 * boost)) return false;

    const CellClass own = SafeCells::classOf(octave, path);
    const SafeCells::Cell cell = flight.cells.cellAt(leeway.center, own);
    if (cell.index < 0) return false;
    const bool needsCell =
        flight.control.isAdaptive || !flight.turnsTooFar(u, flight.particles.b[i], local, flight.longest);
    if (needsCell && flight.cells.marks[cell.index] == 0) {
        // The ball passes through the cell's corners, and both have a margin for rounding.
        const StepsInBall ball{cell.center,
                               1.74 * cell.half,
                               path,
                               path * (flight.control.maxTurn + (boost > 0 ? 1 : 0)),
                               flight.cells.longest,
                               std::fabs(flight.force.chargeOverMass) / gamma,
                               1.001 * cell.half};
        const bool isSafe =
            formulas.strainOf(ball, flight.control.maxTurn, flight.control.isAdaptive, 1) < 0.999;
        flight.cells.marks[cell.index] = static_cast<std::uint8_t>(own.safeMark + (isSafe ? 0 : 1));
    }
    if (needsCell && int{flight.cells.marks[cell.index]} != own.safeMark) return false;
    terms = {leastGamma2, square(boost), 0, own};
    leeway.path = std::fmin(leeway.path, path);
    return true;
}

/// Narrows a leeway until the formulas are sure to allow each step in it, or else sets terms that none
/// meets.
GYRO_HOST_DEVICE void fitToFormulas(const Flight& flight, std::size_t i, InlineFormulas formulas,
                                    Leeway& leeway, FormulaTerms& terms) {
    const Vec3d u = flight.particles.u[i];
    const double leastGamma2 = std::fmax(1.0, 0.8 * (1 + dot(u, u)));
    const double gamma = std::sqrt(leastGamma2);
    const double reach = kLightSpeed * square(flight.longest) / gamma;  // Of a unit of Force::electric.
    const double path = std::fmin(1.25 * length(velocityOf(u)) * flight.longest, leeway.path);
    const double boost = std::fmax(2 * length(flight.force.at(i).electric), 0.01 * path / reach);
    leeway.path = path;

    StepsInBall ball{
        leeway.center,  std::fmin(terms.nextRadius > 0 ? terms.nextRadius : 32 * path, leeway.radius),
        path,           path * flight.control.maxTurn + boost * reach,
        flight.longest, std::fabs(flight.force.chargeOverMass) / gamma};
    for (int attempt = 0; attempt < 3 && path > 0; ++attempt) {
        const double strain = formulas.strainOf(ball, flight.control.maxTurn, flight.control.isAdaptive,
                                                1 / slackOf(flight, i));
        if (strain < 0.999) {
            leeway.radius = ball.radius;
            terms = {leastGamma2, square(boost),
                     ball.radius * (strain < 0.4 ? 1.3 : (strain < 0.7 ? 1 : 0.9))};
            return;
        }
        if (ball.radius < 4 * path) break;
        ball.radius *= strain < 10 ? 0.6 : 0.3;
    }
    terms = FormulaTerms::unmet(3 * path);
}

/// Gives a hop its haven, if it can have one.
GYRO_HOST_DEVICE void shelter(const Flight& flight, std::size_t i, Hop& hop, InlineFormulas formulas) {
    if (hop.plainUntil <= hop.step) return;
    Leeway leeway = leewayOf(flight, i, hop.h);
    if (formulas.count > 0 && leeway.radius > 0 && !fitToCells(flight, i, formulas, leeway, hop.terms))
        fitToFormulas(flight, i, formulas, leeway, hop.terms);
    hop.haven = Haven::of(leeway, flight.longest);
}

}  // namespace gyro
