#!/usr/bin/python3
"""Checks that includes point one way, and that no folder has grown too large."""

import collections
import posixpath
import re
import subprocess
import sys

# Each part, and the parts that it may include: all of them earlier rows. A file belongs to the
# longest folder that matches, so "lib" is the files directly in it. Anything may include the public
# headers.
MAY_INCLUDE: dict[str, str] = {
    "lib/base": "",
    "simd/isa": "lib/base",
    "lib/vi": "lib/base",
    "lib/rdp": "lib/base simd/isa lib/vi",
    "lib/rsp": "lib/base simd/isa",
    "lib/gbi": "lib/base lib/rdp lib/rsp",
    "lib/s2dex": "lib/base lib/rdp lib/rsp lib/gbi",
    "lib/f3d": "lib/base lib/rdp lib/rsp lib/gbi simd/isa",
    "lib/scale": "lib/base lib/vi lib/rdp",
    "ref": "lib/base lib/vi lib/rdp",
    "simd/rsp": "lib/base lib/rsp simd/isa",
    "simd/geometry": "lib/base lib/rdp lib/rsp lib/f3d simd/isa",
    "simd": "lib/base lib/vi lib/rdp simd/isa simd/rsp simd/geometry",
    "lib": "lib/base lib/vi lib/rdp lib/rsp lib/gbi lib/s2dex lib/f3d lib/scale ref simd/rsp"
    " simd/geometry simd",
    "lib/capture": "lib/base lib/rdp lib",
    "lib/scene": "lib/base lib/rdp lib",
    "tools/common": "",
    "tools/generator": "",
    "tools/cli": "tools/common tools/generator",
    "tools": "tools/common",
    "bench": "tools/common tools/generator",
}
MAY_INCLUDE["tests"] = " ".join(part for part in MAY_INCLUDE if part != "bench")

FOLDER_FILES_MAX = 22
INCLUDE = re.compile(r'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)


def part_of(path: str) -> str:
    return max((part for part in MAY_INCLUDE if path.startswith(part + "/")), key=len)


def table_faults() -> list[str]:
    order = list(MAY_INCLUDE)
    return [
        f"the table lets {part} include {other}, which is no earlier row"
        for index, part in enumerate(order)
        for other in MAY_INCLUDE[part].split()
        if other not in order[:index]
    ]


def include_faults(path: str, sources: set[str]) -> list[str]:
    with open(path, encoding="utf-8") as file:
        names = INCLUDE.findall(file.read())
    faults = []
    part = part_of(path)
    for name in names:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        target = beside if beside in sources else name
        if target in sources and part_of(target) not in [part, *MAY_INCLUDE[part].split()]:
            faults.append(f"{path} includes {target}, but {part} may not include {part_of(target)}")
    return faults


def main() -> int:
    listing = subprocess.check_output(["git", "ls-files", "*.c", "*.h", "*.cc"], text=True)
    sources = set(listing.splitlines())
    faults = table_faults()
    for path in sorted(sources):
        faults += include_faults(path, sources)
    for folder, count in collections.Counter(map(posixpath.dirname, sources)).items():
        if count > FOLDER_FILES_MAX:
            faults.append(f"{folder} has {count} source files; the most is {FOLDER_FILES_MAX}")
    print("\n".join(faults) or f"The includes of {len(sources)} files point one way.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
