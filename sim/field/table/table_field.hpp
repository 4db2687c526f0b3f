#pragma once

#include "sim/field/table/table.hpp"
#include "sim/field/table/table_part.hpp"

namespace gyro {

/// A table as a source of B or of E, placed and turned in the world.
class TableField final : public FieldSource {
public:
    /// A table with neither a file nor a bake adds nothing.
    TableField(const TableSettings& settings, const PartContext& context);

    FieldTraits traits() const override { return {table_ && !isElectric_, table_ && isElectric_}; }
    void evaluate(const FieldPass& pass) override;
    FieldScales scalesAt(const StartPoints& starts) const override;
    std::vector<FieldFeature> features() const override;
    Words warnings() const override;
    Words warningsFor(const Bounds& cloud) const override;

    const std::string& key() const { return key_; }
    const Pose& pose() const { return pose_; }
    /// Null if it adds nothing.
    Table* table() const { return table_.get(); }

private:
    /// Table words its messages for [field.table]. This names the part's own keys instead.
    std::string withOwnKeys(std::string_view message) const {
        return replaceAll(message, "field.table", key_);
    }
    double strengthAt(const StartPoints& starts) const;

    Device& device_;
    std::string key_;
    Pose pose_;
    bool isElectric_;
    std::unique_ptr<Table> table_;
    Buffer<Vec3d> localPoints_, localValues_;  ///< Needed only where the table is moved or turned.
};

}  // namespace gyro
