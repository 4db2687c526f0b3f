import os
import shutil
import subprocess
import unittest

import numpy as np
from support import PROGRAM, Case, scene_with

import gyrolume as gl

try:
    import openpmd_api as io
except ImportError:
    raise unittest.SkipTest("There is no openPMD-api for Python.") from None

ELECTRON_MC = 9.1093837015e-31 * 299792458
EVERYTHING = {
    "particles.count": 60,
    "run.snapshots": 3,
    "source.0.name": "slow ions/α",
    "source.0.species": "proton",
    "source.0.count": 5,
    "dose.0.cells": "4,3,2",
}


def series_in(folder):
    """Every record in SI units, by iteration and path."""
    series = io.Series(str(folder / "snapshots/data_%T.h5"), io.Access.read_only)
    found = {}
    for index, iteration in series.iterations.items():
        records = dict(iteration.meshes.items())
        for name, species in iteration.particles.items():
            records |= {f"{name}/{key}": record for key, record in species.items()}
        found[index] = {"time": iteration.time * iteration.time_unit_SI}
        for path, record in records.items():
            for axis, component in record.items():
                values = component.load_chunk()
                series.flush()
                found[index][path if record.scalar else f"{path}/{axis}"] = values * component.unit_SI
    return found


def write_field(file, name, field, labels, places, order="C"):
    """In gauss on a grid in centimetres, with each component at its own place in a cell."""
    series = io.Series(str(file), io.Access.create)
    mesh = series.iterations[7].meshes[name]
    spacing, corner, cells = dict(x=1.0, y=2.0, z=0.5), dict(x=-3.0, y=1.0, z=0.0), dict(x=8, y=6, z=7)
    listed = labels if order == "C" else labels[::-1]
    mesh.data_order = order
    mesh.axis_labels = list(listed)
    mesh.grid_spacing = [spacing[a] for a in listed]
    mesh.grid_global_offset = [corner[a] for a in listed]
    mesh.set_attribute("gridUnitSI", 0.01)
    for i, axis in enumerate("xyz"):
        place = dict(zip("xyz", places[i]))
        grids = np.meshgrid(*[corner[a] + spacing[a] * (np.arange(cells[a]) + place[a]) for a in labels], indexing="ij")
        at = {"x": 0, "y": 0, "z": 0} | {a: grid / 100 for a, grid in zip(labels, grids)}
        values = np.ascontiguousarray(field(**at)[i] * 1e4, "f4")
        mesh[axis].position = [place[a] for a in listed]
        mesh[axis].unit_SI = 1e-4
        mesh[axis].reset_dataset(io.Dataset(values.dtype, values.shape))
        mesh[axis].store_chunk(values)
        series.flush()
    series.close()


class Snapshots(Case):
    def test_the_last_holds_the_results(self):
        out = self.simulate("xray-foil", EVERYTHING, "out")
        series = series_in(out)
        self.assertEqual(list(series), [54, 107, 160])
        particles = np.load(out / "particles.npy")
        flying = particles[(particles["status"] == 0) & (particles["source"] == 0)]
        self.assertGreater(len(flying), 0)
        last = series[160]
        np.testing.assert_array_equal(last["electrons/id"], flying["id"])
        np.testing.assert_array_equal(last["electrons/position/y"], flying["y"])
        np.testing.assert_allclose(last["electrons/momentum/x"], flying["ux"] * ELECTRON_MC, rtol=1e-14)
        np.testing.assert_allclose(last["slow_ions___/mass"], 1.67262192369e-27)
        np.testing.assert_array_equal(last["dose_0"], np.load(out / "dose-0.npy"))
        self.assertEqual(last["time"], flying["t"][0])

    def test_a_flow_is_in_si_units(self):
        settings = {"flow.cells": "12,10,8", "flow.reynolds": 10, "flow.duration": 0.5, "flow.speed": 3, "run.snapshots": 2}
        out = self.simulate("cavity", settings, "out")
        last = list(series_in(out).values())[-1]
        np.testing.assert_allclose(last["velocity/y"].T, 3 * np.load(out / "velocity.npy")[..., 1], rtol=1e-6)

    def test_ranks_and_a_run_in_pieces_write_the_same_series(self):
        flow = {"flow.cells": "12,10,9", "flow.reynolds": 10, "flow.duration": 0.5, "flow.tracers": 0, "run.snapshots": 2}
        has_mpi = shutil.which("mpirun") and "with MPI" in self.succeed(PROGRAM, "info")
        for preset, settings in (("xray-foil", EVERYTHING), ("cavity", flow)):
            whole = series_in(self.simulate(preset, settings, preset))
            sim = gl.Simulation(scene_with(preset, settings))
            sim.step(60)
            sim.save(self.folder / "pieces", force=True)
            sim.run()
            sim.save(self.folder / "pieces", force=True)
            np.testing.assert_equal(series_in(self.folder / "pieces"), whole)
            if has_mpi:
                np.testing.assert_equal(series_in(self.simulate(preset, settings, preset + "3", "mpirun", "-n", 3)), whole)

    def test_an_edit_of_the_step_overwrites_none(self):
        sim = gl.Simulation(scene_with("gyration", {"run.steps": 10, "run.snapshots": 10, "run.duration": 10e-9}))
        sim.step(6)
        sim["run.steps"] = 5
        sim.run()
        sim.save(self.folder / "edited")
        times = [each["time"] for _, each in sorted(series_in(self.folder / "edited").items())]
        np.testing.assert_allclose(times, np.array([1, 2, 3, 4, 5, 6, 8, 10]) * 1e-9)

    def test_a_new_run_replaces_the_old_series_and_no_other_file(self):
        for count in (5, 2):
            sim = gl.Simulation(scene_with("gyration", {"run.snapshots": count, "run.steps": 500}))
            sim.run()
            sim.save(self.folder, force=True)
            (self.folder / "snapshots/notes.txt").touch()
        self.assertEqual(sorted(os.listdir(self.folder / "snapshots")), ["data_250.h5", "data_500.h5", "notes.txt"])


class Inputs(Case):
    def test_staggered_fields_in_other_units_come_out_right(self):
        def linear(x, y, z):
            return [0.1 + x + 2 * y + 0 * z, 3 * z - y + x, 2 * x + z + 0 * y]

        faces = [(0, 0.5, 0.5), (0.5, 0, 0.5), (0.5, 0.5, 0)]
        edges = [(0.5, 0, 0), (0, 0.5, 0), (0, 0, 0.5)]
        points = np.random.default_rng(1).uniform([-0.02, 0.02, 0.005], [0.04, 0.11, 0.03], (50, 3))
        for number, (name, labels, places, order) in enumerate(
            [("B", "zyx", faces, "C"), ("E", "xyz", edges, "C"), ("B", "zxy", edges, "F"), ("B", "zx", faces, "C")]
        ):
            with self.subTest(name, labels=labels):
                file = self.folder / f"field{number}.h5"
                write_field(file, name, linear, labels, places, order)
                part = {"type": "table", "file": file, "quantity": name.lower()}
                found = gl.Simulation(gl.Scene.from_dict({"field": {"part": [part]}})).field(points, electric=name == "E")
                x, y, z = points.T
                np.testing.assert_allclose(found.T, linear(x, y if "y" in labels else 0 * y, z), atol=1e-7)

    def test_starts_are_those_of_one_real_particle(self):
        series = io.Series(str(self.folder / "pic.h5"), io.Access.create)
        weights = np.array([1e3, 4e3])
        records = {
            "position": (np.array([0.25, 0.5]), 1e-6),
            "positionOffset": (np.array([3, 7], "i4"), 1e-6),
            "momentum": (np.array([0.1, 2]) * weights, ELECTRON_MC),
            "weighting": (weights, 1),
        }
        for name in ("e", "ions"):
            for key, (values, unit) in records.items():
                record = series.iterations[0].particles[name][key]
                record.set_attribute("macroWeighted", int(key in ("momentum", "weighting")))
                record.set_attribute("weightingPower", 1.0)
                for axis in [io.Record_Component.SCALAR] if key == "weighting" else "xz":
                    record[axis].reset_dataset(io.Dataset(values.dtype, values.shape))
                    record[axis].store_chunk(values)
                    record[axis].unit_SI = unit
        series.close()
        scene = scene_with(None, {"particles.file": self.folder / "pic.h5"})
        with self.assertRaisesRegex(gl.InputError, "pic.h5.*e, ions.*file_species"):
            gl.Simulation(scene)
        scene["particles.file_species"] = "e"
        with self.assertWarnsRegex(RuntimeWarning, "unequal weights"):
            starts = gl.Simulation(scene).particles
        np.testing.assert_allclose([starts["z"], starts["y"], starts["ux"]], [[3.25e-6, 7.5e-6], [0, 0], [0.1, 2]])

    def test_a_wrong_file_is_refused_with_the_cause(self):
        write_field(self.folder / "good.h5", "E", lambda x, y, z: [x, y, z], "xyz", [(0, 0, 0)] * 3)
        (self.folder / "cut.h5").write_bytes((self.folder / "good.h5").read_bytes()[:3000])
        for name, cause in (("good.h5", "no mesh .B., only E"), ("cut.h5", "damaged")):
            with self.assertRaisesRegex(gl.InputError, f"{name}.*{cause}"):
                gl.Simulation(scene_with(None, {"field.table.file": self.folder / name}))
        command = [PROGRAM, "simulate", "gyration", "--set", f"field.table.file={self.folder / 'cut.h5'}", "--out", "out"]
        refusal = subprocess.run(command, capture_output=True, text=True, cwd=self.folder).stderr
        self.assertRegex(refusal.splitlines()[-1], "^gyrolume: .*cut.h5.*damaged")
        self.assertNotIn("HDF5-DIAG", refusal)
