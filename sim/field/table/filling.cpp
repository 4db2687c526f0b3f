#include "sim/field/table/filling.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

void checkValues(std::span<const double> values, std::int64_t first, const TableShape& shape, bool planar) {
    constexpr double kLargest = 1e30;  // Differences and sums must still fit a float.
    const auto bad =
        std::ranges::find_if(values, [](double value) { return !(std::fabs(value) <= kLargest); });
    if (bad == values.end()) return;
    const std::int64_t number = first + (bad - values.begin());
    const Int3 node = shape.nodeAt(planar ? number % shape.count() : number / 3);
    const auto axis = static_cast<char>('x' + (planar ? number / shape.count() : number % 3));
    throw InputError("the {} component of sample [{}, {}, {}] is {}, and must be a finite number below {}.",
                     axis, node.x, node.y, node.z, std::isnan(*bad) ? "NaN" : fmt::format("{}", *bad),
                     kLargest);
}

}  // namespace

TableStore loadTable(Device& device, GridFile& file, TableStorage storage) {
    const TableShape shape{file.header.nodes, 1, file.header.xFastest};
    TableStore store(device, shape, storage);
    const std::int64_t total = 3 * shape.count();
    std::vector<double> values(static_cast<std::size_t>(std::min<std::int64_t>(total, 1 << 18)));
    const Buffer<double> staged(device, values.size());
    for (std::int64_t first = 0; first < total; first += std::ssize(values)) {
        const std::span run(values.data(),
                            static_cast<std::size_t>(std::min(std::ssize(values), total - first)));
        file.read(run);
        checkValues(run, first, shape, file.header.planar);
        for (const double value : run) file.header.peak = std::max(file.header.peak, std::fabs(value));
        device.upload(staged.data(), run.data(), run.size_bytes());
        store.put(staged.data(), first, run.size(), file.header.planar);
        device.reportProgress("Reading the table",
                              static_cast<double>(first + std::ssize(run)) / static_cast<double>(total));
    }
    checkEnd(file);
    store.seal();
    return store;
}

BandField::BandField(Device& device, const BakePlan& plan, const BakeBand& band)
    : closedForms_(device, plan.closedForms.value_or(std::vector<ClosedForm>()), false),
      sum_(band.waves.empty()
               ? nullptr
               : makeModeSum(device, band.waves, {.placement = Placement::Shared, .launch = {}})) {}

void BandField::evaluate(const Vec3d* points, Vec3d* field, std::size_t count) {
    if (sum_) sum_->evaluate(points, field, count);
    if (closedForms_.traits().magnetic || !sum_)
        closedForms_.evaluate({points, count, 0, field, nullptr, sum_ != nullptr});
}

TableStore bakeTable(Device& device, const BakePlan& plan) {
    TableStore store(device, plan.shape, plan.storage);
    const bool onGpu = device.backend() == Backend::Cuda;
    const std::int64_t nodes = volumeOf(plan.shape.nodes);
    const auto costOf = [](const BakeBand& band) { return std::ssize(band.waves) + 50; };
    double total = 0;
    for (const BakeBand& band : plan.bands) total += static_cast<double>(nodes * costOf(band));

    const Buffer<Vec3d> points(
        device, static_cast<std::size_t>(std::min<std::int64_t>(nodes, onGpu ? 1 << 21 : 1 << 17)));
    const Buffer<Vec3d> field(device, points.size());
    double done = 0;
    for (std::int64_t grid = 0; const BakeBand& band : plan.bands) {
        BandField exact(device, plan, band);
        // Some hundredths of a second at a time, so that a cancel is prompt.
        const std::int64_t slice =
            std::min(std::ssize(points), (onGpu ? 10'000'000'000 : 200'000'000) / costOf(band) + 256);
        for (std::int64_t first = 0; first < nodes; first += slice) {
            const auto count = static_cast<std::size_t>(std::min(slice, nodes - first));
            forEach(device, count, PlaceNodes{plan.shape, band.first, band.step, first, points.data()});
            exact.evaluate(points.data(), field.data(), count);
            store.put(reinterpret_cast<const double*>(field.data()), 3 * (grid * nodes + first), 3 * count,
                      false, 1 / plan.tesla);
            device.finish();
            done += static_cast<double>(static_cast<std::int64_t>(count) * costOf(band));
            device.reportProgress("Baking the field", done / total);
        }
        ++grid;
    }
    store.seal();
    return store;
}

}  // namespace gyro
