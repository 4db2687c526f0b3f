#include "sim/diagnostics/spectrum_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <vector>

#include "sim/diagnostics/weighted_count.hpp"
#include "sim/emission/channels.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

/// Even channels of one band's width, counted from zero energy.
struct EvenSpectrum {
    double width = 0;
    std::vector<std::uint64_t> counts;

    double centerOf(std::size_t channel) const {
        // In half-millivolts first, so that 2.2225 is not written as 2.2224999999999997.
        return (2 * static_cast<double>(channel) + 1) * (width * 1000) / 2000;
    }

    /// From the channel before the first with a count, to the one after the last; empty if there is none.
    std::pair<std::size_t, std::size_t> occupied(std::size_t min) const {
        std::size_t first = min;
        std::size_t end = counts.size();
        while (first < end && counts[first] == 0) ++first;
        while (first < end && counts[end - 1] == 0) --end;
        return first < end ? std::pair(std::max(first, min + 1) - 1, std::min(end + 1, counts.size()))
                           : std::pair(min, min);
    }
};

/// A band's own counts, with those of all finer bands summed into its lowest channels.
EvenSpectrum spectrumUpTo(int last, std::span<const std::uint64_t> counts) {
    EvenSpectrum spectrum{bandAt(last).width, std::vector<std::uint64_t>(bandAt(last).end)};
    for (int index = 0; index <= last; ++index) {
        const Band band = bandAt(index);
        const auto perChannel = static_cast<std::size_t>(std::llround(spectrum.width / band.width));
        for (std::size_t channel = band.first; channel < band.end; ++channel)
            spectrum.counts[channel / perChannel] += counts[band.offset + channel];
    }
    return spectrum;
}

/// Joins channels until no more than `max` are occupied.
EvenSpectrum withAtMost(std::size_t max, const EvenSpectrum& fine) {
    const auto [first, end] = fine.occupied(0);
    if (end - first <= max) return fine;
    const std::size_t joined = (end - first) / (max - 4) + 1;
    EvenSpectrum coarse{fine.width * static_cast<double>(joined),
                        std::vector<std::uint64_t>(fine.counts.size() / joined + 2)};
    for (std::size_t channel = first; channel < end; ++channel)
        coarse.counts[channel / joined] += fine.counts[channel];
    return coarse;
}

/// The EMSA/MAS format, version 1.0, which allows 4096 points.
void writeMsa(const std::filesystem::path& file, int band, const EvenSpectrum& fine, std::uint64_t forcing) {
    const EvenSpectrum spectrum = withAtMost(4096, fine);
    using namespace std::chrono;
    constexpr std::array kMonths{"JAN", "FEB", "MAR", "APR", "MAY", "JUN",
                                 "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"};
    constexpr std::array kSignals{"CLS", "EDS", "GAM", "GAM"};
    const auto now = floor<minutes>(system_clock::now());
    const year_month_day date(floor<days>(now));
    const hh_mm_ss time(now - floor<days>(now));
    auto [first, end] = spectrum.occupied(0);
    end = std::max(end, first + 2);

    std::string text;
    const auto line = [&](const char* keyword, const auto& value) {
        text += fmt::format("#{:<12}: {}\r\n", keyword, value);
    };
    line("FORMAT", "EMSA/MAS Spectral Data File");
    line("VERSION", "1.0");
    line("TITLE", "Emitted photons, with no absorption");
    line("DATE", fmt::format("{:02}-{}-{}", unsigned{date.day()}, kMonths.at(unsigned{date.month()} - 1),
                             int{date.year()}));
    line("TIME", fmt::format("{:02}:{:02}", time.hours().count(), time.minutes().count()));
    line("OWNER", "gyrolume");
    line("NPOINTS", fmt::format("{}.", end - first));
    line("NCOLUMNS", "1.");
    line("XUNITS", "eV");
    line("YUNITS", "counts");
    line("DATATYPE", "Y");
    line("XPERCHAN", fmt::format("{:#}", spectrum.width));
    line("OFFSET", fmt::format("{:#}", spectrum.centerOf(first)));
    line("SIGNALTYPE", kSignals.at(static_cast<std::size_t>(band)));
    line("SPECTRUM", "Spectral data start here");
    for (std::size_t channel = first; channel < end; ++channel)
        text += fmt::format("{}{},\r\n", weightedCount(spectrum.counts[channel], forcing).dump(),
                            forcing == 1 ? "." : "");
    line("ENDOFDATA", "Spectral data end here");
    writeFile(file, text);
}

}  // namespace

void writeSpectra(const std::filesystem::path& folder, std::span<const std::uint64_t> counts,
                  std::uint64_t forcing) {
    std::string csv = "energy_ev,count\n";
    std::vector<int> used;
    for (int band = 0; band < kBands; ++band) {
        const EvenSpectrum spectrum = spectrumUpTo(band, counts);
        const auto [first, end] = spectrum.occupied(bandAt(band).first);
        for (std::size_t channel = first; channel < end; ++channel)
            csv += fmt::format("{},{}\n", spectrum.centerOf(channel),
                               weightedCount(spectrum.counts[channel], forcing).dump());
        if (first < end) used.push_back(band);
    }
    writeFile(folder / "spectrum.csv", csv);

    if (used.empty()) used.push_back(0);
    for (const int band : used) {
        const char* name = band == used.back() ? "spectrum.msa" : (band == 0 ? "light.msa" : "xray.msa");
        if (band == used.back() || band < 2)
            writeMsa(folder / name, band, spectrumUpTo(band, counts), forcing);
    }
}

}  // namespace gyro
