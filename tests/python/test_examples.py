import importlib.util
import re
import sys
import unittest

from support import SOURCE, Case


@unittest.skipUnless(all(map(importlib.util.find_spec, ("scipy", "matplotlib"))), "There is no SciPy or Matplotlib.")
class Examples(Case):
    def figures_of(self, name, size):
        said = self.succeed(sys.executable, SOURCE / f"assets/examples/{name}.py", size)
        self.assertTrue((self.folder / f"{name}.png").exists())
        return [float(number) for number in re.findall(r"-?\d+\.?\d*", said)]

    def test_diffusion_grows_between_bohms_rate_and_its_square(self):
        self.assertTrue(0.7 < self.figures_of("diffusion", 150)[0] < 2)

    def test_the_lens_narrows_its_beam_of_3_mm_tenfold(self):
        self.assertLess(self.figures_of("lens", 100)[1], 0.3)

    def test_the_strongest_fluorescence_is_coppers(self):
        self.assertAlmostEqual(self.figures_of("fluorescence", 20000)[0], 8.04, delta=0.05)
