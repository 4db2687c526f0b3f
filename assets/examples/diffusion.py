"""The diffusion coefficient of cosmic rays against their rigidity. Usage: diffusion.py [PARTICLES]"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import gyrolume as gl

scene = gl.Scene("cosmic-rays")
scene["particles.count"] = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
scene["particles.radius"] = "1 kpc"  # The particles then sample many parts of the field.
scene["field.uniform"] = None
scene["field.turbulence.modes"] = 256
scene["run.duration"] = "30 kyr"

table = gl.sweep(scene, {"particles.rigidity": np.geomspace(1e16, 1e17, 5)}, realisations=2)
rigidity, d = table["particles.rigidity"] / 1e15, table["d"]
print(f"D grows as the rigidity to the power {np.polyfit(np.log(rigidity), np.log(d), 1)[0]:.2f}.")

plt.errorbar(rigidity, d, table["d_error"], fmt="o-")
plt.loglog()
plt.xlabel("Rigidity (PV)")
plt.ylabel("D (m²/s)")
plt.savefig("diffusion.png")
print("The plot is in diffusion.png.")
