#include "sim/bench/bench_row.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

constexpr std::string_view kLineFormat = "{:<36} {:>9} {:>6} {:>9} {:<17} {:>7} {:>8} {:<7} {}";

template <typename T>
nlohmann::ordered_json orNull(const std::optional<T>& value) {
    return value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json();
}

template <typename... Cells>
std::string lineOf(const Cells&... cells) {
    return std::string(trim(fmt::format(kLineFormat, cells...))) + "\n";
}

nlohmann::ordered_json fieldsOf(const BenchRow& row) {
    nlohmann::ordered_json fields{{"bench", row.bench},
                                  {"variant", row.variant},
                                  {"device", row.device},
                                  {"seconds", row.seconds},
                                  {"rate", row.rate},
                                  {"unit", row.unit},
                                  {"ceiling", orNull(row.ceiling)},
                                  {"correct", orNull(row.correct)},
                                  {"error", orNull(row.error)},
                                  {"spread", orNull(row.spread)},
                                  {"note", row.note}};
    for (const auto& [name, detail] : row.details) {
        const double number = row.number(name);
        fields[name] = number;
        if (number == std::floor(number) && std::fabs(number) < 0x1p53)
            fields[name] = static_cast<std::int64_t>(number);
        if (std::holds_alternative<std::string>(detail)) fields[name] = row.text(name);
    }
    return fields;
}

BenchRow rowOf(const nlohmann::json& fields) {
    if (!fields.is_object()) throw InputError("it has no fields.");
    BenchRow row;
    for (const auto& field : fields.items()) {
        if (field.value().is_number()) row.details[field.key()] = field.value().get<double>();
        if (field.value().is_string()) row.details[field.key()] = field.value().get<std::string>();
    }
    const auto take = [&]<typename T>(const char* name, const T& /*kind*/) -> std::optional<T> {
        const auto detail = row.details.extract(name);
        return detail && std::holds_alternative<T>(detail.mapped())
                   ? std::optional(std::get<T>(detail.mapped()))
                   : std::nullopt;
    };
    const auto need = [&]<typename T>(const char* name, T& value) {
        const std::optional<T> found = take(name, value);
        if (!found)
            throw InputError("it needs {} for \"{}\".", std::is_same_v<T, double> ? "a number" : "a text",
                             name);
        value = *found;
    };
    need("bench", row.bench);
    need("variant", row.variant);
    need("device", row.device);
    need("seconds", row.seconds);
    need("rate", row.rate);
    need("unit", row.unit);
    row.ceiling = take("ceiling", 0.0);
    row.error = take("error", 0.0);
    row.spread = take("spread", 0.0);
    row.note = take("note", std::string()).value_or("");
    if (fields.contains("correct") && fields["correct"].is_boolean())
        row.correct = fields["correct"].get<bool>();
    return row;
}

}  // namespace

double BenchRow::number(const std::string& detail) const {
    const double* value = details.contains(detail) ? std::get_if<double>(&details.at(detail)) : nullptr;
    return value != nullptr ? *value : 0;
}

std::string BenchRow::text(const std::string& detail) const {
    const std::string* value =
        details.contains(detail) ? std::get_if<std::string>(&details.at(detail)) : nullptr;
    return value != nullptr ? *value : "";
}

const BenchRow* findRow(std::span<const BenchRow> rows, std::string_view bench, std::string_view variant) {
    const auto found = std::ranges::find_if(
        rows, [&](const BenchRow& row) { return row.bench == bench && row.variant == variant; });
    return found != rows.end() ? &*found : nullptr;
}

std::string toJson(std::span<const BenchRow> rows) {
    std::string text;
    for (const BenchRow& row : rows) text += (text.empty() ? "\n" : ",\n") + fieldsOf(row).dump();
    return "[" + text + "\n]\n";
}

std::string toCsv(std::span<const BenchRow> rows) {
    std::vector<std::string> columns;
    for (const BenchRow& row : rows) {
        const nlohmann::ordered_json fields = fieldsOf(row);
        for (const auto& field : fields.items()) {
            if (std::ranges::count(columns, field.key()) == 0) columns.push_back(field.key());
        }
    }
    std::string text = fmt::format("{}\n", fmt::join(columns, ","));
    for (const BenchRow& row : rows) {
        nlohmann::ordered_json fields = fieldsOf(row);
        for (const std::string& column : columns) {
            const nlohmann::ordered_json& field = fields[column];
            if (field.is_string()) text += csvText(field.get<std::string>());
            text += field.is_string() || field.is_null() ? "," : field.dump() + ",";
        }
        text.back() = '\n';
    }
    return text;
}

std::vector<BenchRow> rowsFromJson(std::string_view text) {
    const auto checkDepth = [](int depth, auto /*event*/, nlohmann::json& /*value*/) {
        if (depth > kMaxNesting) throw InputError("it is nested more than {} levels deep.", kMaxNesting);
        return true;
    };
    const auto list = nlohmann::json::parse(text, checkDepth, false);
    if (!list.is_array() || list.empty())
        throw InputError("it is no {}. Make one with: gyrolume bench --json",
                         list.is_discarded() ? "whole JSON file" : "list of rows");
    std::vector<BenchRow> rows;
    for (const nlohmann::json& fields : list)
        rows.push_back(atPlace(fmt::format("row {}", rows.size() + 1), [&] { return rowOf(fields); }));
    return rows;
}

std::string tableHeader() {
    return lineOf("variant", "time", "spread", "rate", "", "ceiling", "error", "correct", "");
}

std::string tableLine(const BenchRow& row) {
    return lineOf(row.variant, formatQuantity(row.seconds, Unit::Second),
                  row.spread ? fmt::format("{:.1f}%", 100 * *row.spread) : "",
                  fmt::format("{:.{}g}", row.rate, row.rate < 1e5 ? 5 : 3), row.unit,
                  row.ceiling ? fmt::format("{:.1f}%", 100 * row.rate / *row.ceiling) : "",
                  row.error ? fmt::format("{:.1e}", *row.error) : "",
                  row.correct ? (*row.correct ? "yes" : "NO") : "", row.note);
}

}  // namespace gyro
