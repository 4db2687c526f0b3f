#include <algorithm>
#include <thread>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/stopwatch.hpp"
#include "sim/base/text.hpp"
#include "sim/bench/benches.hpp"
#include "sim/compute/buffer.hpp"
#include "sim/compute/cpu_device.hpp"
#include "sim/compute/random.hpp"
#include "sim/field/turbulence/cuda/textbook.hpp"
#include "sim/field/turbulence/mode_list.hpp"
#include "sim/field/turbulence/mode_sum.hpp"
#include "sim/field/turbulence/simd_sum.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

constexpr double kTolerance = 1e-4;
constexpr double kReachInWavelengths = 1e5;
constexpr std::size_t kCheckedPoints = 128;

class FieldBench {
public:
    FieldBench(const BenchRun& run, const Scene& scene, std::size_t count)
        : run_(run),
          device_(run.device),
          scene_(scene),
          modes_(modesOf(scene).used),
          budget_(run.quick ? 0.05 : 0.5),
          ceiling_(measureCosineCeiling(device_)) {
        scatter(count, kReachInWavelengths);
    }

    void runOnGpu() {
        const std::size_t all = where_.size();
        if constexpr (kCudaBuild) {
            // Far out, its cosine takes a slow path and its answer is noise: it is measured where it works.
            scatter(all, 1);
            measure("textbook", *makeTextbookSum(device_, modes_), modes_, all, "within 1 wavelength only");
            scatter(all, kReachInWavelengths);
        }
        const Parameter& placements = parameterFor("field.turbulence.placement");
        for (std::size_t index = 0; index < placements.choices.size(); ++index) {
            const auto placement = static_cast<Placement>(index);
            if (placement != Placement::Literal && !isPaired(placement))
                unlessRefused(placements.choices[index], [&] {
                    measure(placements.choices[index], {.placement = placement, .launch = {}}, all);
                });
        }
        if (run_.wants("literal")) unlessRefused("literal", [&] { measureLiteral(); });
        measure("library cosine", {.trigonometry = Trigonometry::Library, .launch = {}}, all);
        measure("double", {.trigonometry = Trigonometry::Double, .launch = {}}, all);
        for (const int points : {1, 2, 8}) {
            measure(fmt::format("{} a thread", formatCount(points, "point")), {.launch = {{}, {}, points}},
                    all);
        }
        for (const int threads : {32, 64, 256, 512}) {
            measure(fmt::format("{} threads a block", threads), {.launch = {threads, {}, {}}}, all);
        }
        measureImported(all);
        measurePaired("paired", Placement::Auto, all);
        measurePaired("paired in fp32", Placement::Paired, all);
        if (all > 1000) measure("1000 points", {}, 1000);
    }

    void runOnCpu(CpuDevice& cpu) {
        const CpuOptions given = cpu.options();
        const std::size_t each =
            std::max<std::size_t>(1, where_.size() / static_cast<std::size_t>(given.threads));
        measure("simd, all threads", {}, where_.size(),
                fmt::format("{}, {}", simdName(), formatCount(given.threads, "thread")));
        cpu.configure({.threads = 1});
        measure("simd, 1 thread", {}, each);
        for (int lanes = simdLanes() / 2; lanes >= 4; lanes /= 2) {
            cpu.configure({1, lanes});
            measure(fmt::format("{} lanes, 1 thread", lanes), {}, each);
        }
        cpu.configure({.threads = 1});
        measureImported(each);
        measurePaired("paired, 1 thread", Placement::Auto, each);
        cpu.configure({1, 8});
        measurePaired("paired, 8 lanes", Placement::Auto, each);
        cpu.configure({.threads = 1});
        measure("textbook, 1 thread", {.trigonometry = Trigonometry::Library, .launch = {}}, each / 32 + 1,
                "a point at a time, library cosine");
        measure("double, 1 thread", {.trigonometry = Trigonometry::Double, .launch = {}}, each / 32 + 1);
    }

private:
    void scatter(std::size_t count, double wavelengths) {
        const double radius = wavelengths * statisticsOf(modes_).longest;
        where_.resize(count);
        for (std::size_t i = 0; i < count; ++i)
            where_[i] = RandomStream(0, Purpose::Sample, i).inBall() * radius;
        points_ = Buffer<Vec3d>(device_, where_);
    }

    void measure(const std::string& variant, const KernelChoice& choice, std::size_t count,
                 const std::string& note = "") {
        if (run_.wants(variant)) measure(variant, *makeModeSum(device_, modes_, choice), modes_, count, note);
    }

    void measure(const std::string& variant, ModeSum& sum, std::span<const Mode> modes, std::size_t count,
                 std::string note) {
        if (!run_.wants(variant)) return;
        const Buffer<Vec3d> field(device_, std::vector<Vec3d>(count, {NAN, NAN, NAN}));
        // Short passes are timed in a row, as a run takes them, so that waiting for the result does not
        // count.
        const double evaluations = static_cast<double>(count) * static_cast<double>(modes.size());
        const int batch = device_.backend() == Backend::Cuda && evaluations < 1e9 ? 100 : 1;
        const Timing timing = timeRepeatedly(
            device_,
            [&] {
                for (int pass = 0; pass < batch; ++pass) sum.evaluate(points_.data(), field.data(), count);
            },
            budget_);

        const double error = errorOf(field.read(), modes);
        if (const KernelReport kernel = sum.report(); kernel.registers > 0) {
            note = fmt::format("{} registers, {} spilled, {:.0f}% occupancy, {} of code{}{}",
                               kernel.registers, formatBytes(kernel.spilledBytes), 100 * kernel.occupancy,
                               formatBytes(kernel.codeBytes), note.empty() ? "" : ", ", note);
        }
        const double seconds = timing.seconds / batch;
        run_.sink({"field", variant, device_.name(), seconds, evaluations / seconds, "evaluations/s",
                   ceiling_, error < kTolerance, error, timing.spread, note});
    }

    /// NaN if any result was left unwritten.
    double errorOf(const std::vector<Vec3d>& found, std::span<const Mode> modes) const {
        if (!std::ranges::all_of(found, isFinite)) return NAN;
        const std::size_t samples = std::min(kCheckedPoints, found.size());
        double squares = 0;
        for (std::size_t sample = 0; sample < samples; ++sample) {
            const std::size_t i = found.size() - 1 - sample * (found.size() / samples);
            squares += square(length(found[i] - referenceSum(modes, where_[i])));
        }
        return std::sqrt(squares / static_cast<double>(samples)) / statisticsOf(modes).rms;
    }

    void measureImported(std::size_t count) {
        std::vector<Mode> unrounded = modes_;
        for (Mode& mode : unrounded) mode.k = mode.k * (1 + 1e-5);
        measure(device_.backend() == Backend::Cuda ? "imported" : "imported, 1 thread",
                *makeModeSum(device_, unrounded, {}), unrounded, count, "unrounded wave vectors");
        if (device_.backend() == Backend::Cuda)
            measure("imported, shared",
                    *makeModeSum(device_, unrounded, {.placement = Placement::Shared, .launch = {}}),
                    unrounded, count, "");
    }

    void measurePaired(const std::string& variant, Placement placement, std::size_t count) {
        if (!run_.wants(variant)) return;
        Scene scene = scene_;
        scene.field.turbulence.sampling = Sampling::Paired;
        const ModeList modes = modesOf(scene);
        if (modes.pairing.empty()) return;
        measure(variant,
                *makeModeSum(device_, modes.used,
                             {.placement = placement, .launch = {}, .pairing = modes.pairing}),
                modes.used, count, "");
    }

    void measureLiteral() {
        std::unique_ptr<ModeSum> sum;
        const auto secondsUntilReady = [&] {
            const Stopwatch watch;
            sum = makeModeSum(device_, modes_, {.placement = Placement::Literal, .launch = {}});
            while (sum->report().compiledShare) {
                device_.throwIfInterrupted();
                std::this_thread::sleep_for(std::chrono::milliseconds(5));
            }
            sum->waitUntilReady();
            return formatQuantity(watch.seconds(), Unit::Second);
        };
        const std::string first = secondsUntilReady();
        const std::string note = fmt::format("ready in {}, and again in {}", first, secondsUntilReady());
        measure("literal", *sum, modes_, where_.size(), note);
    }

    void unlessRefused(const std::string& variant, const std::function<void()>& measurement) const {
        try {
            measurement();
        } catch (const InputError& refusal) {
            run_.sink(
                {"field", variant, device_.name(), 0, 0, "evaluations/s", {}, {}, {}, {}, refusal.what()});
        }
    }

    const BenchRun& run_;
    Device& device_;
    const Scene& scene_;
    std::vector<Mode> modes_;
    double budget_;
    std::optional<double> ceiling_;
    std::vector<Vec3d> where_;
    Buffer<Vec3d> points_;
};

}  // namespace

void benchField(const BenchRun& run) {
    Device& device = run.device;
    const Scene scene = loadScene(std::string(kDefaultPreset), run.settings).scene;
    const ModeList modes = modesOf(scene);
    if (modes.statistics.rms == 0 || scene.particles.count == 0)
        throw InputError("bench field needs a scene with waves and particles.");
    auto count = static_cast<std::size_t>(scene.particles.count);
    auto* cpu = dynamic_cast<CpuDevice*>(&device);
    if (cpu != nullptr) {
        const std::size_t each =
            (run.quick ? 512 : 4096) * std::max<std::size_t>(1, 14'336 / modes.used.size());
        count = std::min(count, each * static_cast<std::size_t>(cpu->options().threads));
    }
    if (count > std::min(device.availableBytes(), platform::availableMemory()) / (4 * sizeof(Vec3d))) {
        throw InputError("particles.count: {} do not fit in memory.",
                         formatCount(scene.particles.count, "point"));
    }
    if (cpu == nullptr) return FieldBench(run, scene, count).runOnGpu();

    // It changes its threads, and a cancel must leave the caller's as they were.
    CpuDevice own(cpu->options().threads);
    own.setInterrupt([&device] { return device.isInterrupted(); });
    const BenchOrder& order = run;
    FieldBench({order, own, run.sink}, scene, count).runOnCpu(own);
}

}  // namespace gyro
