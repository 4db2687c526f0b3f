#include "sim/live/painter.hpp"

#include <algorithm>
#include <numeric>

#include "sim/detect/crossings.hpp"
#include "sim/flow/flow_action.hpp"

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

/// Deals out `count` as evenly as the sources' numbers of particles allow.
std::vector<std::size_t> sharedAmong(const Sources& sources, std::size_t count) {
    std::vector<std::size_t> shares(sources.size());
    for (std::size_t round = 0, rounds = count; round < rounds && count > 0; ++round) {
        for (std::size_t i = 0; i < shares.size() && count > 0; ++i) {
            if (shares[i] == sources[i]->count()) continue;
            ++shares[i];
            --count;
        }
    }
    return shares;
}

/// Each line passes near a particle, so the lines show the field where it matters.
std::vector<Vec3d> seedsNearParticles(const Simulation& simulation, const Encoding& view, std::size_t count) {
    std::vector<ParticleRecord> some;
    const std::vector<std::size_t> shares = sharedAmong(simulation.sources(), count);
    for (std::size_t i = 0; i < shares.size(); ++i)
        std::ranges::copy(simulation.sources()[i]->read(0, shares[i]), std::back_inserter(some));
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

/// The lines of a magnetised body show its shape best on a ring through the source.
std::vector<Vec3d> seedsAroundBodies(std::span<const FieldBody> bodies, Vec3d source, std::size_t count) {
    std::vector<Vec3d> seeds(count);
    for (std::size_t i = 0; i < count; ++i) {
        const FieldBody& body = bodies[i % bodies.size()];
        const double angle = kTwoPi * static_cast<double>(i) / static_cast<double>(count);
        seeds[i] = body.center + perpendicular(body.axis, angle) *
                                     std::max(1.5 * body.radius, length(source - body.center));
    }
    return seeds;
}

}  // namespace

void Painter::fitTrails() {
    const std::vector<std::size_t> shares =
        sharedAmong(simulation_.sources(), static_cast<std::size_t>(simulation_.scene().view.trails));
    if (shares == trailsBySource_) return;
    const std::size_t trails = std::accumulate(shares.begin(), shares.end(), std::size_t{0});
    const std::size_t length =
        std::clamp<std::size_t>(kTrailPoints / std::max<std::size_t>(trails, 1), 64, kLongestMemory);
    trailPoints_ = Buffer<Appearance>(simulation_.device(), trails * length);
    trailsBySource_ = shares;
    trails_ = trails;
    trailLength_ = length;
    recorded_ = 0;
}

void Painter::recordStep() {
    sparks_.endStep();
    recordTrails();
}

void Painter::recordTrails() {
    simulation_.ensureFieldAtParticles();
    fitTrails();
    for (std::size_t i = 0, first = 0; i < trailsBySource_.size(); first += trailsBySource_[i++])
        forEach(simulation_.device(), trailsBySource_[i],
                RecordTrail{simulation_.sources()[i]->view(), ring(first)});
    ++recorded_;
}

void Painter::frame(const Moments& moments) {
    const Vec3d source = simulation_.sources().front()->source().position;
    Box box = trailBox_(simulation_.device(), trails_ * trailLength_, AddTrailToBox{ring()});
    const auto addSources = [&] {
        for (const std::shared_ptr<const Particles>& each : simulation_.sources())
            box.add(each->source().position);
    };
    if (moments.flying() == 0) addSources();
    for (const double side : {-2.2, 2.2}) {
        Vec3d corner;
        for (int axis = 0; axis < 3 && moments.flying() > 0; ++axis) {
            const Tally& offset = moments.offset[axis];
            corner[axis] = std::clamp(offset.mean() + side * offset.deviation(), offset.min, offset.max);
        }
        box.add(source + corner);
    }
    const Scene& scene = simulation_.scene();
    const bool recycles = std::ranges::all_of(simulation_.scales().sources,
                                              [](const SourceScales& each) { return each.life.recycle; });
    if (!scene.regions.empty() || !scene.detectors.empty()) {
        // Regions and detectors are the subject. A beam that recycles is framed by them alone, so that the
        // view holds still.
        if (recycles) box = {};
        addSources();
        Bounds bounds = boundsOf(scene.regions);
        for (const DetectorSettings& detector : scene.detectors)
            bounds.include(detector.center, solidOf(detector).reach());
        for (const Vec3d corner : {bounds.low, bounds.high}) box.add(bounds.isEmpty() ? source : corner);
    }
    if (Flow* flow = flowOf(simulation_)) {
        const Solid domain = flow->setup().box.inWorld();
        if (!scene.hasParticles() || recycles) box = {};
        for (const double side : {-1.0, 1.0}) box.add(domain.center + domain.half * side);
    }
    for (const FieldShape& shape : simulation_.field().shapes(source)) {
        for (const Vec3d corner : {shape.frame.low, shape.frame.high}) box.add(corner);
    }

    const Vec3d low{box.x.min, box.y.min, box.z.min};
    const Vec3d high{box.x.max, box.y.max, box.z.max};
    encoding_.origin = (low + high) / 2;
    // A sphere that fills a cube reaches 0.58 of the way to its corner.
    const Vec3d half = (high - low) / 2;
    encoding_.unit = std::max({half.x, half.y, half.z, 0.75 * length(half),
                               flowOf(simulation_) != nullptr ? 0 : simulation_.scales().viewLength(),
                               1e-12 * length(encoding_.origin)});
}

void Painter::traceFieldLinesIfStale() {
    const bool hasField = simulation_.field().traits().magnetic;
    const auto count = static_cast<std::size_t>(hasField ? simulation_.scene().view.fieldLines : 0);
    const double radius = encoding_.unit;
    const bool reframed = radius > 1.6 * tracedRadius_ || radius < tracedRadius_ / 1.6 ||
                          length(encoding_.origin - tracedCenter_) > 0.7 * radius;
    const Field& field = simulation_.field();
    if (!reframed && !field.traits().variesInTime && count == lines_.count() && tracedField_ == field.modes())
        return;

    const Flow* flow = flowOf(simulation_);
    const bool isCarried = flow != nullptr && flow->setup().magnetic;
    std::vector<Vec3d> seeds;
    if (isCarried) {
        seeds = seedsInFlow(flow->setup().box, count);
    } else if (const std::vector<FieldBody> bodies = field.bodies(); !bodies.empty()) {
        seeds = seedsAroundBodies(bodies, simulation_.sources().front()->source().position, count);
    } else {
        seeds = seedsNearParticles(simulation_, encoding_, count);
    }
    lines_.trace(simulation_.device(), field, simulation_.fieldTime(), seeds,
                 (isCarried ? 0.75 : 1.8) * radius);
    tracedField_ = simulation_.field().modes();
    tracedCenter_ = encoding_.origin;
    tracedRadius_ = radius;
}

void Painter::encodeParticles(const Picture& picture) const {
    const Scene& scene = simulation_.scene();
    Vertex* particles = picture.vertices.data();
    Vertex* trails = particles + picture.particles;
    for (std::size_t i = 0, firstTrail = 0; i < scene.sourceCount(); firstTrail += trailsBySource_[i++]) {
        const Particles& source = *simulation_.sources()[i];
        const SourceEncoding encoding{encoding_,
                                      source.population().species.restEnergy() / picture.restEnergy,
                                      picture.hasSourceColours, colourOf(scene.source(i), i)};
        forEach(simulation_.device(), source.count(),
                EncodeParticle{source.view(), encoding, particles + source.population().firstId});
        forEach(simulation_.device(), trailsBySource_[i] * trailLength_,
                EncodeTrail{ring(firstTrail), encoding, trails + firstTrail * trailLength_});
    }
}

void Painter::readDetectors() {
    // Images of many pixels are read less often, so that they take no more than a fifth of the time.
    const std::vector<DetectorSettings>& detectors = simulation_.scene().detectors;
    if (detectors.size() == detectors_.size() && readingSeconds_ > 4e-3 &&
        sinceReading_.seconds() < 4 * readingSeconds_)
        return;
    sinceReading_.lap();
    detectors_.resize(detectors.size());
    for (std::size_t i = 0; i < detectors.size(); ++i)
        detectors_[i] = std::make_shared<DetectorPicture>(
            DetectorPicture::of(detectors[i], simulation_.find<Crossings>()->tallies().read(i)));
    readingSeconds_ = sinceReading_.lap();
}

void Painter::paint(const Moments& moments, Picture& picture) {
    Device& device = simulation_.device();
    const Population& first = simulation_.sources().front()->population();
    fitTrails();
    if (recorded_ == 0) recordTrails();
    frame(moments);

    const bool jumped = tracedField_ != simulation_.field().modes() || simulation_.stepsTaken() == 0;
    const Scene& scene = simulation_.scene();
    approach(encoding_.energy, rangeFor(moments.kinetic, first.source.energy, true), jumped);
    picture.bodies = simulation_.field().bodies();
    picture.shapes = simulation_.field().shapes(first.source.position);
    readDetectors();
    picture.detectors = detectors_;
    approach(encoding_.field,
             rangeFor(moments.field, simulation_.scales().first().field, !picture.bodies.empty()), jumped);
    traceFieldLinesIfStale();

    picture.particles = simulation_.particleCount();
    picture.trailVertices = trails_ * trailLength_;
    picture.lineVertices = lines_.vertices().size();
    picture.hasRegions = scene.hasEmission();
    Flow* flow = flowOf(simulation_);
    const std::size_t tracers = flow != nullptr ? flow->tracers().size() : 0;
    picture.flow = flow != nullptr ? flowPainter_.describe(*flow, scene.view) : FlowPicture{};
    picture.sparks = sparks_.count() + tracers;
    picture.encoding = encoding_;
    picture.restEnergy = first.species.restEnergy();
    picture.hasSourceColours = scene.colouring() == Colouring::Source;
    picture.vertices.reserve(device, picture.vertexCount());
    Vertex* vertices = picture.vertices.data();
    encodeParticles(picture);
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
