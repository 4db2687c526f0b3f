#pragma once

#include "sim/field/table/grid_file.hpp"
#include "sim/field/table/survey.hpp"

namespace gyro {

/// A grid of vectors and the means to interpolate in it. It is read from a file, or baked from other sources.
class Table {
public:
    /// It shares the values of `earlier`, which may be null, if they would come out the same.
    Table(Device& device, const TableSettings& given, const LaunchSettings& launch, const BakeInputs& inputs,
          const Table* earlier);

    /// The arrays are in the device's memory. With `adds`, the table's field is added to what is there.
    void evaluate(const Vec3d* points, Vec3d* field, std::size_t count, bool adds);

    /// Null for a file.
    const BakePlan* bake() const { return content_->plan ? &*content_->plan : nullptr; }

    const std::shared_ptr<const TableReport>& report() const { return report_; }
    const TableStore& store() const { return content_->store; }
    const TableView& view() const { return view_; }
    Interpolation interpolation() const { return interpolation_; }
    TableReader& reader() const { return *reader_; }

    /// Another way of reading the same values.
    std::unique_ptr<TableReader> readerFor(ReadPath path) const;
    std::vector<ReadPath> paths() const { return pathsFor(store(), interpolation_); }

    /// The rms difference of `reader` from the plain path, over the field's rms.
    double errorOf(TableReader& reader) const;

    std::vector<Vec3d> probe(std::span<const Vec3d> points) const {
        return TableProbe{device_, view_, *reader_}(points);
    }

private:
    struct FileIdentity {
        std::string file, array;
        TableQuantity quantity = TableQuantity::Magnetic;
        std::optional<Vec3d> cells;
        TableStorage storage = TableStorage::Fp32;
        std::filesystem::file_time_type written;

        bool operator==(const FileIdentity&) const = default;
    };

    /// What takes long to make.
    struct Content {
        TableStore store;
        std::optional<BakePlan> plan;
        FileIdentity identity;
        GridHeader header;
    };

    void takeBaked(const BakeInputs& inputs, TableReport& report);
    void takeFile(TableReport& report);
    void layOut(const TableSettings& settings);
    void survey(TableReport& report) const;
    const std::uint64_t* orderFor(const Vec3d* points, std::size_t count);

    Device& device_;
    LaunchSettings launch_;
    std::shared_ptr<const Content> content_;
    TableView view_;
    Interpolation interpolation_ = Interpolation::Trilinear;
    std::shared_ptr<TableReader> reader_;
    std::shared_ptr<const TableReport> report_;

    Buffer<std::uint64_t> keys_;
    Buffer<std::byte> scratch_;
    int passesUntilSort_ = 0;
};

}  // namespace gyro
