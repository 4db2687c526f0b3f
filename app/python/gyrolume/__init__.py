"""A particle laboratory: charged particles in fields, in matter and in flows.

    import gyrolume as gl

    scene = gl.Scene("gyration")
    scene["particles.count"] = 1000
    sim = gl.Simulation(scene)
    sim.run()
    sim.particles["x"]

Numbers are in SI units. Bad input raises InputError, and a doubtful result gives a RuntimeWarning.
"""

from ._core import InputError
from ._core import version as __version__
from ._program import picture, show
from ._scene import Scene, presets
from ._simulation import Simulation
from ._sweep import sweep

__all__ = ["InputError", "Scene", "Simulation", "__version__", "picture", "presets", "show", "sweep"]
