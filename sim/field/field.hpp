#pragma once

#include <memory>

#include "sim/field/background.hpp"
#include "sim/field/table/table.hpp"
#include "sim/field/turbulence/mode_list.hpp"
#include "sim/field/turbulence/mode_sum.hpp"
#include "sim/flow/flow.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

Background backgroundOf(const Scene& scene);

/// A scene's magnetic field, as a pass: points in, B out. Particles, probes and field lines all call it.
class Field {
public:
    /// From `earlier`, which may be null, it takes a table that has not changed, and the placement that works
    /// while a chosen one is being compiled.
    Field(Device& device, const Scene& scene, Field* earlier = nullptr);

    /// The arrays are in the device's memory. `electric` gets the flow's electric field, if there is a flow.
    void evaluate(const Vec3d* points, Vec3d* field, std::size_t count, Vec3d* electric = nullptr);

    std::vector<Vec3d> probe(std::span<const Vec3d> points);

    /// Takes in the field of a flow, which may be null, as it is at each pass.
    void follow(Flow* flow) { flow_ = flow != nullptr && flow->setup().magnetic ? flow : nullptr; }
    bool isCarried() const { return flow_ != nullptr; }

    const Background& background() const { return background_; }
    const std::shared_ptr<const ModeList>& modes() const { return modes_; }

    /// Null where the scene has none.
    Table* table() const { return table_.get(); }

    /// Null where there are no waves, or they are baked.
    ModeSum* modeSum() { return sum_.get(); }
    KernelReport report() { return sum_ ? sum_->report() : KernelReport{}; }
    void waitUntilReady();

private:
    Device* device_;
    Background background_;
    Flow* flow_ = nullptr;
    std::shared_ptr<const ModeList> modes_;
    std::unique_ptr<ModeSum> sum_;
    std::unique_ptr<Table> table_;
};

}  // namespace gyro
