"""Usage: bundle.py PATCHELF MODULE PACKAGE. Makes an installed package independent of the checkout.

An interpreter may already hold the system's C++ runtime, zlib or OpenSSL, in versions too old for the libraries that
the module was linked to. So the module gets copies of its own under other names. auditwheel does the same, but
never for the C++ runtime.
"""

import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

SYSTEM = ("/lib", "/usr/lib")


def libraries_of(binary: Path) -> dict[str, Path]:
    """All that it loads from outside the system's folders, by the name under which it asks for them."""
    listing = subprocess.run(["ldd", binary], capture_output=True, text=True, check=True).stdout
    found = re.findall(r"(\S+) => (/.*) \(0x", listing)
    return {name: Path(place) for name, place in found if not place.startswith(SYSTEM)}


def weaken_unique_symbols(binary: Path) -> None:
    """The loader would merge these with the ones of the system's C++ runtime, whatever the libraries are called."""
    dynamic_symbols, unique, weak = 11, 10, 2
    image = bytearray(binary.read_bytes())
    (headers,) = struct.unpack_from("<Q", image, 0x28)
    header_size, count = struct.unpack_from("<HH", image, 0x3A)
    for header in range(headers, headers + count * header_size, header_size):
        kind, start, size, stride = struct.unpack_from("<4xI16xQQ16xQ", image, header)
        for binding in range(start + 4, start + size, stride) if kind == dynamic_symbols else []:
            if image[binding] >> 4 == unique:
                image[binding] = weak << 4 | image[binding] & 15
    binary.write_bytes(image)


def bundle_module(patchelf: str, module: Path, package: Path) -> None:
    libraries = libraries_of(module)
    renames = [word for name in libraries for word in ("--replace-needed", name, f"gyrolume-{name}")]
    (package / "lib/python").mkdir(parents=True, exist_ok=True)
    copies = [(module, package / module.name, "$ORIGIN/lib/python")]
    copies += [(place, package / "lib/python" / f"gyrolume-{name}", "$ORIGIN") for name, place in libraries.items()]
    for original, copy, search_path in copies:
        shutil.copyfile(original, copy)
        weaken_unique_symbols(copy)
        for change in filter(None, (["--set-soname", copy.name], ["--set-rpath", search_path], renames)):
            subprocess.run([patchelf, *change, copy], check=True)


def drop_links(patchelf: str, folder: Path) -> None:
    """A wheel would hold each link as a whole copy. Each library keeps only the name that the loader asks for."""
    for link in [file for file in folder.glob("*") if file.is_symlink()]:
        link.unlink()
    for file in list(folder.glob("lib*")):
        name = subprocess.run([patchelf, "--print-soname", file], capture_output=True, text=True, check=True).stdout.strip()
        file.rename(file.with_name(name or file.name))


if __name__ == "__main__":
    bundle_module(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    drop_links(sys.argv[1], Path(sys.argv[3], "lib/gyrolume"))
