#include "sim/field/field.hpp"

#include "sim/field/electrodes/electrode_field.hpp"
#include "sim/field/formula/scaled_field.hpp"

namespace gyro {
namespace {

/// Calls `visit.template operator()<Type>(settings)` with the part's type and its settings.
template <typename Visit>
void visitPart(const FieldPart& part, Visit visit) {
    PartTypes::forEach([&]<typename Type>() {
        if (const auto* settings = std::get_if<typename Type::Settings>(&part.settings))
            visit.template operator()<Type>(*settings);
    });
}

template <typename T, typename Get>
std::vector<T> joined(std::span<const std::shared_ptr<FieldSource>> sources, Get get) {
    std::vector<T> all;
    for (const std::shared_ptr<FieldSource>& source : sources)
        std::ranges::move(get(*source), std::back_inserter(all));
    return all;
}

/// `unscaled` gives the potentials at some points, and `scale` is a formula of t.
auto scaledPotential(const std::string& scale, const auto& unscaled) {
    return [program = parseFormula(scale.empty() ? "1" : scale, "t"), unscaled](
               std::span<const Vec3d> points, double time, std::span<double> sums) {
        const double factor = valueOf(program, {}, time);
        for (std::size_t i = 0; const double potential : unscaled(points)) sums[i++] += factor * potential;
    };
}

}  // namespace

template <typename Form>
void Field::noteClosedForm(const Form& form, const std::string& scale, const PartContext& context) {
    if constexpr (HasShape<Form>) partShapes_.emplace_back(context.key, form.shapeFrom(context.start));
    if constexpr (requires { form.potentialAt(Vec3d{}); }) {
        potentials_.emplace_back(scaledPotential(scale, [form](std::span<const Vec3d> points) {
            std::vector<double> potentials(points.size());
            std::ranges::transform(points, potentials.begin(), [&](Vec3d x) { return form.potentialAt(x); });
            return potentials;
        }));
    }
}

Field::Field(Device& device, const FieldInputs& inputs, const Field* earlier)
    : device_(&device), meanAxis_(inputs.settings.meanAxis()) {
    const TurbulenceSettings& waves = inputs.settings.turbulence;
    const auto modes = std::make_shared<const ModeList>(modesOf(waves, inputs.seed, meanAxis_));
    const std::vector<std::pair<std::string, FieldPart>> parts = inputs.settings.allParts();

    std::vector<ClosedForm> forms;
    for (const auto& [key, part] : parts) {
        keys_.push_back(key);
        if (!part.scale.empty()) continue;
        visitPart(part, [&, pose = part.pose()]<typename Type>(const auto& settings) {
            if constexpr (std::is_constructible_v<ClosedForm, Type>)
                forms.emplace_back(Type::of(settings, pose));
        });
    }
    for (std::size_t i = 0; i < inputs.conductors.size(); ++i) keys_.push_back(fmt::format("region.{}", i));
    undefined_ = std::make_shared<Flags>(device, keys_.size());
    BakeInputs bake{modes->used, {}, inputs.start};
    std::ranges::copy_if(forms, std::back_inserter(bake.closedForms), canBeBaked);

    // The order of the sources is the order of the sum, and so decides the last bits of every result.
    const std::vector<std::shared_ptr<FieldSource>> none;
    const auto contextOf = [&](std::size_t index, const Pose& pose) {
        return PartContext{
            device, inputs.launch, keys_[index],         pose, earlier != nullptr ? earlier->unscaled_ : none,
            bake,   inputs.start,  undefined_->at(index)};
    };
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const FieldPart& part = parts[i].second;
        const PartContext context = contextOf(i, part.pose());
        visitPart(part, [&]<typename Type>(const auto& settings) {
            if constexpr (!std::is_constructible_v<ClosedForm, Type>) {
                add(Type::make(settings, context), part.scale, context);
                for (const FieldShape& shape : unscaled_.back()->shapes(inputs.start))
                    partShapes_.emplace_back(context.key, shape);
            } else {
                const Type form = Type::of(settings, context.pose);
                noteClosedForm(form, part.scale, context);
                if (!part.scale.empty())
                    add(std::make_shared<ClosedFormField>(device, std::vector<ClosedForm>{form}, false),
                        part.scale, context);
            }
        });
    }
    for (const auto& [source, scale, region] :
         electrodeFieldsOf(device, inputs.settings.electrodes, inputs.conductors,
                           earlier != nullptr ? earlier->find<ElectrodeField>() : nullptr)) {
        add(source, scale, contextOf(parts.size() + region, {}));
        potentials_.emplace_back(scaledPotential(
            scale, [own = source](std::span<const Vec3d> points) { return own->potentialsAt(points); }));
    }

    const Table* baked = bakedTable();
    sources_.push_back(std::make_shared<ClosedFormField>(device, std::move(forms),
                                                         baked != nullptr && baked->bake()->closedForms));

    const TurbulenceField::Summing summing{
        {waves.placement, waves.trigonometry, inputs.launch},
        earlier != nullptr ? earlier->report().placement : Placement::Shared,
        baked != nullptr};
    turbulence_ = std::make_shared<TurbulenceField>(device, modes, waves, meanAxis_, summing);
    sources_.insert(sources_.begin(), turbulence_);
    ownSources_ = sources_.size();
}

void Field::add(std::shared_ptr<FieldSource> source, const std::string& scale, const PartContext& context) {
    sources_.push_back(scale.empty() ? source : std::make_shared<ScaledField>(source, scale, context));
    unscaled_.push_back(std::move(source));
}

Field Field::with(std::span<const std::shared_ptr<FieldSource>> added) const {
    Field field = *this;
    field.sources_.resize(ownSources_);
    field.sources_.insert(field.sources_.end(), added.begin(), added.end());
    return field;
}

void Field::evaluate(FieldPass pass) const {
    if (pass.count == 0) return;
    for (const std::shared_ptr<FieldSource>& source : sources_) {
        const FieldTraits traits = source->traits();
        FieldPass own = pass;
        if (!traits.electric) own.electric = nullptr;
        if (!traits.magnetic && own.electric == nullptr) continue;
        source->evaluate(own);
        pass.addsMagnetic = pass.addsMagnetic || traits.magnetic;
        pass.addsElectric = pass.addsElectric || traits.electric;
    }
    if (!pass.addsMagnetic) device_->zero(pass.magnetic, pass.count * sizeof(Vec3d));
}

std::optional<SumClosedForms<kLightForms>> Field::asLightForms(const FieldPass& pass) const {
    // Every field has a source for its waves and one for its closed forms.
    if (sources_.size() > 2 || turbulence_->traits().magnetic || !traits().magnetic) return std::nullopt;
    return closedForms().lightLoopFor(pass);
}

std::vector<Vec3d> Field::probe(std::span<const Vec3d> points, double time) const {
    const Buffer<Vec3d> onDevice(*device_, points);
    const Buffer<Vec3d> magnetic(*device_, points.size());
    evaluate({onDevice.data(), points.size(), time, magnetic.data()});
    return magnetic.read();
}

std::vector<FieldValue> Field::probeBoth(std::span<const Vec3d> points, double time) const {
    const Buffer<Vec3d> onDevice(*device_, points);
    const Buffer<Vec3d> magnetic(*device_, points.size());
    const Buffer<Vec3d> electric(*device_, points.size());
    electric.zero();
    evaluate({onDevice.data(), points.size(), time, magnetic.data(),
              traits().electric ? electric.data() : nullptr});
    std::vector<FieldValue> values(points.size());
    std::ranges::transform(
        magnetic.read(), electric.read(), values.begin(),
        [uniform = uniformElectric()](Vec3d b, Vec3d e) { return FieldValue{b, e + uniform}; });
    return values;
}

std::vector<double> Field::potentialsAt(std::span<const Vec3d> points, double time) const {
    std::vector<double> sums(points.size());
    for (const auto& addPotential : potentials_) addPotential(points, time, sums);
    return sums;
}

FieldTraits Field::traits() const {
    FieldTraits all;
    for (const std::shared_ptr<FieldSource>& source : sources_) {
        all = all.with(source->traits());
    }
    return all;
}

FieldScales Field::scalesAt(const StartPoints& starts) const {
    FieldScales scales{.rms = starts.listed.empty() ? length(meanAt(starts.center)) : 0};
    for (const Vec3d start : starts.listed) scales.rms = std::max(scales.rms, length(meanAt(start)));
    for (const std::shared_ptr<FieldSource>& source : sources_) scales.merge(source->scalesAt(starts));
    return scales;
}

Vec3d Field::meanAt(Vec3d x) const {
    Vec3d sum;
    for (const std::shared_ptr<FieldSource>& source : sources_) sum += source->meanAt(x);
    return sum;
}

Vec3d Field::uniformElectric() const {
    Vec3d sum;
    for (const std::shared_ptr<FieldSource>& source : sources_) sum += source->uniformElectric();
    return sum;
}

std::vector<FieldFeature> Field::features() const {
    return joined<FieldFeature>(sources_, [](const FieldSource& source) { return source.features(); });
}

void Field::limitSteps(const StepLimits& limits) const {
    for (const std::shared_ptr<FieldSource>& source : sources_) {
        if (source->traits().limitsSteps) source->limitSteps(limits);
    }
}

Words Field::undefinedParts() const {
    Words keys;
    for (std::size_t i = 0; const std::uint64_t flag : undefined_->read()) {
        if (flag != 0) keys.push_back(keys_[i]);
        ++i;
    }
    return keys;
}

std::vector<FieldShape> Field::shapes(Vec3d start) const {
    return joined<FieldShape>(sources_, [&](const FieldSource& source) { return source.shapes(start); });
}

std::vector<FieldBody> Field::bodies() const {
    std::vector<FieldBody> bodies;
    for (const FieldShape& shape : shapes({})) {
        if (shape.body) bodies.push_back(*shape.body);
    }
    return bodies;
}

Words Field::warnings() const {
    return joined<std::string>(sources_, [](const FieldSource& source) { return source.warnings(); });
}

Words Field::warningsFor(const Bounds& cloud) const {
    return joined<std::string>(sources_,
                               [&](const FieldSource& source) { return source.warningsFor(cloud); });
}

void Field::waitUntilReady() const {
    for (const std::shared_ptr<FieldSource>& source : sources_) source->waitUntilReady();
}

std::vector<const TableField*> Field::tables() const {
    std::vector<const TableField*> tables;
    for (const std::shared_ptr<FieldSource>& source : unscaled_) {
        if (const auto* table = dynamic_cast<const TableField*>(source.get());
            table != nullptr && table->table() != nullptr)
            tables.push_back(table);
    }
    return tables;
}

Table* Field::table() const {
    const std::vector<const TableField*> all = tables();
    return !all.empty() && all.front()->key() == "field.table" ? all.front()->table() : nullptr;
}

const Table* Field::bakedTable() const {
    for (const TableField* each : tables()) {
        if (each->table()->bake() != nullptr) return each->table();
    }
    return nullptr;
}

}  // namespace gyro
