#pragma once

#include "sim/field/formula/formula_loops.hpp"

namespace gyro {

class CudaModule;

inline constexpr const char* kFormulaKernelName = "evaluateFormulas";

/// CUDA source for a part's program: the function `valuesOfFormulas`, and a kernel that calls it. It is made
/// from the operations alone. The numbers are read from an array, so an edit of a constant needs no new
/// compilation.
std::string formulaSource(const Program& program, bool hasElectric);

/// A part's program, compiled in the background.
class FormulaKernel {
public:
    virtual ~FormulaKernel() = default;

    /// `numbers` holds the number of each instruction. The values are in the part's own frame. It does
    /// nothing and returns false until the kernel is ready, and for good if that cannot be made.
    virtual bool run(const double* numbers, const FormulaPoint* points, FieldValue* values,
                     std::size_t count) = 0;
    /// Makes it ready if its compilation has ended.
    virtual void loadIfCompiled() = 0;
    /// Starts the compilation that linkedInto() needs, unless it has begun.
    virtual void compileForLinking() = 0;
    /// A kernel of the relocatable `object`, which calls `valuesOfFormulas`. Null until that is compiled, and
    /// for good if it cannot be linked. Every call must name the same one.
    virtual const CudaModule* linkedInto(std::string_view object, const char* kernelName) = 0;
    virtual void waitUntilReady() = 0;
    virtual bool isReady() const = 0;
    /// Why the interpreter has had to take over. Empty if it has not.
    virtual std::string failure() const = 0;
};

/// Null on the CPU, and where there is no NVRTC.
std::shared_ptr<FormulaKernel> compileFormulas(Device& device, const std::string& source);

}  // namespace gyro
