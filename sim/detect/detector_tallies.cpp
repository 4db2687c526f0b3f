#include "sim/detect/detector_tallies.hpp"

#include <numeric>

#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

std::size_t countsOf(const DetectorView& detector) {
    return CountLayout().firstPixel +
           static_cast<std::size_t>(detector.pixels.x) * static_cast<std::size_t>(detector.pixels.y);
}

Histogram histogramOf(std::span<const std::uint64_t> counts, const LogBins& bins, double forcing) {
    std::size_t first = 0;
    std::size_t end = bins.count();
    while (first < end && counts[first] == 0) ++first;
    while (end > first && counts[end - 1] == 0) --end;
    Histogram histogram;
    for (std::size_t bin = first; bin <= end && first < end; ++bin) {
        histogram.edges.push_back(bins.lowEdgeOf(bin));
        if (bin < end) histogram.counts.push_back(static_cast<double>(counts[bin]) / forcing);
    }
    return histogram;
}

Histogram blurred(const Histogram& sharp, const Resolution& resolution) {
    if (!resolution.resolution) return sharp;
    std::vector<SpectrumBar> bars(sharp.counts.size());
    for (std::size_t bin = 0; bin < bars.size(); ++bin)
        bars[bin] = {std::sqrt(sharp.edges[bin] * sharp.edges[bin + 1]), sharp.counts[bin]};
    return asMeasured(bars, resolution);
}

/// Carries the exact sum that `counts` begins with, and returns its value.
double carrySum(std::span<std::uint64_t> counts) {
    ExactSum sum{};
    std::ranges::copy(counts.first(ExactSum::kDigits), sum.digits);
    sum.carry();
    std::ranges::copy(sum.digits, counts.begin());
    return sum.value();
}

}  // namespace

DetectorTallies::DetectorTallies(Device& device, const std::vector<DetectorSettings>& detectors,
                                 std::int64_t forcing)
    : device_(device), forcing_(static_cast<double>(forcing)) {
    std::size_t total = 0;
    for (const DetectorSettings& settings : detectors) {
        detectors_.push_back({{solidOf(settings), settings.absorbs}, vecCast<int>(settings.pixels), total});
        resolutions_.push_back({settings.resolution, settings.resolutionAt});
        total += countsOf(detectors_.back());
    }
    if (const std::size_t bytes = total * sizeof(std::uint64_t); bytes > device.availableBytes() / 4)
        throw InputError(
            "the detectors' pixels need {} of memory, which is more than a quarter of what is free.",
            formatBytes(bytes));
    onDevice_ = Buffer<DetectorView>(device, detectors_);
    screens_ = Buffer<Screen>(device, std::vector<Screen>(detectors_.begin(), detectors_.end()));
    counts_ = Buffer<std::uint64_t>(device, total);
    clear();
}

void DetectorTallies::add(const Hit* hits, std::size_t count) {
    forEach(device_, count, TallyHit{hits, onDevice_.data(), {}, counts_.data(), forcing_});
    hitsSinceCarry_ += count;
    if (hitsSinceCarry_ > std::uint64_t{1} << 30)
        exchangeCounts([](std::vector<std::uint64_t>& /*counts*/) {});
}

void DetectorTallies::clear() {
    counts_.zero();
}

void DetectorTallies::exchangeCounts(const std::function<void(std::vector<std::uint64_t>&)>& change) {
    std::vector<std::uint64_t> counts = counts_.read();
    for (const DetectorView& detector : detectors_) {
        for (const std::size_t offset : {std::size_t{0}, std::size_t{ExactSum::kDigits}})
            carrySum(std::span(counts).subspan(detector.firstCount + offset));
    }
    change(counts);
    counts_.write(counts);
    hitsSinceCarry_ = 0;
}

DetectorReading DetectorTallies::read(std::size_t detector) const {
    const DetectorView& view = detectors_.at(detector);
    std::vector<std::uint64_t> all = counts_.read(view.firstCount, countsOf(view));
    const std::span counts(all);
    const CountLayout layout;
    const std::span pixels = counts.subspan(layout.firstPixel);
    const double count = static_cast<double>(std::reduce(pixels.begin(), pixels.end())) / forcing_;
    const auto meanOf = [&](std::size_t offset) {
        return count > 0 ? carrySum(counts.subspan(offset)) / count : NAN;
    };
    std::vector<double> image(pixels.size());
    std::ranges::transform(pixels, image.begin(),
                           [this](std::uint64_t pixel) { return static_cast<double>(pixel) / forcing_; });
    return {count,
            meanOf(0),
            meanOf(ExactSum::kDigits),
            view.pixels,
            std::move(image),
            blurred(histogramOf(counts.subspan(layout.firstEnergy), layout.energies, forcing_),
                    resolutions_[detector]),
            histogramOf(counts.subspan(layout.firstTime), layout.times, forcing_)};
}

}  // namespace gyro
