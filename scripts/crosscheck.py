#!/usr/bin/env python3
"""Compares gridlang's components, floods, erosion and distances with scipy.ndimage, in one to four dimensions.

Usage: scripts/crosscheck.py GRIDLANG [--cases N] [--seed N]. Needs numpy and scipy.
"""

import argparse
import itertools
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage  # type: ignore[import-untyped]

Mask = NDArray[np.bool_]
Field = NDArray[np.int64]

# Stands for gridlang's `inf` in a field.
NO_WAY = -1
LONG_SIZES = [1, 2, 7, 63, 64, 65, 130, 200]
SHORT_SIZE_LIMITS = {1: 1, 2: 40, 3: 9, 4: 5}


@dataclass
class Case:
    land: Mask
    seeds: Mask
    # The most axes that one move may change: 1 is `orthogonal`, and the number of dimensions `surrounding`.
    connectivity: int
    outside_is_land: bool

    @property
    def structure(self) -> Mask:
        return np.asarray(ndimage.generate_binary_structure(rank=self.land.ndim, connectivity=self.connectivity))

    def neighborhood(self) -> str:
        if self.connectivity == 1:
            return "orthogonal"
        if self.connectivity == self.land.ndim:
            return "surrounding"
        offsets = (np.argwhere(self.structure) - 1).tolist()
        return "[" + ", ".join(str(tuple(offset)) for offset in offsets if any(offset)) + "]"

    def program(self, statements: str) -> str:
        sizes = " by ".join(map(str, self.land.shape))
        return (
            f"grid {sizes} {{ sea: '.' | ',', land: '#' | '*', seed: ',' | '*' }}\n"
            f"neighbors {self.neighborhood()}\n"
            f"outside {'land' if self.outside_is_land else 'sea'}\n"
            f"{statements}\n"
        )

    def input(self) -> str:
        characters = np.array(list(".,#*"))[2 * self.land + self.seeds]
        return "".join("".join(row) + "\n" for row in characters.reshape(-1, self.land.shape[-1]))


def components(case: Case) -> tuple[str, Field]:
    labels, _ = ndimage.label(case.land, structure=case.structure, output=np.int64)
    return "print label(components of land)", labels


def flood(case: Case) -> tuple[str, Field]:
    reached = ndimage.binary_propagation(
        case.seeds & case.land, structure=case.structure, mask=case.land, border_value=0, origin=0
    )
    return "print if (flood land from seed) then 1 else 0", reached.astype(np.int64)


def holes(case: Case) -> tuple[str, Field]:
    filled = ndimage.binary_fill_holes(case.land, structure=case.structure, origin=0)
    return "print if (flood sea from border) then 0 else 1", filled.astype(np.int64)


def eroded(case: Case, iterations: int) -> Field:
    """What is left after that many rounds; 0 means until nothing changes."""
    left = ndimage.binary_erosion(
        case.land,
        structure=case.structure,
        iterations=iterations,
        mask=None,
        border_value=int(case.outside_is_land),
        origin=0,
        brute_force=True,
    )
    return np.asarray(left, dtype=np.int64)


def erosion(case: Case) -> tuple[str, Field]:
    rule = "erode land to sea when touching(sea)"
    left = "print if land then 1 else 0"
    statements = f"{rule}; {left}; {rule}, 2 times; {left}; {rule} until stable; {left}"
    return statements, np.stack([eroded(case, 1), eroded(case, 3), eroded(case, 0)])


def neighbor_counts(case: Case) -> tuple[str, Field]:
    land = case.land.astype(np.int64)
    weights = case.structure.astype(np.int64)
    with_centre = ndimage.correlate(land, weights, mode="constant", cval=int(case.outside_is_land), origin=0)
    return "print neighbors(land)", with_centre - land


def open_distance(case: Case) -> tuple[str, Field]:
    # With no sea at all, scipy gives -1 everywhere, which is NO_WAY.
    distances = ndimage.distance_transform_cdt(
        case.land, metric=case.structure, return_distances=True, return_indices=False
    )
    return "print distance from sea", distances.astype(np.int64)


def maze_distance(case: Case) -> tuple[str, Field]:
    distances = np.where(case.seeds, 0, NO_WAY)
    for moves in itertools.count(1):
        reached = distances != NO_WAY
        grown = ndimage.binary_dilation(
            reached, structure=case.structure, iterations=1, mask=case.land, border_value=0, origin=0, brute_force=True
        )
        if np.array_equal(grown, reached):
            break
        distances[grown & ~reached] = moves
    return "print distance from seed through land", distances


CHECKS: list[Callable[[Case], tuple[str, Field]]] = [
    components,
    flood,
    holes,
    erosion,
    neighbor_counts,
    open_distance,
    maze_distance,
]


def random_case(random: np.random.Generator, dimensions: int, connectivity: int) -> Case:
    shape = random.integers(1, SHORT_SIZE_LIMITS[dimensions], size=dimensions, endpoint=True)
    shape[-1 if random.random() < 0.7 else random.integers(dimensions)] = random.choice(LONG_SIZES)
    land = random.random(tuple(shape)) < random.choice([0.05, 0.3, 0.6, 0.9, 0.995])
    seeds = random.random(tuple(shape)) < random.choice([0.002, 0.02, 0.2])
    return Case(land, seeds, connectivity, outside_is_land=bool(random.integers(2)))


def agrees(gridlang: str, case: Case, statements: str, expected: Field) -> bool:
    program = case.program(statements)
    result = subprocess.run(
        [gridlang, "run", "-e", program], input=case.input(), capture_output=True, text=True, check=False
    )
    found = [NO_WAY if word == "inf" else int(word) for word in result.stdout.split()]
    if result.returncode == 0 and found == expected.ravel().tolist():
        return True
    print(f"--- program\n{program}--- input\n{case.input()}--- scipy\n{expected}")
    print(f"--- gridlang\n{result.stdout}{result.stderr}")
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gridlang", help="the binary to check")
    parser.add_argument("--cases", type=int, default=20, help="grids for each dimension and neighbourhood")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random = np.random.default_rng(arguments.seed)
    for dimensions in range(1, 5):
        for connectivity in range(1, dimensions + 1):
            for _ in range(arguments.cases):
                case = random_case(random, dimensions, connectivity)
                if not all(agrees(arguments.gridlang, case, *check(case)) for check in CHECKS):
                    return 1
            print(f"{dimensions}D, connectivity {connectivity}: {arguments.cases * len(CHECKS)} comparisons agree")
    return 0


if __name__ == "__main__":
    sys.exit(main())
