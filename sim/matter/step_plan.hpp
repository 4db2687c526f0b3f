// How far a particle goes in one step through matter, and what ends the step.

#pragma once

#include "sim/matter/collisions.hpp"

namespace gyro {

struct StepPlan {
    float length = kEndless, duration = 0;
    float rate = 0;                 ///< Of all events.
    float stopping = 0, slope = 0;  ///< At the start, and its change along the way.
    float radiativeShare = 0, straggling = 0, scattering = 0;
    float threshold = 0;  ///< As Collision takes it.
    int node = 0;         ///< Of a photon's table.
    Event event = Event::None;
    bool endsTime = false;  ///< Whether it lasts as long as was allowed.
};

GYRO_HOST_DEVICE float speedOf(const Projectile& projectile, float energy) {
    return static_cast<float>(kLightSpeed) *
           (projectile.kind == ParticleKind::Photon ? 1 : sqrtf(projectile.betaSquared(energy)));
}

/// Plans the step of a charged particle.
struct ChargedPlanner {
    /// A step's soft loss is at most this share of the energy, and its mean soft 1 - cos θ at most this.
    static constexpr float kMaxLoss = 0.12F, kMaxDrop = 0.4F;
    /// However thin a layer is, it is crossed with about this many elastic and inelastic events, if it has
    /// that many collisions at all. So the condensed ones are many, as their distributions assume.
    static constexpr float kElasticAcross = 4, kInelasticAcross = 3;

    const TransportRules& rules;
    const Medium& medium;
    const ChargedTables& tables;
    Projectile projectile;
    float layer;  ///< The thickness, as the particle meets it.
    float forcing;

    /// `gain` is the electric field's work per metre.
    GYRO_HOST_DEVICE StepPlan plan(Particle& particle, float longestTime, float gain) const {
        const auto energy = static_cast<float>(particle.energy);
        const Rates first = ratesAt(energy);
        const float drag = rules.losesEnergy ? first.stopping : 0;
        const float furthest = atMost(lossLimitAt(energy) / drag, kMaxDrop / first.scattering);
        const float guess = atMost(atMost(particle.freePaths / first.all(), furthest),
                                   speedOf(projectile, energy) * longestTime);
        const float middle = atLeast(energy + (gain - drag) * guess / 2, energy / 2);
        const Rates rates = ratesAt(middle);

        const float speed = speedOf(projectile, middle);
        const float toEvent = particle.freePaths / rates.all();
        StepPlan step{atMost(atMost(toEvent, furthest), speed * longestTime)};
        step.endsTime = !(step.length < speed * longestTime);
        step.duration = step.endsTime ? longestTime : step.length / speed;
        step.rate = rates.all();
        step.slope = step.length > 0 ? 2 * (rates.stopping - first.stopping) / step.length : 0;
        step.stopping = first.stopping;
        step.radiativeShare = rates.radiative / rates.stopping;
        step.straggling = rates.straggling;
        step.scattering = rates.scattering;
        if (step.length == toEvent) chooseEvent(step, rates, particle.random.uniform() * step.rate);
        return step;
    }

private:
    struct Rates {
        float stopping = 0, radiative = 0, straggling = 0, scattering = 0;
        float xray = 0, bremsstrahlung = 0, annihilation = 0, knockOn = 0, softKnockOn = 0, elastic = 0;
        float tail = 1, softLoss = 0;

        GYRO_HOST_DEVICE float all() const {
            return xray + bremsstrahlung + annihilation + knockOn + softKnockOn + elastic;
        }
    };

    /// The rarest come first, where `pick` has the most digits.
    GYRO_HOST_DEVICE static void chooseEvent(StepPlan& step, const Rates& rates, float pick) {
        float sum = 0;
        const auto offer = [&](Event event, float rate) {
            if (pick >= sum && rate > 0) step.event = event;
            sum += rate;
        };
        offer(Event::Xray, rates.xray);
        offer(Event::Bremsstrahlung, rates.bremsstrahlung);
        offer(Event::Annihilation, rates.annihilation);
        offer(Event::KnockOn, rates.knockOn);
        offer(Event::SoftKnockOn, rates.softKnockOn);
        offer(Event::Elastic, rates.elastic);
        step.threshold = step.event == Event::Elastic ? rates.tail : rates.softLoss;
    }

    GYRO_HOST_DEVICE float lossLimitAt(float energy) const {
        if (energy <= kSlowest) return energy > 0 ? 1.001F * energy : kEndless;
        if (!medium.emits(Process::Cherenkov)) return kMaxLoss * energy;
        // Cherenkov light fades to nothing at its threshold, so steps shorten as they near that.
        const auto index = static_cast<float>(medium.refractiveIndex);
        const float excess = energy - projectile.mass * (index / sqrtf(index * index - 1) - 1);
        return excess > 0 ? atMost(kMaxLoss * energy, atLeast(excess / 2, 1e-3F * energy))
                          : kMaxLoss * energy;
    }

    GYRO_HOST_DEVICE Rates ratesAt(float energy) const {
        if (energy <= kSlowest) return {tables.lastStopping};
        const OctavePlace place = ChargedGrid::placeOf(energy);
        const ChargedRates low = tables.rates[place.node];
        const ChargedRates high = tables.rates[place.node + 1];
        const auto read = [&](float ChargedRates::* member) {
            return between(low.*member, high.*member, place.share);
        };
        Rates rates{
            read(&ChargedRates::stopping),
            read(&ChargedRates::radiative),
            read(&ChargedRates::straggling),
            read(&ChargedRates::scattering),
            read(&ChargedRates::xray) * forcing,
            read(&ChargedRates::bremsstrahlung) * (medium.emits(Process::Bremsstrahlung) ? forcing : 1),
            read(&ChargedRates::annihilation),
            read(&ChargedRates::knockOn),
            0,
            read(&ChargedRates::elastic)};
        if (rates.elastic * layer < kElasticAcross && rates.elastic > 0) {
            const int level = OctaveGrid<-1, ChargedTables::kLevels - 1, 0>::placeOf(kElasticAcross /
                                                                                     (rates.elastic * layer))
                                  .node;
            rates.tail =
                atMost(static_cast<float>(1 << level), read(&ChargedRates::allElastic) / rates.elastic);
            rates.elastic *= rates.tail;
            rates.scattering = valueAt(tables.scattering + level, place, ChargedTables::kLevels);
        }
        if (rules.losesEnergy) hardenLosses(rates, energy, read(&ChargedRates::hardLoss));
        return rates;
    }

    /// In a thin layer, softer collisions become events, with Rutherford's cross section.
    GYRO_HOST_DEVICE void hardenLosses(Rates& rates, float energy, float hardLoss) const {
        const float scale =
            medium.collisionScale * projectile.charge * projectile.charge / projectile.betaSquared(energy);
        rates.softLoss = atLeast(scale * layer / kInelasticAcross, medium.softestLoss);
        if (!(rates.softLoss < hardLoss)) return;
        rates.softKnockOn = scale * (1 / rates.softLoss - 1 / hardLoss);
        rates.stopping -= scale * quickLog(hardLoss / rates.softLoss);
        rates.straggling = scale * rates.softLoss;
    }
};

/// Plans a photon's free flight. Visible light meets nothing.
GYRO_HOST_DEVICE StepPlan planPhotonStep(const PhotonTables& tables, Particle& photon, float longestTime) {
    const auto energy = static_cast<float>(photon.energy);
    StepPlan step{static_cast<float>(kLightSpeed) * longestTime, longestTime};
    step.endsTime = true;
    if (energy < static_cast<float>(kBluestLightEv / kElectronRestEv)) return step;
    for (int high = tables.nodes - 1; high - step.node > 1;) {
        const int middle = (step.node + high) / 2;
        (tables.rates[middle].energy <= energy ? step.node : high) = middle;
    }
    const PhotonRates low = tables.rates[step.node];
    const PhotonRates high = tables.rates[step.node + 1];
    const float share = atMost(atLeast((energy - low.energy) / (high.energy - low.energy), 0), 1);
    const float photoelectric = between(low.photoelectric, high.photoelectric, share);
    const float rayleigh = photoelectric + between(low.rayleigh, high.rayleigh, share);
    const float pair = rayleigh + between(low.pair, high.pair, share);
    step.rate = pair + between(low.compton, high.compton, share);
    if (!(photon.freePaths < step.rate * step.length)) return step;

    step.length = photon.freePaths / step.rate;
    step.duration = step.length / static_cast<float>(kLightSpeed);
    step.endsTime = false;
    const float pick = photon.random.uniform() * step.rate;
    step.event = pick < photoelectric
                     ? Event::Photoelectric
                     : (pick < rayleigh ? Event::Rayleigh : (pick < pair ? Event::Pair : Event::Compton));
    return step;
}

}  // namespace gyro
