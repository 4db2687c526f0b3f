#include "sim/field/inlined_field.hpp"

#include "sim/field/formula/formula_field.hpp"
#include "sim/field/turbulence/lattice.hpp"

namespace gyro {
namespace {

/// More could make one launch too long for a desktop's watchdog.
constexpr std::size_t kMaxForms = 16, kMaxInstructions = 256;

/// Those that have no scale.
std::vector<FormulaView> formulasOf(const Field& field) {
    std::vector<FormulaView> formulas;
    for (const std::shared_ptr<FieldSource>& source : field.sources()) {
        if (const auto* part = dynamic_cast<const FormulaField*>(source.get()))
            formulas.push_back(part->view());
    }
    return formulas;
}

std::size_t instructionsOf(std::span<const FormulaView> formulas) {
    std::size_t count = 0;
    for (const FormulaView& part : formulas) count += part.program.length;
    return count;
}

int wholeParts(int count, int each) {
    return (count + each - 1) / each;
}

/// Cuts each band into tiles of about one length, and pads them to a `multiple`.
std::pair<std::vector<LatticeWave>, std::vector<Tile>> inShortTiles(const std::vector<LatticeWave>& waves,
                                                                    const std::vector<Tile>& tiles,
                                                                    std::size_t multiple) {
    std::vector<LatticeWave> padded;
    std::vector<Tile> pieces;
    for (auto band = tiles.begin(); band != tiles.end();) {
        const auto end = std::find_if(band, tiles.end(),
                                      [&](const Tile& tile) { return tile.exponent != band->exponent; });
        const int count = end[-1].first + end[-1].count - band->first;
        const int each =
            InlineWaves::kSharers *
            wholeParts(count, InlineWaves::kSharers * wholeParts(count, InlineWaves::kLongestTile));
        for (int done = 0; done < count; done += each) {
            const auto first = static_cast<int>(padded.size());
            std::copy_n(waves.begin() + band->first + done, std::min(each, count - done),
                        std::back_inserter(padded));
            while (padded.size() % multiple != 0) padded.emplace_back();
            pieces.push_back({first, static_cast<int>(padded.size()) - first, band->exponent});
        }
        band = end;
    }
    return {padded, pieces};
}

/// As UntiledWaves has them, in the first tile's period.
std::vector<FreeWave> inOnePeriod(const std::vector<LatticeWave>& waves, const std::vector<Tile>& tiles) {
    std::vector<FreeWave> untiled;
    for (const Tile& tile : tiles) {
        for (const LatticeWave& wave : std::span(waves).subspan(static_cast<std::size_t>(tile.first),
                                                                static_cast<std::size_t>(tile.count))) {
            const Vec3d k = vecCast<double>(vecCast<std::int32_t>(wave.k)) *
                            std::ldexp(1.0, tile.exponent - tiles.front().exponent);
            // A point is within half a period of the origin.
            if (!((std::fabs(k.x) + std::fabs(k.y) + std::fabs(k.z)) / 2 + 1 < 0x1p28)) return {};
            untiled.push_back({k, UntiledWaves::kAlignsFraction + wave.phase * 0x1p-32, wave.b});
        }
    }
    while (untiled.size() % UntiledWaves::kMultiple != 0) untiled.emplace_back();
    return untiled;
}

}  // namespace

bool InlinedField::canHold(const Device& device, const Field& field, const TurbulenceSettings& waves) {
    const std::vector<const TableField*> tables = field.tables();
    const std::vector<FormulaView> formulas = formulasOf(field);
    if (!formulas.empty() &&
        (!tables.empty() || field.modeSum() != nullptr || instructionsOf(formulas) > kMaxInstructions))
        return false;
    // Every field has a source for its waves and one for its closed forms.
    std::size_t known = 2 + formulas.size();
    for (const std::shared_ptr<FieldSource>& source : field.sources()) {
        if (source.get() == (tables.empty() ? nullptr : tables.front())) ++known;
    }
    if (field.sources().size() != known || field.traits().variesInTime ||
        field.closedForms().evaluated().size() > kMaxForms)
        return false;
    for (const TableField* table : tables) {
        const TableSettings& settings = table->table()->report()->settings;
        if (table->traits().electric || settings.sort || settings.read == ReadPath::Texture3d) return false;
    }
    if (field.modeSum() == nullptr) return true;
    return waves.trigonometry == Trigonometry::Hardware &&
           (device.backend() == Backend::Cpu || std::ranges::all_of(field.modes()->used, isOnLattice));
}

InlinedField::InlinedField(Device& device, Field field, bool prefersTeams) : field_(std::move(field)) {
    const ClosedFormField& forms = field_.closedForms();
    view_.uniform = forms.uniformMagnetic();
    view_.forms = forms.evaluated().data();
    view_.formCount = forms.evaluated().size();
    view_.areFormsLight = forms.areLight();

    const std::vector<FormulaView> formulas = formulasOf(field_);
    formulas_ = Buffer<FormulaView>(device, formulas);
    view_.formulas = {formulas_.data(), formulas_.size()};
    instructions_ = instructionsOf(formulas);
    if (!formulas.empty()) originOfFormulas_ = formulas.front().pose.center;
    for (const std::shared_ptr<FieldSource>& source : field_.sources()) {
        if (formulas.size() == 1 && onlyFormula_ == nullptr)
            onlyFormula_ = dynamic_cast<const FormulaField*>(source.get());
    }
    if (onlyFormula_ != nullptr) onlyFormula_->compileForLinking();

    if (field_.modeSum() != nullptr) packed_ = pack(field_.modes()->used, Trigonometry::Hardware);
    if (device.backend() == Backend::Cpu) {
        shortWaves_ = shortWavesOf(packed_);
    } else if (const auto* waves = std::get_if<std::vector<LatticeWave>>(&packed_.waves)) {
        const bool areForTeams =
            prefersTeams || inShortTiles(*waves, packed_.tiles, InlineWaves::kSharers).first.size() >
                                InlineWaves::kMostInShared;
        const auto [padded, tiles] = inShortTiles(
            *waves, packed_.tiles, areForTeams ? InlineWaves::kLongestTile : InlineWaves::kSharers);
        waves_ = Buffer<LatticeWave>(device, padded);
        tiles_ = Buffer<Tile>(device, tiles);
        view_.waves = {
            waves_.data(), tiles_.data(), static_cast<int>(padded.size()), static_cast<int>(tiles.size()),
            packed_.scale, areForTeams};
        if (!areForTeams) untiled_ = Buffer<FreeWave>(device, inOnePeriod(*waves, packed_.tiles));
        view_.waves.untiled = {untiled_.data(), static_cast<int>(untiled_.size()),
                               std::ldexp(1.0, tiles.empty() ? 0 : tiles.front().exponent)};
    }

    if (field_.tables().empty()) return;
    table_ = field_.tables().front();
    const Table& table = *table_->table();
    tableView_ = Buffer<TableView>(device, std::span(&table.view(), 1));
    view_.table = {tableView_.data(), table.store().data(), table.store().storage(),
                   table.interpolation() == Interpolation::Tricubic, table_->pose()};
}

void InlinedField::sumWavesAndTable(std::span<const Vec3d> points, Vec3d* magnetic, int lanes) const {
    if (packed_.size() > 0) simdSum(packed_, shortWaves_, points.data(), magnetic, points.size(), lanes);
    if (table_ == nullptr) return;
    const Pose& pose = table_->pose();
    std::array<Vec3d, kSimdBlockPoints> local;
    std::array<Vec3d, kSimdBlockPoints> values;
    std::ranges::transform(points, local.begin(), [&](Vec3d x) { return pose.toLocal(x); });
    const Table& table = *table_->table();
    table.reader().evaluate(table.view(), {local.data(), values.data(), points.size()}, {});
    for (std::size_t i = 0; i < points.size(); ++i)
        magnetic[i] = (packed_.size() > 0 ? magnetic[i] : Vec3d{}) + pose.rotation.toWorld(values[i]);
}

}  // namespace gyro
