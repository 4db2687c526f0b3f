#include "sim/live/painter.hpp"

#include <algorithm>

namespace gyro {
namespace {

/// Trails share this many points, so a few are long and many are short.
constexpr std::size_t kTrailPoints = 12'288;

/// Covers most of the particles, and is logarithmic where they span more than a factor of 30.
Range rangeFor(const Tally& values, double fallback, bool mayBeLogarithmic) {
    const double mean = values.mean() > 0 ? values.mean() : (fallback > 0 ? fallback : 1);
    if (mayBeLogarithmic && values.count > 0 && values.min > 0 && values.max > 30 * values.min) {
        return {std::max(values.min, mean / 100), std::min(values.max, mean * 30), true};
    }
    // Rounding errors must not be stretched into colours.
    const double reach = 2.2 * values.deviation();
    return {std::min(std::max(values.min, mean - reach), 0.95 * mean),
            std::max(std::min(values.max, mean + reach), 1.05 * mean), false};
}

void approach(Range& range, const Range& target, bool atOnce) {
    const double share = atOnce || range.logarithmic != target.logarithmic ? 1 : 0.15;
    range = {std::lerp(range.low, target.low, share), std::lerp(range.high, target.high, share),
             target.logarithmic};
}

/// Each line passes near a particle, so the lines show the field where it matters.
std::vector<Vec3d> seedsNearParticles(const Simulation& simulation, const Encoding& view, std::size_t count) {
    const std::vector<ParticleRecord> some =
        simulation.particles().read(0, std::min(count, simulation.particles().count()));
    std::vector<Vec3d> seeds(count);
    for (std::size_t i = 0; i < count; ++i) {
        const bool guided = some.size() == count && length(some[i].x - view.origin) < 1.5 * view.unit;
        seeds[i] = (guided ? some[i].x : view.origin) +
                   RandomStream(0, Purpose::Sample, i).inBall() * (view.unit * (guided ? 0.2 : 0.9));
    }
    return seeds;
}

/// A flow's lines are traced anew for every picture, so their seeds hold still.
std::vector<Vec3d> seedsInFlow(const FlowBox& box, std::size_t count) {
    const Solid domain = box.inWorld();
    std::vector<Vec3d> seeds(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3d share = RandomStream(0, Purpose::Sample, i).inBall() * 0.5;
        const double along = 1.6 * ((static_cast<double>(i) + 0.5) / static_cast<double>(count) - 0.5);
        seeds[i] = domain.center + Vec3d{along * domain.half.x, box.isFlat() ? 0 : share.y * domain.half.y,
                                         box.isFlat() ? 0 : share.z * domain.half.z};
    }
    return seeds;
}

/// A dipole's lines show its shape best on a ring through the source.
std::vector<Vec3d> seedsAroundDipole(const Simulation& simulation, std::size_t count) {
    const DipoleSettings& dipole = simulation.scene().field.dipole;
    const double shell =
        std::max(1.5 * dipole.radius, length(simulation.population().source.position - dipole.center));
    std::vector<Vec3d> seeds(count);
    for (std::size_t i = 0; i < count; ++i) {
        const double angle = kTwoPi * static_cast<double>(i) / static_cast<double>(count);
        seeds[i] = dipole.center + perpendicular(unit(dipole.axis), angle) * shell;
    }
    return seeds;
}

}  // namespace

void Painter::fitTrails() {
    const std::size_t trails =
        std::min(static_cast<std::size_t>(simulation_.scene().view.trails), simulation_.particles().count());
    if (trails == trails_) return;
    trailLength_ = std::clamp<std::size_t>(kTrailPoints / std::max<std::size_t>(trails, 1), 64, 2048);
    trails_ = recorded_ = 0;
    trailPoints_ = Buffer<Appearance>(simulation_.device(), trails * trailLength_);
    trails_ = trails;
}

void Painter::recordStep() {
    sparks_.endStep();
    recordTrails();
}

void Painter::recordTrails() {
    simulation_.ensureFieldAtParticles();
    fitTrails();
    forEach(simulation_.device(), trails_, RecordTrail{simulation_.particles().view(), ring()});
    ++recorded_;
}

void Painter::frame(const Moments& moments) {
    const Vec3d source = simulation_.population().source.position;
    Box box = trailBox_(simulation_.device(), trails_ * trailLength_, AddTrailToBox{ring()});
    if (moments.flying() == 0) box.add(source);
    for (const double side : {-2.2, 2.2}) {
        Vec3d corner;
        for (int axis = 0; axis < 3 && moments.flying() > 0; ++axis) {
            const Tally& offset = moments.offset[axis];
            corner[axis] = std::clamp(offset.mean() + side * offset.deviation(), offset.min, offset.max);
        }
        box.add(source + corner);
    }
    const Scene& scene = simulation_.scene();
    if (!scene.regions.empty()) {
        // Regions are the subject. A beam that recycles is framed by them alone, so that the view holds
        // still.
        if (scene.particles.recycle) box = {};
        const Bounds bounds = boundsOf(scene.regions);
        for (const Vec3d corner : {source, bounds.low, bounds.high}) box.add(corner);
    }
    if (Flow* flow = simulation_.flow()) {
        const Solid domain = flow->setup().box.inWorld();
        if (!scene.particles.enabled || scene.particles.recycle) box = {};
        for (const double side : {-1.0, 1.0}) box.add(domain.center + domain.half * side);
    }
    // Particles drift all the way around a dipole, so it stays in the middle.
    const double beltRadius =
        std::max(scene.field.dipole.radius, 0.85 * length(source - scene.field.dipole.center));
    for (const double side : {-1.0, 1.0}) {
        if (scene.field.dipole.enabled)
            box.add(scene.field.dipole.center + Vec3d{1, 1, 1} * (side * beltRadius));
        if (scene.field.mirror.enabled)
            box.add(scene.field.mirror.center +
                    unit(scene.field.mirror.axis) * (side * scene.field.mirror.length / 2));
    }
    const Vec3d low{box.x.min, box.y.min, box.z.min};
    const Vec3d high{box.x.max, box.y.max, box.z.max};
    encoding_.origin = (low + high) / 2;
    // A sphere that fills a cube reaches 0.58 of the way to its corner.
    const Vec3d half = (high - low) / 2;
    encoding_.unit = std::max({half.x, half.y, half.z, 0.75 * length(half),
                               simulation_.flow() != nullptr ? 0 : simulation_.scales().viewLength(),
                               1e-12 * length(encoding_.origin)});
}

void Painter::traceFieldLinesIfStale() {
    const auto count =
        static_cast<std::size_t>(simulation_.scales().field > 0 ? simulation_.scene().view.fieldLines : 0);
    const double radius = encoding_.unit;
    const bool reframed = radius > 1.6 * tracedRadius_ || radius < tracedRadius_ / 1.6 ||
                          length(encoding_.origin - tracedCenter_) > 0.7 * radius;
    const bool isCarried = simulation_.field().isCarried();
    if (!reframed && !isCarried && count == lines_.count() && tracedField_ == simulation_.field().modes())
        return;

    std::vector<Vec3d> seeds;
    if (isCarried) {
        seeds = seedsInFlow(simulation_.flow()->setup().box, count);
    } else {
        seeds = simulation_.scene().field.dipole.enabled ? seedsAroundDipole(simulation_, count)
                                                         : seedsNearParticles(simulation_, encoding_, count);
    }
    lines_.trace(simulation_.device(), simulation_.field(), seeds, (isCarried ? 0.75 : 1.8) * radius);
    tracedField_ = simulation_.field().modes();
    tracedCenter_ = encoding_.origin;
    tracedRadius_ = radius;
}

void Painter::paint(const Moments& moments, Picture& picture) {
    Device& device = simulation_.device();
    const ParticleView particles = simulation_.particles().view();
    fitTrails();
    if (recorded_ == 0) recordTrails();
    frame(moments);

    const bool jumped = tracedField_ != simulation_.field().modes() || simulation_.stepsTaken() == 0;
    const Scene& scene = simulation_.scene();
    approach(encoding_.energy, rangeFor(moments.kinetic, simulation_.population().source.energy, true),
             jumped);
    approach(encoding_.field, rangeFor(moments.field, simulation_.scales().field, scene.field.dipole.enabled),
             jumped);
    traceFieldLinesIfStale();

    picture.particles = simulation_.particles().count();
    picture.trailVertices = trails_ * trailLength_;
    picture.lineVertices = lines_.vertices().size();
    picture.hasRegions = !scene.regions.empty();
    Flow* flow = simulation_.flow();
    const std::size_t tracers = flow != nullptr ? flow->tracers().size() : 0;
    picture.flow = flow != nullptr ? flowPainter_.describe(*flow, scene.view) : FlowPicture{};
    picture.sparks = sparks_.count() + tracers;
    picture.encoding = encoding_;
    picture.restEnergy = simulation_.population().species.restEnergy();
    picture.vertices.reserve(device, picture.vertexCount());
    Vertex* vertices = picture.vertices.data();
    forEach(device, picture.particles, EncodeParticle{particles, encoding_, vertices});
    forEach(device, picture.trailVertices, EncodeTrail{ring(), encoding_, vertices + picture.particles});
    forEach(device, picture.lineVertices,
            EncodeFieldLine{lines_.vertices().data(), encoding_,
                            vertices + picture.particles + picture.trailVertices});
    sparks_.encode(encoding_, vertices + picture.points() - picture.sparks);
    if (flow != nullptr)
        flowPainter_.encode(*flow, picture, vertices + picture.points() - tracers,
                            vertices + picture.points());
    device.finish();
}

}  // namespace gyro
