import ast
import csv
import json
import shutil
import tempfile
import threading
import weakref
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core
from ._core import InputError
from ._messages import progress, reworded_errors, warn
from ._scene import Scene, arrays_folder, scene_of

_PARTICLE = np.dtype(ast.literal_eval(_core.particle_columns))


def _column_of(cells: list[str]) -> NDArray[Any]:
    try:
        return np.array(cells, dtype=float)
    except ValueError:
        return np.array(cells)


def _table_in(file: Path) -> dict[str, NDArray[Any]]:
    with file.open(newline="", encoding="utf-8") as lines:
        names, *rows = csv.reader(lines)
    return {name: _column_of([row[i] for row in rows]) for i, name in enumerate(names)}


class Simulation:
    """A scene in motion. It gives the results of `gyrolume simulate`, to the bit.

    `sim[key] = value` edits it as it runs. As in the window, the particles fly on unless the key is one of their start.
    """

    def __init__(self, scene: Scene | _arguments.PathLike, backend: str = "auto", threads: int | None = None) -> None:
        """`backend` is "auto", "cuda" or "cpu". The CPU takes every core unless `threads` is given."""
        self._scene = scene_of(scene)
        self._lock = threading.Lock()
        self._warned: set[str] = set()
        folder = tempfile.mkdtemp(prefix="gyrolume-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        settings = self._scene._finished()
        with progress() as show:
            self._run = _core.Run(settings, *_arguments.device(backend, threads), folder, arrays_folder(), show)
        self._warn(self._run.warnings())

    def step(self, count: int = 1) -> None:
        """Takes `count` steps, past the scene's duration too. After Ctrl-C it can go on."""
        count = _arguments.whole_number("count", count, 0, 10**15)
        with self._lock, progress() as show:
            self._run.step(count, show)

    def run(self) -> None:
        """Takes the steps that are left of the scene's duration, and gives the run's warnings."""
        with self._lock, progress() as show:
            self._run.step(None, show)
        self._warn(self.summary["warnings"])

    def __getitem__(self, key: str) -> Any:
        return self._scene[key]

    def __setitem__(self, key: str, value: object) -> None:
        self.edit({key: value})

    def edit(self, changes: dict[str, object]) -> None:
        """Changes several keys at once. If that is refused, nothing has changed."""
        if not isinstance(changes, dict):
            raise InputError(f"changes: {changes!r} is not a dictionary.")
        with self._lock:
            scene = self._scene.copy()
            for key, value in changes.items():
                scene[key] = value
            settings = scene._finished()
            with progress() as show:
                self._run.edit(settings, show)
            self._scene = scene
            self._warn(self._run.warnings())

    @property
    def scene(self) -> Scene:
        """A copy of its scene, with all edits so far."""
        return self._scene.copy()

    @property
    def time(self) -> float:
        """As in summary.json: in seconds, or for a flow alone in the units of its results."""
        with self._lock:
            return self._run.time()

    @property
    def particles(self) -> NDArray[np.void]:
        """A copy of all particles, with the columns of particles.npy."""
        with self._lock:
            return np.frombuffer(self._run.particles(), dtype=_PARTICLE)

    @property
    def summary(self) -> dict[str, Any]:
        """What summary.json would hold now."""
        with self._lock, reworded_errors():
            summary: dict[str, Any] = json.loads(self._run.summary())
        return summary

    def positions(self, source: int = 0) -> Any:
        """One source's positions where they lie, on the GPU too, of shape (n, 3).

        Hand it to `from_dlpack` of NumPy, CuPy or PyTorch. It changes with each step, until an edit changes the
        number of particles. After that, or once the simulation is gone, it keeps its last values.
        """
        return self._column(source, "particles.x")

    def momenta(self, source: int = 0) -> Any:
        """The same for u = γv/c. A photon's is in a unit of its own, so take that from `particles`."""
        return self._column(source, "particles.u")

    def field(self, points: ArrayLike, electric: bool = False) -> NDArray[np.float64]:
        """B in tesla, or E in V/m, at the present time. `points` has the shape (..., 3), and so has the result."""
        array = _arguments.finite_array("points", points)
        if array.shape[-1:] != (3,):
            raise InputError(f"points: its shape is {array.shape}, and must be (n, 3).")
        with self._lock, reworded_errors():
            values = self._run.field(np.ascontiguousarray(array, dtype=np.float64).reshape(-1, 3))
        return np.frombuffer(values).reshape(-1, 2, 3)[:, 1 if electric else 0].reshape(array.shape).copy()

    def save(self, out: _arguments.PathLike, force: bool = False) -> None:
        """Writes what `gyrolume simulate` writes. Only `force` replaces earlier results."""
        out = _arguments.path("out", out)
        with self._lock, reworded_errors():
            notes = self._run.save(out, bool(force))
        warn(notes)

    def results(self) -> dict[str, Any]:
        """The arrays and tables that `save` would write, by their names: "diffusion", "image-0", "velocity", ...

        A table is a dictionary of its columns.
        """
        with tempfile.TemporaryDirectory(prefix="gyrolume-") as folder:
            self.save(folder)
            found: dict[str, Any] = {file.stem: np.load(file) for file in sorted(Path(folder).glob("*.npy"))}
            return found | {file.stem: _table_in(file) for file in sorted(Path(folder).glob("*.csv"))}

    def _column(self, source: int, name: str) -> Any:
        source = _arguments.whole_number("source", source, 0, 10**6)
        with self._lock:
            return self._run.column(source, name)

    def _warn(self, messages: list[str]) -> None:
        fresh = [message for message in messages if message not in self._warned]
        self._warned.update(fresh)
        warn(fresh)
