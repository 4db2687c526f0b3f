#pragma once

#include "sim/bench/bench_row.hpp"
#include "sim/table/table.hpp"

namespace gyro {

/// A quick look at one read path of a running table.
PathSpeed timePath(const Table& table, ReadPath path);

/// Every read path over 3 GiB of chunks, in order and at random, and then the nodes.
void benchTableReads(Device& device, std::span<const std::string> settings, bool quick, const RowSink& sink);

/// Boris steps of particles that fill a table of 3 GB.
void benchTableSteps(Device& device, std::span<const std::string> settings, bool quick, const RowSink& sink);

/// Particles that fill one periodic grid of some long waves, of about so many `bytes`.
Scene tableBenchScene(const char* storage, double bytes, std::int64_t particles,
                      std::span<const std::string> settings = {});

}  // namespace gyro
