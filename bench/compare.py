#!/usr/bin/env python3
"""Time gridlang beside hand-written C++ and the best libraries, on the same inputs in one run.

Contenders take turns, and each one's best wall time counts, since noise only ever adds time.
Exits 1 if an answer differs or a target is missed. Needs g++ and numpy; --peers needs requirements.txt.
"""
import argparse
import hashlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CACHE = Path(tempfile.gettempdir()) / "gridlang-bench"
MEMORY_MIB = 128

Command = list[str | Path]


class Workload(NamedTuple):
    program: str
    rival: str  # the C++ program that the target is set against
    target: float  # gridlang's time over the rival's, at most
    library: str


WORKLOADS = {
    "asteroids_100": Workload("asteroids", "asteroids_stream", 1.25, "cc3d-multilabel"),
    "cheese_100": Workload("cheese", "cheese_plain", 0.8, "fill_voids"),
    "warming_10": Workload("warming", "warming_plain", 1.25, "numpy"),
    "asteroids_512": Workload("asteroids", "asteroids_stream", 0.6, "cc3d-multilabel"),
    "blobs_512": Workload("asteroids", "asteroids_stream", 0.75, "cc3d-multilabel"),
    "cheese_4096": Workload("cheese", "cheese_tuned", 0.9, "dijkstra3d"),
    "warming_8192": Workload("warming", "warming_tuned", 1.1, "numpy"),
    "maze_4096": Workload("maze", "maze_tuned", 0.3, "dijkstra3d"),
    "serpentine_4096": Workload("maze", "maze_tuned", 0.35, "dijkstra3d"),
    "life_2048": Workload("life", "life_tuned", 1.0, "opencv"),
    "peel_4096": Workload("peel", "peel_tuned", 0.75, "opencv"),
}
TOO_SLOW_FOR_PLAIN = {"cheese_4096"}  # minutes


class Timing(NamedTuple):
    wall: float
    cpu: float
    mib: float


def cached(name: str, sources: list[Path], make: Callable[[Path], object]) -> Path:
    """Return the cached file for `name`, made again whenever one of its sources changes."""
    digest = hashlib.sha256(b"".join(s.read_bytes() for s in sources)).hexdigest()[:8]
    path = CACHE / f"{name}-{digest}"
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        partial = path.with_suffix(".partial")
        make(partial)
        partial.rename(path)
    return path


def compiled(name: str) -> Path:
    source = next((HERE / "cpp").glob(f"{name}.c*"))
    compiler = (["gcc", "-O2", "-static"] if source.suffix == ".c"
                else ["g++", "-O3", "-march=native", "-std=c++17", "-pthread", "-Wl,--as-needed"])
    return cached(name, [source, HERE / "cpp/common.hpp"],
                  lambda out: subprocess.run([*compiler, source, "-o", out], check=True))


def generated(name: str) -> Path:
    def make(out: Path) -> None:
        with out.open("wb") as file:
            subprocess.run([sys.executable, HERE / "gen.py", *name.rsplit("_", 1)], stdout=file, check=True)
    return cached(name, [HERE / "gen.py"], make)


def program(name: str) -> Path:
    """The founding programs are timed as they are shipped."""
    shipped = HERE.parent / f"programs/{name}.grid"
    return shipped if shipped.exists() else HERE / f"programs/{name}.grid"


def run(command: Command, data: Path, stdout: int = subprocess.DEVNULL) -> tuple[dict[str, Timing], bytes]:
    """Return the timings that a run reports, by name, and its output."""
    with data.open("rb") as stdin:
        done = subprocess.run([compiled("measure"), *command], stdin=stdin, stdout=stdout, stderr=subprocess.PIPE,
                              check=False)
    report = done.stderr.decode(errors="replace")
    if done.returncode:
        sys.exit(f"{report}{command[0]} failed on {data.name}")
    rows = [line.split() for line in report.splitlines() if line.startswith(("process ", "kernel "))]
    return {r[0]: Timing(float(r[1]), float(r[2]), float(r[3]) / 1024 if r[3:] else 0) for r in rows}, done.stdout


def race(commands: dict[str, Command], data: Path, seconds: float) -> dict[str, Timing] | None:
    """Return each contender's best timing, or None if their answers differ."""
    if len({run(c, data, subprocess.PIPE)[1] for c in commands.values()}) > 1:
        return None
    samples: dict[str, list[Timing]] = {name: [] for name in commands}
    start, rounds = time.monotonic(), 0
    while rounds < 3 or (rounds < 200 and time.monotonic() - start < seconds):
        for name, command in commands.items():
            timings = run(command, data)[0]
            samples[name].append(timings.get("kernel", timings["process"]))
        rounds += 1
    return {name: min(timings) for name, timings in samples.items()}


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gridlang", help="the release binary")
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=" ".join(WORKLOADS))
    parser.add_argument("--peers", action="store_true", help="also time plain C++ and the best library's kernel")
    parser.add_argument("--seconds", type=float, default=3, help="time to spend on each workload")
    args = parser.parse_intermixed_args()
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"unknown workload: {' '.join(sorted(unknown))}")

    missed = []
    for name in args.workloads or WORKLOADS:
        work = WORKLOADS[name]
        commands: dict[str, Command] = {"gridlang": [args.gridlang, "run", program(work.program)],
                                        work.rival: [compiled(work.rival)]}
        if args.peers:
            commands[f"{work.library} kernel"] = [sys.executable, HERE / "peers.py", work.program, work.library]
            if name not in TOO_SLOW_FOR_PLAIN:
                commands[f"{work.program}_plain"] = [compiled(f"{work.program}_plain")]
        best = race(commands, generated(name), args.seconds)
        if best is None:
            print(f"{name}: the answers differ")
            missed.append(f"{name} wrong")
            continue
        ours = best.pop("gridlang")
        print(f"{name}: {ours.wall * 1e3:.1f} ms wall, {ours.cpu * 1e3:.1f} ms CPU, {ours.mib:.0f} MiB")
        for other, timing in best.items():
            goal = f" (target {work.target})" if other == work.rival else ""
            print(f"    {ours.wall / timing.wall:7.3f} of {other}'s {timing.wall * 1e3:.1f} ms{goal}", flush=True)
        ratio = ours.wall / best[work.rival].wall
        if ratio > work.target:
            missed.append(f"{name} {ratio:.2f}x")
        if ours.mib > MEMORY_MIB:
            missed.append(f"{name} {ours.mib:.0f} MiB")
    print(f"missed: {', '.join(missed)}" if missed else "all targets met")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
