"""Checks what a script passes in. Each complaint names its argument."""

import numbers
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import InputError

PathLike = str | os.PathLike[str]


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        raise InputError(f"{name}: {value!r} is not a whole number from {low} to {high}.")
    return int(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise InputError(f"{name}: {value!r} is not text.")
    return value


def path(name: str, value: object) -> Path:
    if not isinstance(value, (str, os.PathLike)) or not os.fspath(value):
        raise InputError(f"{name}: {value!r} is not a path.")
    return Path(text(name, os.fspath(value)))


def device(backend: object, threads: object) -> tuple[str, int]:
    return text("backend", backend), 0 if threads is None else whole_number("threads", threads, 1, 4096)


def finite_array(name: str, value: object) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: it is not an array of numbers: {error}") from None
    if array.dtype.kind not in "fiu":
        raise InputError(f"{name}: it holds {array.dtype}, and must hold real numbers.")
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise InputError(f"{name}: its value at {place} is not finite.")
    return array
