#pragma once

#include "sim/particles/particle_store.hpp"
#include "sim/particles/population.hpp"

namespace gyro {

/// One source's particles: how they start, and the store that holds this rank's share of them.
class Particles {
public:
    /// `store` must have room for the population's local particles. Nothing is written to it until emit().
    Particles(Device& device, Population population, std::shared_ptr<ParticleStore> store);

    /// Puts every particle at its first start. They set out evenly over the time `release`.
    void emit(double release) const;
    /// A new store with the particles from `first` on, as emit() would start them.
    ParticleStore firstStarts(std::size_t first, std::size_t count, double release) const;
    void serialize(Archive& archive) const;

    const Population& population() const { return population_; }
    /// The population's source, with any listed starts in the device's memory.
    const Source& source() const { return source_; }
    ParticleStore& store() const { return *store_; }
    const std::shared_ptr<ParticleStore>& sharedStore() const { return store_; }

    /// On this rank.
    std::size_t count() const { return store_->count(); }
    ParticleView view() const { return store_->view(); }
    ActiveList active() const { return store_->active(); }
    std::vector<ParticleRecord> read(std::size_t first, std::size_t count) const {
        return store_->read(first, count, population_.localIds().first);
    }

private:
    Device& device_;
    Population population_;
    std::shared_ptr<ParticleStore> store_;
    Buffer<Start> listed_;
    Source source_;
};

/// A scene's sources, in order. There is always at least one, which may be empty.
using Sources = std::vector<std::shared_ptr<const Particles>>;

/// Starts a warning about one source, as "source.1: ". It is empty if there is no other source.
inline std::string warningPrefix(const Sources& sources, std::size_t index) {
    return sources.size() > 1 ? sources[index]->population().key + ": " : "";
}

}  // namespace gyro
