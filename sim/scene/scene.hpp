#pragma once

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
    FieldSettings field;
    std::vector<RegionSettings> regions;
    EmissionSettings emission;
    FlowSettings flow;
    ObstacleSettings obstacle;
    LaunchSettings launch;
    ViewSettings view;

    bool isFlowAlone() const { return flow.enabled && !particles.enabled; }
    FlowInputs flowInputs() const { return {flow, obstacle, launch, static_cast<std::uint64_t>(seed)}; }

    bool operator==(const Scene&) const = default;
};

inline ModeList modesOf(const Scene& scene) {
    return modesOf(scene.field.turbulence, static_cast<std::uint64_t>(scene.seed), scene.field.meanAxis());
}

/// The keys of [view]. They are bound to the whole scene, because what can be shown depends on what is in it.
const Keys<Scene>& viewKeys();

}  // namespace gyro
