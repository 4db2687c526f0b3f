#include "sim/push/linked_flight.hpp"

/// formulaSource() defines it.
extern "C" __device__ gyro::FieldValue valuesOfFormulas(const double* numbers, double x, double y, double z,
                                                        double t);

namespace gyro {
namespace {

/// `kIsBare` is LinkedFormula::isBare().
template <bool kIsBare>
struct LinkedForms {
    static constexpr bool kHasFormulas = true;
    const LinkedFormula& formula;

    __device__ InlineFormulas formulas() const { return {formula.field.formulas.parts, 1}; }

    __device__ __forceinline__ FieldValue at(Vec3d x) const {
        const auto& [field, part, numbers, isPlaced, integrator] = formula;
        if constexpr (kIsBare)
            return {checkedValue(valuesOfFormulas(numbers, x.x, x.y, x.z, 0).magnetic, x, part.undefined) +
                        field.uniform,
                    {}};
        Vec3d local = x;
        if (isPlaced) local = part.pose.toLocal(x);
        FieldValue sum = valuesOfFormulas(numbers, local.x, local.y, local.z, 0);
        if (isPlaced || part.confinement.isBounded || part.hasElectric || !isFinite(sum.magnetic))
            sum = {part.inWorld(sum.magnetic, x), part.hasElectric ? part.inWorld(sum.electric, x) : Vec3d{}};
        const FieldValue ofForms =
            field.formCount > 0 ? field.heavyFormsAt(x) : FieldValue{field.uniform, {}};
        return {sum.magnetic + ofForms.magnetic, sum.electric + ofForms.electric};
    }
};

template <typename Method, bool kIsBare = false>
__device__ __forceinline__ void flyBy(const Flight& flight, const LinkedFormula& formula,
                                      const SlotQueue& queue) {
    const LinkedForms<kIsBare> forms{formula};
    fly<Method>(flight, std::size_t{blockIdx.x} * blockDim.x + threadIdx.x, queue,
                Alone<LinkedForms<kIsBare>>{forms});
}

}  // namespace

extern "C" __global__ void __launch_bounds__(kResidentThreads, 1)
    flyInLinkedFormula(const __grid_constant__ Flight flight, const __grid_constant__ LinkedFormula formula,
                       const SlotQueue queue) {
    if (flight.isMagneticBoris(formula.integrator) && formula.isBare())
        return flyBy<MagneticBorisPush, true>(flight, formula, queue);
    if (flight.isMagneticBoris(formula.integrator)) return flyBy<MagneticBorisPush>(flight, formula, queue);
    if (formula.integrator == Integrator::Rk4) return flyBy<Rk4Push>(flight, formula, queue);
    if (formula.integrator == Integrator::Nystrom) return flyBy<NystromPush>(flight, formula, queue);
    if (formula.integrator == Integrator::Boris) return flyBy<BorisPush>(flight, formula, queue);
    flyBy<HigueraCaryPush>(flight, formula, queue);
}

}  // namespace gyro
