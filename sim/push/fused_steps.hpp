#pragma once

#include "sim/field/inlined_field.hpp"
#include "sim/push/boundaries.hpp"
#include "sim/push/pusher.hpp"

namespace gyro {

struct Flight;
struct SafeCells;

/// Does the work of a Pusher and of Boundaries for a whole stride of steps, where no other action has a part
/// in them. Each particle stays in registers meanwhile.
class FusedSteps {
public:
    /// Whether the field is cheap enough for that to be quicker than passes.
    static bool paysOff(const Device& device, const Field& field, const Sources& sources);

    /// The two actions must outlive it.
    FusedSteps(Device& device, const Field& field, const Sources& sources, const Pusher& pusher,
               const Boundaries& boundaries);

    /// `times` are the start of each step and the end of the last. If the device interrupts it, the stepper's
    /// laggards tell how far each particle has come, and a call with `isResumed` goes on from there.
    void take(Stepper& stepper, std::span<const double> times, bool isResumed);

private:
    /// The marks of a source's SafeCells, and the longest step that they hold for.
    struct CellMap {
        Buffer<std::uint8_t> marks;
        double longest = 0;
    };

    Flight flightOf(Stepper& stepper, std::size_t source, std::span<const double> times);
    SafeCells cellsFor(const Flight& flight, CellMap& map) const;
    /// Takes all of the flight's particles, in launches between which it can be interrupted.
    void sweep(Flight flight, bool& isInterrupted) const;
    void launch(const Flight& flight) const;
    bool fliesInVectors(const Flight& flight) const;

    Device& device_;
    InlinedField field_;
    const Pusher& pusher_;
    const Boundaries& boundaries_;
    Buffer<double> times_;  ///< Flight::times, and then Flight::lengths.
    Buffer<std::uint64_t> taken_;
    std::vector<CellMap> maps_;
};

}  // namespace gyro
