#!/usr/bin/env python3
"""Checks the includes under a source folder against its layers.txt.

usage: check_layers.py FOLDER

Every file must be in a layer, and may include only its own layer and earlier ones. Modules must not
include each other, directly or through others. A module is a header and the source file of the same
name. Each fault is printed on a line of its own, and makes the exit code 1.
"""

import graphlib
import itertools
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)

# Each file and the files that it includes, as paths from the source folder.
Includes = dict[Path, list[Path]]


def read_layers(root: Path) -> list[Path]:
    lines = (root / "layers.txt").read_text().splitlines()
    return [Path(line) for line in lines if line and not line.startswith("#")]


def read_includes(root: Path) -> Includes:
    """Leaves out includes of anything that is not under `root`, such as system headers."""
    files = {path.relative_to(root) for path in root.rglob("*.[ch]pp")}
    includes: Includes = {}
    for file in sorted(files):
        includes[file] = []
        for name in INCLUDE.findall((root / file).read_text()):
            # A compiler looks beside the file first.
            places = (Path(os.path.normpath(file.parent / name)), Path(name))
            includes[file] += [place for place in places if place in files][:1]
    return includes


def find_layer_faults(includes: Includes, layers: list[Path]) -> Iterator[str]:
    ranks = {
        file: rank
        for file in includes
        for rank, layer in enumerate(layers)
        if file.is_relative_to(layer)
    }
    for file, headers in includes.items():
        if file not in ranks:
            yield f"{file} is in no layer of layers.txt"
            continue
        for header in headers:
            if ranks.get(header, 0) > ranks[file]:
                yield f"upward include: {file} includes {header}, of a later layer"


def find_cycles(includes: Includes) -> Iterator[str]:
    uses: dict[Path, set[Path]] = {}
    for file, headers in includes.items():
        module = file.with_suffix("")
        uses.setdefault(module, set()).update({h.with_suffix("") for h in headers} - {module})
    while True:
        try:
            graphlib.TopologicalSorter({key: sorted(uses[key]) for key in uses}).prepare()
            return
        except graphlib.CycleError as error:
            cycle: list[Path] = error.args[1][::-1]
        yield "include cycle: " + " -> ".join(map(str, cycle))
        # Without these edges, the next round finds another cycle, if there is one.
        for module, used in itertools.pairwise(cycle):
            uses[module].remove(used)


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    root = Path(sys.argv[1])
    includes = read_includes(root)
    faults = [*find_layer_faults(includes, read_layers(root)), *find_cycles(includes)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
