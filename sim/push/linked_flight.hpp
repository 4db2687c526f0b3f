// A stride in a field with one formula, on a GPU. The build leaves its kernel unlinked, and the formula's own
// machine code is linked in at run time. That takes a fraction of the time of compiling the whole kernel.

#pragma once

#include "sim/base/embedded.hpp"
#include "sim/push/fly.hpp"

namespace gyro {

/// It takes a Flight, a LinkedFormula and a SlotQueue.
inline constexpr const char* kLinkedFlightName = "flyInLinkedFormula";

/// The object file that holds it.
inline std::string_view linkableFlight() {
    return contentOf(simFiles(), "linked_flight.o");
}

struct LinkedFormula {
    InlineField field;
    FormulaView part;  ///< A copy of the one in `field`.
    const double* numbers;
    bool isPlaced;  ///< Whether the part's frame differs from the world's.
    Integrator integrator;

    /// Whether the field is the formula's B as it stands, over a uniform one at most.
    GYRO_HOST_DEVICE bool isBare() const {
        return !isPlaced && !part.confinement.isBounded && !part.hasElectric && field.formCount == 0;
    }
};

}  // namespace gyro
