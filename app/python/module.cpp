// The compiled half of the Python module. gyrolume/__init__.py says what users call.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "app/python/scripted_run.hpp"
#include "sim/diagnostics/particle_files.hpp"
#include "sim/run/results.hpp"
#include "sim/run/scene_figures.hpp"
#include "sim/run/sweep.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

namespace nb = nanobind;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

nb::object toPython(const Parameter& parameter, const Value& value) {
    const auto listOf = [&](Vec3d vector) {
        nb::list components;
        for (int axis = 0; axis < parameter.components; ++axis) components.append(vector[axis]);
        return components;
    };
    if (parameter.kind == Kind::Choice && !isAbsent(value)) return nb::cast(formatValue(parameter, value));
    return std::visit(
        [&]<typename Held>(const Held& held) -> nb::object {
            if constexpr (std::is_same_v<Held, std::monostate>) {
                return nb::none();
            } else if constexpr (std::is_same_v<Held, Vec3d>) {
                return listOf(held);
            } else if constexpr (std::is_same_v<Held, std::vector<Vec3d>>) {
                nb::list points;
                for (const Vec3d point : held) points.append(listOf(point));
                return points;
            } else {
                return nb::cast(held);
            }
        },
        value);
}

std::unique_ptr<Device> deviceCalled(const std::string& backend, int threads) {
    for (const Backend each : {Backend::Auto, Backend::Cuda, Backend::Cpu}) {
        if (nameOf(each) == backend) return openDevice(each, threads);
    }
    throw InputError("backend: {} is not auto, cuda or cpu.", inQuotes(backend));
}

/// Runs long `work` without the GIL. Now and then its watcher takes that back, to answer Ctrl-C and to call
/// `progress`. What either of those raises stops the work, and is raised here.
void runWatched(const nb::callable& progress, const std::function<void(const ScriptedRun::Watcher&)>& work) {
    std::exception_ptr raised;
    try {
        const nb::gil_scoped_release released;
        work([&](double done) {
            const nb::gil_scoped_acquire acquired;
            try {
                if (PyErr_CheckSignals() != 0) throw nb::python_error();
                progress(done);
            } catch (const nb::python_error&) {
                raised = std::current_exception();
            }
            return raised != nullptr;
        });
    } catch (const Interrupted&) {
        if (!raised) throw;
    }
    if (raised) std::rethrow_exception(raised);
}

/// Lets `watcher` follow and stop the reading or baking of a table, for as long as the result lives.
std::shared_ptr<void> watchTables(Device& device, const ScriptedRun::Watcher& watcher) {
    device.setProgressSink([&watcher](std::string_view /*task*/, double done) {
        if (watcher(done)) throw Interrupted();
    });
    return {nullptr, [&device](void* /*nothing*/) { device.setProgressSink({}); }};
}

/// A column where it lies. The array keeps the memory and its device alive, whatever becomes of the run.
nb::ndarray<nb::array_api, double> shareColumn(ScriptedRun& run, std::int64_t source,
                                               const std::string& name) {
    const Sources& sources = run.simulation().sources();
    if (source < 0 || source >= std::ssize(sources))
        throw InputError("source: there is no source {}. The scene has {}, counted from 0.", source,
                         sources.size());
    ParticleStore& store = sources[static_cast<std::size_t>(source)]->store();
    using Holder = std::pair<std::shared_ptr<Device>, Column<Vec3d>>;
    auto* holder = new Holder(run.device(), store.column<Vec3d>(name, Lifetime::State));
    const nb::capsule owner(holder, [](void* held) noexcept { delete static_cast<Holder*>(held); });
    run.device()->finish();
    const int place =
        run.device()->backend() == Backend::Cuda ? nb::device::cuda::value : nb::device::cpu::value;
    return {holder->second.data(),  {store.count(), 3}, owner, {}, nb::dtype<double>(), place,
            run.device()->ordinal()};
}

nb::bytearray particleRowsOf(ScriptedRun& run) {
    std::string rows;
    {
        const nb::gil_scoped_release released;
        for (const std::shared_ptr<const Particles>& source : run.simulation().sources())
            rows += presentRowsOf(run.simulation(), *source, 0, source->count());
    }
    return nb::bytearray(rows.data(), rows.size());
}

using Points = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

/// B and E at each point.
nb::bytearray fieldAt(ScriptedRun& run, const Points& points) {
    std::vector<FieldValue> values;
    {
        const nb::gil_scoped_release released;
        const Simulation& simulation = run.simulation();
        simulation.field().waitUntilReady();
        values = simulation.field().probeBoth(
            {reinterpret_cast<const Vec3d*>(points.data()), points.shape(0)}, simulation.fieldTime());
    }
    return nb::bytearray(values.data(), std::span(values).size_bytes());
}

/// The scene's place in the sweep, the source, the named figures, and the warnings.
using SweepRow = std::tuple<std::size_t, std::size_t, std::vector<std::pair<std::string, double>>, Words>;

std::vector<SweepRow> sweepRowsOf(const std::vector<Scene>& scenes, int realisations,
                                  const std::string& backend, int threads, const nb::callable& progress) {
    std::vector<SweepRow> rows;
    const auto take = [&](std::size_t index, const std::vector<SweepPoint>& points) {
        for (std::size_t source = 0; const SweepPoint& point : points) {
            std::vector<std::pair<std::string, double>> figures{{"d", point.diffusion.mean},
                                                                {"d_error", point.error},
                                                                {"d_parallel", point.diffusion.parallel},
                                                                {"d_perpendicular", point.diffusion.across},
                                                                {"d_parallel_error", point.parallelError},
                                                                {"d_perpendicular_error", point.acrossError}};
            for (std::size_t i = 0; const std::string& name : SceneFigures::namesOf(scenes[index]))
                figures.emplace_back(name, point.figures.at(i++));
            rows.emplace_back(index, source++, figures, point.warnings);
        }
    };
    for (const Scene& scene : scenes) requireSweepable(scene, "scene");
    runWatched(progress, [&](const ScriptedRun::Watcher& watcher) {
        Stopwatch sinceLook;
        const auto report = [&](double done) {
            if (sinceLook.seconds() < 0.05) return;
            sinceLook.lap();
            if (watcher(done)) throw Interrupted();
        };
        const std::unique_ptr<Device> device = deviceCalled(backend, threads);
        const std::shared_ptr<void> watching = watchTables(*device, watcher);
        sweepScenes(*device, scenes, realisations, report, take);
    });
    return rows;
}

void bindScenes(nb::module_& module) {
    module.def("presets", [] {
        Words names;
        for (const Preset& preset : presets()) names.push_back(preset.name);
        return names;
    });
    nb::class_<Scene>(module, "Settings")
        .def("get",
             [](const Scene& scene, const std::string& key) {
                 const Parameter parameter = parameterFor(key, scene);
                 return toPython(parameter, parameter.get(scene));
             })
        .def("is_path", [](const Scene& scene,
                           const std::string& key) { return parameterFor(key, scene).kind == Kind::Path; })
        .def("save", &saveScene);
    nb::class_<SceneText>(module, "SceneText")
        .def(nb::init<std::string, std::string, std::filesystem::path>())
        .def_static("of", &sceneTextOf)
        .def("draft",
             [](const SceneText& text, const Words& overrides) { return draftScene(text, overrides); })
        .def("finish", [](const SceneText& text, const Words& overrides) {
            const LoadedScene loaded = parseScene(text.text, text.source, text.folder, overrides);
            return std::pair(loaded.scene, loaded.warnings);
        });
}

void bindRuns(nb::module_& module) {
    nb::class_<ScriptedRun>(module, "Run")
        .def("__init__",
             [](ScriptedRun* self, const Scene& scene, const std::string& backend, int threads,
                const std::filesystem::path& folder, const std::filesystem::path& arrays,
                const nb::callable& progress) {
                 runWatched(progress, [&](const ScriptedRun::Watcher& watcher) {
                     const std::shared_ptr<Device> device = deviceCalled(backend, threads);
                     const std::shared_ptr<void> watching = watchTables(*device, watcher);
                     new (self) ScriptedRun(device, scene, folder, arrays);
                 });
             })
        .def(
            "step",
            [](ScriptedRun& run, std::optional<std::int64_t> count, const nb::callable& progress) {
                runWatched(progress, [&](const ScriptedRun::Watcher& watcher) { run.step(count, watcher); });
            },
            nb::arg("count").none(), nb::arg("progress"))
        .def("edit",
             [](ScriptedRun& run, const Scene& scene, const nb::callable& progress) {
                 runWatched(progress, [&](const ScriptedRun::Watcher& watcher) {
                     const std::shared_ptr<void> watching = watchTables(*run.device(), watcher);
                     run.edit(scene);
                 });
             })
        .def("save", &ScriptedRun::save, WithoutGil())
        .def("summary", &ScriptedRun::summary, WithoutGil())
        .def("time", [](ScriptedRun& run) { return resultTimeOf(run.simulation()); })
        .def("warnings", [](ScriptedRun& run) { return run.simulation().scales().warnings; })
        .def("particles", &particleRowsOf)
        .def("column", &shareColumn)
        .def("field", &fieldAt);
    module.def("sweep", &sweepRowsOf);
}

}  // namespace
}  // namespace gyro

NB_MODULE(_core, module) {
    // NOLINTNEXTLINE(bugprone-throw-keyword-missing,bugprone-unused-raii): making it registers it.
    nanobind::exception<gyro::InputError>(module, "InputError", PyExc_ValueError);
    module.attr("version") = GYRO_VERSION;
    module.attr("particle_columns") = std::string(gyro::kParticleColumns);
    gyro::bindScenes(module);
    gyro::bindRuns(module);
}
