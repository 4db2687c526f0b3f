#include "sim/scene/validate.hpp"

#include <bit>
#include <filesystem>

#include "sim/base/error.hpp"
#include "sim/flow/flow_case.hpp"
#include "sim/matter/material.hpp"
#include "sim/matter/own_lines.hpp"
#include "sim/particles/kinematics.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {
namespace {

class Checker {
public:
    Checker(const Scene& scene, const PlaceOf& placeOf) : scene_(scene), placeOf_(placeOf) {}

    void eachValue() const {
        for (const Parameter* listed : parametersOf(scene_)) {
            const Parameter& parameter = *listed;
            if (!isInUse(parameter, scene_)) continue;
            const Value value = parameter.get(scene_);
            atPlace(placeOf_(parameter.key), [&] { checkLimits(parameter, value); });
            if (const auto* path = std::get_if<std::string>(&value);
                path != nullptr && parameter.kind == Kind::Path) {
                std::error_code ignored;
                require(std::filesystem::exists(*path, ignored), parameter.key,
                        "there is no file " + *path + ".");
            }
            if (const auto* vector = std::get_if<Vec3d>(&value);
                vector != nullptr && (parameter.name() == "direction" || parameter.name() == "axis")) {
                require(length(*vector) > 0, parameter.key, "a direction cannot be [0, 0, 0].");
            }
        }
    }

    void particles() const {
        const ParticleSettings& particles = scene_.particles;
        if (!particles.enabled) return;
        require(!particles.mass || particles.charge, "particles.mass", "needs particles.charge beside it.");
        require(!particles.charge || particles.mass, "particles.charge", "needs particles.mass beside it.");
        if (!particles.file.empty() || particles.spectrum == Spectrum::Single) return;
        require(particles.energy > 0, "particles.energy", "must be above zero for a spectrum.");
        require(particles.spectrum != Spectrum::PowerLaw || particles.energy <= particles.energyMax,
                "particles.energy_max",
                fmt::format("{} is below the lowest energy, {}.",
                            formatQuantity(particles.energyMax, Unit::Joule),
                            formatQuantity(particles.energy, Unit::Joule)));
    }

    void turbulence() const {
        const TurbulenceSettings& waves = scene_.turbulence;
        if (!waves.enabled || !waves.file.empty()) return;
        require(waves.shortest <= waves.longest, "field.turbulence.shortest",
                fmt::format("{} is longer than the longest wave, {}.",
                            formatQuantity(waves.shortest, Unit::Metre),
                            formatQuantity(waves.longest, Unit::Metre)));
    }

    void table() const {
        const TableSettings& table = scene_.table;
        if (!table.isInUse()) return;
        const bool chunked = isChunked(table.storage);
        const bool filtered = table.read == ReadPath::Texture3d;
        require(
            table.interpolation != Interpolation::Tricubic || (!chunked && !filtered),
            "field.table.interpolation",
            chunked
                ? R"(a chunk holds one cell, so it is trilinear only. Tricubic needs storage = "fp32" or "fp16".)"
                : "texture3d is trilinear only.");
        require(table.read == ReadPath::Auto || chunked != filtered, "field.table.read",
                filtered ? R"(texture3d filters nodes. It needs storage = "fp32" or "fp16".)"
                         : R"(this path reads chunks. It needs storage = "chunk-fp16" or "chunk-bytes".)");
        const Vec3d cells = table.cells.value_or(Vec3d{});
        require(cells.x * cells.y * cells.z < 1e13, "field.table.cells", "so many samples fit in no memory.");
    }

    void region(std::size_t index) const {
        const RegionSettings& region = scene_.regions[index];
        const auto keyOf = [index](const char* name) { return fmt::format("region.{}.{}", index, name); };
        if (region.material.empty()) {
            require(region.file.empty() || region.shape == Shape::Box, keyOf("file"),
                    "a map of rates needs the shape box.");
            const std::size_t lines =
                atPlace(placeOf_(keyOf("lines")), [&] { return lineEnergiesOf(region); }).size();
            atPlace(placeOf_(keyOf("strengths")), [&] { return lineStrengthsOf(region, lines); });
            return;
        }
        const Material material = atPlace(placeOf_(keyOf("material")), [&] { return materialOf(region); });
        atPlace(placeOf_(keyOf("emits")), [&] { return processesOf(region, material); });
        const Species species = speciesOf(scene_.particles);
        const bool likeAnElectron = std::fabs(species.mass / kElectronMass - 1) < 1e-3 &&
                                    std::fabs(std::fabs(species.charge) / kElementaryCharge - 1) < 1e-3;
        require(
            !scene_.particles.enabled || likeAnElectron, keyOf("material"),
            "the models of matter hold for electrons and positrons, and not for protons or other particles. "
            "Give the region a rate instead.");
    }

    void flow() const {
        if (scene_.flow.enabled)
            checkFlow(scene_, [this](const std::string& key, const std::string& complaint) {
                require(false, key, complaint);
            });
    }

    /// Kernels exist for one departure from the default at a time, which keeps the build quick.
    void kernel() const {
        const TurbulenceSettings& waves = scene_.turbulence;
        const std::int64_t points = scene_.launch.points.value_or(kDefaultPointsPerThread);
        require(std::has_single_bit(static_cast<std::uint64_t>(points)), "launch.points",
                "must be 1, 2, 4 or 8.");
        const bool placed = waves.placement != Placement::Auto && waves.placement != Placement::Shared;
        const bool precise = waves.trigonometry != Trigonometry::Hardware;
        const bool regrouped = points != kDefaultPointsPerThread;
        require(!waves.enabled || int{placed} + int{precise} + int{regrouped} <= 1,
                precise ? "field.turbulence.trigonometry" : "launch.points",
                fmt::format(
                    "placement, trigonometry and points a thread vary one at a time. Leave two of them at "
                    "shared (or auto), hardware and {}.",
                    kDefaultPointsPerThread));
    }

private:
    void require(bool holds, const std::string& key, std::string_view complaint) const {
        if (!holds) throw InputError("{}: {}", placeOf_(key), complaint);
    }

    const Scene& scene_;
    const PlaceOf& placeOf_;
};

}  // namespace

void validate(const Scene& scene, const PlaceOf& placeOf) {
    const Checker check(scene, placeOf);
    check.eachValue();
    check.particles();
    check.turbulence();
    check.table();
    for (std::size_t index = 0; index < scene.regions.size(); ++index) check.region(index);
    check.flow();
    check.kernel();
}

}  // namespace gyro
