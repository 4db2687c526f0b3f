#include "sim/diagnostics/emission_files.hpp"

#include <fmt/format.h>

#include "sim/diagnostics/spectrum_files.hpp"
#include "sim/io/files.hpp"
#include "sim/io/npy.hpp"

namespace gyro {
namespace {

std::string linesCsv(const EmissionTotals& totals) {
    std::string text = "line,name,energy_ev,count\n";
    for (std::size_t number = 0; const LineTotal& line : totals.lines)
        text += fmt::format("{},{},{},{}\n", number++, line.name, line.energy, line.count);
    return text;
}

std::string yieldsCsv(const EmissionTotals& totals) {
    std::size_t end = totals.yields.size();
    while (end > 1 && totals.yields[end - 1] == 0) --end;
    std::string text = "least,most,primaries\n";
    for (std::size_t bin = 0; bin < end; ++bin) {
        text += fmt::format("{},{},{}\n", minYieldIn(bin) * totals.weight,
                            (minYieldIn(bin + 1) - 1) * totals.weight, totals.yields[bin]);
    }
    return text;
}

}  // namespace

void writeEmission(const std::filesystem::path& folder, const EmissionTotals& totals,
                   const Tallies& tallies) {
    writeSpectra(folder, totals.spectrum);
    writeFile(folder / "lines.csv", linesCsv(totals));
    writeFile(folder / "yields.csv", yieldsCsv(totals));

    const std::size_t side = tallies.grid().side;
    OutputFile map(folder / "emission_map.npy");
    map.write(npyHeader("'<u8'", {side, side, side}));
    map.write(bytesOf(tallies.map()));
    map.commit();
}

}  // namespace gyro
