"""The X-ray spectrum of a contact: gold on nickel on brass. Usage: fluorescence.py [PHOTONS]"""

import sys

import matplotlib.pyplot as plt

import gyrolume as gl

scene = gl.Scene("xrf")
scene["particles.count"] = int(sys.argv[1]) if len(sys.argv) > 1 else 500_000
scene["particles.recycle"] = False

sim = gl.Simulation(scene)
sim.run()
spectrum = sim.results()["energies-0"]
kev, counts = (spectrum["low_ev"] + spectrum["high_ev"]) / 2e3, spectrum["count"]
print(f"The strongest line is at {kev[counts.argmax()]:.2f} keV.")

plt.semilogy(kev, counts)
for line, energy in {"Ni Kα": 7.48, "Cu Kα": 8.05, "Zn Kα": 8.64, "Au Lα": 9.71, "Au Lβ": 11.44}.items():
    plt.text(energy, 1.3 * counts[abs(kev - energy) < 0.1].max(), line, rotation=90, ha="center")
plt.axis((5, 14, counts.max() / 1e3, counts.max() * 5))
plt.xlabel("Energy (keV)")
plt.ylabel("Photons in each channel")
plt.savefig("fluorescence.png")
print("The plot is in fluorescence.png.")
