#include "sim/live/detector_picture.hpp"

namespace gyro {
namespace {

Histogram coarsened(const Histogram& fine, std::size_t bins) {
    const std::size_t group = fine.counts.size() / bins + 1;
    Histogram coarse;
    for (std::size_t bin = 0; bin < fine.counts.size(); ++bin) {
        if (bin % group == 0) {
            coarse.edges.push_back(fine.edges[bin]);
            coarse.counts.push_back(0);
        }
        coarse.counts.back() += fine.counts[bin];
    }
    if (!fine.counts.empty()) coarse.edges.push_back(fine.edges.back());
    return coarse;
}

}  // namespace

DetectorPicture DetectorPicture::of(const DetectorSettings& settings, DetectorReading reading) {
    const Vec3<std::size_t> fine = vecCast<std::size_t>(reading.pixels);
    const std::size_t columns = std::min<std::size_t>(fine.x, kMaxSide);
    const std::size_t rows = std::min<std::size_t>(fine.y, kMaxSide);
    std::vector<double> image(columns * rows);
    std::vector<double> profile(fine.x);
    for (std::size_t i = 0; i < reading.image.size(); ++i) {
        if (reading.image[i] == 0) continue;
        image[i / fine.y * columns / fine.x * rows + i % fine.y * rows / fine.y] += reading.image[i];
        profile[i / fine.y] += reading.image[i];
    }
    reading.pixels = {static_cast<int>(columns), static_cast<int>(rows), 0};
    reading.image = std::move(image);
    Histogram spectrum = std::exchange(reading.energies, coarsened(reading.energies, kMaxSide));
    reading.times = coarsened(reading.times, kMaxSide);
    return {solidOf(settings), std::move(reading), std::move(profile), std::move(spectrum)};
}

}  // namespace gyro
