#include "sim/field/table/table.hpp"

#include <bit>

#include "sim/base/error.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/compute/sort.hpp"
#include "sim/field/table/filling.hpp"

namespace gyro {
namespace {

/// Fewer points than this are a probe, a slice or field lines, and not worth sorting.
constexpr std::size_t kMinSorted = 10'000;

/// Neighbours stay neighbours for many steps, and a sort costs about as much as a pass.
constexpr int kPassesBetweenSorts = 32;

}  // namespace

Table::Table(Device& device, const TableSettings& given, const LaunchSettings& launch,
             const BakeInputs& inputs, const Table* earlier)
    : device_(device), launch_(launch), content_(earlier != nullptr ? earlier->content_ : nullptr) {
    TableReport report;
    TableSettings& settings = report.settings = given;
    if (settings.file.empty()) {
        atPlace("field.table", [&] { takeBaked(inputs, report); });
    } else {
        atPlace(settings.file, [&] { takeFile(report); });
    }
    report.shape = store().shape();
    report.bytes = store().bytes();
    settings.cells = vecCast<double>(report.shape.nodes);
    settings.interpolation = interpolation_ = settings.interpolation.value_or(interpolation_);
    layOut(settings);

    const bool isUnchanged = earlier != nullptr && earlier->content_ == content_ &&
                             tableKeys().haveSamePhysics(earlier->report_->settings, settings);
    if (isUnchanged && earlier->report_->settings.read == settings.read) {
        reader_ = earlier->reader_;
    } else {
        reader_ = atPlace("field.table.read", [&] { return readerFor(settings.read); });
    }
    if (isUnchanged) {
        report.statistics = earlier->report_->statistics;
        report.bands = earlier->report_->bands;
    } else {
        survey(report);
    }
    if (settings.read == ReadPath::Texture3d && device.backend() == Backend::Cuda)
        report.filterError = errorOf(*reader_);
    report_ = std::make_shared<TableReport>(std::move(report));
}

void Table::takeBaked(const BakeInputs& inputs, TableReport& report) {
    // The old table lives until the new one is whole, so a size that is left to us leaves room for two.
    const std::size_t room = (device_.availableBytes() + (content_ ? store().bytes() : 0)) / 100 * 45;
    BakePlan plan = planBake(report.settings, inputs, room);
    if (!content_ || content_->plan != plan)
        content_ = std::make_shared<Content>(Content{bakeTable(device_, plan), plan, {}, {}});
    TableSettings& settings = report.settings;
    settings.origin = plan.origin;
    settings.outside = plan.outside;
    settings.bands = plan.bandsPlanned;
    settings.gigabytes.reset();
    if (plan.closedForms) settings.spacing = plan.bands.front().spacing;
    report.warnings = std::move(plan.warnings);
}

void Table::takeFile(TableReport& report) {
    TableSettings& settings = report.settings;
    std::error_code ignored;
    const FileIdentity identity{settings.file,     settings.array,
                                settings.quantity, settings.cells,
                                settings.storage,  std::filesystem::last_write_time(settings.file, ignored)};
    if (!content_ || content_->identity != identity) {
        GridFile file = openGrid(settings);
        content_ = std::make_shared<Content>(
            Content{loadTable(device_, file, settings.storage), {}, identity, file.header});
    }
    const GridHeader& header = content_->header;
    for (const std::string& warning : header.warnings) report.warnings.push_back("field.table: " + warning);
    if (!settings.spacing && !header.spacing)
        report.warnings.emplace_back(
            "field.table.spacing is absent and the file does not give it, so samples are 1 m apart.");
    if (settings.array.empty()) settings.array = header.array;
    settings.origin = settings.origin.value_or(header.origin.value_or(Vec3d{}));
    settings.spacing = settings.spacing.value_or(header.spacing.value_or(Vec3d{1, 1, 1}));
    settings.outside = settings.outside.value_or(header.outside.value_or(Outside::Periodic));
    if (!isChunked(settings.storage) && settings.read != ReadPath::Texture3d)
        interpolation_ = header.interpolation.value_or(interpolation_);
}

void Table::layOut(const TableSettings& settings) {
    constexpr double kRounding = 1e-6;  // So that the outer samples themselves are inside.
    const GridHeader& header = content_->header;
    const Outside outside = settings.outside.value_or(Outside::Periodic);
    view_.shape = store().shape();
    view_.edges = {outside, outside == Outside::Periodic || (outside == Outside::Zero && header.wrapsInRim),
                   header.cellCentred ? 0.5 : kRounding};
    view_.inverseNodes = reciprocal(vecCast<double>(view_.shape.nodes));
    view_.endGrid = view_.shape.grids;
    view_.unit = store().unit() * (bake() != nullptr ? bake()->tesla : settings.unit);
    for (std::size_t grid = 0; std::cmp_less(grid, view_.endGrid); ++grid) {
        const Vec3d spacing =
            bake() != nullptr ? bake()->bands[grid].spacing : settings.spacing.value_or(Vec3d{});
        view_.frames[grid] = {settings.origin.value_or(Vec3d{}), reciprocal(spacing)};
    }
}

/// Always by the plain path, so that no choice of path changes the step.
void Table::survey(TableReport& report) const {
    const std::unique_ptr<TableReader> plain = readerFor(ReadPath::Auto);
    const TableProbe probe{device_, view_, *plain};
    if (bake() == nullptr) {
        report.statistics = surveyTable(probe);
        report.statistics.peak =
            std::max(report.statistics.peak, content_->header.peak * report.settings.unit);
    }
    for (int grid = 0; bake() != nullptr && grid < view_.endGrid; ++grid)
        report.bands.push_back(surveyBand(probe, *bake(), grid));
}

std::unique_ptr<TableReader> Table::readerFor(ReadPath path) const {
    return makeReader(store(), path, interpolation_, view_.edges.wraps);
}

double Table::errorOf(TableReader& reader) const {
    return differenceBetween({device_, view_, reader}, {device_, view_, *readerFor(ReadPath::Auto)});
}

const std::uint64_t* Table::orderFor(const Vec3d* points, std::size_t count) {
    if (!report_->settings.sort || count < kMinSorted || count >> 32 != 0) return nullptr;
    if (keys_.size() != count) {
        keys_ = Buffer<std::uint64_t>(device_, count);
        passesUntilSort_ = 0;
    }
    if (passesUntilSort_-- == 0) {
        const auto bits =
            static_cast<int>(std::bit_width(static_cast<std::uint64_t>(volumeOf(view_.shape.nodes))));
        forEach(device_, count, KeyByCell{view_, points, std::max(0, bits - 32), keys_.data()});
        sortByHighHalf(device_, keys_, scratch_);
        passesUntilSort_ = kPassesBetweenSorts - 1;
    }
    return keys_.data();
}

void Table::evaluate(const Vec3d* points, Vec3d* field, std::size_t count, bool adds) {
    reader_->evaluate(view_, {points, field, count, adds, orderFor(points, count)}, launch_);
}

}  // namespace gyro
