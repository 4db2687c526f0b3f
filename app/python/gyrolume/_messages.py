"""Brings the program's progress, warnings and errors to a script."""

import contextlib
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ._core import InputError

_FOLDER = str(Path(__file__).parent)


def _reworded(message: str) -> str:
    """Puts the module's names for those of the command line, and a key for the file that holds its array."""
    message = re.sub(r"\S*/gyrolume-arrays-[^/]*/[^/]*/([^/ ]*)\.npy", r"\1", message)
    for flag, name in (("--set: ", ""), ("--set KEY=", "None"), ("--out ", "out "), ("add --force", "pass force=True")):
        message = message.replace(flag, name)
    return message


def warn(messages: Iterable[str]) -> None:
    """Each warning points at the script's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back is not None and frame.f_code.co_filename.startswith(_FOLDER):
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(_reworded(message), RuntimeWarning, stacklevel=level)


@contextlib.contextmanager
def reworded_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(_reworded(str(error))) from None


@contextlib.contextmanager
def progress() -> Iterator[Callable[[float], None]]:
    """Gives a function that shows the share of a call that is done, once the call has taken two seconds."""
    start = shown = time.monotonic()

    def show(done: float) -> None:
        nonlocal shown
        now = time.monotonic()
        if now > max(start + 2, shown + 0.5) and done > 0:
            shown = now
            line = f"gyrolume: {done:4.0%}, {(now - start) * (1 - done) / done:.0f} s left"
            print(f"\r{line:40}", end="", file=sys.stderr, flush=True)

    try:
        with reworded_errors():
            yield show
    finally:
        if shown != start:
            print(f"\r{'':40}\r", end="", file=sys.stderr, flush=True)
