#include "sim/field/formula/formula_kernel.hpp"

#include "sim/base/embedded.hpp"

namespace gyro {

std::string formulaSource(const Program& program, bool hasElectric) {
    std::string source =
        replaceAll(contentOf(simFiles(), "sim/schema/formula_operations.hpp"), "#pragma once", "");
    source += fmt::format(R"(
using namespace gyro;
extern "C" __global__ void {}(const double* __restrict__ numbers, const double* __restrict__ points, double* values, unsigned count) {{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
)",
                          kFormulaKernelName);
    std::array<std::string, kMaxSlots> names;
    for (std::size_t slot = 0; slot < kFirstResult; ++slot)
        names.at(slot) = fmt::format("points[4 * i + {}]", slot);
    for (std::size_t i = 0; const Instruction& next : program) {
        const auto nameOf = [&](std::uint8_t slot) {
            if (slot != Instruction::kNumber) return names.at(slot);
            return next.op == Op::WholePower ? fmt::format("{}", next.number) : fmt::format("numbers[{}]", i);
        };
        source += fmt::format("    const double v{} = applyOp(Op({}), {}, {});\n", i,
                              static_cast<int>(next.op), nameOf(next.a), nameOf(next.b));
        names.at(next.to) = fmt::format("v{}", i++);
    }
    for (std::size_t i = 0; i < kMaxResults; ++i)
        source += fmt::format("    values[6 * i + {}] = {};\n", i,
                              i < 3 || hasElectric ? names.at(kFirstResult + i) : "0");
    return source + "}\n";
}

#if !GYRO_WITH_CUDA
std::shared_ptr<FormulaKernel> compileFormulas(Device& /*device*/, const std::string& /*source*/) {
    return nullptr;
}
#endif

}  // namespace gyro
