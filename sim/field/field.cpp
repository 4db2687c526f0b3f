#include "sim/field/field.hpp"

#include "sim/field/analytic/closed_form_field.hpp"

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

}  // namespace

Field::Field(Device& device, const FieldInputs& inputs, const Field* earlier)
    : device_(&device), meanAxis_(inputs.settings.meanAxis()) {
    const TurbulenceSettings& waves = inputs.settings.turbulence;
    const auto modes = std::make_shared<const ModeList>(modesOf(waves, inputs.seed, meanAxis_));
    const std::vector<std::pair<std::string, FieldPart>> parts = inputs.settings.allParts();

    std::vector<ClosedForm> forms;
    for (const auto& [key, part] : parts) {
        visitPart(part, [&, pose = part.pose()]<typename Type>(const auto& settings) {
            if constexpr (std::is_constructible_v<ClosedForm, Type>)
                forms.emplace_back(Type::of(settings, pose));
        });
    }
    BakeInputs bake{modes->used, {}, inputs.start};
    std::ranges::copy_if(forms, std::back_inserter(bake.closedForms), canBeBaked);

    // The order of the sources is the order of the sum, and so decides the last bits of every result.
    const std::vector<std::shared_ptr<FieldSource>> none;
    for (const auto& [key, part] : parts) {
        const PartContext context{
            device, inputs.launch, key, part.pose(), earlier != nullptr ? earlier->sources_ : none, bake};
        visitPart(part, [&]<typename Type>(const auto& settings) {
            if constexpr (!std::is_constructible_v<ClosedForm, Type>)
                sources_.push_back(Type::make(settings, context));
        });
    }
    const Table* baked = bakedTable();
    sources_.push_back(std::make_shared<ClosedFormField>(device, std::move(forms),
                                                         baked != nullptr && baked->bake()->closedForms));

    std::unique_ptr<ModeSum> sum;
    if (!modes->used.empty() && baked == nullptr) {
        sum = makeModeSum(device, modes->used, {waves.placement, waves.trigonometry, inputs.launch},
                          earlier != nullptr ? earlier->report().placement : Placement::Shared);
    }
    turbulence_ = std::make_shared<TurbulenceField>(modes, std::move(sum), waves.file);
    sources_.insert(sources_.begin(), turbulence_);
    ownSources_ = sources_.size();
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

FieldTraits Field::traits() const {
    FieldTraits all;
    for (const std::shared_ptr<FieldSource>& source : sources_) {
        const FieldTraits own = source->traits();
        all = {all.magnetic || own.magnetic, all.electric || own.electric,
               all.variesInTime || own.variesInTime};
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
    for (const std::shared_ptr<FieldSource>& source : sources_) {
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
