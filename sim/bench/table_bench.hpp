#pragma once

#include "sim/field/table/table.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// A quick look at one read path of a running table.
PathSpeed timePath(const Table& table, ReadPath path);

/// Particles that fill one periodic grid of some long waves, of about so many `bytes`.
Scene tableBenchScene(const char* storage, double bytes, std::int64_t particles,
                      std::span<const std::string> settings = {});

}  // namespace gyro
