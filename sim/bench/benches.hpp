#pragma once

#include "sim/bench/bench_row.hpp"
#include "sim/bench/timing.hpp"

namespace gyro {

/// Which rows of which benchmark.
struct BenchOrder {
    std::string name;
    std::vector<std::string> only;      ///< The first words of the variants that are wanted; empty for all.
    std::vector<std::string> settings;  ///< KEY=VALUE, for the scenes that it measures.
    bool quick = false;

    bool operator==(const BenchOrder&) const = default;

    /// Whether this variant is wanted, or any that begins with these words.
    bool wants(std::string_view variant) const;
};

/// What a benchmark is handed.
struct BenchRun : BenchOrder {
    Device& device;
    RowSink sink;

    bool isOnGpu() const { return device.backend() == Backend::Cuda; }
};

struct Benchmark {
    const char* name;
    const char* title;
    const char* summary;
    void (*run)(const BenchRun&);
};

/// All but `frame`, which needs graphics.
std::span<const Benchmark> benchmarks();

/// Refuses an unknown name.
const Benchmark& benchmarkCalled(std::string_view name);

void runBench(Device& device, const BenchOrder& order, const RowSink& sink);

// Each is in a file of its own.
void benchField(const BenchRun& run);
void benchSteps(const BenchRun& run);
void benchEmission(const BenchRun& run);
void benchTransport(const BenchRun& run);
void benchFlow(const BenchRun& run);
void benchElectrodes(const BenchRun& run);
void benchTable(const BenchRun& run);
void benchModmul(const BenchRun& run);
void benchRandom(const BenchRun& run);
void benchScaling(const BenchRun& run);
void benchLaunch(const BenchRun& run);

/// Adds the registers, local memory and occupancy of the kernel that a GPU last ran to a row's details.
void addKernelFacts(BenchRow& row, Device& device, int threads);

}  // namespace gyro
