// The loop in which a thread takes one particle after another through a stride.
//
// The threads of a crew, a warp or a block, take plain steps together. Whatever else a particle needs costs
// as much as several steps, for one thread or for all. So a thread that is held up waits until that pays, and
// then all of them turn around at once: they settle their particles and seek new havens.

#pragma once

#include "sim/push/havens.hpp"

namespace gyro {

/// The threads of a multiprocessor, if each has 128 registers. With fewer registers, steps are no quicker.
inline constexpr int kResidentThreads = 512;

/// The plain steps of a whole crew that its lagging threads may lose. It is about what a substep costs.
inline constexpr int kPatienceForSubsteps = 3;

/// Hands out the slots of a launch. Each of the first `seats` threads starts with its own.
struct SlotQueue {
    std::size_t seats;
    std::uint64_t* taken;  ///< Counts the later ones.

    GYRO_HOST_DEVICE std::size_t next(std::size_t count) const {
        return seats < count ? seats + fetchAdd(*taken, 1) : count;
    }
};

/// What a thread's plain steps and its turning around hand to each other.
struct Trip {
    std::size_t slot;
    std::size_t i = 0;
    Hop hop{};
    Start start{};  ///< Of the hop.
    FieldValue field{};
    Landing landing{};
};

/// Settles the trip's hop, and finds the next one of this particle or of a later one. Its kind is None if
/// there is none.
GYRO_HOST_DEVICE void turnAround(const Flight& flight, const SlotQueue& queue, InlineFormulas formulas,
                                 Trip& trip) {
    Hop hop = trip.hop;
    std::size_t i = trip.i;
    if (hop.kind != Hop::Kind::None) flight.settle(i, hop, trip.start, trip.field, trip.landing, formulas);
    for (; trip.slot < flight.active.count; trip.slot = queue.next(flight.active.count)) {
        if (hop.kind == Hop::Kind::None) {
            i = trip.i = flight.active[trip.slot];
            hop = flight.departureOf(i);
        }
        hop = flight.nextHop(i, hop);
        if (hop.kind != Hop::Kind::None) break;
    }
    trip.start = hop.kind != Hop::Kind::None ? Start{flight.particles.x[i], flight.particles.u[i]} : Start{};
    shelter(flight, i, hop, formulas);
    trip.hop = hop;
}

/// Among formulas that work is so long that it would take the registers of the plain steps.
GYRO_OUT_OF_LINE void turnAroundApart(const Flight& flight, SlotQueue queue, InlineFormulas formulas,
                                      Trip& trip) {
    turnAround(flight, queue, formulas, trip);
}

/// Takes a hop, and returns where it would end. With `needsPlan`, it is a substep that has no length yet.
template <typename Method, typename Crew, typename Own>
GYRO_HOST_DEVICE Landing tryHop(const Flight& flight, const Crew& crew, std::size_t i, Own& own, Hop& hop,
                                bool needsPlan) {
    const Dynamics dynamics = flight.dynamics();
    const bool isSeated = hop.kind != Hop::Kind::None;
    if constexpr (kStartsWithPass<Method>) {
        own.field = crew.fieldAt(own.x, isSeated);
        if (needsPlan) flight.plan(i, hop, Start{own.x, own.u}, own.field, crew.formulas());
    }
    GYRO_KEEP_ROLLED
    for (int stage = 0; stage < Method::kStages - 1; ++stage) {
        if (crew.takesSteps()) own.template prepare<Method>(dynamics, hop.h, stage);
        own.field = crew.fieldAt(own.stageX, isSeated);
    }
    if (!crew.takesSteps()) return {};
    Landing landing = own.template finish<Method>(dynamics, hop.h, hop.haven);
    if constexpr (Crew::kHasFormulas) {
        // With no E, a particle keeps to the terms on which it got its haven.
        const bool keepsTerms = std::is_same_v<Method, MagneticBorisPush> || crew.formulas().count == 0 ||
                                hop.terms.holdFor(own.u, dynamics.forceIn(own.field));
        const bool suitsCell =
            flight.cells.allowStepFrom(own.x, hop.terms.cells) ||
            flight.turnsTooFar(own.u, own.field.magnetic, dynamics.forceIn(own.field), hop.h);
        if (!keepsTerms || !suitsCell) landing.isAllowed = false;
    }
    return landing;
}

/// Takes the trip's hop and those after it that need no columns, for as long as the crew lets it, and leaves
/// the last in the trip. A thread that has no particle, or that must turn around, goes through the motions.
template <typename Method, typename Crew>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): its two loops share a thread's registers.
GYRO_HOST_DEVICE void takeHops(const Flight& flight, const Crew& crew, int seated, Trip& trip) {
    std::conditional_t<std::is_same_v<Method, MagneticBorisPush>, MagneticTraveller, Traveller> own{};
    own.moveTo(trip.start);
    Hop hop = trip.hop;
    Landing landing{};
    bool needsPlan = hop.kind == Hop::Kind::Substep;
    const int neighbours = crew.countInStep(hop.kind != Hop::Kind::None);
    for (int waited = 0;;) {
        if (!kStartsWithPass<Method> && crew.countOf(needsPlan) > 0) {
            const FieldValue field = crew.fieldAt(own.x, needsPlan);
            if (needsPlan) flight.plan(trip.i, hop, Start{own.x, own.u}, field, crew.formulas());
        }

        const int plainUntil = hop.kind == Hop::Kind::Step ? hop.plainUntil : 0;
        double next = flight.lengths[hop.step + 1];  // It is fetched a step ahead.
        GYRO_KEEP_ROLLED
        for (int patience = (flight.control.isAdaptive ? kPatienceForSubsteps : crew.patience()) * neighbours;
             ;) {
            landing = tryHop<Method>(flight, crew, trip.i, own, hop, needsPlan);
            needsPlan = false;
            if (!crew.goesOn(landing.isAllowed && landing.staysIn && hop.step + 1 < plainUntil, neighbours,
                             patience))
                break;
            if (!crew.takesSteps()) continue;
            own.moveTo(Start{landing.end.x, landing.keptU});
            hop.h = next;
            next = flight.lengths[++hop.step + 1];
        }
        if (hop.kind == Hop::Kind::None) hop.step = 0;

        if (!Crew::kCanWait || !(flight.control.isAdaptive || Crew::kHasFormulas)) break;
        const bool goesOn = flight.canGoOn(hop, Start{own.x, own.u}, own.field, landing);
        waited += seated - crew.countOf(goesOn);
        const bool isPlain = hop.kind == Hop::Kind::Step && landing.isAllowed;
        if (waited > crew.patience() * seated || crew.countOf(goesOn && !isPlain) == 0) break;
        if (goesOn)
            own.moveTo(flight.goOn(trip.i, hop, Start{own.x, own.u}, own.field, landing, crew.formulas()));
        needsPlan = goesOn && hop.kind == Hop::Kind::Substep;
    }
    trip.hop.kind = hop.kind;
    trip.hop.step = hop.step;
    trip.hop.substepsLeft = hop.substepsLeft;
    trip.hop.h = hop.h;
    trip.start = Start{own.x, own.u};
    trip.field = own.field;
    trip.landing = landing;
}

/// Takes the particle in `slot` as far as this launch allows, and then others from the queue. The whole crew
/// comes here, those with a slot past the last too.
template <typename Method, typename Crew>
GYRO_HOST_DEVICE void fly(const Flight& flight, std::size_t slot, const SlotQueue& queue, const Crew& crew) {
    for (Trip trip{slot};;) {
        if constexpr (Crew::kHasFormulas) {
            turnAroundApart(flight, queue, crew.formulas(), trip);
        } else {
            turnAround(flight, queue, {}, trip);
        }
        const int seated = crew.countOf(trip.hop.kind != Hop::Kind::None);
        if (seated == 0) return;
        takeHops<Method>(flight, crew, seated, trip);
    }
}

/// Closed forms and formulas.
struct AnyForms {
    static constexpr bool kHasFormulas = true;

    InlineField field;

    GYRO_HOST_DEVICE InlineFormulas formulas() const { return field.formulas; }
    GYRO_HOST_DEVICE FieldValue at(Vec3d x) const { return field.withForms(x, field.formulas.at(x)); }
};

/// Where InlineField::hasOnlyLightForms().
struct LightForms {
    static constexpr bool kHasFormulas = false;

    InlineField field;

    GYRO_HOST_DEVICE FieldValue at(Vec3d x) const { return field.formsAt<kLightForms>(x); }
};

/// A single form of B. A GPU's instructions read its numbers where they are, among the kernel's arguments.
template <typename Form>
struct OneForm {
    static constexpr bool kHasFormulas = false;

    Vec3d uniform;
    Form form;

    GYRO_HOST_DEVICE FieldValue at(Vec3d x) const { return {uniform + form.magneticAt(x, 0), {}}; }
};

/// A crew whose threads each have the field to themselves. `Forms` is like the three above.
template <typename Forms>
struct Alone {
    static constexpr bool kHasFormulas = Forms::kHasFormulas;
    /// Whether a thread can be left waiting while the others go on.
    static constexpr bool kCanWait = true;

    const Forms& forms;

    /// False for a thread that only ever helps with the field.
    GYRO_HOST_DEVICE static bool takesSteps() { return true; }

    /// Of the threads that take plain steps together.
    GYRO_HOST_DEVICE static int countInStep(bool own) {
#ifdef __CUDA_ARCH__
        return __popc(__ballot_sync(kAllLanes, own ? 1 : 0));
#else
        return own ? 1 : 0;
#endif
    }

    /// Of the whole crew. Among formulas that is a block, whose warps would otherwise spend most of their
    /// time waiting for the interpreter's long code to be fetched for each.
    GYRO_HOST_DEVICE static int countOf(bool own) {
#ifdef __CUDA_ARCH__
        if constexpr (kHasFormulas) return __syncthreads_count(own ? 1 : 0);
#endif
        return countInStep(own);
    }

    /// The steps of the whole crew that its waiting threads may lose. It is about what turning around costs.
    GYRO_HOST_DEVICE static int patience() { return kHasFormulas ? 16 : 3; }

    /// Whether this thread takes another step. Those that have stopped use up the patience of the others.
    GYRO_HOST_DEVICE static bool goesOn(bool isPlain, [[maybe_unused]] int seated, int& patience) {
#ifdef __CUDA_ARCH__
        patience -= seated - __popc(__activemask());
#endif
        return isPlain && patience >= 0;
    }

    GYRO_HOST_DEVICE InlineFormulas formulas() const {
        if constexpr (kHasFormulas) return forms.formulas();
        return {};
    }

    GYRO_HOST_DEVICE FieldValue fieldAt(Vec3d x, bool isSeated) const {
        // Only a formula minds where it is evaluated.
        return isSeated || !kHasFormulas ? forms.at(x) : FieldValue{};
    }
};

}  // namespace gyro
