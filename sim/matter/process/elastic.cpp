#include "sim/matter/process/elastic.hpp"

#include <algorithm>

#include "sim/matter/process/chebyshev.hpp"
#include "sim/matter/process/ionisation.hpp"
#include "sim/matter/process/mott.hpp"

namespace gyro {
namespace {

/// On the path between two hard deflections, all deflections give this mean 1 - cos θ at most, and the
/// particle loses at most this share of its energy.
constexpr double kDropBetweenEvents = 0.2, kLossBetweenEvents = 0.1;
constexpr std::size_t kElasticCells = 96;

/// The μ at the Thomas-Fermi radius, times Molière's 1.13.
double bornScreeningOf(int z, const Projectile& projectile, float energy) {
    return 1.13 * square(kFineStructure * std::cbrt(z) / 0.885) / (4 * projectile.momentumSquared(energy));
}

/// Molière's parameter. For electrons and positrons it has a factor that is fitted to the transport cross
/// sections of ELSEPA's partial waves (Salvat, Jablonski and Powell 2005), from 2 keV up.
double screeningOf(int z, const Projectile& projectile, float energy) {
    constexpr std::array kElectrons{-1.3335, -3.2173, -0.4681, -0.3357, 0.8981, -0.7872,
                                    0.1491,  -0.5206, 0.2424,  -0.3230, 0.2093, -0.0093};
    constexpr std::array kPositrons{-1.2657, -3.0477, -1.2821, -0.6577, 0.8637, 0.4470,
                                    0.6980,  -0.4470, 0.0006,  -0.4511, 0.0852, -0.0832};
    const double coupling =
        kFineStructure * z * std::fabs(projectile.charge) / std::sqrt(projectile.betaSquared(energy));
    const double moliere = bornScreeningOf(z, projectile, energy) * (1 + 3.76 / 1.13 * square(coupling));
    if (projectile.kind == ParticleKind::Heavy) return moliere;
    return moliere *
           std::exp(chebyshevFit<2>(projectile.kind == ParticleKind::Electron ? kElectrons : kPositrons,
                                    {3, 4}, {fitVariableOf(z), 2 * coupling / (coupling + 1) - 1}));
}

/// dΣ/dμ of one element.
class Scatterer {
public:
    /// Collisions with electrons count up to the loss `softLoss`.
    Scatterer(const Material& material, const Constituent& element, const Projectile& projectile,
              float energy, double softLoss)
        : screening(screeningOf(element.z, projectile, energy)),
          z_(element.z),
          kind_(projectile.kind),
          beta2_(projectile.betaSquared(energy)) {
        const double momentum2 = projectile.momentumSquared(energy);
        scale_ = material.atomDensityOf(element) * kPi * square(kElectronRadius * projectile.charge) * z_ /
                 (momentum2 * beta2_);
        ofElectrons_ = softLoss * (softLoss + 2) / (4 * momentum2);
        const double leastTransfer2 = square(material.excitation / kElectronVolt / kElectronRestEv) / beta2_;
        electronScreening_ = bornScreeningOf(z_, projectile, energy) * square(std::cbrt(z_) * 184.15 / 1194) +
                             leastTransfer2 / (4 * momentum2);
        if (kind_ == ParticleKind::Heavy)
            largest_ =
                largestTransfer(projectile, energy, static_cast<float>(element.atomicMass() / kElectronMass));
        // A projectile that is turned back before it reaches the nucleus sees a point.
        const double nearest =
            std::max(0.0, 2.0 * z_ * projectile.charge * kElectronRadius / std::sqrt(momentum2 * beta2_));
        const double radius =
            std::max(0.0, 0.94e-15 * std::cbrt(element.atomicMass() / kAtomicMass) - nearest);
        size_ = 4 * momentum2 * square(radius * kFineStructure / kElectronRadius) / 12;
    }

    double at(double mu) const {
        if (mu > largest_) return 0;
        const double spin =
            kind_ == ParticleKind::Heavy
                ? 1 - beta2_ * mu / largest_
                : mottRatio(kind_ == ParticleKind::Electron ? z_ : -z_, std::sqrt(beta2_), std::sqrt(mu));
        return scale_ * (z_ * spin / square(square(1 + size_ * mu)) + (mu < ofElectrons_ ? 1 : 0)) /
               square(mu + screening);
    }

    /// Bound electrons are screened less than at() has them (Wheeler and Lamb, Phys. Rev. 55 (1939) 858).
    /// This is the mean 1 - cos θ per metre that their gentlest collisions add.
    double gentlestDrop() const {
        const double most = std::min(ofElectrons_, 1.0);
        const auto logarithmOf = [&](double least) {
            return std::log1p(most / least) - most / (most + least);
        };
        return std::max(0.0, 2 * scale_ * (logarithmOf(electronScreening_) - logarithmOf(screening)));
    }

    double screening;

private:
    int z_;
    ParticleKind kind_;
    double beta2_, scale_, ofElectrons_, electronScreening_, size_;
    double largest_ = 1;
};

/// All deflections, summed from the largest down. Between two nodes, the rate is linear in `inverse`.
struct ElasticNode {
    double inverse = 0;  ///< 1 / (μ + screening).
    double rate = 0;
    double drop = 0;  ///< Their mean 1 - cos θ per metre.
};

std::vector<ElasticNode> sumFromTail(std::span<const Scatterer> scatterers, double screening) {
    const double step = std::log1p(1 / screening) / kElasticCells;
    std::vector<ElasticNode> nodes{{1 / (1 + screening)}};
    while (nodes.size() <= kElasticCells) {
        const ElasticNode last = nodes.back();
        const double width = last.inverse * std::expm1(step);
        const double mu = std::clamp(step / width - screening, 0.0, 1.0);  // Its mean in the cell.
        double rate = 0;
        for (const Scatterer& scatterer : scatterers)
            rate += scatterer.at(mu) * square(mu + screening) * width;
        nodes.push_back({last.inverse + width, last.rate + rate, last.drop + 2 * mu * rate});
    }
    return nodes;
}

/// Past the last node, `inverse` goes on as it came, so that the table can be interpolated up to there.
ElasticNode nodeAtRate(const std::vector<ElasticNode>& nodes, double rate) {
    const auto high =
        std::ranges::upper_bound(nodes.begin() + 1, nodes.end() - 1, rate, {}, &ElasticNode::rate);
    const ElasticNode& low = *(high - 1);
    const double share = (rate - low.rate) / (high->rate - low.rate);
    return {std::lerp(low.inverse, high->inverse, share), rate,
            std::lerp(low.drop, high->drop, std::min(share, 1.0))};
}

}  // namespace

void addElastic(ChargedRates& rates, std::vector<float>& scattering, std::vector<float>& tails,
                const Material& material, const Projectile& projectile, float energy, double stopping) {
    // A knock-on electron's event deflects only a light particle.
    const double softLoss =
        projectile.kind == ParticleKind::Heavy ? largestLoss(projectile, energy) : rates.hardLoss;
    std::vector<Scatterer> scatterers;
    scatterers.reserve(material.elements.size());
    for (const Constituent& element : material.elements)
        scatterers.emplace_back(material, element, projectile, energy, softLoss);
    const double screening = std::ranges::min(scatterers, {}, &Scatterer::screening).screening;
    const std::vector<ElasticNode> nodes = sumFromTail(scatterers, screening);
    const ElasticNode& all = nodes.back();
    const double hard =
        std::min(all.rate, std::max(all.drop / kDropBetweenEvents, stopping / (kLossBetweenEvents * energy)));

    double gentlest = 0;
    for (const Scatterer& scatterer : scatterers) gentlest += scatterer.gentlestDrop();
    const auto softAt = [&](int level) {
        return static_cast<float>(gentlest + all.drop - nodeAtRate(nodes, std::ldexp(hard, level)).drop);
    };
    rates.elastic = static_cast<float>(hard);
    rates.allElastic = static_cast<float>(all.rate);
    rates.screening = static_cast<float>(screening);
    rates.scattering = softAt(0);
    for (int level = 0; level < ChargedTables::kLevels; ++level) scattering.push_back(softAt(level));
    for (int node = 0; node < ChargedTables::TailGrid::kNodes; ++node)
        tails.push_back(
            static_cast<float>(nodeAtRate(nodes, hard * ChargedTables::TailGrid::valueAt(node)).inverse));
}

std::vector<Nucleus> nucleiOf(const Material& material) {
    std::vector<Nucleus> nuclei;
    nuclei.reserve(material.elements.size());
    for (const Constituent& element : material.elements) {
        const double mass = element.atomicMass() / kElectronMass;
        nuclei.push_back(
            {static_cast<float>(element.massFraction * square(element.z) / mass), static_cast<float>(mass)});
    }
    return nuclei;
}

}  // namespace gyro
