#pragma once

#include "sim/compute/flags.hpp"
#include "sim/field/analytic/closed_form_field.hpp"
#include "sim/field/field_settings.hpp"
#include "sim/field/table/table_field.hpp"
#include "sim/field/turbulence/turbulence_field.hpp"

namespace gyro {

/// All of a scene that its own field depends on.
struct FieldInputs {
    const FieldSettings& settings;
    const LaunchSettings& launch;
    std::uint64_t seed = 0;
    Vec3d start;  ///< The centre of the first source of particles, around which a box is baked.
    std::vector<Conductor> conductors{};
};

/// The sum of a list of sources. Particles, probes and field lines all evaluate it, in passes over many
/// points. Copies share their sources.
class Field {
public:
    Field() = default;
    /// From `earlier`, which may be null, it takes the tables that have not changed, and the placement that
    /// works while a chosen one is being compiled.
    Field(Device& device, const FieldInputs& inputs, const Field* earlier = nullptr);

    /// The scene's own sources, followed by `added`, such as the field of a flow.
    Field with(std::span<const std::shared_ptr<FieldSource>> added) const;

    /// The pass's `electric` gets only the part of E that is not uniform. It must be null unless traits() has
    /// E.
    void evaluate(FieldPass pass) const;
    /// The same as the body of a loop, for a kernel that does more. It is empty unless light closed forms are
    /// all that the field has.
    std::optional<SumClosedForms<kLightForms>> asLightForms(const FieldPass& pass) const;

    /// B at points that are on the host.
    std::vector<Vec3d> probe(std::span<const Vec3d> points, double time = 0) const;
    /// B and all of E.
    std::vector<FieldValue> probeBoth(std::span<const Vec3d> points, double time = 0) const;

    /// In volts: that of the electrodes, the charges and an E that is uniform everywhere, which is zero at
    /// the origin.
    std::vector<double> potentialsAt(std::span<const Vec3d> points, double time) const;
    /// The shape of each part that has one, after its place in the scene, such as "field.part.2".
    const std::vector<std::pair<std::string, FieldShape>>& partShapes() const { return partShapes_; }

    // Each of these combines what FieldSource's function of the same name gives.
    FieldTraits traits() const;
    /// Its `rms` is that of the whole field at the starts.
    FieldScales scalesAt(const StartPoints& starts) const;
    Vec3d meanAt(Vec3d x) const;
    Vec3d uniformElectric() const;
    std::vector<FieldFeature> features() const;
    void limitSteps(const StepLimits& limits) const;
    std::vector<FieldShape> shapes(Vec3d start) const;
    std::vector<FieldBody> bodies() const;
    Words warnings() const;
    Words warningsFor(const Bounds& cloud) const;
    void waitUntilReady() const;

    /// The keys of the parts that have given a value that is not finite.
    Words undefinedParts() const;
    /// The flags from which that comes.
    const std::shared_ptr<const Flags>& undefinedFlags() const { return undefined_; }

    /// The first source of this type, whether it is scaled or not; null if there is none.
    template <typename Source>
    const Source* find() const {
        for (const std::shared_ptr<FieldSource>& source : unscaled_) {
            if (const auto* found = dynamic_cast<const Source*>(source.get())) return found;
        }
        return nullptr;
    }

    /// In the order of the sum.
    std::span<const std::shared_ptr<FieldSource>> sources() const { return sources_; }
    /// The source of all closed forms that have no scale.
    const ClosedFormField& closedForms() const {
        return dynamic_cast<const ClosedFormField&>(*sources_[ownSources_ - 1]);
    }

    Vec3d meanAxis() const { return meanAxis_; }
    /// Each field that is built has its own list, even an empty one, so the pointer also tells fields apart.
    const std::shared_ptr<const ModeList>& modes() const { return turbulence_->modes(); }
    /// Null where there are no waves, or they move or are baked.
    ModeSum* modeSum() const { return turbulence_->sum(); }
    KernelReport report() const { return turbulence_->report(); }
    /// In the order of FieldSettings::tables().
    std::vector<const TableField*> tables() const;
    /// The table of [field.table]; null where the scene has none.
    Table* table() const;
    /// Null where nothing is baked.
    const Table* bakedTable() const;

private:
    template <typename Form>
    void noteClosedForm(const Form& form, const std::string& scale, const PartContext& context);
    void add(std::shared_ptr<FieldSource> source, const std::string& scale, const PartContext& context);

    Device* device_ = nullptr;
    std::vector<std::shared_ptr<FieldSource>> sources_;
    std::vector<std::shared_ptr<FieldSource>>
        unscaled_;  ///< The parts that are sources of their own, without their scales.
    Words keys_;    ///< Of the parts, and then of the regions.
    std::shared_ptr<const Flags> undefined_;  ///< One for each key.
    std::size_t ownSources_ = 0;
    std::shared_ptr<TurbulenceField> turbulence_;
    Vec3d meanAxis_;
    std::vector<std::pair<std::string, FieldShape>> partShapes_;
    /// Each adds the potential of one source at some points.
    std::vector<std::function<void(std::span<const Vec3d>, double, std::span<double>)>> potentials_;
};

}  // namespace gyro
