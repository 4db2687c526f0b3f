#pragma once

#include <array>

#include "sim/schema/program.hpp"

namespace gyro {

/// Runs a program for many points at once on a CPU, which so pays for each instruction's decoding only once.
class FormulaLanes {
public:
    static constexpr std::size_t kLanes = 64;
    struct alignas(64) Row : std::array<double, kLanes> {};

    /// A slot's value in each lane.
    Row& operator[](int slot) { return slots_[static_cast<std::size_t>(slot)]; }

    /// `width` is as in CpuOptions. Lanes past `count` may be worked on too, up to a multiple of eight.
    void run(ProgramView program, std::size_t count, int width);

private:
    std::array<Row, kMaxSlots> slots_;
};

}  // namespace gyro
