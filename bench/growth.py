#!/usr/bin/env python3
"""Show how time and memory grow with the grid: each kind of program on a small input and on a large one.

Needs gcc and numpy. With --huge it also counts the asteroids of a volume that has more than 2^32 of them.
"""
import argparse
import io
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import numpy as np
from compare import HERE, cached, compiled, generated, program, run
from gen import corridor, emit

FLAT = "read rows, cols; grid rows by cols { air: '.', rock: '#' }; "
EACH_PART = " for p in components of rock)"
HUGE_SIDE = 2050


class Kind(NamedTuple):
    title: str
    pattern: str
    text: str


FOUNDING = [("asteroids", 100), ("cheese", 100), ("warming", 10)]
KINDS = [
    Kind("erosion with a threshold", "block",
         "melt: erode rock to air when neighbors(air) >= 2 until stable; print melt.rounds"),
    Kind("the same, until a count", "block",
         "melt: erode rock to air when neighbors(air) >= 2 until count(rock) < 9; print melt.rounds"),
    Kind("erosion from a growing flood", "sponge",
         "def out = flood air from border; "
         "melt: erode rock to air when neighbors(out) >= 2 until stable; print melt.rounds"),
    Kind("one cell a round along a corridor", "corridor",
         "outside rock; fill: erode air to rock when neighbors(rock) >= 3 until stable; print fill.rounds"),
    Kind("area and perimeter of specks", "specks", "print sum(count(p) * perimeter(p)" + EACH_PART),
    Kind("the cells touching each speck", "specks", "print sum(count(touching(p) and air)" + EACH_PART),
    Kind("a sum of fields over nested rings", "rings",
         "print max(sum(if touching(p) then count(p) else 0" + EACH_PART + ")"),
    Kind("a write for each speck", "specks", "for p in rock { step { p -> air } }; print count(rock)"),
    Kind("a short search from each speck", "specks",
         "print sum((distance from p to peek(p, 0, -2) otherwise 0) for p in rock)"),
]


def pattern(name: str, side: int) -> np.ndarray:
    rows, columns = np.ogrid[:side, :side]
    depth = np.minimum(np.minimum(rows, columns), np.minimum(side - 1 - rows, side - 1 - columns))
    return {
        "block": lambda: depth > 0,
        "sponge": lambda: (depth > 0) & (np.random.default_rng(1).random((side, side)) > 0.2),
        "corridor": lambda: ~corridor(side),
        "specks": lambda: (rows % 3 == 1) & (columns % 3 == 0) & (columns + 2 < side),
        "rings": lambda: depth % 2 == 0,
    }[name]()


def patterned(name: str, side: int) -> Path:
    def make(out: Path) -> None:
        with io.TextIOWrapper(out.open("wb")) as file, redirect_stdout(file):
            emit(f"{side} {side}", pattern(name, side), ".", "#")
    return cached(f"{name}_{side}", [Path(__file__), HERE / "gen.py"], make)


def compare(title: str, command: list[str | Path], small: Path, large: Path) -> None:
    before, after = (min(run(command, data)[0]["process"] for _ in range(3)) for data in (small, large))
    print(f"{title:36} {before.wall * 1e3:8.1f} ms {before.mib:4.0f} MiB {after.wall * 1e3:8.1f} ms {after.mib:4.0f} MiB"
          f" {after.wall / before.wall:7.1f} times", flush=True)


def count_huge(gridlang: str) -> None:
    """On a chequered volume every rock is an asteroid. Its 8.6 GB of text go through a pipe."""
    rows = [b"*." * (HUGE_SIDE // 2) + b"\n", b".*" * (HUGE_SIDE // 2) + b"\n"]
    two_slices = (rows[0] + rows[1]) * (HUGE_SIDE // 2) + (rows[1] + rows[0]) * (HUGE_SIDE // 2)
    command: list[str | Path] = [compiled("measure"), gridlang, "run", program("asteroids")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdin
        process.stdin.write(b"%d\n" % HUGE_SIDE)
        process.stdin.writelines([two_slices] * (HUGE_SIDE // 2))
        answer, report = process.communicate()
    if answer != b"%d\n" % (HUGE_SIDE**3 // 2):
        sys.exit(f"wrong answer {answer!r}: {report.decode()}")
    _, wall, _, kib = report.split()
    print(f"{int(answer)} asteroids in {HUGE_SIDE**3} cells: {float(wall):.1f} s, {int(kib) / 1024:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gridlang", help="the release binary")
    parser.add_argument("--huge", action="store_true", help="needs 2 GiB of memory")
    args = parser.parse_args()

    print("The judge's largest size, and ten times that along each axis:")
    for name, side in FOUNDING:
        compare(name, [args.gridlang, "run", program(name)], generated(f"{name}_{side}"), generated(f"{name}_{10 * side}"))
    print("1000 by 1000, and nine times the cells:")
    for kind in KINDS:
        command: list[str | Path] = [args.gridlang, "run", "-e", FLAT + kind.text]
        compare(kind.title, command, patterned(kind.pattern, 1000), patterned(kind.pattern, 3000))
    if args.huge:
        count_huge(args.gridlang)


if __name__ == "__main__":
    main()
