#include "sim/compute/cuda_module.hpp"
#include "sim/field/formula/formula_field.hpp"
#include "sim/field/inlined_field.hpp"
#include "sim/push/linked_flight.hpp"
#include "sim/push/untiled_sum.cuh"

namespace gyro {
namespace {

/// A crew that sums waves together, and so cannot leave a thread waiting. Alone tells what its members mean.
/// `Sum` is OnTensors, InQuads or an InTeams. `kIsPure` is InlineField::hasOnlyWaves().
template <typename Sum, bool kIsPure>
struct AmongWaves {
    static constexpr bool kHasFormulas = false, kCanWait = false;

    const InlineField& field;
    Sum sum;

    __device__ static bool takesSteps() { return Sum::takesSteps(); }
    __device__ static int countOf(bool own) { return Sum::countOf(own); }
    __device__ static int countInStep(bool own) { return countOf(own); }
    __device__ static bool goesOn(bool isPlain, int seated, int& /*patience*/) {
        return countOf(isPlain) == seated;
    }
    __device__ static int patience() { return 0; }
    __device__ static InlineFormulas formulas() { return {}; }
    __device__ __forceinline__ FieldValue fieldAt(Vec3d x, bool isSeated) const {
        const Vec3f ofWaves = sum.at(x);
        if constexpr (kIsPure) return {vecCast<double>(ofWaves) * field.waves.scale + field.uniform, {}};
        return isSeated ? field.at(x, ofWaves) : FieldValue{};
    }
};

template <typename Method, typename Sum, bool kIsPure>
__global__ void __launch_bounds__(Sum::kMostThreads, kResidentThreads / Sum::kMostThreads)
    flyAmongWaves(const __grid_constant__ Flight flight, const __grid_constant__ InlineField field,
                  const SlotQueue queue) {
    __shared__ typename Sum::Board board;
    const int own = Sum::ownParticle();
    fly<Method>(flight, own >= 0 ? std::size_t{blockIdx.x} * Sum::kParticles + own : flight.active.count,
                queue, AmongWaves<Sum, kIsPure>{field, {field.waves, board}});
}

template <typename Method, typename Forms>
__global__ void __launch_bounds__(kResidentThreads, 1)
    flyAlone(const __grid_constant__ Flight flight, const __grid_constant__ Forms forms,
             const SlotQueue queue) {
    fly<Method>(flight, std::size_t{blockIdx.x} * blockDim.x + threadIdx.x, queue, Alone<Forms>{forms});
}

/// Whether the card, and the code that the build has for it, suit a kernel with OnTensors.
bool hasTensorsFor(void (*kernel)(Flight, InlineField, SlotQueue)) {
    if (doubleSlowdown() > 4) return false;
    cudaFuncAttributes attributes{};
    checkCuda(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
    return attributes.ptxVersion >= OnTensors::kArchitecture;
}

struct Launcher {
    CudaDevice& gpu;
    const Flight& flight;
    std::uint64_t* taken;

    /// A launch has no more blocks than the GPU has registers for. Each has `seats` for particles.
    SlotQueue queueFor(unsigned threads, unsigned seats) const {
        const std::size_t most =
            std::size_t{kResidentThreads / std::max(threads, kWarp)} * gpu.properties().multiProcessorCount;
        const SlotQueue queue{std::min(most, (flight.active.count + seats - 1) / seats) * seats, taken};
        if (queue.seats < flight.active.count) gpu.zero(taken, sizeof *taken);
        return queue;
    }

    template <typename Sampled>
    void start(void (*kernel)(Flight, Sampled, SlotQueue), const Sampled& field, unsigned threads,
               unsigned seats) const {
        const SlotQueue queue = queueFor(threads, seats);
        kernel<<<static_cast<unsigned>(queue.seats / seats), threads, 0, gpu.stream()>>>(flight, field,
                                                                                         queue);
        checkCuda(cudaGetLastError(), "launching a stride");
    }

    /// A few particles are spread over as many warps as can work in double precision at once. So they hold
    /// each other up less.
    unsigned threadsAlone(bool hasFormulas) const {
        const std::size_t multiprocessors = gpu.properties().multiProcessorCount;
        // Substeps often need the interpreter, and fixed steps seldom do.
        if (hasFormulas && flight.control.isAdaptive &&
            flight.active.count >= multiprocessors * kResidentThreads / 2)
            return kResidentThreads / 2;
        const std::size_t warps = std::max(multiprocessors, gpu.maxHeavyItems() / 2048);
        return static_cast<unsigned>(std::min<std::size_t>(kWarp, (flight.active.count + warps - 1) / warps));
    }

    template <typename Method, typename Forms>
    void startAlone(const Forms& forms) const {
        const unsigned threads = threadsAlone(Forms::kHasFormulas);
        start(flyAlone<Method, Forms>, forms, threads, threads);
    }

    void startLinked(const CudaModule& kernel, LinkedFormula formula) const {
        const unsigned threads = threadsAlone(true);
        Flight own = flight;
        SlotQueue queue = queueFor(threads, threads);
        void* arguments[] = {&own, &formula, &queue};
        kernel.launch(gpu, static_cast<unsigned>(queue.seats / threads), threads, arguments);
    }

    template <typename Method, typename Sum, bool kIsPure>
    void startWith(const InlineField& field) const {
        start(flyAmongWaves<Method, Sum, kIsPure>, field, Sum::threadsFor(field.waves), Sum::kParticles);
    }

    template <typename Method, bool kIsPure>
    void startAmongWaves(const InlineField& field) const {
        if constexpr (kIsPure) {
            if (field.waves.untiled.count > 0 && hasTensorsFor(flyAmongWaves<Method, OnTensors, kIsPure>))
                return startWith<Method, OnTensors, kIsPure>(field);
        }
        if (!field.waves.areForTeams) return startWith<Method, InQuads, kIsPure>(field);
        // Small teams take a step sooner, and large ones take more in a second.
        if constexpr (kIsPure) {
            if (flight.active.count <=
                std::size_t{2} * InTeams<2>::kParticles * gpu.properties().multiProcessorCount)
                return startWith<Method, InTeams<2>, kIsPure>(field);
        }
        startWith<Method, InTeams<4>, kIsPure>(field);
    }

    template <typename Method>
    void startIn(const InlineField& field) const {
        if (field.hasOnlyLightForms()) return startAlone<Method>(LightForms{field});
        if (field.formulas.count > 0) return startAlone<Method>(AnyForms{field});
        startAmongWaves<Method, false>(field);
    }
};

}  // namespace

void flyOnGpu(Device& device, Integrator integrator, const Flight& flight, const InlinedField& field,
              std::uint64_t* taken) {
    const Launcher launcher{dynamic_cast<CudaDevice&>(device), flight, taken};
    const InlineField& view = field.view();
    if (const FormulaField* part = field.onlyFormula()) {
        if (const CudaModule* kernel = part->linkedInto(linkableFlight(), kLinkedFlightName))
            return launcher.startLinked(
                *kernel, {view, part->view(), part->numbers(), part->view().pose != Pose{}, integrator});
    }
    if (!flight.isMagneticBoris(integrator))
        return withMethod(integrator, [&]<typename Method>() { launcher.startIn<Method>(view); });
    // The commonest fields have kernels that hold no code for any other.
    if (view.hasOnlyWaves()) return launcher.startAmongWaves<MagneticBorisPush, true>(view);
    const ClosedForm* form = view.hasOnlyLightForms() ? field.onlyForm() : nullptr;
    if (const auto* dipole = std::get_if<Dipole>(form))
        return launcher.startAlone<MagneticBorisPush>(OneForm<Dipole>{view.uniform, *dipole});
    if (const auto* mirror = std::get_if<Mirror>(form))
        return launcher.startAlone<MagneticBorisPush>(OneForm<Mirror>{view.uniform, *mirror});
    launcher.startIn<MagneticBorisPush>(view);
}

}  // namespace gyro
