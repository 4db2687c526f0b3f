import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _core
from ._core import InputError
from ._messages import progress, warn
from ._scene import Scene, scene_of

_MOST_COMBINATIONS = 100_000


def _values_of(key: str, values: object) -> list[object]:
    listed = [] if isinstance(values, str) or not isinstance(values, Iterable) else values
    found = list(itertools.islice(listed, _MOST_COMBINATIONS + 1))
    if not found:
        raise InputError(f"vary: {key} needs a list of values, and has {values!r}.")
    return found


def sweep(
    scene: Scene | _arguments.PathLike,
    vary: Mapping[str, Iterable[object]],
    realisations: int = 1,
    backend: str = "auto",
    threads: int | None = None,
) -> dict[str, NDArray[Any]]:
    """Runs the scene for every combination of the values in `vary`, as `gyrolume sweep` does.

    It returns the columns of sweep.csv, with a row for each combination and source. Each varied key is a column
    of its own name, in SI units.
    """
    base = scene_of(scene)
    if not isinstance(vary, Mapping):
        raise InputError(f"vary: {vary!r} is not a dictionary of keys and their values.")
    lists = [_values_of(key, values) for key, values in vary.items()]
    if math.prod(map(len, lists)) > _MOST_COMBINATIONS:
        raise InputError(f"vary: a sweep has at most {_MOST_COMBINATIONS:,} combinations.")
    realisations = _arguments.whole_number("realisations", realisations, 1, 100_000)
    scenes = []
    for combination in itertools.product(*lists):
        scenes.append(base.copy())
        for key, value in zip(vary, combination):
            scenes[-1][key] = value
    settings = [each._finished() for each in scenes]
    with progress() as show:
        found = _core.sweep(settings, realisations, *_arguments.device(backend, threads), show)

    rows = []
    for index, source, figures, warnings in found:
        varied = {key: scenes[index][key] for key in vary}
        warn(f"{varied}: {warning}" for warning in warnings)
        rows.append({**varied, "source": source, **dict(figures)})
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: np.array([row.get(name, math.nan) for row in rows]) for name in names}
