"""Fills in the tables of docs/performance.md from h100.json. With --check it only reports whether they are up to date.

A table is generated if the line before it is `<!-- from h100.json: NAME -->`, where NAME is a key of TABLES.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PAGE = HERE.parents[1] / "docs" / "performance.md"
ROWS: dict[str, dict[str, Any]] = {
    f"{row['bench']} {row['variant']}": row for row in json.loads((HERE / "h100.json").read_text(encoding="utf-8"))
}

Table = Iterator[list[str]]


def number(value: float, digits: int = 3) -> str:
    """Rounds to significant digits, with an exponent only for very large and very small numbers."""
    rounded = f"{value:.{digits - 1}e}"
    mantissa, exponent = rounded.split("e")
    if -3 <= int(exponent) <= digits:
        return f"{float(rounded):,.{max(digits - 1 - int(exponent), 0)}f}"
    return f"{mantissa}e{int(exponent)}"


def rate(name: str, digits: int = 3) -> str:
    return number(ROWS[name]["rate"], digits)


def milliseconds(name: str) -> str:
    return number(1e3 * ROWS[name]["seconds"])


def share(name: str) -> str:
    return f"{ROWS[name]['rate'] / ROWS[name]['ceiling']:.0%}"


def field() -> Table:
    yield ["Variant", "ms a pass", "Of the ceiling", "Error"]
    placements = ["shared", "literal", "texture", "readonly", "global", "split", "constant"]
    for variant, label in {
        "tensor": "`tensor`, which `auto` picks",
        **{placement: f"`{placement}`" for placement in placements},
        "1 point a thread": "`shared` with 1 point per thread, in place of 4",
        "2 points a thread": "The same with 2",
        "8 points a thread": "The same with 8",
        "imported": "Imported modes, which are not rounded, with `tensor`",
        "imported, shared": "The same with `shared`",
        "library cosine": "The library's cosine",
        "double": "Double precision",
        "textbook": "The textbook kernel, within one wavelength of the origin only",
        "1000 points": "1000 points, in a row of 100 passes",
        "paired": "[Paired modes](physics.md#paired-modes) with `paired-tensor`, which `auto` picks",
        "paired in fp32": "The same with `paired`",
    }.items():
        name = f"field {variant}"
        yield [label, milliseconds(name), share(name), number(ROWS[name]["error"], 2)]


def steps() -> Table:
    yield ["Work", "µs a step", "Particle-steps a second", "Of the cosine ceiling"]
    for variant, (label, particles) in {
        "dipole": ("10⁶ protons in a dipole", 1e6),
        "staged dipole": ("The same, staged", 1e6),
        "formula": ("The same with the dipole as a formula", 1e6),
        "few in a dipole": ("1000 protons in a dipole", 1e3),
        "128 modes": ("10⁶ protons among 128 modes", 1e6),
        "1024 modes": ("1000 protons among 1024 modes", 1e3),
    }.items():
        name = f"steps {variant}"
        seconds = ROWS[name]["seconds"]
        yield [label, number(1e6 * seconds), number(particles / seconds), share(name) if ROWS[name]["ceiling"] else ""]


def read_paths() -> Table:
    yield ["Read path", "In order, GB/s", "At random"]
    for path in ["bytes", "words", "ldg8", "ldg16", "memcpy", "lanes", "texture", "textures", "texture2d"]:
        names = [f"table chunks {path} {order}" for order in ["in order", "at random"]]
        yield [f"`{path}`", *(f"{rate(name)} ({share(name)})" for name in names)]


def table_steps() -> Table:
    yield ["10⁷ particles all over a table of 3 GiB", "Boris steps a second", "With `sort`"]
    for variant, label in {"chunk-fp16": "`chunk-fp16`", "fp32": "`fp32`", "fp32 cubic": "`fp32`, tricubic"}.items():
        yield [label, rate(f"table boris {variant}"), rate(f"table boris {variant} sorted")]


def chains() -> Table:
    yield ["Link", "One CPU thread", "One GPU thread", "16 cores", "The full GPU"]
    for link, label in {
        "multiply": "Multiplication",
        "local multiply": "The same with its limbs in local memory",
        "binary inverse": "Binary inverse",
        "uniform inverse": "The same with one number for all threads",
        "power inverse": "Inverse by a power",
        "affine add": "Affine sum",
        "jacobian add": "Jacobian sum",
        "local jacobian": "The same with its limbs in local memory",
    }.items():
        names = [f"modmul {link}, {place}" for place in ["1 cpu thread", "1 gpu thread", "all cores", "full gpu"]]
        yield [label, *(rate(name, 2) if name in ROWS else "" for name in names)]
    yield ["Multiplication by GMP's `mpn_mul_n` and `mpn_tdiv_qr`", rate("modmul multiply, gmp", 2), "", "", ""]


def emission() -> Table:
    strategies = ["atomic", "suspend", "cache", "tapes", "count", "balanced", "auto"]
    yield ["Scene", "Secondaries per primary", *(f"`{strategy}`" for strategy in strategies)]
    for scene, each in {"sparse": "0.02", "dense": "32", "skewed": "0.5, and 60,000 for one in 1024"}.items():
        yield [scene.title(), each, *(milliseconds(f"emission {scene} {strategy}") for strategy in strategies)]


def flow() -> Table:
    yield ["Grid", "Million cells a second", "Of the ceiling"]
    for variant, label in {
        "fp32 256x256x256": "256³, fp32",
        "fp32 250x250x250": "250³, fp32",
        "fp16 256x256x256": "256³, fp16",
        "fp16 250x250x250": "250³, fp16",
        "cavity 256x256x256": "256³, the cavity with its six walls",
        "tunnel 384x160x160": "The preset `tunnel`",
        "mhd 256x256x256": "256³, Orszag–Tang with its field",
    }.items():
        yield [label, rate(f"flow {variant}", 4), share(f"flow {variant}")]


TABLES: dict[str, Callable[[], Table]] = {
    table.__name__: table for table in [field, steps, read_paths, table_steps, chains, emission, flow]
}


def markdown(marked: re.Match[str]) -> str:
    header, *rows = TABLES[marked["name"]]()
    lines = [f"| {' | '.join(cells)} |\n" for cells in [header, *rows]]
    return marked["marker"] + lines[0] + "|---" * len(header) + "|\n" + "".join(lines[1:])


def main() -> None:
    page = PAGE.read_text(encoding="utf-8")
    filled = re.sub(r"(?P<marker><!-- from h100\.json: (?P<name>\w+) -->\n)(\|.*\n)*", markdown, page)
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(filled, encoding="utf-8")
    elif filled != page:
        sys.exit(f"The tables of {PAGE} differ from the recording. Run {__file__} to fill them in.")


if __name__ == "__main__":
    main()
