#include "sim/field/formula/formula_kernel.hpp"

#include <fmt/ranges.h>

#include "sim/base/embedded.hpp"

namespace gyro {

std::string formulaSource(const Program& program, bool hasElectric) {
    std::string source =
        replaceAll(contentOf(simFiles(), "sim/schema/formula_operations.hpp"), "#pragma once", "");
    source += R"(
using namespace gyro;
struct Values { double of[6]; };
extern "C" __device__ Values valuesOfFormulas(const double* numbers, double x, double y, double z, double t) {
)";
    std::array<std::string, kMaxSlots> names{"x", "y", "z", "t"};
    std::array<std::string, kMaxSlots> radicands;  // Of the slots that hold a root.
    for (std::size_t i = 0; const Instruction& next : program) {
        const auto nameOf = [&](std::uint8_t slot) {
            if (slot != Instruction::kNumber) return names.at(slot);
            return next.op == Op::WholePower ? fmt::format("{}", next.number)
                                             : fmt::format("__ldg(numbers + {})", i);
        };
        // One over a root, as in 1/r³, is a single operation of the GPU.
        const bool isOverRoot = next.op == Op::WholePower && next.number < 0 && !radicands.at(next.a).empty();
        const std::string value =
            isOverRoot ? fmt::format("wholePower(rsqrt({}), {})", radicands.at(next.a), -next.number)
                       : fmt::format("applyOp(Op({}), {}, {})", static_cast<int>(next.op), nameOf(next.a),
                                     nameOf(next.b));
        source += fmt::format("    const double v{} = {};\n", i, value);
        radicands.at(next.to) = next.op == Op::Sqrt ? nameOf(next.a) : "";
        names.at(next.to) = fmt::format("v{}", i++);
    }
    return source +
           fmt::format(R"(    return {{{{{}}}}};
}}
extern "C" __global__ void {}(const double* numbers, const double* __restrict__ points, Values* values, unsigned count) {{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] = valuesOfFormulas(numbers, points[4 * i], points[4 * i + 1], points[4 * i + 2], points[4 * i + 3]);
}}
)",
                       fmt::join(std::span(names).subspan(kFirstResult, hasElectric ? kMaxResults : 3), ", "),
                       kFormulaKernelName);
}

#if !GYRO_WITH_CUDA
std::shared_ptr<FormulaKernel> compileFormulas(Device& /*device*/, const std::string& /*source*/) {
    return nullptr;
}
#endif

}  // namespace gyro
