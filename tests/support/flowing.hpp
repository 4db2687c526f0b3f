#pragma once

#include "sim/flow/flow.hpp"
#include "tests/support/support.hpp"

namespace gyro {

inline Flow flowOf(Device& device, const Scene& scene) {
    return {device, Flow::Plan(device, scene.flowInputs(), nullptr, true)};
}

/// A flow at the end of its duration.
inline Flow finishedFlow(Device& device, const std::vector<std::string>& settings) {
    Flow flow = flowOf(device, sceneWith(settings));
    flow.advanceTo(flow.setup().steps);
    flow.observe();
    return flow;
}

/// The interior of a grid of a flow, on the host.
class Cells {
public:
    Cells(Flow& flow, GridView<Node> FlowFields::* which = &FlowFields::motion) {
        flow.observe();
        const GridView<Node> grid = flow.fields().*which;
        std::vector<Node> all(static_cast<std::size_t>(grid.layout.stride));
        flow.device().download(all.data(), grid.data, all.size() * sizeof(Node));
        size_ = grid.layout.cells;
        traverse(size_, {}, {1, 1, 1}, [&](Int3 cell) {
            values_.push_back(all[static_cast<std::size_t>(grid.layout.indexOf(cell))].vector);
        });
    }

    Vec3d at(int x, int y, int z = 0) const {
        return vecCast<double>(
            values_.at(static_cast<std::size_t>((std::int64_t{z} * size_.y + y) * size_.x + x)));
    }

    double farthestFrom(const Cells& other) const {
        double max = 0;
        for (std::size_t i = 0; i < values_.size(); ++i)
            max = std::max(max, length(vecCast<double>(values_[i] - other.values_.at(i))));
        return max;
    }

    bool operator==(const Cells&) const = default;

private:
    Int3 size_;
    std::vector<Vec3f> values_;
};

}  // namespace gyro
