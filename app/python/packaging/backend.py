"""The build backend for pip: scikit-build-core, with the compiler and the libraries that ./run would set up."""

import contextlib
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from scikit_build_core import build
from scikit_build_core.build import build_sdist, get_requires_for_build_sdist

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_sdist"]


@contextlib.contextmanager
def _set_up() -> Iterator[list[str]]:
    """Gives CMake's options, with the environment's tools on the path."""
    has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
    version = "" if has_headers else f"{sys.version_info.major}.{sys.version_info.minor}"
    script = 'set -euo pipefail; root=$PWD; source cmake/setup.sh; gyro_print_options "$0"'
    tools, *options = subprocess.run(["bash", "-c", script, version], stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    with mock.patch.dict(os.environ, PATH=tools + os.environ["PATH"]):
        yield options


def build_wheel(wheel_directory: str, config_settings: dict[str, Any] | None = None, metadata_directory: str | None = None) -> str:
    with _set_up() as options:
        name: str = build.build_wheel(wheel_directory, {"cmake.args": options, **(config_settings or {})}, metadata_directory)
    return name
