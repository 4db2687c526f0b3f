#include "sim/field/field.hpp"

#include "sim/compute/buffer.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {

Background backgroundOf(const Scene& scene) {
    const DipoleSettings& dipole = scene.field.dipole;
    const MirrorSettings& mirror = scene.field.mirror;
    return {.uniform = scene.field.uniform.magnetic,
            .dipole = {dipole.center, unit(dipole.axis) * dipole.strength, dipole.radius},
            .mirror = {mirror.center, unit(mirror.axis), mirror.strength, mirror.ratio, mirror.length / 2},
            .hasDipole = dipole.enabled,
            .hasMirror = mirror.enabled};
}

Field::Field(Device& device, const Scene& scene, Field* earlier)
    : device_(&device), background_(backgroundOf(scene)), modes_(std::make_shared<ModeList>(modesOf(scene))) {
    if (scene.field.table.isInUse())
        table_ = std::make_unique<Table>(device, scene, modes_->used, background_,
                                         earlier != nullptr ? earlier->table() : nullptr);
    if (modes_->used.empty() || (table_ && table_->bake() != nullptr)) return;
    sum_ = makeModeSum(device, modes_->used,
                       {scene.field.turbulence.placement, scene.field.turbulence.trigonometry, scene.launch},
                       earlier != nullptr ? earlier->report().placement : Placement::Shared);
}

void Field::evaluate(const Vec3d* points, Vec3d* field, std::size_t count, Vec3d* electric) {
    if (count == 0) return;
    if (sum_) sum_->evaluate(points, field, count);
    if (table_) table_->evaluate(points, field, count, sum_ != nullptr);
    const bool isWritten = sum_ || table_;
    Background exact = background_;
    if (table_ && table_->bake() != nullptr && table_->bake()->background)
        exact.hasDipole = exact.hasMirror = false;
    if (exact.hasDipole || exact.hasMirror || exact.uniform != Vec3d{} || !isWritten)
        forEach(*device_, count, WriteBackground{exact, points, field, isWritten});
    if (flow_ == nullptr) return;
    flow_->observe();
    forEach(*device_, count, AddCarriedField{flow_->carriedField(), points, field, electric});
}

std::vector<Vec3d> Field::probe(std::span<const Vec3d> points) {
    const Buffer<Vec3d> onDevice(*device_, points);
    const Buffer<Vec3d> field(*device_, points.size());
    evaluate(onDevice.data(), field.data(), points.size());
    return field.read();
}

void Field::waitUntilReady() {
    if (sum_) sum_->waitUntilReady();
}

}  // namespace gyro
