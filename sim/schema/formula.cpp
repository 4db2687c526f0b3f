#include "sim/schema/formula.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>

#include "sim/base/constants.hpp"
#include "sim/base/error.hpp"
#include "sim/schema/value.hpp"

namespace gyro {
namespace {

using Spelling = std::pair<std::string_view, Op>;

// clang-format off
constexpr auto kFunctions = std::to_array<Spelling>({
    {"sin", Op::Sin}, {"cos", Op::Cos}, {"tan", Op::Tan}, {"asin", Op::Asin}, {"acos", Op::Acos}, {"atan", Op::Atan},
    {"atan2", Op::Atan2}, {"sinh", Op::Sinh}, {"cosh", Op::Cosh}, {"tanh", Op::Tanh}, {"exp", Op::Exp}, {"log", Op::Log},
    {"sqrt", Op::Sqrt}, {"abs", Op::Abs}, {"sign", Op::Sign}, {"min", Op::Min}, {"max", Op::Max}, {"floor", Op::Floor}});
// A spelling comes before any that it starts with. Some are those that arrive with text pasted from a paper.
constexpr auto kComparisons = std::to_array<Spelling>({
    {"<=", Op::LessOrEqual}, {">=", Op::GreaterOrEqual}, {"==", Op::Equal}, {"!=", Op::Unequal}, {"<", Op::Less}, {">", Op::Greater}});
constexpr auto kSigns = std::to_array<Spelling>({{"+", Op::Add}, {"-", Op::Subtract}, {"\u2212", Op::Subtract}, {"\u2013", Op::Subtract}});
constexpr auto kProducts = std::to_array<Spelling>({{"*", Op::Multiply}, {"\u00d7", Op::Multiply}, {"\u00b7", Op::Multiply}, {"/", Op::Divide}});
// clang-format on
constexpr std::string_view kVariables = "xyzt";

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isPartOfName(char letter) {
    return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

bool startsCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

/// Recursive descent, with one function for each level of precedence.
class FormulaParser {
public:
    using Operand = ProgramBuilder::Operand;

    FormulaParser(std::string_view text, std::string_view variables, const FormulaConstants& constants,
                  ProgramBuilder& builder)
        : text_(text), variables_(variables), constants_(constants), builder_(builder) {}

    Operand parse() {
        if (text_.size() > kMaxFormulaLength)
            throw InputError("a formula has at most {} characters, and this one is longer.",
                             kMaxFormulaLength);
        comparison();
        if (!rest().empty()) refuseFollower("an operator");
        return waiting_.back();
    }

private:
    void comparison() {
        sum();
        const std::optional<Op> op = takeAnyOf(kComparisons);
        if (!op) return;
        sum();
        emit(*op);
        if (rest().starts_with('<') || rest().starts_with('>'))
            refuse(at_, "comparisons cannot be chained. Multiply them, as in (a < x) * (x < b).");
    }

    void sum() {
        product();
        while (const std::optional<Op> op = takeAnyOf(kSigns)) {
            product();
            emit(*op);
        }
    }

    void product() {
        signedPower();
        while (const std::optional<Op> op = takeAnyOf(kProducts)) {
            signedPower();
            emit(*op);
        }
    }

    /// Every recursion passes through here, so this counts the nesting.
    void signedPower() {
        if (nesting_++ > kMaxFormulaNesting)
            refuse(at_, fmt::format("a formula can be nested at most {} levels deep.", kMaxFormulaNesting));
        if (const std::optional<Op> sign = takeAnyOf(kSigns)) {
            signedPower();
            if (*sign == Op::Subtract) emit(Op::Negate);
        } else {
            operand();
            if (take("^") || take("**")) {
                signedPower();
                emit(Op::Power);
            }
        }
        --nesting_;
    }

    void operand() {
        if (take("(")) {
            const std::size_t opening = at_ - 1;
            comparison();
            return close(opening);
        }
        if (take("\u03c0")) return push({{}, kPi});
        if (rest().empty()) refuse(at_, "the formula ends where a number, a name or a bracket is needed.");
        if (isDigit(rest().front()) || rest().front() == '.') return number();
        if (!isPartOfName(rest().front()))
            refuse(at_,
                   fmt::format("{} stands where a number, a name or a bracket is needed.", nextCharacter()));
        name();
    }

    void number() {
        const std::size_t start = at_;
        const auto skipDigits = [this](std::size_t from, const char* digits) {
            return std::min(text_.find_first_not_of(digits, from), text_.size());
        };
        at_ = skipDigits(at_, "0123456789.");
        if (at_ + 1 < text_.size() && (text_[at_] == 'e' || text_[at_] == 'E')) {
            const std::size_t exponent = at_ + (text_[at_ + 1] == '-' || text_[at_ + 1] == '+' ? 2 : 1);
            if (const std::size_t end = skipDigits(exponent, "0123456789"); end > exponent) at_ = end;
        }
        const std::string_view digits = text_.substr(start, at_ - start);
        const std::optional<double> value = parseNumber(digits);
        if (!value || !std::isfinite(*value)) refuse(start, inQuotes(digits) + " is not a finite number.");
        push({{}, *value});
    }

    void name() {
        const std::size_t start = at_;
        while (at_ < text_.size() && isPartOfName(text_[at_])) ++at_;
        const std::string_view word = text_.substr(start, at_ - start);
        if (const auto* function = std::ranges::find(kFunctions, word, &Spelling::first);
            function != kFunctions.end())
            return call(*function, start);
        if (word == "pi") return push({{}, kPi});
        if (const auto found = constants_.find(word); found != constants_.end())
            return push({{}, found->second});
        if (word.size() == 1 && variables_.find(word) != std::string_view::npos)
            return push({kVariables.find(word)});

        Words known{"pi"};
        for (const Spelling& function : kFunctions) known.emplace_back(function.first);
        for (const auto& constant : constants_) known.push_back(constant.first);
        refuse(start, fmt::format("unknown name {}.{} This formula can use {}{}.", inQuotes(word),
                                  word.size() > 1 ? suggest(word, known) : "", fmt::join(variables_, ", "),
                                  variables_ == kVariables ? " and the part's constants" : " and numbers"));
    }

    void call(const Spelling& function, std::size_t start) {
        const auto [word, op] = function;
        if (!take("(")) refuse(at_, fmt::format("{0} needs brackets, as in {0}(t).", word));
        const std::size_t opening = at_ - 1;
        const bool takesMore = op == Op::Min || op == Op::Max;
        int arguments = 1;
        for (comparison(); take(","); comparison()) {
            if (++arguments > 2 && takesMore) emit(op);
        }
        close(opening);
        if (takesMore ? arguments < 2 : arguments != operandsOf(op))
            refuse(start, fmt::format("{} takes {}{}, and has {}.", word, takesMore ? "at least " : "",
                                      formatCount(operandsOf(op), "argument"), arguments));
        emit(op);
    }

    void close(std::size_t opening) {
        if (take(")")) return;
        if (rest().empty()) refuse(opening, "this bracket is never closed.");
        refuseFollower("an operator or a closing bracket");
    }

    void push(Operand operand) {
        if (waiting_.size() == kMaxWaitingValues)
            refuse(at_, fmt::format("the formula is nested too deeply: more than {} values wait at once.",
                                    kMaxWaitingValues));
        waiting_.push_back(operand);
    }

    void emit(Op op) {
        Operand second;
        if (operandsOf(op) == 2) {
            second = waiting_.back();
            waiting_.pop_back();
        }
        waiting_.back() = builder_.apply(op, waiting_.back(), second);
    }

    /// What is left of the text, from its next character that is no space.
    std::string_view rest() {
        for (;;) {
            at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
            if (!text_.substr(at_).starts_with("\u00a0")) return text_.substr(at_);
            at_ += 2;
        }
    }

    bool take(std::string_view spelling) {
        if (!rest().starts_with(spelling)) return false;
        at_ += spelling.size();
        return true;
    }

    std::optional<Op> takeAnyOf(std::span<const Spelling> spellings) {
        for (const auto& [spelling, op] : spellings) {
            if (take(spelling)) return op;
        }
        return std::nullopt;
    }

    std::string nextCharacter() {
        const std::string_view left = rest();
        return inQuotes(
            std::string(left.begin(), std::find_if(left.begin() + 1, left.end(), startsCharacter)));
    }

    [[noreturn]] void refuseFollower(std::string_view wanted) {
        const char next = rest().front();
        const char* advice = next == ',' ? " Write numbers with a decimal point."
                                         : (isPartOfName(next) || next == '('
                                                ? " A product needs *, and numbers are in SI units."
                                                : "");
        refuse(at_, fmt::format("{} stands where {} is needed.{}", nextCharacter(), wanted, advice));
    }

    [[noreturn]] void refuse(std::size_t place, const std::string& complaint) const {
        throw InputError("column {} of {}: {}",
                         1 + std::ranges::count_if(text_.substr(0, place), startsCharacter), inQuotes(text_),
                         complaint);
    }

    std::string_view text_, variables_;
    const FormulaConstants& constants_;
    ProgramBuilder& builder_;
    std::size_t at_ = 0;
    int nesting_ = 0;
    std::vector<Operand> waiting_;
};

}  // namespace

Program parseFormulas(std::span<const std::string> texts, std::string_view variables,
                      const FormulaConstants& constants) {
    // Without shared values, the limit on those that wait leaves slots enough.
    for (bool shares = true;; shares = false) {
        ProgramBuilder builder(shares);
        std::vector<ProgramBuilder::Operand> results;
        for (const std::string& text : texts)
            results.push_back(FormulaParser(text, variables, constants, builder).parse());
        if (std::optional<Program> program = builder.programFor(results)) return std::move(*program);
    }
}

FormulaConstants formulaConstantsOf(const Words& words) {
    FormulaConstants constants;
    for (const std::string& word : words) {
        const auto [name, quantity] = splitConstant(word);
        if (name.empty() || isDigit(name.front()) || !std::ranges::all_of(name, isPartOfName))
            throw InputError(
                "{} cannot be a name. Use English letters, digits and _, and start with a letter.",
                inQuotes(name));
        const bool isVariable = name.size() == 1 && kVariables.find(name) != std::string_view::npos;
        if (isVariable || name == "pi" || std::ranges::count(kFunctions, name, &Spelling::first) > 0)
            throw InputError("{} has a meaning in formulas already. Choose another name.", inQuotes(name));
        constants[name] = parseQuantity(quantity, Unit::Any);
    }
    return constants;
}

}  // namespace gyro
