#include "sim/live/field_painter.hpp"

#include "sim/flow/flow_action.hpp"

namespace gyro {
namespace {

/// The stretch of a line about its seed that stays within a ball.
Polyline clipped(const Polyline& line, Vec3d seed, Vec3d center, double radius) {
    const auto isOutside = [&](Vec3d x) { return length(x - center) > radius; };
    const auto middle = std::ranges::find(line, seed);
    return {std::find_if(std::reverse_iterator(middle), line.rend(), isOutside).base(),
            std::find_if(middle, line.end(), isOutside)};
}

bool isInElectrode(std::span<const std::pair<Solid, bool>> regions, Vec3d x) {
    bool isInside = false;
    for (const auto& [solid, conducts] : regions) isInside = solid.gapTo(x) < 0 ? conducts : isInside;
    return isInside;
}

/// It leaves out the rare extremes at wires and charges. `values` are finite.
Range sliceRangeOf(std::vector<double> values, FieldQuantity quantity) {
    if (values.empty()) return {};
    std::ranges::sort(values);
    const double low = values[values.size() / 200];
    const double high = values[values.size() - 1 - values.size() / 200];
    const double reach = std::max(-low, high) > 0 ? std::max(-low, high) : 1;
    if (quantity == FieldQuantity::Potential) return {-reach, reach};
    return low > 0 && high > 30 * low ? Range{std::max(low, high / 1e4), high, true} : Range{0, reach};
}

}  // namespace

/// Half of them fill the view, and half gather around apparatus, which may be small in it.
std::vector<Vec3d> FieldPainter::candidates() const {
    std::vector<Solid> near;
    for (const FieldFeature& feature : simulation_.field().features()) {
        if (feature.kind != FieldFeature::Kind::Everywhere) near.push_back(feature.solid);
    }
    const Flow* flow = flowOf(simulation_);
    const std::vector<FieldBody> bodies = simulation_.field().bodies();
    std::vector<Vec3d> points;
    for (std::size_t i = 0; i < 1200; ++i) {
        RandomStream random(0, Purpose::Sample, i);
        const Vec3d inCube = Vec3d{random.uniform(), random.uniform(), random.uniform()} * 2 - Vec3d{1, 1, 1};
        Vec3d point = center_ + random.inBall() * ((bodies.empty() ? 0.85 : 1.2) * radius_);
        if (flow != nullptr && flow->setup().magnetic) {
            const Solid box = flow->setup().box.inWorld();
            point = box.center +
                    scaled(inCube, {box.half.x, box.half.y, flow->setup().box.isFlat() ? 0 : box.half.z});
        } else if (i % 2 == 1 && !near.empty()) {
            const Solid& solid = near[i / 2 % near.size()];
            const Vec3d beside = solid.center + solid.rotation.toWorld(scaled(inCube, solid.half));
            // The face of a flat one, such as a loop, is a good place, and its rim is not.
            const bool isAtRim = solid.thickness() == 0 && solid.distanceToEdge(beside) < 0.25 * solid.half.x;
            if (length(beside - center_) < 1.2 * radius_ && !isAtRim) point = beside;
        }
        // The lines that hardly leave a planet are many, and tell little.
        if (std::ranges::none_of(bodies, [&](const FieldBody& body) {
                return length(point - body.center) < 1.5 * body.radius;
            }))
            points.push_back(point);
    }
    return points;
}

void FieldPainter::update(Lines& lines, std::int64_t count, bool isNew, bool hasMoved) {
    const Field& field = simulation_.field();
    const auto wanted = static_cast<std::size_t>(count);
    const double reach = 2.2 * radius_;
    // In a field that varies the seeds hold still, unless it was zero when they were chosen.
    const bool reseeds = isNew || lines.count != wanted || (hasMoved && lines.seeds.empty());
    lines.count = wanted;
    if (reseeds)
        lines.seeds =
            wanted > 0 ? lines.tracer.chooseSeeds(field, time_, candidates(), wanted, reach) : Polyline();
    if (!reseeds && !hasMoved) return;
    Polylines traced = lines.tracer.trace(field, time_, lines.seeds, reach);
    const Flow* flow = flowOf(simulation_);
    for (std::size_t i = 0; i < traced.size(); ++i) {
        traced[i] =
            clipped(traced[i], lines.seeds[i], center_, (field.bodies().empty() ? 1.35 : 2) * radius_);
        if (flow == nullptr || simulation_.scene().hasParticles()) continue;
        std::erase_if(traced[i], [box = flow->setup().box.inWorld()](Vec3d x) { return box.gapTo(x) > 0; });
    }
    std::erase_if(traced, [](const Polyline& line) { return line.size() < 3; });
    lines.traced = traced.empty() ? nullptr : std::make_shared<Polylines>(std::move(traced));
}

void FieldPainter::updateSlice(const Picture& picture, bool isStale) {
    const Scene& scene = simulation_.scene();
    if (scene.view.fieldSlice == FieldQuantity::None || scene.view.fieldSlice == FieldQuantity::Dose)
        return slice_.reset();
    const int axis = static_cast<int>(scene.view.fieldSliceAxis);
    const Rotation world;
    Solid square{center_,
                 {radius_, radius_, 0},
                 {world.axis((axis + 1) % 3), world.axis((axis + 2) % 3), world.axis(axis)}};
    square.center[axis] += (2 * scene.view.fieldSlicePlace - 1) * radius_;
    const bool isSameKind = slice_ && slice_->quantity == scene.view.fieldSlice;
    if (!isStale && isSameKind && slice_->square == square) return;

    constexpr int kSide = SlicePicture::kSide;
    const auto across = [this](int cell) { return ((cell + 0.5) / kSide * 2 - 1) * radius_; };
    std::vector<Vec3d> points(std::size_t{kSide} * kSide);
    for (int i = 0; Vec3d& point : points) {
        point = square.center + square.rotation.toWorld({across(i % kSide), across(i / kSide), 0});
        ++i;
    }
    std::vector<double> values(points.size());
    if (scene.view.fieldSlice == FieldQuantity::Magnetic) {
        std::ranges::transform(simulation_.field().probe(points, time_), values.begin(),
                               [](Vec3d b) { return length(b); });
    } else {
        values = simulation_.field().potentialsAt(points, time_);
        std::vector<std::pair<Solid, bool>> regions;
        for (const RegionSettings& region : scene.regions) {
            if (!region.hasMesh()) regions.emplace_back(solidOf(region), region.voltage.has_value());
        }
        for (std::size_t i = 0; i < points.size(); ++i)
            values[i] = isInElectrode(regions, points[i]) ? NAN : values[i];
    }

    std::vector<double> finite = values;
    std::erase_if(finite, [](double value) { return !std::isfinite(value); });
    SlicePicture slice{
        square, scene.view.fieldSlice, sliceRangeOf(std::move(finite), scene.view.fieldSlice), {}};
    // The scale of a field that oscillates is that of its peaks.
    if (isSameKind && (picture.ghosts || (field_ == simulation_.field().modes() && slice_->square == square &&
                                          slice_->range.high > slice.range.high)))
        slice.range = slice_->range;
    slice.places.reserve(values.size());
    for (const double value : values)
        slice.places.push_back(
            std::isfinite(value) ? static_cast<float>(std::clamp(slice.range.placeOf(value), 0.0, 1.0)) : -1);
    slice_ = std::make_shared<SlicePicture>(std::move(slice));
}

void FieldPainter::renew(const Picture& picture, bool isNew, bool hasMoved) {
    const Field& field = simulation_.field();
    const ViewSettings& view = simulation_.scene().view;
    if (isNew) {
        center_ = picture.encoding.origin;
        radius_ = picture.encoding.unit;
    }
    if (isNew || hasMoved) {
        time_ = simulation_.fieldTime();
        sincePainting_.lap();
    }
    update(magnetic_, field.traits().magnetic ? view.fieldLines : 0, isNew, hasMoved);
    update(electric_, field.traits().electric || field.uniformElectric() != Vec3d{} ? view.electricLines : 0,
           isNew, hasMoved);
    updateSlice(picture, isNew || hasMoved);
    if (isNew || hasMoved) paintingSeconds_ = sincePainting_.lap();
    field_ = field.modes();
}

void FieldPainter::paint(Picture& picture, bool mayLag) {
    const Field& field = simulation_.field();
    const Encoding& framing = picture.encoding;
    const bool isReframed = framing.unit > 1.4 * radius_ || framing.unit < radius_ / 1.4 ||
                            length(framing.origin - center_) > 0.5 * framing.unit;
    const bool isEdited = field_ != field.modes();
    // An edit first shows with the old lines and slice. Following a slider then takes no more than a
    // fifteenth of the time, and following a field that varies a fifth.
    const auto hasRested = [this](double times) {
        return sincePainting_.seconds() > times * paintingSeconds_;
    };
    isBehind_ =
        mayLag && isEdited && !isReframed && simulation_.stepsTaken() > 0 && !(isBehind_ && hasRested(14));
    const bool hasMoved =
        field.traits().variesInTime && time_ != simulation_.fieldTime() && (!mayLag || hasRested(4));
    if (!isBehind_) renew(picture, isReframed || isEdited, hasMoved);

    picture.shapes = field.partShapes();
    picture.magneticLines = magnetic_.traced;
    picture.electricLines = electric_.traced;
    picture.slice = slice_;
}

}  // namespace gyro
