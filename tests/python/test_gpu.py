import gc
import importlib
import importlib.util
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from support import Case, scene_with

import gyrolume as gl

LIBRARIES = [importlib.import_module(name) for name in ("cupy", "torch") if importlib.util.find_spec(name)]
if not LIBRARIES:
    raise unittest.SkipTest("There is no CuPy and no PyTorch.")
try:
    gl.Simulation("gyration", backend="cuda")
except gl.InputError as error:
    raise unittest.SkipTest(f"There is no GPU: {error}") from None


class SharedOnTheGpu(Case):
    def test_arrays_follow_the_run_and_outlive_it(self):
        for library in LIBRARIES:
            with self.subTest(library.__name__):
                sim = gl.Simulation("gyration", backend="cuda")
                x = library.from_dlpack(sim.positions())
                self.assertIn("cuda", str(x.device).lower())
                start = x[:, 0].tolist()
                sim.step(5)
                seen = sim.particles["x"].tolist()
                self.assertNotEqual(seen, start)
                self.assertEqual(x[:, 0].tolist(), seen)

                sim["particles.count"] = 7
                sim.step(3)
                self.assertEqual(tuple(library.from_dlpack(sim.momenta()).shape), (7, 3))
                del sim
                gc.collect()
                gl.Simulation("gyration", backend="cuda").step(9)  # It would be given any memory that was freed.
                self.assertEqual(x[:, 0].tolist(), seen)

    def test_runs_that_share_the_constant_memory_do_not_disturb_each_other(self):
        def ending(seed):
            settings = {"particles.count": 500, "field.turbulence.modes": 256, "field.turbulence.placement": "constant"}
            sim = gl.Simulation(scene_with("turbulence", {"seed": seed, **settings}), backend="cuda")
            sim.step(200)
            return sim.particles

        with ThreadPoolExecutor(4) as threads:
            np.testing.assert_array_equal(list(threads.map(ending, range(4))), list(map(ending, range(4))))
