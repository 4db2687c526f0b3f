import os
import sys

from support import SOURCE, Case

JOB = """
import gyrolume as gl
sim = gl.Simulation("xray-foil", backend="cpu")
sim.edit({"particles.count": 50, "run.snapshots": 2})
sim.run()
sim.save("out")
print(open("/proc/self/maps").read())
"""


class Package(Case):
    def test_an_installed_one_uses_its_own_libraries(self):
        for component in ("gyrolume", "python"):
            self.succeed(os.environ["CMAKE"], "--install", os.environ["BUILD"], "--component", component, "--prefix", "gyrolume")
        environment = {**os.environ, "PYTHONPATH": str(self.folder)}
        loaded = self.succeed(sys.executable, "-c", JOB, env=environment)
        for library in ("libopenPMD", "libstdc++", "libxrl"):
            self.assertIn(f"{self.folder}/gyrolume/lib/python/gyrolume-{library}", loaded)
        self.assertNotIn(str(SOURCE / "build"), loaded)
        self.assertEqual(len(os.listdir(self.folder / "out/snapshots")), 2)
        self.assertIn("Back ends", self.succeed(sys.executable, "-m", "gyrolume", "info", env=environment))
