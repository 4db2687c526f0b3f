#include "sim/io/openpmd.hpp"
#include "sim/io/openpmd/library.hpp"

namespace gyro {
namespace {

std::map<pmd::UnitDimension, double> dimensionOf(SiPowers powers) {
    using enum pmd::UnitDimension;
    return {{L, powers[0]}, {M, powers[1]}, {T, powers[2]}, {I, powers[3]}};
}

}  // namespace

struct OpenPmdWriter::Open {
    std::unique_lock<std::recursive_mutex> lock = lockHdf5();
    pmd::Series series;
    pmd::Iteration iteration;
    std::string name{};         ///< Of the species or the mesh that is being filled.
    std::uint64_t written = 0;  ///< Its particles or rows so far.
};

OpenPmdWriter::OpenPmdWriter(const std::filesystem::path& pattern, std::uint64_t iteration, double time,
                             double step) {
    const auto lock = lockHdf5();
    pmd::Series series(pattern.string(), pmd::Access::CREATE, kPmdOptions);
    series.setOpenPMD("1.1.0");
    series.setSoftware("gyrolume", GYRO_VERSION);
    open_ = std::make_unique<Open>(Open{.series = series, .iteration = series.iterations[iteration]});
    open_->iteration.setTime(time).setDt(step).setTimeUnitSI(1);
}

OpenPmdWriter::~OpenPmdWriter() = default;

void OpenPmdWriter::beginSpecies(const std::string& name, std::size_t count, double mass, double charge) {
    open_->name = name;
    open_->written = 0;
    pmd::ParticleSpecies& species = open_->iteration.particles[name];
    const auto declare = [&](const char* key, bool isVector, SiPowers powers, double weightingPower,
                             std::optional<double> constant) {
        pmd::Record& record = species[key];
        const pmd::Datatype type =
            key == std::string_view("id") ? pmd::determineDatatype<std::uint64_t>() : pmd::Datatype::DOUBLE;
        for (std::size_t axis = 0; axis < (isVector ? 3U : 1U); ++axis) {
            pmd::RecordComponent& component =
                record[isVector ? kPmdAxes.at(axis) : pmd::RecordComponent::SCALAR];
            component.resetDataset({type, {count}});
            if (constant && count > 0) component.makeConstant(*constant);
            component.setUnitSI(1);
        }
        record.setUnitDimension(dimensionOf(powers));
        record.setAttribute("macroWeighted", std::uint32_t{0});
        record.setAttribute("weightingPower", weightingPower);
    };
    declare("position", true, {1, 0, 0, 0}, 0, std::nullopt);
    declare("positionOffset", true, {1, 0, 0, 0}, 0, 0);
    declare("momentum", true, {1, 1, -1, 0}, 1, std::nullopt);
    declare("id", false, {}, 0, std::nullopt);
    declare("mass", false, {0, 1, 0, 0}, 1, mass);
    declare("charge", false, {0, 0, 1, 1}, 1, charge);
    declare("weighting", false, {}, 1, 1);
}

void OpenPmdWriter::append(std::span<const Particle> particles) {
    if (particles.empty()) return;
    pmd::ParticleSpecies& species = open_->iteration.particles[open_->name];
    const auto put = [&](pmd::RecordComponent& component, const auto& pick) {
        std::vector<decltype(pick(particles.front()))> values(particles.size());
        std::ranges::transform(particles, values.begin(), pick);
        component.storeChunk(values, {open_->written}, {values.size()});
        open_->series.flush();
    };
    for (int axis = 0; const char* label : kPmdAxes) {
        put(species["position"][label], [&](const Particle& particle) { return particle.position[axis]; });
        put(species["momentum"][label], [&](const Particle& particle) { return particle.momentum[axis]; });
        ++axis;
    }
    put(species["id"][pmd::RecordComponent::SCALAR], [](const Particle& particle) { return particle.id; });
    open_->written += particles.size();
}

void OpenPmdWriter::beginMesh(const std::string& name, const Grid& grid, bool isVector, SiPowers powers,
                              double unit) {
    open_->name = name;
    open_->written = 0;
    const auto ordered = [&]<typename T>(const T& x, const T& y, const T& z) {
        return grid.xFastest ? std::vector<T>{z, y, x} : std::vector<T>{x, y, z};
    };
    pmd::Mesh& mesh = open_->iteration.meshes[name];
    mesh.setAxisLabels(ordered(std::string("x"), std::string("y"), std::string("z")));
    mesh.setGridSpacing(ordered(grid.spacing.x, grid.spacing.y, grid.spacing.z));
    mesh.setGridGlobalOffset(ordered(grid.corner.x, grid.corner.y, grid.corner.z));
    mesh.setUnitDimension(dimensionOf(powers));
    const auto cells = vecCast<std::uint64_t>(grid.cells);
    for (std::size_t axis = 0; axis < (isVector ? 3U : 1U); ++axis) {
        pmd::MeshRecordComponent& component =
            mesh[isVector ? kPmdAxes.at(axis) : pmd::RecordComponent::SCALAR];
        // The flow, whose x runs fastest, has only the digits of floats.
        component.resetDataset({grid.xFastest ? pmd::Datatype::FLOAT : pmd::Datatype::DOUBLE,
                                ordered(cells.x, cells.y, cells.z)});
        component.setPosition(std::vector{0.5, 0.5, 0.5});
        component.setUnitSI(unit);
    }
}

void OpenPmdWriter::append(std::span<const double> rows) {
    pmd::Mesh& mesh = open_->iteration.meshes[open_->name];
    const std::size_t components = mesh.scalar() ? 1 : 3;
    std::uint64_t count = 0;
    for (std::size_t axis = 0; axis < components; ++axis) {
        pmd::MeshRecordComponent& component =
            mesh[mesh.scalar() ? pmd::RecordComponent::SCALAR : kPmdAxes.at(axis)];
        const pmd::Extent whole = component.getExtent();
        count = rows.size() / components / whole[2];
        const auto put = [&]<typename Stored>(std::vector<Stored> values) {
            for (std::size_t i = 0; i < values.size(); ++i)
                values[i] = static_cast<Stored>(rows[components * i + axis]);
            component.storeChunk(values, {open_->written / whole[1], open_->written % whole[1], 0},
                                 {1, count, whole[2]});
            open_->series.flush();
        };
        if (component.getDatatype() == pmd::Datatype::FLOAT) {
            put(std::vector<float>(rows.size() / components));
        } else {
            put(std::vector<double>(rows.size() / components));
        }
    }
    open_->written += count;
}

void OpenPmdWriter::close() {
    open_->iteration.close();
    open_->series.close();
}

}  // namespace gyro
