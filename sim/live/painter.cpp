#include "sim/live/painter.hpp"

#include <algorithm>
#include <numeric>

#include "sim/flow/flow_action.hpp"

namespace gyro {
namespace {

/// Trails share this many points, so a few are long and many are short.
constexpr std::size_t kTrailPoints = 12'288;
constexpr std::size_t kGhostDashes = 3000;

/// The radius of the view of an empty scene, in metres: that of apparatus on a bench.
constexpr double kBenchRadius = 0.15;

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

/// The offset that lies so many standard deviations from the mean on each axis, but within the cloud.
Vec3d cornerOfCloud(const Moments& moments, double deviations) {
    Vec3d corner;
    for (int axis = 0; axis < 3 && moments.flying() > 0; ++axis) {
        const Tally& offset = moments.offset[axis];
        corner[axis] = std::clamp(offset.mean() + deviations * offset.deviation(), offset.min, offset.max);
    }
    return corner;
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

void Painter::followEdit() {
    sparks_.listen();
    tracks_.listen(trailsBySource_.empty() ? 0 : std::ranges::max(trailsBySource_), encoding_.unit);
}

void Painter::expectSteps(std::int64_t steps) {
    fitTrails();
    simulation_.keepFootprints(trailsBySource_, std::min(static_cast<std::size_t>(steps), trailLength_));
}

void Painter::recordSteps(std::int64_t steps) {
    sparks_.endStep();
    tracks_.endStep();
    if (Flow* flow = flowOf(simulation_)) flowPainter_.recordStep(*flow, simulation_.scene());
    recordTrails(static_cast<std::size_t>(steps));
}

void Painter::recordTrails(std::size_t steps) {
    simulation_.ensureFieldAtParticles();
    fitTrails();
    recorded_ += steps;
    steps = std::min(steps, trailLength_);
    for (std::size_t i = 0, first = 0; i < trailsBySource_.size(); first += trailsBySource_[i++])
        forEach(simulation_.device(), trailsBySource_[i] * steps,
                RecordTrail{simulation_.sources()[i]->view(), simulation_.footprints(i), ring(first), steps});
    followEdit();
}

void Painter::frame(const Moments& moments) {
    const Vec3d source = simulation_.sources().front()->source().position;
    Box box = trailBox_(simulation_.device(), trails_ * trailLength_, AddTrailToBox{ring()});
    const auto addSources = [&] {
        for (const std::shared_ptr<const Particles>& each : simulation_.sources())
            box.add(each->source().position);
    };
    if (moments.flying() == 0) addSources();
    for (const double deviations : {-2.2, 2.2}) box.add(source + cornerOfCloud(moments, deviations));
    const Scene& scene = simulation_.scene();
    const bool recycles = std::ranges::all_of(simulation_.scales().sources,
                                              [](const SourceScales& each) { return each.life.recycle; });
    const std::vector<FieldShape> shapes = simulation_.field().shapes(source);
    const bool hasCoils = std::ranges::count(shapes, FieldShape::Kind::Coil, &FieldShape::kind) > 0;
    if (!scene.regions.empty() || !scene.detectors.empty() || hasCoils) {
        // The apparatus is the subject. A beam that recycles is framed by it alone, so that the view holds
        // still.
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
    for (const FieldShape& shape : shapes) {
        for (const Vec3d corner : {shape.frame.low, shape.frame.high}) box.add(corner);
    }

    const Vec3d low{box.x.min, box.y.min, box.z.min};
    const Vec3d high{box.x.max, box.y.max, box.z.max};
    encoding_.origin = (low + high) / 2;
    // A sphere that fills a cube reaches 0.58 of the way to its corner.
    const Vec3d half = (high - low) / 2;
    encoding_.unit = std::max(
        {half.x, half.y, half.z, 0.75 * length(half),
         flowOf(simulation_) != nullptr || !scene.hasParticles() ? 0 : simulation_.scales().viewLength(),
         1e-12 * length(encoding_.origin)});
    if (!scene.hasParticles() && half == Vec3d{}) encoding_.unit = std::max(encoding_.unit, kBenchRadius);
    encoding_.origin = scene.view.center.value_or(encoding_.origin);
    encoding_.unit = scene.view.radius.value_or(encoding_.unit);
}

void Painter::serialize(Archive& archive) {
    fitTrails();
    if (const std::string name = fmt::format("trails.{}", trails_); archive.has(name)) {
        archive.array(name, {}, simulation_.device(), trailPoints_);
        archive.value("trails.recorded", recorded_);
    }
    sparks_.serialize(archive);
    tracks_.serialize(archive);
    if (const Flow* flow = flowOf(simulation_)) flowPainter_.serialize(archive, *flow);
}

void Painter::keep(bool keeps) {
    if (!keeps) return ghosts_.reset();
    Polylines ghosts = streamlines_ ? *streamlines_ : Polylines();
    std::vector<Appearance> points = trailPoints_.read();
    const TrailRing trails{points.data(), trailLength_, recorded_};
    for (std::size_t i = 0; i < points.size(); ++i) {
        const std::size_t age = i % trailLength_;
        const Appearance look = trails.at(i / trailLength_, age);
        const Appearance later = age > 0 ? trails.at(i / trailLength_, age - 1) : Appearance{};
        if (look.flying == 0) continue;
        if (later.flying == 0 || later.life != look.life) ghosts.emplace_back();
        ghosts.back().push_back(look.x);
    }
    // Some of the particles leave a dash each, for a beam or a cloud with few trails.
    for (std::size_t i = 0; const std::size_t count : sharedAmong(simulation_.sources(), kGhostDashes)) {
        for (const ParticleRecord& particle : simulation_.sources()[i++]->read(0, count)) {
            if (particle.status == static_cast<int>(Status::Flying))
                ghosts.push_back({particle.x, particle.x - unit(particle.u) * (0.012 * encoding_.unit)});
        }
    }
    ghosts_ = std::make_shared<Polylines>(std::move(ghosts));
}

void Painter::encodeParticles(const Picture& picture) const {
    const Scene& scene = simulation_.scene();
    Vertex* particles = picture.vertices.data();
    Vertex* trails = particles + picture.particles;
    for (std::size_t i = 0, firstTrail = 0; i < scene.sourceCount(); firstTrail += trailsBySource_[i++]) {
        const Particles& source = *simulation_.sources()[i];
        const SourceEncoding encoding{
            encoding_, source.population().species.restEnergy() / picture.restEnergy,
            picture.hasSourceColours, colourOf(scene.source(i), i), scene.view.hides(scene.sourceKey(i))};
        forEach(simulation_.device(), source.count(),
                EncodeParticle{source.view(), encoding, particles + source.population().firstId});
        forEach(simulation_.device(), trailsBySource_[i] * trailLength_,
                EncodeTrail{ring(firstTrail), encoding, trails + firstTrail * trailLength_});
    }
}

void Painter::paint(const Moments& moments, Picture& picture, bool mayLag) {
    Device& device = simulation_.device();
    const Population& first = simulation_.sources().front()->population();
    fitTrails();
    if (recorded_ == 0) recordTrails(1);
    const Scene& scene = simulation_.scene();
    const bool jumped =
        std::exchange(paintedField_, simulation_.field().modes()) != simulation_.field().modes() ||
        simulation_.stepsTaken() == 0;
    if (!ghosts_) {
        frame(moments);
        approach(encoding_.energy, rangeFor(moments.kinetic, first.source.energy, true), jumped);
        approach(encoding_.field,
                 rangeFor(moments.field, simulation_.scales().first().field,
                          !simulation_.field().bodies().empty()),
                 jumped);
    }

    followEdit();
    picture.ghosts = ghosts_;

    picture.particles = simulation_.particleCount();
    picture.trailVertices = trails_ * trailLength_;
    picture.hasRegions = scene.hasEmission();
    Flow* flow = flowOf(simulation_);
    const std::size_t tracers = flow != nullptr ? FlowPainter::tracerVertices(*flow) : 0;
    picture.flow = flow != nullptr ? flowPainter_.describe(*flow, scene, ghosts_ != nullptr) : FlowPicture{};
    picture.dyeVertices = flow != nullptr ? flowPainter_.dyeVertices(scene) : 0;
    streamlines_ = picture.flow.streamlines;
    picture.sparks = sparks_.count() + tracers;
    sparks_.describe(picture);
    picture.trackVertices = 2 * tracks_.count();
    picture.encoding = encoding_;
    picture.restEnergy = first.species.restEnergy();
    picture.hasSourceColours = scene.colouring() == Colouring::Source;
    picture.vertices.reserve(device, picture.vertexCount());
    Vertex* vertices = picture.vertices.data();
    encodeParticles(picture);
    tracks_.encode(picture, vertices + picture.points() - picture.sparks - picture.trackVertices);
    sparks_.encode(encoding_, vertices + picture.points() - picture.sparks);
    if (flow != nullptr) flowPainter_.encode(*flow, picture);
    fieldPainter_.paint(picture, mayLag);
    readings_.paint(picture, mayLag);
    device.finish();
}

}  // namespace gyro
