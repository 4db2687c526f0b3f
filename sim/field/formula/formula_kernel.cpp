#include "sim/field/formula/formula_kernel.hpp"

#include "sim/base/embedded.hpp"

namespace gyro {

std::string formulaSource(const Program& program) {
    std::string source =
        replaceAll(contentOf(simFiles(), "sim/schema/formula_operations.hpp"), "#pragma once", "");
    source += fmt::format(R"(
using namespace gyro;
extern "C" __global__ void {}(const double* __restrict__ numbers, const double* __restrict__ points, double* values, unsigned count) {{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
)",
                          kFormulaKernelName);
    std::vector<std::string> stack;
    for (std::size_t i = 0; i < program.size(); ++i) {
        const auto [op, number] = program[i];
        const int code = static_cast<int>(op);
        std::string value = op == Op::Number
                                ? fmt::format("numbers[{}]", i)
                                : fmt::format("points[4 * i + {}]", code - static_cast<int>(Op::X));
        if (const auto operands = static_cast<std::size_t>(operandsOf(op)); operands > 0) {
            value = fmt::format("applyOp(Op({}), {}, {})", code, stack[stack.size() - operands],
                                operands == 2 ? stack.back() : std::to_string(static_cast<int>(number)));
            stack.resize(stack.size() - operands);
        }
        source +=
            fmt::format("    const double {} = {};\n", stack.emplace_back(fmt::format("v{}", i)), value);
    }
    for (std::size_t i = 0; i < stack.size(); ++i)
        source += fmt::format("    values[6 * i + {}] = {};\n", i, stack[i]);
    return source + "}\n";
}

#if !GYRO_WITH_CUDA
std::shared_ptr<FormulaKernel> compileFormulas(Device& /*device*/, const std::string& /*source*/) {
    return nullptr;
}
#endif

}  // namespace gyro
