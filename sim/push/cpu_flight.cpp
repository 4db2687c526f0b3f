// A stride on the CPU. A batch of particles stays in the first-level cache, a lane each, and loops over the
// lanes take them through a round. The compiler turns those loops into vector code. The lanes do not wait for
// each other: each has its own step, and one that is done takes the next particle.

#include <array>

#include "sim/compute/cpu_device.hpp"
#include "sim/compute/vector_width.hpp"
#include "sim/field/formula/formula_lanes.hpp"
#include "sim/field/inlined_field.hpp"
#include "sim/push/havens.hpp"

namespace gyro {
namespace {

constexpr std::size_t kBatch = kSimdBlockPoints, kWidest = 8;
static_assert(kBatch == FormulaLanes::kLanes);

/// The spare vector keeps the arrays from meeting in the cache.
template <typename T>
struct alignas(64) Lanes : std::array<T, kBatch + kWidest> {};

struct VectorLanes {
    Lanes<double> x, y, z;

    Vec3d operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(std::size_t lane, Vec3d value) {
        x[lane] = value.x;
        y[lane] = value.y;
        z[lane] = value.z;
    }
};

/// What the vector loops work on. They run on to the end of a vector, over lanes that mean nothing.
struct Travellers {
    VectorLanes x, u, b, e, stageX, stageU, xSum, uSum, center, startX, startU, endU;
    Lanes<double> powerSum, h, radius2, mostU2, turnRate2, leastGamma2, mostBoost2;
    Lanes<double> verdict;  ///< 1 for a step that is allowed, and 2 for one that also stays in its haven.
    std::size_t count;

    template <typename Body>
    void forLanes(const Body& body) const {
        const std::size_t end = (count + kWidest - 1) / kWidest * kWidest;
#pragma omp simd
        for (std::size_t lane = 0; lane < end; ++lane) body(lane);
    }

    Traveller operator[](std::size_t lane) const {
        return {x[lane],      u[lane],    {b[lane], e[lane]}, stageX[lane],
                stageU[lane], xSum[lane], uSum[lane],         powerSum[lane]};
    }

    template <typename Method, bool kHasElectric, int kStage>
    void prepare(const Dynamics& given) {
        const Dynamics dynamics{given.chargeOverMass, given.uniformElectric, kHasElectric, false};
        forLanes([&](std::size_t lane) {
            Traveller own = (*this)[lane];
            own.prepare<Method>(dynamics, h[lane], kStage);
            stageX.set(lane, own.stageX);
            if constexpr (!kStartsWithPass<Method>) return;
            stageU.set(lane, own.stageU);
            xSum.set(lane, own.xSum);
            uSum.set(lane, own.uSum);
            if constexpr (kHasElectric) powerSum[lane] = own.powerSum;
        });
    }

    template <typename Method, bool kHasElectric, bool kCorrects>
    void finish(const Dynamics& given) {
        const Dynamics dynamics{given.chargeOverMass, given.uniformElectric, kHasElectric, kCorrects};
        forLanes([&](std::size_t lane) {
            Traveller own = (*this)[lane];
            const Landing landing = own.finish<Method>(
                dynamics, h[lane], {center[lane], radius2[lane], mostU2[lane], turnRate2[lane]});
            startX.set(lane, own.x);
            startU.set(lane, own.u);
            x.set(lane, landing.end.x);
            u.set(lane, landing.keptU);
            if constexpr (kCorrects) endU.set(lane, landing.end.u);
            verdict[lane] = (landing.isAllowed ? 1.0 : 0.0) * (landing.staysIn ? 2.0 : 1.0);
        });
    }

    template <bool kHasElectric>
    void checkFormulaTerms(const Dynamics& given) {
        const Dynamics dynamics{given.chargeOverMass, given.uniformElectric, kHasElectric, false};
        forLanes([&](std::size_t lane) {
            const FormulaTerms terms{leastGamma2[lane], mostBoost2[lane]};
            if (!terms.holdFor(startU[lane], dynamics.forceIn({b[lane], e[lane]}))) verdict[lane] = 0;
        });
    }

    template <typename Form>
    void add(const Form form, const VectorLanes& points) {
        forLanes([&](std::size_t lane) {
            if constexpr (HasMagnetic<Form>) b.set(lane, b[lane] + form.magneticAt(points[lane], 0));
            if constexpr (HasElectric<Form>) e.set(lane, e[lane] + form.electricAt(points[lane], 0));
        });
    }
};

class Batch {
public:
    Batch(const Flight& flight, const InlinedField& field, int width, std::size_t begin, std::size_t end)
        : flight_(flight), field_(field), width_(width), nextSlot_(begin), endSlot_(end) {
        while (all_.count < kBatch && board(all_.count)) ++all_.count;
    }

    template <typename Method, bool kHasElectric>
    void run() {
        const Dynamics dynamics = flight_.dynamics();
        const auto stage = [&]<int kStage>(std::integral_constant<int, kStage>) {
            inVectors([&] { all_.prepare<Method, kHasElectric, kStage>(dynamics); });
            sample(all_.stageX);
        };
        corrects_ = !Method::kKeepsEnergy && dynamics.isAdaptive;
        while (all_.count > 0) {
            if (kStartsWithPass<Method> || hasSubsteps_) sample(all_.x);
            if (std::exchange(hasSubsteps_, false)) planSubsteps();
            [&]<int... kStages>(std::integer_sequence<int, kStages...>) {
                (stage(std::integral_constant<int, kStages>()), ...);
            }(std::make_integer_sequence<int, Method::kStages - 1>());
            if (corrects_) {
                inVectors([&] { all_.finish<Method, kHasElectric, !Method::kKeepsEnergy>(dynamics); });
            } else {
                inVectors([&] { all_.finish<Method, kHasElectric, false>(dynamics); });
            }
            if (formulas().count > 0) inVectors([&] { all_.checkFormulaTerms<kHasElectric>(dynamics); });
            endRound();
        }
    }

private:
    template <typename Loop>
    void inVectors(const Loop& loop) const {
        withWidestVectors(width_, [&]<int>() { loop(); });
    }

    [[gnu::noinline]] void sample(const VectorLanes& points) {
        const InlineField& view = field_.view();
        inVectors([&] {
            all_.forLanes([&, uniform = view.uniform](std::size_t lane) { all_.b.set(lane, uniform); });
            if (flight_.electric != nullptr) all_.e = {};
            for (const TaggedForm& form : std::span(view.forms, view.areFormsLight ? view.formCount : 0))
                form.visit<kLightForms>([&](const auto& held) { all_.add(held, points); });
        });
        for (std::size_t lane = 0; !view.areFormsLight && lane < all_.count; ++lane) {
            const FieldValue value = view.heavyFormsAt(points[lane]);
            all_.b.set(lane, value.magnetic);
            all_.e.set(lane, value.electric);
        }
        if (formulas().count > 0) addFormulas(points);
        if (!field_.hasWavesOrTable()) return;
        for (std::size_t lane = 0; lane < all_.count; ++lane) points_[lane] = points[lane];
        field_.sumWavesAndTable(std::span(points_).first(all_.count), values_.data(), width_);
        for (std::size_t lane = 0; lane < all_.count; ++lane) all_.b.set(lane, values_[lane] + all_.b[lane]);
    }

    InlineFormulas formulas() const { return field_.view().formulas; }

    /// Their sum comes first, and the closed forms' is added to it.
    [[gnu::noinline]] void addFormulas(const VectorLanes& points) {
        for (std::size_t k = 0; k < formulas().count; ++k) {
            const FormulaView& part = formulas().parts[k];
            inVectors([&] {
                all_.forLanes([&, pose = part.pose](std::size_t lane) {
                    const Vec3d x = pose.toLocal(points[lane]);
                    slots_[0][lane] = x.x;
                    slots_[1][lane] = x.y;
                    slots_[2][lane] = x.z;
                });
            });
            slots_.run(part.program, all_.count, width_);
            for (int vector = 0; vector < (flight_.electric != nullptr ? 2 : 1); ++vector) {
                VectorLanes& sum = ofFormulas_[static_cast<std::size_t>(vector)];
                if (k == 0) sum = {};
                if (vector == 0 || part.hasElectric) addResults(part, kFirstResult + 3 * vector, points, sum);
            }
        }
        inVectors([&] {
            all_.forLanes([&](std::size_t lane) { all_.b.set(lane, ofFormulas_[0][lane] + all_.b[lane]); });
            if (flight_.electric != nullptr)
                all_.forLanes(
                    [&](std::size_t lane) { all_.e.set(lane, ofFormulas_[1][lane] + all_.e[lane]); });
        });
    }

    /// Adds the vector in three slots. FormulaView::inWorld() sees only the lanes that it may change.
    void addResults(const FormulaView& part, int first, const VectorLanes& points, VectorLanes& sum) {
        const auto own = [&](std::size_t lane) {
            return Vec3d{slots_[first][lane], slots_[first + 1][lane], slots_[first + 2][lane]};
        };
        bool areFinite = false;
        inVectors([&] {
            std::array<double, kWidest> checks{};  // Zeros, unless a value is not finite.
            all_.forLanes([&, rotation = part.pose.rotation](std::size_t lane) {
                turned_.set(lane, rotation.toWorld(own(lane)));
            });
            for (std::size_t begin = 0; begin < all_.count; begin += kWidest) {
#pragma omp simd
                for (std::size_t k = 0; k < kWidest; ++k) checks[k] += dot(turned_[begin + k], {});
            }
            areFinite = checks == decltype(checks){};
        });
        for (std::size_t lane = 0; (!areFinite || part.confinement.isBounded) && lane < all_.count; ++lane)
            turned_.set(lane, part.inWorld(own(lane), points[lane]));
        inVectors(
            [&] { all_.forLanes([&](std::size_t lane) { sum.set(lane, sum[lane] + turned_[lane]); }); });
    }

    FieldValue fieldOf(std::size_t lane) const { return {all_.b[lane], all_.e[lane]}; }

    [[gnu::noinline]] void planSubsteps() {
        for (std::size_t lane = 0; lane < all_.count; ++lane) {
            if (hops_[lane].kind != Hop::Kind::Substep) continue;
            flight_.plan(owners_[lane], hops_[lane], {all_.x[lane], all_.u[lane]}, fieldOf(lane), formulas());
            all_.h[lane] = hops_[lane].h;
        }
    }

    /// Tells whether the particle has such a hop.
    bool seat(std::size_t lane, std::size_t i, const Hop& hop, const Start& start) {
        if (hop.kind == Hop::Kind::None) return false;
        owners_[lane] = i;
        hops_[lane] = hop;
        steps_[lane] = hop.step;
        plainUntil_[lane] = hop.kind == Hop::Kind::Step ? hop.plainUntil : 0;
        all_.x.set(lane, start.x);
        all_.u.set(lane, start.u);
        all_.h[lane] = hop.h;
        all_.center.set(lane, hop.haven.center);
        all_.radius2[lane] = hop.haven.radius2;
        all_.mostU2[lane] = hop.haven.mostU2;
        all_.turnRate2[lane] = hop.haven.turnRate2;
        all_.leastGamma2[lane] = hop.terms.leastGamma2;
        all_.mostBoost2[lane] = hop.terms.mostBoost2;
        hasSubsteps_ = hasSubsteps_ || hop.kind == Hop::Kind::Substep;
        return true;
    }

    [[gnu::noinline, gnu::flatten]] bool seatAfter(std::size_t lane, std::size_t i, const Hop& last) {
        Hop hop = flight_.nextHop(i, last);
        shelter(flight_, i, hop, formulas());
        return seat(lane, i, hop, {flight_.particles.x[i], flight_.particles.u[i]});
    }

    /// Gives the lane the next particle that has a way to go, and tells whether there was one.
    bool board(std::size_t lane) {
        while (nextSlot_ < endSlot_) {
            const std::size_t i = flight_.active[nextSlot_++];
            if (seatAfter(lane, i, flight_.departureOf(i))) return true;
        }
        return false;
    }

    [[gnu::noinline]] void settle(std::size_t lane) {
        const std::size_t i = owners_[lane];
        Hop& hop = hopOf(lane);
        const Landing landing{{all_.x[lane], corrects_ ? all_.endU[lane] : all_.u[lane]},
                              all_.u[lane],
                              all_.verdict[lane] > 0,
                              all_.verdict[lane] > 1};
        const Start start{all_.startX[lane], all_.startU[lane]};
        if (flight_.canGoOn(hop, start, fieldOf(lane), landing)) {
            const Start next = flight_.goOn(i, hop, start, fieldOf(lane), landing, formulas());
            seat(lane, i, hop, next);
            return;
        }
        flight_.settle(i, hop, start, fieldOf(lane), landing, formulas());
        if (seatAfter(lane, i, hop) || board(lane)) return;
        const std::size_t last = --all_.count;
        if (lane != last) seat(lane, owners_[last], hopOf(last), {all_.x[last], all_.u[last]});
    }

    /// It goes backward, so that the last lane is through when it fills a gap.
    [[gnu::noinline]] void endRound() {
        const double* lengths = flight_.lengths;
        for (std::size_t lane = all_.count; lane-- > 0;) {
            if (all_.verdict[lane] > 1 && steps_[lane] + 1 < plainUntil_[lane]) [[likely]] {
                all_.h[lane] = lengths[++steps_[lane]];
            } else {
                settle(lane);
            }
        }
    }

    /// With what its plain steps have changed.
    Hop& hopOf(std::size_t lane) {
        hops_[lane].step = steps_[lane];
        hops_[lane].h = all_.h[lane];
        return hops_[lane];
    }

    Travellers all_{};
    const Flight& flight_;
    const InlinedField& field_;
    int width_;
    std::size_t nextSlot_, endSlot_;
    bool hasSubsteps_ = false, corrects_ = false;
    std::array<std::size_t, kBatch> owners_{};
    std::array<Hop, kBatch> hops_;
    std::array<int, kBatch> steps_{},
        plainUntil_{};  ///< Kept apart from the hops, as every round reads them.
    std::array<Vec3d, kBatch> points_, values_;
    FormulaLanes slots_;
    std::array<VectorLanes, 2> ofFormulas_;  ///< B and E.
    VectorLanes turned_;
};

}  // namespace

void flyInVectors(CpuDevice& cpu, Integrator integrator, const Flight& flight, const InlinedField& field) {
    // A thread takes whole batches if there are enough, and several pieces, as some take longer than others.
    const auto threads = static_cast<std::size_t>(cpu.pool().threads());
    const std::size_t each = (flight.active.count + threads - 1) / threads;
    const bool isWorthSharing =
        flight.active.count * static_cast<std::size_t>(flight.steps) * field.cost() > 4096;
    std::size_t grain = std::clamp<std::size_t>(each / (4 * kBatch), 1, 64) * kBatch;
    if (each < kBatch && !field.hasWavesOrTable()) grain = std::max(each, kWidest);
    cpu.pool().run(flight.active.count, isWorthSharing ? grain : flight.active.count,
                   [&](std::size_t begin, std::size_t end) {
                       Batch batch(flight, field, cpu.options().lanes, begin, end);
                       if (flight.isMagneticBoris(integrator)) return batch.run<MagneticBorisPush, false>();
                       withMethod(integrator, [&]<typename Method>() {
                           if (flight.electric != nullptr) return batch.run<Method, true>();
                           batch.run<Method, false>();
                       });
                   });
}

}  // namespace gyro
