"""Finds the voltage at which an einzel lens focuses its beam on the screen. Usage: lens.py [PARTICLES]"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize_scalar

import gyrolume as gl

scene = gl.Scene("einzel-lens")
scene["particles.count"] = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
scene["particles.recycle"] = False
scene["particles.lifetime"] = None
scene["detector.0.radius"] = "3 cm"
scene["detector.0.records"] = True
spots: dict[float, float] = {}


def spot_radius(voltage: float) -> float:
    """The beam's rms radius on the screen, in millimetres."""
    scene["region.1.voltage"] = voltage
    sim = gl.Simulation(scene)
    sim.run()
    hits = sim.results()["hits-0"]
    spots[voltage] = 1e3 * float(np.sqrt(np.mean(hits["y"] ** 2 + hits["z"] ** 2)))
    return spots[voltage]


best = minimize_scalar(spot_radius, bounds=(-900, -300), options={"xatol": 2})
print(f"The spot is smallest at {best.x:.0f} V, with a radius of {best.fun:.3f} mm.")

plt.plot(sorted(spots), [spots[voltage] for voltage in sorted(spots)], "o-")
plt.xlabel("Voltage of the middle tube (V)")
plt.ylabel("Radius of the spot (mm)")
plt.savefig("lens.png")
print("The plot is in lens.png.")
