import gc
import json
import os
import signal
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from support import PROGRAM, Case, scene_with

import gyrolume as gl

SMALL = {
    "radiation-belt": {"particles.count": 200, "orbit.0.id": 3},
    "xray-foil": {"particles.count": 300, "emission.records": "true"},
    "crt": {"particles.count": 50, "field.electrodes.cells": "52,20,20", "detector.0.records": "true"},
    "cavity": {"flow.cells": "32,32,1", "flow.reynolds": 100, "flow.duration": 1, "flow.tracers": 20},
}


class SameAsTheCommand(Case):
    def test_every_file_is_equal_to_the_bit_however_the_run_is_cut(self):
        for preset, settings in SMALL.items():
            with self.subTest(preset):
                theirs = self.simulate(preset, settings, preset)
                sim = gl.Simulation(scene_with(preset, settings))
                sim.step(7)
                sim.save(self.folder / "ours", force=True)
                sim.step(11)
                sim.run()
                sim.save(self.folder / "ours", force=True)
                ours = self.folder / "ours"
                self.assertEqual(sorted(os.listdir(ours)), sorted(os.listdir(theirs)))
                for name in set(os.listdir(ours)) - {"summary.json", "secondaries.npy"}:
                    self.assertTrue((ours / name).read_bytes() == (theirs / name).read_bytes(), name)
                summary = json.loads((theirs / "summary.json").read_text())
                for key in summary.keys() - {"wall_seconds", "files"}:
                    self.assertEqual(sim.summary[key], summary[key], key)
                self.assertEqual(sim.time, summary["time"])
                np.testing.assert_array_equal(sim.particles, np.load(theirs / "particles.npy"))
                if preset == "xray-foil":
                    self.assertEqual(len(np.load(ours / "secondaries.npy")), summary["emission"]["records"])

    def test_a_sweep_gives_the_same_figures(self):
        settings = {"particles.count": 50, "field.turbulence.modes": 32}
        flags = [f"--set={key}={value}" for key, value in settings.items()]
        self.succeed(PROGRAM, "sweep", "cosmic-rays", *flags, "--vary=particles.energy=5PeV,9PeV", "--realisations=2", "--out=s")
        theirs = np.genfromtxt(self.folder / "s/sweep.csv", delimiter=",", names=True)
        ours = gl.sweep(scene_with("cosmic-rays", settings), {"particles.energy": ["5PeV", "9PeV"]}, realisations=2)
        np.testing.assert_array_equal(ours["particles.energy"], theirs["value"])
        np.testing.assert_array_equal(ours["d"], theirs["d"])

    def test_a_picture_is_a_png(self):
        try:
            picture = gl.picture("gyration", self.folder / "a.png", size=(96, 64))
        except RuntimeError as error:
            if "EGL" not in str(error):
                raise
            self.skipTest(str(error))
        self.assertEqual(picture[1:4] + picture[16:24], b"PNG\0\0\0\x60\0\0\0\x40")
        self.assertEqual((self.folder / "a.png").read_bytes(), picture)


class Scenes(Case):
    def test_keys_read_back_in_si_units(self):
        scene = gl.Scene.from_dict(
            {
                "particles": {"energy": "2 keV", "name": 'a "b" = c', "count": np.int32(3)},
                "field": {"uniform": np.array([0, 0, 1e-3]), "part": [{"bx": "a*y", "type": "formula", "constants": {"a": "1 mT"}}]},
            }
        )
        self.assertAlmostEqual(scene["particles.energy"] / 1.602176634e-16, 2)
        self.assertEqual(scene["particles.name"], 'a "b" = c')
        self.assertEqual(scene["particles.species"], "electron")
        self.assertIsNone(scene["run.duration"])
        sim = gl.Simulation(scene)
        np.testing.assert_allclose(sim.field([[0, 2, 0]]), [[2e-3, 0, 1e-3]])
        self.assertEqual(sim.field(np.zeros((2, 5, 3), "f4"), electric=True).shape, (2, 5, 3))

    def test_arrays_stand_for_files_and_are_saved_with_the_results(self):
        starts = np.array([[0.5, 0.5, 0.5, 0.1, 0, 0], [1, 1, 1, 0, 0.2, 0]])
        table = np.zeros((3, 3, 3, 3)) + [0, 0, 2e-3]
        scene = gl.Scene.from_dict({"particles": {"file": starts}, "field": {"table": {"file": table, "spacing": 1}}})
        scene["field.turbulence.file"] = [[1, 0, 0, 0, 1e-4, 0, 0]]
        scene.save(self.folder / "saved.toml")
        sim = gl.Simulation(scene)
        del scene
        np.testing.assert_allclose(sim.field([0, 0, 0]), [0, 1e-4, 2e-3], rtol=1e-4)
        np.testing.assert_array_equal(sim.particles["uy"], starts[:, 4])
        sim.run()
        sim.save(self.folder / "out")
        ended = sim.particles
        del sim
        for file in ("saved.toml", "out/scene.toml"):
            np.testing.assert_array_equal(np.load(self.simulate(file, {}, file[:3] + "2") / "particles.npy"), ended)

    def test_bad_input_names_its_argument(self):
        sim = gl.Simulation("gyration")

        def using(key, value):
            return lambda: gl.Simulation(scene_with("gyration", {key: value}))

        cases = [
            ("particles.count", using("particles.count", value)) for value in (-1, 1.5, "many", [1, 2], object(), float("nan"), 10**30)
        ]
        cases += [("field.uniform", using("field.uniform", value)) for value in ([1, 2], [0, 0, np.inf], np.ones((3, 3)), {"a": 1})]
        cases += [("particles.file", using("particles.file", value)) for value in (np.ones((2, 5)), np.full((2, 6), np.nan), [[1], [1, 2]])]
        cases += [("field.table.file", using("field.table.file", value)) for value in (np.ones((2, 2, 3)), np.ones((2, 2, 2, 3), complex))]
        cases += [("points", lambda value=value: sim.field(value)) for value in (1, [[1, 2]], [[0, 0, np.nan]], "abc", None)]
        cases += [("count", lambda value=value: sim.step(value)) for value in (-1, 1.5, "3", None)]
        cases += [
            ("particles.cont", using("particles.cont", 1)),
            ("backend", lambda: gl.Simulation("gyration", backend="gpu")),
            ("threads", lambda: gl.Simulation("gyration", threads=0)),
            ("scene", lambda: gl.Simulation(3)),
            ("source", lambda: sim.positions(4)),
            ("out", lambda: sim.save(None)),
            ("vary", lambda: gl.sweep("gyration", {"seed": 3})),
            ("size", lambda: gl.picture("gyration", size=5)),
        ]
        for number, (name, action) in enumerate(cases):
            with self.subTest(number, name=name), self.assertRaisesRegex(gl.InputError, name):
                action()
        self.assertTrue(issubclass(gl.InputError, ValueError))


class Simulations(Case):
    def test_an_edit_acts_on_the_particles_in_flight(self):
        scene = gl.Scene.from_dict({"particles": {"count": 1, "source": "beam"}, "run": {"duration": "1 us", "steps": 1000}})
        sim = gl.Simulation(scene)
        sim.step(10)
        with self.assertRaisesRegex(gl.InputError, "run.backward"):
            sim.edit({"run.radiation": True, "run.backward": True})
        self.assertFalse(sim["run.radiation"])
        turn = sim.particles[0]
        sim["field.uniform"] = [0, 0, "2 mT"]
        sim.run()
        radius = turn["ux"] * 9.1093837015e-31 * 299792458 / (1.602176634e-19 * 2e-3)
        end = sim.particles[0]
        self.assertAlmostEqual(np.hypot(end["x"] - turn["x"], end["y"] - radius) / radius, 1, places=2)
        self.assertEqual(len(sim.results()["diffusion"]["t"]), 200)
        sim.step(5)
        self.assertAlmostEqual(sim.time / 1e-6, 1.005)

    def test_an_edit_that_an_output_refuses_changes_nothing(self):
        sim = gl.Simulation(gl.Scene("gyration"))
        sim.step(30)
        before = sim.particles
        with self.assertRaisesRegex(gl.InputError, "orbit.0.id"):
            sim.edit({"particles.count": 5, "orbit.0.id": 900})
        np.testing.assert_equal(sim.particles, before)

    def test_shared_arrays_follow_the_run_and_outlive_it(self):
        sim = gl.Simulation("gyration", backend="cpu")
        x = np.from_dlpack(sim.positions())
        sim.step(5)
        seen = sim.particles["x"]
        np.testing.assert_array_equal(x[:, 0], seen)
        sim["particles.count"] = 7
        sim.step(3)
        self.assertEqual(np.from_dlpack(sim.momenta()).shape, (7, 3))
        del sim
        gc.collect()
        np.testing.assert_array_equal(x[:, 0], seen)

    def test_ctrl_c_stops_a_long_call_which_then_goes_on(self):
        scene = scene_with("radiation-belt", {"particles.count": 500})
        sim = gl.Simulation(scene)
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()  # It runs only if the GIL is free.
        with self.assertRaises(KeyboardInterrupt):
            sim.step(10**12)
        sim.step(3)
        whole = gl.Simulation(scene)
        whole.step(sim.summary["steps"])
        np.testing.assert_array_equal(sim.particles, whole.particles)

    def test_several_at_once_do_not_disturb_each_other(self):
        def ending(preset):
            sim = gl.Simulation(scene_with(preset, SMALL[preset]))
            sim.run()
            return sim.particles.tobytes(), sim.summary["emission"], sim.summary.get("flow")

        with ThreadPoolExecutor(8) as threads:
            self.assertEqual(list(threads.map(ending, [*SMALL] * 2)), list(map(ending, SMALL)) * 2)

    def test_a_thousand_leak_nothing(self):
        def held_after(count):
            for _ in range(count):
                scene = scene_with("gyration", {"field.turbulence.file": np.array([[1, 0, 0, 0, 1e-6, 0, 0]])})
                gl.Simulation(scene).step()
            del scene
            gc.collect()
            time.sleep(0.2)  # A thread stays listed for a moment after it was joined.
            counts = [len(os.listdir(f"/proc/self/{kind}")) for kind in ("fd", "task")]
            return int(Path("/proc/self/statm").read_text().split()[1]), counts, len(list(self.folder.rglob("*")))

        self.addCleanup(setattr, tempfile, "tempdir", tempfile.tempdir)
        held_after(1)
        tempfile.tempdir = str(self.folder)
        pages, *rest = held_after(100)
        later_pages, *later_rest = held_after(1000)
        self.assertEqual(later_rest, rest)
        self.assertLess(later_pages - pages, 250)  # A kilobyte for each.
