#include "sim/field/turbulence/cuda/literal_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/embedded.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

constexpr std::string_view kOpening = R"(
using namespace gyro;

#define TILE(exponent) { const Turns X = fractionOf(x, exponent), Y = fractionOf(y, exponent), \
                                     Z = fractionOf(z, exponent); float sx = 0, sy = 0, sz = 0, c;
#define WAVE(phase, bx, by, bz) c = hardwareCosine(phase); sx += bx * c; sy += by * c; sz += bz * c;
#define END_TILE tx += sx; ty += sy; tz += sz; }

extern "C" __global__ void sumLiterals(const double* points, double* field, unsigned count, double scale,
                                       int addsToField) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        const double x = points[3 * i], y = points[3 * i + 1], z = points[3 * i + 2];
        float tx = 0, ty = 0, tz = 0;
)";

constexpr std::string_view kClosing = R"(
        double* b = field + 3 * i;
        b[0] = fma(double(tx), scale, addsToField ? b[0] : 0.0);
        b[1] = fma(double(ty), scale, addsToField ? b[1] : 0.0);
        b[2] = fma(double(tz), scale, addsToField ? b[2] : 0.0);
    }
}
)";

std::string phaseText(const LatticeWave& wave) {
    return fmt::format("{}u * Z + ({}u * Y + ({}u * X + {}u))", wave.k.z, wave.k.y, wave.k.x, wave.phase);
}

std::string phaseText(const FreeWave& wave) {
    return fmt::format("wrapTurns({:a} * z + ({:a} * y + ({:a} * x + {:a})))", wave.k.z, wave.k.y, wave.k.x,
                       wave.phase);
}

template <typename Wave>
std::vector<std::string> sourcesOf(const std::vector<Wave>& waves, std::span<const Tile> tiles) {
    std::vector<std::string> sources;
    for (std::size_t first = 0; first < tiles.size(); first += kTilesPerPiece) {
        std::string source =
            replaceAll(contentOf(simFiles(), "sim/field/turbulence/phase.hpp"), "#pragma once", "")
                .append(kOpening);
        for (const Tile& tile : tiles.subspan(first, std::min(kTilesPerPiece, tiles.size() - first))) {
            source += fmt::format("TILE({})\n", tile.exponent);
            for (const Wave& wave : std::span(waves).subspan(static_cast<std::size_t>(tile.first),
                                                             static_cast<std::size_t>(tile.count))) {
                source += fmt::format("WAVE({}, {:.8e}f, {:.8e}f, {:.8e}f)\n", phaseText(wave), wave.b.x,
                                      wave.b.y, wave.b.z);
            }
            source += "END_TILE\n";
        }
        sources.push_back(source.append(kClosing));
    }
    return sources;
}

}  // namespace

std::vector<std::string> literalSources(const PackedModes& packed) {
    if (const auto* lattice = std::get_if<std::vector<LatticeWave>>(&packed.waves))
        return sourcesOf(*lattice, packed.tiles);
    return sourcesOf(std::get<std::vector<FreeWave>>(packed.waves), packed.tiles);
}

}  // namespace gyro
