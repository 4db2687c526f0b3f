#include <fmt/ranges.h>

#include "sim/base/error.hpp"
#include "sim/io/numbers.hpp"
#include "sim/io/openpmd.hpp"
#include "sim/io/openpmd/library.hpp"

namespace gyro {
namespace {

/// Hands `use` the file's last iteration.
template <typename Use>
auto fromLastIteration(const std::filesystem::path& file, Words& warnings, const Use& use) {
    openForReading(file);
    const auto lock = lockHdf5();
    try {
        pmd::Series series(file.string(), pmd::Access::READ_ONLY, kPmdOptions);
        if (series.iterations.empty()) throw InputError("it holds no iteration.");
        auto& [index, iteration] = *series.iterations.rbegin();
        if (series.iterations.size() > 1)
            warnings.push_back(fmt::format("{} holds {} iterations, and the last is used: {}.",
                                           file.filename().string(), series.iterations.size(), index));
        iteration.open();
        return use(iteration);
    } catch (const InputError&) {
        throw;
    } catch (const std::exception& failure) {
        throw InputError("it is not an openPMD file, or is damaged: {}",
                         replaceAll(std::string(trim(failure.what())), "\n", " "));
    }
}

/// `name` may be empty if there is only one.
auto& itemCalled(auto& items, const std::string& name, std::string_view noun) {
    if (name.empty() && items.size() == 1) return items.begin()->second;
    if (items.contains(name)) return items.at(name);
    Words names;
    for (const auto& [own, item] : items) names.push_back(own);
    if (names.empty()) throw InputError("it holds no {}.", noun);
    if (name.empty()) throw InputError("it holds {}. Choose one with file_species.", fmt::join(names, ", "));
    throw InputError("it has no {} {}, only {}.", noun, inQuotes(name), fmt::join(names, ", "));
}

std::vector<double> valuesOf(pmd::RecordComponent& component) {
    double count = 1;
    for (const std::uint64_t side : component.getExtent()) count *= static_cast<double>(side);
    if (count == 0 || component.empty()) return {};
    if (count * 64 > static_cast<double>(platform::availableMemory()))
        throw InputError("its {:.3g} values for each component do not fit in memory.", count);
    const auto chunk = component.loadChunkVariant();
    component.seriesFlush();
    std::vector<double> values(static_cast<std::size_t>(count));
    std::visit(
        [&, unit = component.unitSI()]<typename Stored>(const std::shared_ptr<Stored>& stored) {
            if constexpr (!std::is_arithmetic_v<Stored>) {
                throw InputError("its values are not real numbers.");
            } else {
                for (std::size_t i = 0; i < values.size(); ++i)
                    values[i] = static_cast<double>(stored.get()[i]) * unit;
            }
        },
        chunk);
    return values;
}

/// A mesh's attributes list its axes from the slowest to the fastest, or in Fortran's order the other way.
template <typename T>
std::vector<T> slowestFirst(const pmd::Mesh& mesh, std::vector<T> list) {
    if (list.size() != mesh.axisLabels().size())
        throw InputError("its mesh's attributes disagree on the number of axes.");
    if (mesh.dataOrder() == pmd::Mesh::DataOrder::F) std::ranges::reverse(list);
    return list;
}

std::vector<int> axesOf(const pmd::Mesh& mesh) {
    std::vector<int> axes;
    for (const std::string& label : slowestFirst(mesh, mesh.axisLabels())) {
        const auto axis = static_cast<int>(std::ranges::find(kPmdAxes, label) - kPmdAxes.begin());
        if (mesh.geometry() != pmd::Mesh::Geometry::cartesian || axis == 3 ||
            std::ranges::count(axes, axis) > 0)
            throw InputError("its mesh is {}, along {}, and a table must be cartesian, along x, y or z.",
                             mesh.geometryString(), fmt::join(mesh.axisLabels(), ", "));
        axes.push_back(axis);
    }
    return axes;
}

/// `absent` stands for each axis that the mesh lacks.
Vec3d byAxis(const std::vector<int>& axes, const auto& values, double absent) {
    if (values.size() != axes.size())
        throw InputError("its mesh's data and attributes disagree on the number of axes.");
    Vec3d vector{absent, absent, absent};
    for (std::size_t i = 0; i < axes.size(); ++i) vector[axes[i]] = static_cast<double>(values[i]);
    return vector;
}

std::vector<double> withZFastest(const std::vector<double>& values, const std::vector<int>& axes,
                                 Int3 samples) {
    Vec3<std::size_t> strides;
    for (std::size_t stride = 1, i = axes.size(); i-- > 0;
         stride *= static_cast<std::size_t>(samples[axes[i]]))
        strides[axes[i]] = stride;
    std::vector<double> ordered(values.size());
    const auto sides = vecCast<std::size_t>(samples);
    for (std::size_t i = 0; i < ordered.size(); ++i)
        ordered[i] = values[i / sides.z / sides.y * strides.x + i / sides.z % sides.y * strides.y +
                            i % sides.z * strides.z];
    return ordered;
}

/// A record's values for one real particle. `component` is empty for a scalar. It is empty where they are
/// absent.
std::vector<double> perParticle(pmd::ParticleSpecies& species, const std::string& name,
                                const std::string& component, const std::vector<double>& weights) {
    if (!species.contains(name) || (!component.empty() && !species[name].contains(component))) return {};
    pmd::Record& record = species[name];
    std::vector<double> values =
        valuesOf(record[component.empty() ? pmd::RecordComponent::SCALAR : component]);
    const auto numberOf = [&](const char* key) {
        return record.containsAttribute(key) ? record.getAttribute(key).get<double>() : 0;
    };
    const double power = numberOf("macroWeighted") * numberOf("weightingPower");
    for (std::size_t i = 0; power != 0 && i < std::min(values.size(), weights.size()); ++i)
        values[i] /= std::pow(weights[i], power);
    return values;
}

}  // namespace

bool hasOpenPmd() {
    return true;
}

OpenPmdField openOpenPmdField(const std::filesystem::path& file, const std::string& name) {
    OpenPmdField field;
    std::vector<int> axes;
    fromLastIteration(file, field.warnings, [&](pmd::Iteration& iteration) {
        pmd::Mesh& mesh = itemCalled(iteration.meshes, name, "mesh");
        axes = axesOf(mesh);
        const Vec3d metres = byAxis(axes, slowestFirst(mesh, mesh.gridUnitSIPerDimension()), 1);
        field.corner = scaled(byAxis(axes, slowestFirst(mesh, mesh.gridGlobalOffset()), 0), metres);
        field.spacing = scaled(byAxis(axes, slowestFirst(mesh, mesh.gridSpacing<double>()), 1), metres);
        std::ranges::copy_n(mesh.unitDimension().begin(), 4, field.unit.begin());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (!mesh.contains(kPmdAxes[axis])) continue;
            const pmd::MeshRecordComponent& component = mesh[kPmdAxes[axis]];
            const Vec3d samples = byAxis(axes, component.getExtent(), 1);
            if (std::max({samples.x, samples.y, samples.z}) > 1e6)
                throw InputError("its mesh has more than a million samples along an axis.");
            // openPMD-api writes a single zero where a program has set no position.
            const std::vector<double> place = component.position<double>();
            field.components[axis] = {
                vecCast<int>(samples),
                place == std::vector{0.0} ? Vec3d{} : byAxis(axes, slowestFirst(mesh, place), 0)};
        }
    });
    field.read = [=, components = field.components](int axis) {
        Words repeated;
        const auto own = static_cast<std::size_t>(axis);
        return fromLastIteration(file, repeated, [&](pmd::Iteration& iteration) {
            return withZFastest(valuesOf(iteration.meshes.at(name).at(kPmdAxes.at(own))), axes,
                                components.at(own).samples);
        });
    };
    return field;
}

OpenPmdSpecies readOpenPmdSpecies(const std::filesystem::path& file, const std::string& name) {
    OpenPmdSpecies found;
    fromLastIteration(file, found.warnings, [&](pmd::Iteration& iteration) {
        pmd::ParticleSpecies& species = itemCalled(iteration.particles, name, "species");
        const std::vector<double> weights = perParticle(species, "weighting", "", {});
        if (!species.contains("position") || !species.contains("momentum"))
            throw InputError("its particles need a position and a momentum.");
        for (const auto& [record, vectors] : {std::pair("position", &found.positions),
                                              {"positionOffset", &found.positions},
                                              {"momentum", &found.momenta}}) {
            for (int axis = 0; const char* component : kPmdAxes) {
                const std::vector<double> values = perParticle(species, record, component, weights);
                if (found.positions.empty())
                    found.positions = found.momenta = std::vector<Vec3d>(values.size());
                if (!values.empty() && values.size() != vectors->size())
                    throw InputError("its records differ in their number of particles.");
                for (std::size_t i = 0; i < values.size(); ++i) (*vectors)[i][axis] += values[i];
                ++axis;
            }
        }
        for (const auto& [record, first] : {std::pair("mass", &found.mass), {"charge", &found.charge}}) {
            if (const std::vector<double> values = perParticle(species, record, "", weights); !values.empty())
                *first = values.front();
        }
        if (std::ranges::adjacent_find(weights, std::not_equal_to()) != weights.end())
            found.warnings.push_back(file.filename().string() +
                                     " has particles of unequal weights, and each counts as one here.");
    });
    return found;
}

}  // namespace gyro
