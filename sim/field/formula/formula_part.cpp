#include "sim/field/formula/formula_part.hpp"

#include "sim/field/formula/formula_field.hpp"

namespace gyro {
namespace {

constexpr std::array kComponentKeys{"bx", "by", "bz", "ex", "ey", "ez"};
constexpr std::array kComponentLabels{"Bx, T", "By, T", "Bz, T", "Ex, V/m", "Ey, V/m", "Ez, V/m"};

void checkFormulas(const FormulaPart::Settings& part, const Checker& checker) {
    const FormulaConstants constants = atPlace(
        checker.placeOf("constants"), [&] { return formulaConstantsOf(part.constants.value_or(Words())); });
    for (std::size_t i = 0; i < kComponentKeys.size(); ++i) {
        if (!part.formulas[i].empty())
            atPlace(checker.placeOf(kComponentKeys[i]),
                    [&] { return parseFormula(part.formulas[i], "xyzt", constants); });
    }
}

}  // namespace

void FormulaPart::declareKeys(Keys<Settings>& keys) {
    keys.add("constants", "Constants", &Settings::constants)
        .constants()
        .absentIs("such as a = 1 cm")
        .help(R"(Names for the formulas to use, with any units, such as { a = "1 cm", g = "2 T/m" }.)");
    for (std::size_t i = 0; i < kComponentKeys.size(); ++i) {
        keys.add(kComponentKeys[i], kComponentLabels[i],
                 [i](auto& part) -> auto& { return part.formulas[i]; })
            .absentIs("0")
            .help(fmt::format("The {} component of {}, as a formula. Default: 0.", kComponentKeys[i][1],
                              i < 3 ? "B in tesla" : "E in V/m"));
    }
    declareConfinementKeys(keys);
    keys.check(checkFormulas);
}

Program FormulaPart::programOf(const Settings& settings) {
    const FormulaConstants constants = formulaConstantsOf(settings.constants.value_or(Words()));
    Program program;
    for (const std::string& formula : settings.formulas)
        std::ranges::copy(parseFormula(formula.empty() ? "0" : formula, "xyzt", constants),
                          std::back_inserter(program));
    return program;
}

std::shared_ptr<FieldSource> FormulaPart::make(const Settings& settings, const PartContext& context) {
    return std::make_shared<FormulaField>(settings, context);
}

}  // namespace gyro
