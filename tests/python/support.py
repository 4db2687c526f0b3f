import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import gyrolume as gl

PROGRAM = Path(gl.__file__).parent / "bin" / "gyrolume"
SOURCE = Path(__file__).resolve().parents[2]


def scene_with(base, settings):
    scene = gl.Scene(base)
    for key, value in settings.items():
        scene[key] = value
    return scene


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="tëst ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        warnings.simplefilter("ignore", RuntimeWarning)

    def succeed(self, *command, **options):
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=self.folder, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def simulate(self, base, settings, out, *launcher):
        flags = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
        self.succeed(*launcher, PROGRAM, "simulate", base, *flags, "--out", out)
        return self.folder / out
