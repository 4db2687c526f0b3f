#include "sim/bench/benches.hpp"

#include <algorithm>
#include <array>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/kernel_facts.hpp"

namespace gyro {

bool BenchOrder::wants(std::string_view variant) const {
    const auto begins = [](std::string_view text, std::string_view words) {
        return text.starts_with(words) &&
               (text.size() == words.size() || text[words.size()] == ' ' || text[words.size()] == ',');
    };
    return only.empty() || std::ranges::any_of(only, [&](const std::string& wanted) {
               return begins(variant, wanted) || begins(wanted, variant);
           });
}

std::span<const Benchmark> benchmarks() {
    static constexpr auto kAll = std::to_array<Benchmark>({
        {"modmul", "Big multiplications",
         "One CPU thread against one GPU thread, and against thousands, in 256-bit arithmetic.", benchModmul},
        {"field", "Mode sum", "The sum of 14,336 waves, with its constants in each kind of memory.",
         benchField},
        {"steps", "Whole runs", "Runs in cheap fields, where one launch takes many steps.", benchSteps},
        {"emission", "Emission", "Six ways to write records whose number is not known in advance.",
         benchEmission},
        {"transport", "Transport", "Whole histories in matter, with every secondary followed.",
         benchTransport},
        {"flow", "Flow", "Cell updates of the fluid, against the speed of the memory.", benchFlow},
        {"table", "Table reads", "Ways to read a table of gigabytes, in order and at random.", benchTable},
        {"electrodes", "Electrodes", "Laplace's equation between two spheres, by multigrid.",
         benchElectrodes},
        {"random", "Random numbers", "Generators that are seeded once, and inside the loop.", benchRandom},
        {"scaling", "Scaling", "Ten times the particles, modes, cells and secondaries.", benchScaling},
        {"launch", "Launches", "Every kernel over a range of blocks and threads.", benchLaunch},
    });
    return kAll;
}

const Benchmark& benchmarkCalled(std::string_view name) {
    std::vector<std::string> names;
    for (const Benchmark& benchmark : benchmarks()) {
        if (names.emplace_back(benchmark.name) == name) return benchmark;
    }
    throw InputError("there is no benchmark {}.{}", inQuotes(name), suggest(name, names));
}

void runBench(Device& device, const BenchOrder& order, const RowSink& sink) {
    benchmarkCalled(order.name).run({order, device, sink});
}

void addKernelFacts(BenchRow& row, Device& device, int threads) {
    const std::optional<KernelFacts> facts = factsOfLastKernel(device, threads);
    if (!facts) return;
    row.details.insert({{"registers", static_cast<double>(facts->registers)},
                        {"local_bytes", static_cast<double>(facts->localBytes)},
                        {"shared_bytes", static_cast<double>(facts->sharedBytes)},
                        {"resident_blocks", static_cast<double>(facts->residentBlocks)},
                        {"occupancy", facts->occupancy},
                        {"limit", facts->limit}});
    row.note += fmt::format("{}{} registers, {} local, {:.0f}% occupancy", row.note.empty() ? "" : ", ",
                            facts->registers, formatBytes(facts->localBytes), 100 * facts->occupancy);
}

}  // namespace gyro
