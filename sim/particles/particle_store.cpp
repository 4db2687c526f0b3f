#include "sim/particles/particle_store.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/compute/scan.hpp"

namespace gyro {

ParticleStore::ParticleStore(Device& device, std::size_t count)
    : device_(&device),
      count_(count),
      x_(column<Vec3d>("particles.x", Lifetime::State)),
      u_(column<Vec3d>("particles.u", Lifetime::State)),
      b_(column<Vec3d>("particles.b", Lifetime::State)),
      birth_(column<Birth>("particles.birth", Lifetime::State)),
      status_(column<Status>("particles.status", Lifetime::State)),
      endTime_(column<double>("particles.end_time", Lifetime::State)),
      stepExcess_(column<float>("particles.step_excess", Lifetime::OptionalState)),
      activeCount_(count) {
    static_assert(sizeof(Birth) == 48, "Its bytes are a part of the checkpoint format.");
}

std::vector<ParticleRecord> ParticleStore::read(std::size_t first, std::size_t count,
                                                std::size_t firstId) const {
    const std::vector<Vec3d> x = x_.read(first, count);
    const std::vector<Vec3d> u = u_.read(first, count);
    const std::vector<Birth> birth = birth_.read(first, count);
    const std::vector<Status> status = status_.read(first, count);
    std::vector<ParticleRecord> records(count);
    for (std::size_t i = 0; i < count; ++i)
        records[i] = {static_cast<std::int64_t>(firstId + first + i), x[i], u[i],
                      static_cast<std::int32_t>(status[i]), birth[i].life};
    return records;
}

void ParticleStore::activateAll() {
    activeIndices_ = {};
    activeCount_ = count_;
}

void ParticleStore::compact() {
    if (activeCount_ == 0) return;
    offsets_.reserve(*device_, activeCount_ + 1);
    forEach(*device_, activeCount_, FlagActive{status_.data(), active(), offsets_.data()}, 1 << 16);
    const std::size_t remaining = scan(*device_, offsets_, activeCount_, 0, scanScratch_);
    // A list costs every pass a gather and a scatter, so a few ended particles are cheaper to carry along.
    if (32 * (activeCount_ - remaining) < activeCount_) return;
    Buffer<std::uint64_t> shorter(*device_, remaining);
    forEach(*device_, activeCount_, ListFlagged{active(), offsets_.data(), shorter.data()}, 1 << 16);
    activeIndices_ = std::move(shorter);
    activeCount_ = remaining;
}

void ParticleStore::serialize(Archive& archive, Archive::Scope scope,
                              const std::function<std::string(const std::string&)>& sectionName) {
    for (const auto& [name, entry] : columns_) {
        if (entry.lifetime == Lifetime::Scratch || entry.owner.expired()) continue;
        if (entry.lifetime == Lifetime::OptionalState && !archive.has(sectionName(name))) continue;
        if (name == "particles.end_time" && !archive.has(sectionName(name))) {
            // The first release did not record when a particle ended.
            const std::vector<double> unknown(count_, NAN);
            if (count_ > 0) device_->upload(entry.data, unknown.data(), count_ * sizeof(double));
            continue;
        }
        if (archive.copyOnDevice(sectionName(name), entry.data, count_ * entry.bytesEach)) continue;
        archive.items(sectionName(name), scope, count_, entry.bytesEach,
                      [&, &column = entry](std::size_t first, std::span<char> bytes) {
                          char* place = static_cast<char*>(column.data) + first * column.bytesEach;
                          if (archive.isRestoring()) device_->upload(place, bytes.data(), bytes.size());
                          if (!archive.isRestoring()) device_->download(bytes.data(), place, bytes.size());
                      });
    }
    if (archive.isRestoring()) activateAll();
}

}  // namespace gyro
