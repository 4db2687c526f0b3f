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

bool FormulaPart::hasAnyOf(const Settings& settings, std::size_t first) {
    return std::ranges::any_of(std::span(settings.formulas).subspan(first, 3), [](const std::string& text) {
        return !text.empty() && parseNumber(text) != 0;
    });
}

Program FormulaPart::programOf(const Settings& settings) {
    Words texts(settings.formulas.begin(), settings.formulas.end());
    if (!hasAnyOf(settings, 3)) texts.resize(3);
    std::ranges::replace(texts, std::string(), std::string("0"));
    return parseFormulas(texts, "xyzt", formulaConstantsOf(settings.constants.value_or(Words())));
}

std::shared_ptr<FieldSource> FormulaPart::make(const Settings& settings, const PartContext& context) {
    return std::make_shared<FormulaField>(settings, context);
}

}  // namespace gyro
