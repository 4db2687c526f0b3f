#include "sim/field/table/table_field.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/field/table/store_loops.hpp"

namespace gyro {
namespace {

/// Whether the field is like a magnet's, far stronger in some places than its rms, and not like turbulence.
bool isPeaked(const TableStatistics& statistics) {
    return statistics.peak > 4 * statistics.rms;
}

/// The table from before an edit that most likely has the same values; null if there is none.
const Table* predecessorOf(const TableSettings& settings, const PartContext& context) {
    const Table* found = nullptr;
    for (const std::shared_ptr<FieldSource>& source : context.earlier) {
        const auto* other = dynamic_cast<const TableField*>(source.get());
        if (other == nullptr || other->table() == nullptr) continue;
        const TableSettings& theirs = other->table()->report()->settings;
        const bool hasSameData = theirs.file == settings.file &&
                                 (settings.array.empty() || theirs.array == settings.array) &&
                                 theirs.storage == settings.storage && theirs.quantity == settings.quantity;
        if (hasSameData && other->key() == context.key) return other->table();
        if (hasSameData || (found == nullptr && other->key() == context.key)) found = other->table();
    }
    return found;
}

}  // namespace

std::shared_ptr<FieldSource> TablePart::make(const Settings& settings, const PartContext& context) {
    return std::make_shared<TableField>(settings, context);
}

TableField::TableField(const TableSettings& settings, const PartContext& context)
    : device_(context.device),
      key_(context.key),
      pose_(context.pose),
      isElectric_(settings.quantity == TableQuantity::Electric) {
    if (!settings.isInUse()) return;
    try {
        table_ = std::make_unique<Table>(device_, settings, context.launch, context.bake,
                                         predecessorOf(settings, context));
    } catch (const InputError& error) {
        throw InputError("{}", withOwnKeys(error.what()));
    }
}

void TableField::evaluate(const FieldPass& pass) {
    Vec3d* values = isElectric_ ? pass.electric : pass.magnetic;
    const bool adds = isElectric_ ? pass.addsElectric : pass.addsMagnetic;
    const Rotation& axes = pose_.rotation;
    if (pose_.center == Vec3d{} && axes.x == Rotation{}.x && axes.y == Rotation{}.y)
        return table_->evaluate(pass.points, values, pass.count, adds);

    for (Buffer<Vec3d>* scratch : {&localPoints_, &localValues_}) {
        if (scratch->size() < pass.count) *scratch = Buffer<Vec3d>(device_, pass.count);
    }
    forEach(device_, pass.count, PointsToLocal{pose_, pass.points, localPoints_.data()});
    table_->evaluate(localPoints_.data(), localValues_.data(), pass.count, false);
    forEach(device_, pass.count, ValuesToWorld{axes, localValues_.data(), values, adds});
}

/// Even turbulence counts by its rms, and any other table by its strongest field at the starts.
double TableField::strengthAt(const StartPoints& starts) const {
    const TableStatistics& statistics = table_->report()->statistics;
    if (statistics.peak == 0 || (!isPeaked(statistics) && table_->view().edges.outside != Outside::Zero))
        return statistics.rms;
    std::vector<Vec3d> points{pose_.toLocal(starts.center)};
    for (const Vec3d start : starts.listed) points.push_back(pose_.toLocal(start));
    double local = 0;
    for (const Vec3d b : table_->probe(points)) local = std::max(local, length(b));
    return local > 1e-3 * statistics.rms ? local : statistics.rms;
}

FieldScales TableField::scalesAt(const StartPoints& starts) const {
    FieldScales scales;
    if (!table_) return scales;
    // A baked table's statistics are zero: the sources that it stands for give the scales.
    const TableStatistics& statistics = table_->report()->statistics;
    if (statistics.wavelength > 0) scales.length = statistics.wavelength;
    if (isElectric_) {
        scales.electric = statistics.peak;
        return scales;
    }
    scales.rms = strengthAt(starts);
    if (isPeaked(statistics)) scales.peak = statistics.peak;
    if (statistics.correlationLength > 0) {
        scales.correlationLength = statistics.correlationLength;
        scales.correlatedRms = statistics.rms;
    }
    return scales;
}

std::vector<FieldFeature> TableField::features() const {
    if (!table_) return {};
    const TableView& view = table_->view();
    const TableStatistics& statistics = table_->report()->statistics;
    const bool isBounded = view.edges.outside == Outside::Zero;
    FieldFeature feature{.kind = isBounded ? FieldFeature::Kind::Inside : FieldFeature::Kind::Everywhere};
    for (const double length : {statistics.wavelength, statistics.correlationLength}) {
        if (length > 0) feature.length = std::min(feature.length, length);
    }
    // Samples tell all about even turbulence, and a bake has the features of what it stands for.
    const bool isTurbulence = !isBounded && statistics.correlationLength > 0 && !isPeaked(statistics);
    const bool mayHideDetail = !isTurbulence && table_->bake() == nullptr;

    Vec3d middle;
    for (int axis = 0; axis < 3; ++axis) {
        const double spacing = 1 / view.frames[0].nodesPerMetre[axis];
        const double cells = view.shape.nodes[axis] - 1;
        middle[axis] = cells > 0 ? view.frames[0].origin[axis] + cells / 2 * spacing : 0;
        feature.solid.half[axis] = cells > 0 ? (cells / 2 + view.edges.rim) * spacing : kInfinity;
        if (cells > 0 && mayHideDetail) feature.cell = std::min(feature.cell, spacing);
    }
    feature.solid.center = pose_.center + pose_.rotation.toWorld(middle);
    feature.solid.rotation = pose_.rotation;
    return {feature};
}

Words TableField::warnings() const {
    if (!table_) return {key_ + " is a table with no file, so it adds nothing to the field."};
    Words warnings;
    for (const std::string& warning : table_->report()->warnings) warnings.push_back(withOwnKeys(warning));
    return warnings;
}

Words TableField::warningsFor(const Bounds& cloud) const {
    if (!table_ || table_->bake() == nullptr) return {};
    if (table_->view().locate(0, cloud.low).inside && table_->view().locate(0, cloud.high).inside) return {};
    return {
        withOwnKeys("particles have left the baked box, and its field is zero outside. Widen it with "
                    "field.table.spacing.")};
}

}  // namespace gyro
