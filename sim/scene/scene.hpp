#pragma once

#include <algorithm>

#include "sim/detect/detector_settings.hpp"
#include "sim/diagnostics/diagnostic_settings.hpp"
#include "sim/emission/dose_settings.hpp"
#include "sim/emission/emission_settings.hpp"
#include "sim/field/field_settings.hpp"
#include "sim/field/turbulence/mode_list.hpp"
#include "sim/flow/flow_settings.hpp"
#include "sim/matter/region_settings.hpp"
#include "sim/particles/source_settings.hpp"
#include "sim/push/run_settings.hpp"
#include "sim/scene/view_settings.hpp"

namespace gyro {

inline constexpr int kSceneFormat = 1;

/// The table [particles].
struct FirstSource : SourceSettings {
    bool enabled = false;

    bool operator==(const FirstSource&) const = default;
};

/// The settings of all modules, as plain values in SI units. scene_tables.cpp says where each stands in a
/// file. An absent optional value is chosen by the simulation, and `enabled` tells whether a table is
/// present.
struct Scene {
    std::int64_t seed = 1;
    RunSettings run;
    FirstSource particles;
    std::vector<SourceSettings> sources;
    FieldSettings field;
    std::vector<RegionSettings> regions;
    EmissionSettings emission;
    std::vector<DetectorSettings> detectors;
    std::vector<DoseSettings> doses;
    FlowSettings flow;
    ObstacleSettings obstacle;
    LaunchSettings launch;
    ViewSettings view;
    DiagnosticSettings diagnostics;

    // The sources of a run are [particles], if it is present, and then those of [[source]].
    std::size_t sourceCount() const { return (particles.enabled ? 1 : 0) + sources.size(); }
    SourceSettings& source(std::size_t index) {
        return !particles.enabled ? sources.at(index) : (index == 0 ? particles : sources.at(index - 1));
    }
    const SourceSettings& source(std::size_t index) const { return const_cast<Scene*>(this)->source(index); }
    /// "particles", or such as "source.2".
    std::string sourceKey(std::size_t index) const {
        return particles.enabled && index == 0
                   ? "particles"
                   : fmt::format("source.{}", index - (particles.enabled ? 1 : 0));
    }

    bool hasParticles() const { return sourceCount() > 0; }
    bool hasEmission() const { return std::ranges::any_of(regions, &RegionSettings::isMedium); }
    bool followsSecondaries() const { return emission.follow && hasEmission(); }
    /// Empty unless a region has a voltage.
    std::vector<Conductor> conductors() const { return conductorsOf(regions); }
    bool isFlowAlone() const { return flow.enabled && !hasParticles(); }
    Colouring colouring() const {
        return view.colour.value_or(sourceCount() > 1 ? Colouring::Source : Colouring::Field);
    }
    FlowInputs flowInputs() const { return {flow, obstacle, launch, static_cast<std::uint64_t>(seed)}; }

    bool operator==(const Scene&) const = default;
};

inline ModeList modesOf(const Scene& scene) {
    return modesOf(scene.field.turbulence, static_cast<std::uint64_t>(scene.seed), scene.field.meanAxis());
}

/// The keys of [view]. They are bound to the whole scene, because what can be shown depends on what is in it.
const Keys<Scene>& viewKeys();

}  // namespace gyro
