"""Pictures and the window come from the gyrolume program, so that the interpreter never loads a graphics driver."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import _arguments
from ._core import InputError
from ._messages import warn
from ._scene import Scene, scene_of

_PROGRAM = Path(__file__).parent / "bin" / "gyrolume"
_WARNING = "gyrolume: warning: "


class Picture(bytes):
    """A PNG file's bytes, which a notebook shows."""

    def _repr_png_(self) -> bytes:
        return bytes(self)

    def __repr__(self) -> str:
        return f"<a PNG picture of {len(self):,} bytes>"


def main() -> None:
    os.execv(_PROGRAM, [str(_PROGRAM), *sys.argv[1:]])


@contextlib.contextmanager
def _saved(scene: Scene | _arguments.PathLike) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="gyrolume-") as folder:
        file = Path(folder, "scene.toml")
        scene_of(scene).save(file)
        yield file


def _run(*arguments: object) -> None:
    done = subprocess.run([_PROGRAM, *map(str, arguments)], capture_output=True, text=True, errors="replace", check=False)
    lines = done.stderr.splitlines()
    warn(line.removeprefix(_WARNING) for line in lines if line.startswith(_WARNING))
    if done.returncode != 0:
        message = lines[-1].removeprefix("gyrolume: ") if lines else f"gyrolume ended with status {done.returncode}."
        raise (InputError if done.returncode == 2 else RuntimeError)(message)


def picture(
    scene: Scene | _arguments.PathLike,
    file: _arguments.PathLike | None = None,
    size: tuple[int, int] = (960, 540),
    backend: str = "auto",
) -> Picture:
    """Runs the scene and draws its end, as `gyrolume render` does. It needs no display. `file` gets a copy."""
    if not isinstance(size, (tuple, list)) or len(size) != 2:
        raise InputError(f"size: {size!r} is not a width and a height.")
    width, height = (_arguments.whole_number("size", side, 16, 16384) for side in size)
    copy = None if file is None else _arguments.path("file", file)
    with _saved(scene) as saved:
        out = saved.with_name("picture.png")
        _run("render", saved, "--size", f"{width}x{height}", "--backend", _arguments.text("backend", backend), "--out", out)
        if copy is not None:
            shutil.copyfile(out, copy)
        return Picture(out.read_bytes())


def show(scene: Scene | _arguments.PathLike, backend: str = "auto") -> None:
    """Opens the window on the scene, at its full size, and waits until it is closed."""
    with _saved(scene) as saved:
        _run(saved, "--backend", _arguments.text("backend", backend))
