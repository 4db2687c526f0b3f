import copy
import functools
import json
import numbers
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from . import _arguments, _core
from ._core import InputError
from ._messages import reworded_errors, warn


def presets() -> list[str]:
    """The names of the scenes that come with gyrolume."""
    return _core.presets()


@functools.cache
def _folder_of_arrays() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="gyrolume-arrays-")


def arrays_folder() -> str:
    return _folder_of_arrays().name


class _ArrayFile:
    """An array that stands for a file. The file lasts as long as any scene holds this."""

    def __init__(self, key: str, value: object) -> None:
        array = np.asarray(value) if isinstance(value, np.ndarray) else _arguments.finite_array(key, value)
        for column in array.dtype.names or [None]:
            _arguments.finite_array(key, array if column is None else array[column])
        folder = tempfile.mkdtemp(dir=arrays_folder())
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.path = Path(folder, f"{key}.npy")
        np.save(self.path, array)


def _toml_of(key: str, value: object) -> str:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, (str, os.PathLike, bool)):
        return json.dumps(value if isinstance(value, bool) else _arguments.text(key, os.fspath(value)), ensure_ascii=False)
    if isinstance(value, numbers.Real):
        return str(value) if isinstance(value, int) else repr(float(value))
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(_toml_of(key, item) for item in value)}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(_entry_of(f'{key}.{name}', name, item) for name, item in value.items())}}}"
    raise InputError(f"{key}: {value!r} is not a number, a text, a flag, a list or a dictionary.")


def _entry_of(key: str, name: object, value: object) -> str:
    return f"{_toml_of(key, _arguments.text('a key', name))} = {_toml_of(key, value)}"


def _without_arrays(key: str, value: Any, arrays: dict[str, object]) -> Any:
    """Moves each array that stands for a file into `arrays`, and leaves out what is None."""
    if isinstance(value, (list, tuple)):
        return [_without_arrays(f"{key}{i}.", item, arrays) for i, item in enumerate(value)]
    if not isinstance(value, Mapping):
        return value
    kept = {}
    for name, item in value.items():
        if isinstance(item, np.ndarray) and str(name).split(".")[-1] == "file":
            arrays[f"{key}{name}"] = item
        elif item is not None:
            kept[name] = _without_arrays(f"{key}{name}.", item, arrays)
    return kept


class Scene:
    """An experiment: a preset or a scene file, with keys changed at will.

    `scene[key] = value` takes any key of a scene file, such as "region.0.material". The value is a number in SI
    units, text with a unit, or a list of those; None takes the key out. A `file` key also takes a NumPy array.
    Keys that contradict each other are refused when the scene is used.
    """

    def __init__(self, preset_or_file: _arguments.PathLike | None = None) -> None:
        """With no argument, the scene is empty."""
        self._text = _core.SceneText("", "the scene", Path.cwd())
        if preset_or_file is not None:
            self._text = _core.SceneText.of(str(_arguments.path("preset_or_file", preset_or_file)))
        self._overrides: list[tuple[str, str | _ArrayFile]] = []
        self._draft = self._text.draft([])

    @classmethod
    def from_dict(cls, tables: Mapping[str, Any]) -> "Scene":
        """A scene from nested dictionaries, laid out as a scene file is."""
        if not isinstance(tables, Mapping):
            raise InputError(f"tables: {tables!r} is not a dictionary.")
        arrays: dict[str, object] = {}
        lines = [_entry_of(name, name, value) for name, value in _without_arrays("", tables, arrays).items()]
        scene = cls()
        scene._text = _core.SceneText("\n".join(lines), "the dictionary", Path.cwd())
        scene._draft = scene._text.draft([])
        for key, array in arrays.items():
            scene[key] = array
        return scene

    def __getitem__(self, key: str) -> Any:
        """The key's value in SI units, or None where the program will choose it."""
        return self._draft.get(_arguments.text("key", key))

    def __setitem__(self, key: str, value: object) -> None:
        if "=" in _arguments.text("key", key):
            raise InputError(f"key: {key!r} is not a key.")
        entry = (key, self._stored(key, value))
        # The last of the same key makes way, so that a loop of edits does not pile them up.
        overrides = [*self._overrides, entry]
        for i in reversed(range(len(self._overrides))):
            if "" in (entry[1], overrides[i][1]) or overrides[i][0].endswith(".type"):
                break
            if overrides[i][0] == key:
                overrides[i] = overrides.pop()
                break
        with reworded_errors():
            self._draft = self._text.draft(self._settings_of(overrides))
        self._overrides = overrides

    def copy(self) -> "Scene":
        """A scene that can be changed apart from this one."""
        return copy.copy(self)

    def __deepcopy__(self, memo: object) -> "Scene":
        return self.copy()

    def save(self, file: _arguments.PathLike) -> None:
        """Writes a scene file. Each array is saved beside it."""
        file = _arguments.path("file", file)
        saved = self.copy()
        for key, value in self._overrides:
            if isinstance(value, _ArrayFile) and self[key] == str(value.path):
                saved[key] = shutil.copyfile(value.path, file.with_name(f"{file.stem}.{key}.npy"))
        saved._finished().save(file)

    def _stored(self, key: str, value: object) -> str | _ArrayFile:
        if value is None:
            return ""
        if not key.endswith(".type") and self._draft.is_path(key):
            if isinstance(value, (str, os.PathLike)):
                return f'"{_arguments.path(key, value).absolute()}"'
            return _ArrayFile(key, value)
        if isinstance(value, str):
            return _arguments.text(key, value) if value.strip() else '""'
        return _toml_of(key, value)

    @staticmethod
    def _settings_of(overrides: list[tuple[str, str | _ArrayFile]]) -> list[str]:
        return [f"{key}={value if isinstance(value, str) else value.path}" for key, value in overrides]

    def _finished(self) -> _core.Settings:
        with reworded_errors():
            settings, warnings = self._text.finish(self._settings_of(self._overrides))
        warn(warnings)
        return settings


def scene_of(scene: "Scene | _arguments.PathLike") -> Scene:
    """A copy of a scene, or the one that a name stands for."""
    return scene.copy() if isinstance(scene, Scene) else Scene(_arguments.path("scene", scene))
