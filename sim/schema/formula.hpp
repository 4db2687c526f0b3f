#pragma once

#include <string>
#include <string_view>

#include "sim/base/text.hpp"
#include "sim/schema/program.hpp"

namespace gyro {

using FormulaConstants = std::map<std::string, double, std::less<>>;

inline constexpr std::size_t kMaxFormulaLength = 4096;
inline constexpr int kMaxFormulaNesting = 32;

/// A program with a result for each text. It refuses a mistake with its column. `variables` holds the letters
/// that may appear, such as "xyzt".
Program parseFormulas(std::span<const std::string> texts, std::string_view variables,
                      const FormulaConstants& constants = {});

inline Program parseFormula(const std::string& text, std::string_view variables,
                            const FormulaConstants& constants = {}) {
    return parseFormulas(std::span(&text, 1), variables, constants);
}

/// Reads the words of a key of the kind Constants, and refuses a name that a formula cannot use.
FormulaConstants formulaConstantsOf(const Words& words);

}  // namespace gyro
