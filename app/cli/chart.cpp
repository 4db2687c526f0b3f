#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/bench/benches.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

std::string xmlText(std::string_view given) {
    std::string text(given);
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' '; }, ' ');  // XML has no control characters.
    return replaceAll(replaceAll(replaceAll(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

/// A bar for each row's share of its ceiling.
std::string svgOf(std::span<const BenchRow> rows) {
    constexpr double kLeft = 250, kFull = 400, kLine = 22;
    const double height = kLine * (static_cast<double>(rows.size()) + 2.5);
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{0}">
<rect width="720" height="{0}" rx="6" fill="#14161e"/>
<g font-family="sans-serif" font-size="13" fill="#dee3ed">
<text x="{1}" y="22">Share of the hardware's ceiling on {2}</text>
<path d="M{3} 32V{4}" stroke="#8c96ab" stroke-dasharray="3"/>
)",
        height, kLeft, xmlText(rows.front().device), kLeft + kFull, height - 12);
    for (double y = 1.7 * kLine; const BenchRow& row : rows) {
        const double share = row.rate / row.ceiling.value_or(1);
        const double width = kFull * std::clamp(share, 0.0, 1.05);
        svg += fmt::format(
            R"(<text x="{}" y="{:.0f}" text-anchor="end">{}: {}</text><rect x="{}" y="{:.0f}" width="{:.1f}" height="16" rx="2" fill="#54b3f5"/><text x="{:.1f}" y="{:.0f}">{:.0f}%</text>)"
            "\n",
            kLeft - 8, y + 13, xmlText(row.bench), xmlText(row.variant), kLeft, y, width, kLeft + width + 6,
            y + 13, 100 * share);
        y += kLine;
    }
    return svg + "</g>\n</svg>\n";
}

}  // namespace

void chart(const Options& options) {
    const std::string json = readTextFile(options.recording);
    std::vector<BenchRow> rows = atPlace(options.recording, [&] { return rowsFromJson(json); });
    const BenchOrder order{"", options.only, {}, false};
    std::erase_if(rows, [&](const BenchRow& row) {
        return !(row.ceiling > 0.0) || !order.wants(row.bench + " " + row.variant);
    });
    if (rows.empty())
        throw InputError("{}: none of {} rows has a ceiling.", options.recording,
                         options.only.empty() ? "its" : "the chosen");
    fmt::print("{}", svgOf(rows));
}

}  // namespace gyro
