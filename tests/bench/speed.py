"""`make bench`: warpbox's speed goals, beside its peers in the same run.

usage: speed.py [PATTERN], to take only the rows that match
"""

import importlib.util
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import peers
import programs
import screen
from sources import CUB, GROUPS, PLAIN, Flavour

WARPBOX = "build/warpbox"
SECONDS_IN_ALL = 120
PCH_VERSION, OWN_CACHE_VERSION = (12, 8), (12, 9)


def rounded(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


@dataclass
class Figure:
    name: str
    sample: Callable[[], Iterator[float]]
    count: int
    seconds: float  # after which fewer samples will do
    left_out: str = ""
    unit: str = "ms"
    median: float | None = None
    failed: bool = False

    def measure(self, deadline: float) -> None:
        if self.left_out or self.median is not None:
            return
        began, samples = time.monotonic(), list[float]()
        try:
            if began > deadline:
                raise TimeoutError("the benchmark's time was used up")
            for sample in self.sample():
                samples.append(sample)
                if len(samples) == self.count or time.monotonic() > min(began + self.seconds, deadline):
                    break
            self.median = statistics.median(samples)
            print(f"{self.name}:", *map(rounded, samples), self.unit, flush=True)
        except Exception as error:  # one figure that fails must not lose the others
            self.left_out, self.failed = "failed", True
            print(f"{self.name} failed after {len(samples)} samples: {error}", flush=True)

    def shown(self) -> str:
        return self.left_out if self.median is None else f"{rounded(self.median)} {self.unit}"


@dataclass
class Row:
    ours: Figure
    peer: Figure | None = None
    at_most: float = 0
    speedup: float = 0  # over the peer, at least; below 1 it is an allowance
    runs_kernels: bool = True

    def cells(self, on_gpu: bool) -> list[str]:
        ours, peer = self.ours.median, self.peer.median if self.peer else None
        goals, met, ratio = [], [], ""
        if self.at_most:
            goals.append(f"{self.at_most:g} {self.ours.unit}")
            met.append(None if ours is None else ours <= self.at_most)
        if self.speedup:
            faster = self.speedup >= 1
            goals.append(f"{self.speedup:g}x faster" if faster else f"{1 / self.speedup:g}x its time")
            met.append(peer / ours >= self.speedup if ours and peer else None)
            if ours and peer:
                ratio = f"{peer / ours:.1f}x faster" if faster else f"{ours / peer:.2f}x its time"
        verdict = ", ".join({True: "met", False: "MISSED", None: "-"}[each] for each in met)
        if self.runs_kernels and not on_gpu:
            verdict = "-"
        beside = [self.peer.name, self.peer.shown()] if self.peer else ["", ""]
        return [self.ours.name, self.ours.shown(), *beside, ratio, ", ".join(goals), verdict]


def ask(*arguments: str) -> Any:  # noqa: ANN401
    return json.loads(
        subprocess.run([WARPBOX, *arguments, "--json"], stdout=subprocess.PIPE, timeout=20).stdout
    )


class Machine:
    def __init__(self) -> None:
        self.parts = {part["name"]: part for part in ask("doctor")["parts"]}
        if not self.parts["NVRTC"]["ok"]:
            sys.exit(self.parts["NVRTC"]["advice"])
        self.on_gpu = bool(self.parts.get("GPU 0", {}).get("ok"))
        self.nvrtc_version = tuple(
            map(int, re.findall(r"version (\d+)\.(\d+)", self.parts["NVRTC"]["detail"])[0])
        )
        self.architecture = (
            re.findall(r"sm_\d+", self.parts["GPU 0"]["detail"])[0] if self.on_gpu else "sm_90"
        )

    def nvrtc_options(self) -> list[str]:
        folders = [self.parts[name].get("path") for name in ("headers", "CUB")]
        options = [f"-arch={self.architecture}", *(f"-I{folder}" for folder in folders if folder)]
        return options + ["--no-cache"] * (self.nvrtc_version >= OWN_CACHE_VERSION)

    def description(self) -> str:
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [
            os.uname().machine
        ]
        device = (
            "No GPU: kernels ran on the CPU device, so these are CPU times and the GPU's goals are not judged"
        )
        if self.on_gpu:
            device = f"{self.parts['GPU 0']['detail'].split(';')[0]}; driver {self.parts['driver']['detail']}"
        version = ".".join(map(str, self.nvrtc_version))
        return f"{device}.\n{processor[0]}, {len(os.sched_getaffinity(0))} cores; NVRTC {version}."


def all_rows(machine: Machine, folder: Path) -> list[Row]:
    warpbox = screen.Warpbox(WARPBOX, "0" if machine.on_gpu else "cpu", folder)
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc") or ""
    no_gpu = "" if machine.on_gpu else "no GPU"
    no_nvcc = no_gpu or ("" if nvcc else "not installed")
    no_cupy = no_gpu or ("" if importlib.util.find_spec("cupy") else "not installed")
    no_pch = "" if machine.nvrtc_version >= PCH_VERSION else "no --pch"

    def nvrtc(name: str, flavour: Flavour, count: int, left_out: str = "") -> Figure:
        sample = partial(peers.bare_nvrtc, machine.parts["NVRTC"]["path"], machine.nvrtc_options(), flavour)
        return Figure(name, sample, count, 3, left_out)

    def live(name: str, field: str) -> Figure:
        return Figure(name, partial(screen.live_edits, warpbox, PLAIN, field), 11, 4)

    def with_header(name: str, flavour: Flavour) -> Row:
        ours = Figure(
            f"edit with {name}", partial(screen.live_edits, warpbox, flavour, "constant"), 5, 6, no_pch
        )
        return Row(ours, nvrtc("plain NVRTC", flavour, 3, no_pch), speedup=4)

    def after(name: str, trouble: str) -> Row:
        return Row(Figure(name, partial(screen.run_key, warpbox, trouble), 3, 5), cupy_cold, 20, 75)

    def program(name: str, sample: Callable[[], Iterator[float]]) -> Figure:
        return Figure(f"program: {name}", sample, 3, 7)

    edit = live("edit to result", "constant")
    by_nvcc = Figure(
        "nvcc and run", partial(peers.nvcc_and_run, nvcc, machine.architecture, folder), 3, 5, no_nvcc
    )
    cupy_warm = Figure("CuPy warm edit", peers.cupy_warm_edit, 11, 5, no_cupy)
    cupy_cold = Figure("CuPy cold start", peers.cupy_cold_start, 3, 4, no_cupy)
    first_screen = Figure("start to first screen", partial(screen.start_up, warpbox, False), 7, 2)
    first_result = Figure("start to first result", partial(screen.start_up, warpbox, True), 5, 3)
    after_rest = Figure(
        "run key after a rest", partial(screen.run_key, warpbox, "", screen.DOZE_SECONDS), 3, 9
    )
    paint = Figure("key to paint, 10,000 lines", partial(screen.key_to_paint, warpbox), 21, 3)
    idle = Figure("idle", partial(screen.idle_percent, warpbox), 3, 7, unit="% CPU")
    return [
        Row(edit, nvrtc("bare NVRTC", PLAIN, 11), speedup=1 / 1.25),
        Row(edit, by_nvcc, speedup=40),
        Row(Figure("run key to result", partial(screen.run_key, warpbox), 11, 4), cupy_warm, 5, 6),
        Row(after_rest, cupy_warm, 5, 6),
        Row(live("new let to result", "a"), cupy_warm, 5, 6),
        Row(live("new block to result", "block"), cupy_warm, 5, 6),
        Row(live("new grid to result", "grid"), cupy_warm, 5, 6),
        Row(Figure("new stream to result", partial(screen.stream_edits, warpbox), 3, 4), cupy_warm, 5, 6),
        Row(first_screen, at_most=30, runs_kernels=False),
        Row(first_result, cupy_cold, speedup=3),
        after("run key after a fault", "fault"),
        after("run key after a stop", "stop"),
        Row(paint, at_most=4, runs_kernels=False),
        Row(idle, at_most=0.1, runs_kernels=False),
        with_header("CUB", CUB),
        with_header("cooperative groups", GROUPS),
        Row(program("edit to a kernel", partial(programs.edits, warpbox, "constant")), by_nvcc, speedup=20),
        Row(program("edit to host code", partial(programs.edits, warpbox, "a")), by_nvcc, speedup=6),
        Row(program("newly pasted", partial(programs.pasted, warpbox)), by_nvcc, speedup=4),
        Row(program("warpbox run, cold", partial(programs.cold_runs, warpbox)), by_nvcc, speedup=2),
    ]


def print_table(rows: list[list[str]], sides: str = "<><>><<") -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(
            "  ".join(
                f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=True)
            ).rstrip()
        )


def main(pattern: str = "") -> int:
    began = time.monotonic()
    machine = Machine()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(CUDA_CACHE_PATH=f"{folder}/cuda", CUPY_CACHE_DIR=f"{folder}/cupy")
        rows = [row for row in all_rows(machine, Path(folder)) if re.search(pattern, row.ours.name)]
        figures = [figure for row in rows for figure in (row.ours, row.peer) if figure]
        for figure in figures:
            figure.measure(began + SECONDS_IN_ALL)
    if not rows:
        sys.exit(f"No row matches {pattern}.")
    print(
        f"\nsaxpy with 2^20 elements, through the screen; medians, taken in {time.monotonic() - began:.0f} s."
    )
    print(machine.description(), end="\n\n")
    print_table(
        [["", "warpbox", "peer", "", "ratio", "goal", ""], *(row.cells(machine.on_gpu) for row in rows)]
    )
    return any(figure.failed for figure in figures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
