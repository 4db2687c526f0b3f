#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/flow/flow.hpp"

namespace gyro {

/// What turns a flow's own units into those of its results.
struct ResultUnits {
    double length = 1, speed = 1, time = 1, pressure = 1;

    static ResultUnits of(const Flow& flow);
};

std::string flowCsv(const Flow& flow, std::vector<FlowSample> rows);
/// `probes` holds each probe's values for each row.
std::string probesCsv(const Flow& flow, std::span<const FlowSample> rows, std::span<const Node> probes);
nlohmann::ordered_json flowSummary(const Flow& flow, const FlowSample& end, std::span<const FlowSample> rows);

/// How often in L/U the lift rises through its mean; NaN if it does not swing.
double sheddingFrequencyOf(std::span<const FlowSample> rows);

}  // namespace gyro
