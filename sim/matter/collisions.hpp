// What a hard collision does to a particle, and where the energy goes.

#pragma once

#include "sim/matter/process/annihilation.hpp"
#include "sim/matter/process/bremsstrahlung.hpp"
#include "sim/matter/process/compton.hpp"
#include "sim/matter/process/elastic.hpp"
#include "sim/matter/process/impact.hpp"
#include "sim/matter/process/ionisation.hpp"
#include "sim/matter/process/pair.hpp"
#include "sim/matter/process/photoelectric.hpp"
#include "sim/matter/process/rayleigh.hpp"

namespace gyro {

/// The settings of [emission] that bear on a track.
struct TransportRules {
    /// Where secondaries are only recorded, bremsstrahlung begins at 100 eV.
    static constexpr auto kSoftestRecord = static_cast<float>(100 / kElectronRestEv);

    float cutoff = static_cast<float>(1000 / kElectronRestEv);
    float forcing = 1;
    bool follows = false, losesEnergy = true, scatters = true;

    GYRO_HOST_DEVICE float softestPhoton() const { return follows ? cutoff : kSoftestRecord; }

    bool operator==(const TransportRules&) const = default;
};

enum class Event : std::uint8_t {
    None,
    Elastic,
    KnockOn,
    SoftKnockOn,  ///< One that is an event only in a thin layer.
    Bremsstrahlung,
    Xray,
    Annihilation,
    Photoelectric,
    Compton,
    Rayleigh,
    Pair
};

/// What a step leaves at its end.
struct Aftermath {
    static constexpr int kMaxProducts = 4;

    double deposited = 0;  ///< On the spot.
    double radiated = 0;
    int productCount = 0;
    Product products[kMaxProducts];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.
};

/// An elastic collision or a soft knock-on, neither of which makes a secondary. It turns the particle, and
/// returns the energy to deposit, which is less than it has. `threshold` is the rate of elastic events over
/// the table's, or the least loss.
GYRO_HOST_DEVICE float softCollision(Event event, const Medium& medium, const Projectile& projectile,
                                     const ChargedTables& tables, float threshold, Particle& particle) {
    const auto energy = static_cast<float>(particle.energy);
    const OctavePlace place = ChargedGrid::placeOf(energy);
    const auto [draw, turns] = particle.random.pair();
    if (event == Event::SoftKnockOn)
        return atMost(drawRutherfordLoss(threshold, tables.hardLossAt(place), draw), 0.999F * energy);
    const float transfer = transferAt(tables, place, draw * threshold);
    const Bounce result = projectile.kind == ParticleKind::Heavy
                              ? bounce(medium, projectile, energy, transfer, particle.random.uniform())
                              : Bounce{2 * transfer, 0};
    particle.direction = deflected(particle.direction, result.drop, turns);
    return atMost(result.recoil, 0.999F * energy);
}

/// One collision of one particle.
struct Collision {
    const TransportRules& rules;
    const Medium& medium;
    const LineChoice* lines;
    Particle& particle;
    Aftermath& after;

    GYRO_HOST_DEVICE void ofCharged(Event event, const Projectile& projectile, const ChargedTables& tables,
                                    float threshold) const {
        const auto energy = static_cast<float>(particle.energy);
        const OctavePlace place = ChargedGrid::placeOf(energy);

        if (event == Event::Bremsstrahlung) return radiate(tables, place);
        if (event == Event::Xray) return ioniseShell();
        if (event == Event::Annihilation) return annihilateInFlight();
        if (event == Event::KnockOn)
            return knockOn(projectile,
                           drawKnockOn(projectile, energy, tables.hardLossAt(place), particle.random));
        const float loss = softCollision(event, medium, projectile, tables, threshold, particle);
        after.deposited += loss;
        take(loss);
    }

    /// `node` is the one below the photon's energy.
    GYRO_HOST_DEVICE void ofPhoton(Event event, int node) const {
        const PhotonTables& tables = *medium.photons;
        const auto energy = static_cast<float>(particle.energy);
        if (event == Event::Photoelectric) return absorb(tables, node);
        if (event == Event::Pair) return makePair();
        const bool isCompton = event == Event::Compton;
        const float drop = isCompton ? drawComptonDrop(tables, energy, particle.random)
                                     : drawRayleighDrop(tables, energy, particle.random);
        const Vec3f before = particle.direction;
        particle.direction = deflected(before, drop, particle.random.uniform());
        if (!isCompton) return;
        const float kept = 1 / (1 + energy * drop);
        const double left = particle.energy * kept;
        release(ParticleKind::Electron, particle.energy - left,
                unit(before - particle.direction * kept, before));
        particle.energy = left;
    }

    /// Ends the particle, which deposits all that it has.
    GYRO_HOST_DEVICE void stop() const {
        after.deposited += particle.energy;
        if (particle.kind == ParticleKind::Positron) annihilateAtRest();
        end();
    }

private:
    GYRO_HOST_DEVICE void end() const {
        particle.energy = 0;
        particle.hasEnded = true;
    }

    GYRO_HOST_DEVICE void take(double loss) const {
        if (rules.losesEnergy) particle.energy = loss < particle.energy ? particle.energy - loss : 0;
    }

    /// A charged secondary, unless it deposits its energy here.
    GYRO_HOST_DEVICE void release(ParticleKind kind, double energy, Vec3f direction) const {
        if (rules.follows && energy >= rules.cutoff) {
            after.products[after.productCount++] = {energy, direction,     -1,
                                                    kind,   Process::Rate, particle.isForced};
            return;
        }
        after.deposited += energy;
        if (kind == ParticleKind::Positron) annihilateAtRest();
    }

    /// False if the region does not emit such a photon, or it is too soft.
    GYRO_HOST_DEVICE bool emit(Process process, double energy, Vec3f direction, std::int32_t choice,
                               bool isForced) const {
        if (!medium.emits(process) || (rules.follows && energy < rules.cutoff)) return false;
        after.products[after.productCount++] = {energy,  direction, choice, ParticleKind::Photon,
                                                process, isForced};
        return true;
    }

    /// Emits a photon of a process that can be forced. Of forced events, only the real share takes its
    /// energy.
    GYRO_HOST_DEVICE void emitRare(Process process, double energy, Vec3f direction,
                                   std::int32_t choice) const {
        const bool isForced = rules.forcing > 1 && medium.emits(process) && !particle.isForced;
        const bool leaves = emit(process, energy, direction, choice, isForced || particle.isForced);
        if (isForced && particle.random.uniform() * rules.forcing > 1) return;
        const bool isRadiated = process == Process::Bremsstrahlung && (leaves || !rules.follows);
        if (isRadiated) after.radiated += energy;
        if (!isRadiated && !(leaves && rules.follows)) after.deposited += energy;
        take(energy);
    }

    GYRO_HOST_DEVICE void knockOn(const Projectile& projectile, float drawn) const {
        if (drawn == 0) return;
        const auto energy = static_cast<float>(particle.energy);
        const double loss = drawn < particle.energy ? drawn : particle.energy;
        const float turns = particle.random.uniform();
        release(ParticleKind::Electron, loss,
                deflected(particle.direction, recoilDrop(projectile, energy, drawn), turns));
        if (rules.scatters && projectile.kind != ParticleKind::Heavy)
            particle.direction = deflected(particle.direction, dropAfterKnockOn(energy, drawn),
                                           turns < 0.5F ? turns + 0.5F : turns - 0.5F);
        take(loss);
    }

    GYRO_HOST_DEVICE void radiate(const ChargedTables& tables, OctavePlace place) const {
        const auto energy = static_cast<float>(particle.energy);
        const float photon =
            drawBremsstrahlung(tables, place, energy, rules.softestPhoton(), particle.random);
        if (photon > 0)
            emitRare(Process::Bremsstrahlung, photon,
                     beamedAlong(particle.direction, energy, particle.random), -1);
    }

    GYRO_HOST_DEVICE void ioniseShell() const {
        const GlowingShell* shell =
            drawGlowingShell(medium, static_cast<float>(particle.energy), particle.random);
        if (shell == nullptr) return;
        const std::uint32_t choice =
            pickLine(lines, {shell->lines.first, shell->lines.end - 1}, particle.random.uniform());
        const double energy = lines[choice].energy * (1 / kElectronRestEv);
        if (energy < particle.energy)
            emitRare(Process::Xray, energy, anyDirection(particle.random), static_cast<std::int32_t>(choice));
    }

    GYRO_HOST_DEVICE void emitAnnihilation(double energy, Vec3f direction) const {
        if (!emit(Process::Annihilation, energy, direction, -1, particle.isForced)) after.deposited += energy;
    }

    GYRO_HOST_DEVICE void annihilateAtRest() const {
        const Vec3f direction = anyDirection(particle.random);
        emitAnnihilation(1, direction);
        emitAnnihilation(1, direction * -1);
    }

    GYRO_HOST_DEVICE void annihilateInFlight() const {
        const auto energy = static_cast<float>(particle.energy);
        const float share = drawAnnihilationShare(energy, particle.random);
        const float turns = particle.random.uniform();
        const double softer = share * (particle.energy + 2);
        emitAnnihilation(softer, deflected(particle.direction, annihilationDrop(energy, share), turns));
        emitAnnihilation(particle.energy + 2 - softer,
                         deflected(particle.direction, annihilationDrop(energy, 1 - share),
                                   turns < 0.5F ? turns + 0.5F : turns - 0.5F));
        if (!rules.follows) after.radiated += particle.energy;
        end();
    }

    /// Auger electrons are not followed: what the photons leave of the binding energy is deposited.
    GYRO_HOST_DEVICE void absorb(const PhotonTables& tables, int node) const {
        int shell = drawAbsorbingShell(tables, node, particle.random.uniform());
        double binding =
            shell >= 0 ? std::fmin(particle.energy, static_cast<double>(tables.shells[shell].binding)) : 0;
        const double energy = particle.energy - binding;
        release(ParticleKind::Electron, energy,
                photoelectronDirection(particle.direction, static_cast<float>(energy), particle.random));
        while (shell >= 0 && after.productCount < Aftermath::kMaxProducts) {
            const Slice choices = tables.shells[shell].lines;
            const std::uint32_t choice = pickLine(lines, choices, particle.random.uniform());
            if (choice == choices.end) break;
            const double photon = lines[choice].energy * (1 / kElectronRestEv);
            if (photon > binding) break;
            if (emit(Process::Xray, photon, anyDirection(particle.random), static_cast<std::int32_t>(choice),
                     particle.isForced) &&
                rules.follows)
                binding -= photon;
            shell = lines[choice].next;
        }
        after.deposited += binding;
        end();
    }

    GYRO_HOST_DEVICE void makePair() const {
        const double both = particle.energy - 2;
        if (both <= 0) return;
        const double electron = both * drawPairShare(static_cast<float>(particle.energy), particle.random);
        release(ParticleKind::Electron, electron,
                beamedAlong(particle.direction, static_cast<float>(electron), particle.random));
        release(ParticleKind::Positron, both - electron,
                beamedAlong(particle.direction, static_cast<float>(both - electron), particle.random));
        if (!rules.follows) after.radiated += 2;
        end();
    }
};

}  // namespace gyro
