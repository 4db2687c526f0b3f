#include "sim/diagnostics/measurement.hpp"

#include "sim/push/aiming.hpp"

namespace gyro {

void requireFinite(double sum) {
    if (!std::isfinite(sum))
        throw InputError("run.steps: the orbits ran out of the range of numbers. Take shorter steps.");
}

std::vector<Moments> MomentsMeter::measure(Stepper& stepper, Communicator& ranks) {
    stepper.ensureFieldAtParticles();
    const Field& field = stepper.field();
    reductions_.resize(stepper.sources().size());
    std::vector<Moments> all;
    for (const std::shared_ptr<const Particles>& source : stepper.sources()) {
        const Species& species = source->population().species;
        const Vec3d pull = field.uniformElectric() * (species.charge / species.restEnergy());
        const AddToMoments add{source->view(), source->source().position, field.meanAxis(), pull,
                               stepper.time(), !field.traits().electric};
        const Moments moments = sumOverSource(stepper, *source, ranks, reductions_[all.size()], add);
        for (const Tally& tally : {moments.kinetic, moments.offset[0], moments.offset[1], moments.offset[2]})
            requireFinite(tally.sum);
        all.push_back(moments);
    }
    return all;
}

Moments pooled(const Sources& sources, std::span<const Moments> moments) {
    const Population& first = sources.front()->population();
    Moments all = moments.front();
    for (std::size_t i = 1; i < moments.size(); ++i) {
        const Population& population = sources[i]->population();
        Moments own = moments[i];
        own.kinetic = own.kinetic.transformed(population.species.mass / first.species.mass, 0);
        for (int axis = 0; axis < 3; ++axis)
            own.offset[axis] = own.offset[axis].transformed(
                1, population.source.position[axis] - first.source.position[axis]);
        all.merge(own);
    }
    return all;
}

Words pooledWarnings(const Words& own, Communicator& ranks) {
    if (ranks.isAlone()) return own;
    std::vector<char> letters;
    for (const std::string& warning : own)
        letters.insert(letters.end(), warning.c_str(), warning.c_str() + warning.size() + 1);
    letters = ranks.gather(letters);
    Words all;
    for (std::size_t at = 0; at < letters.size();) {
        const std::string warning(&letters[at]);
        if (std::ranges::count(all, warning) == 0) all.push_back(warning);
        at += warning.size() + 1;
    }
    return all;
}

ParticleStore firstStartsOf(const Stepper& stepper, const Particles& source, std::size_t first,
                            std::size_t count) {
    const std::size_t index = source.population().index;
    ParticleStore starts = source.firstStarts(first, count, stepper.scales().sources[index].life.release);
    if (source.population().settings.hasPitch())
        stepper.device().copy(starts.view().u, stepper.find<Aiming>()->firstMomenta(index).data() + first,
                              count * sizeof(Vec3d));
    return starts;
}

}  // namespace gyro
