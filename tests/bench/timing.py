"""`make bench-timing`: bench's times beside Nsight Compute's and plain events', and how long answers take."""

import csv
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from speed import WARPBOX, print_table, rounded
from terminal import Terminal

PROGRAM = "tests/bench/timing.cu"
SHORT_MICROSECONDS = 10
Times = dict[str, list[float]]


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def warpbox(*arguments: str) -> Any:  # noqa: ANN401
    return json.loads(output_of(WARPBOX, *arguments, "--json"))


def by_plain_events(binary: str) -> Times:
    times: Times = defaultdict(list)
    for line in output_of(binary, "100").splitlines():
        name, microseconds = line.split()
        times[name].append(float(microseconds))
    return times


def by_profiler(ncu: str, binary: str) -> Times:
    """At the GPU's own clocks and with a warm cache, as bench has them."""
    options = "--csv --print-units=base --metrics=gpu__time_duration.sum"
    options += " --clock-control=none --cache-control=none"
    lines = output_of(ncu, *options.split(), binary, "7").splitlines()
    times: Times = defaultdict(list)
    for row in csv.DictReader(line for line in lines if line.startswith('"')):
        times[row["Kernel Name"].partition("(")[0]].append(float(row["Metric Value"].replace(",", "")) / 1000)
    return times


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def accuracy_row(name: str, ours: float, profiled: list[float]) -> list[str]:
    theirs = statistics.median(profiled)
    allowed = max(0.5, 0.03 * theirs)
    figures = [f"{rounded(ours)} µs", "Nsight Compute", f"{rounded(theirs)} µs", f"{ours - theirs:+.2f} µs"]
    return [name, *figures, f"within {rounded(allowed)} µs", verdict(abs(ours - theirs) <= allowed)]


def spread_row(name: str, spread: dict[str, float], plain: list[float]) -> list[str]:
    ours, cuts = (spread["high_ms"] - spread["low_ms"]) * 1000, statistics.quantiles(plain, n=20)
    theirs = cuts[-1] - cuts[0]
    figures = [f"{rounded(ours)} µs", "plain events", f"{rounded(theirs)} µs", f"{ours / theirs:.2f}"]
    return [f"{name}, 5% to 95%", *figures, "0.25 at most", verdict(ours <= theirs / 4)]


def kernel_rows(folder: Path, architecture: str) -> list[list[str]]:
    nvcc, ncu, binary = shutil.which("nvcc"), shutil.which("ncu"), str(folder / "timing")
    if not nvcc or not ncu:
        return [["ten kernels", "", "", "needs nvcc and ncu", "", "", ""]]
    output_of(nvcc, f"-arch={architecture}", "-o", binary, PROGRAM)
    plain, warm = by_plain_events(binary), by_profiler(ncu, binary)
    timings = [timing for timing in warpbox("bench", PROGRAM)["timings"] if timing["label"] in plain]
    return [
        accuracy_row(each["label"], each["warm"]["ms"] * 1000, warm[each["label"]]) for each in timings
    ] + [
        spread_row(each["label"], each["warm"], plain[each["label"]])
        for each in timings
        if each["warm"]["ms"] * 1000 < SHORT_MICROSECONDS
    ]


def wait_row(name: str, samples: list[float], at_most: float) -> list[str]:
    median = statistics.median(samples)
    return [name, f"{rounded(median)} ms", "", "", "", f"{at_most} ms at most", verdict(median <= at_most)]


def time_key(elements: int) -> list[float]:
    """From ^T to the samples on the screen, with a plain run before each to take them off it."""
    environment = os.environ | {"XDG_STATE_HOME": f"{os.environ['XDG_STATE_HOME']}/{elements}"}
    with Terminal([WARPBOX, "saxpy", "--set", f"n={elements}"], environment) as terminal:
        terminal.wait_for("as expected")
        terminal.rest(1)
        samples = []
        for _ in range(5):
            samples.append(terminal.time_key("\x14", "cold L2"))
            terminal.rest(0.2)
            terminal.time_key("\x12", "default ?▕")
            terminal.rest(0.2)
        return samples


def whole_sweep() -> float:
    began = time.monotonic()
    points = warpbox("sweep", "saxpy", "--set", f"n={1 << 20}", "--block", "32..1024+32")["sweep"]
    assert sum(point["passed"] for point in points) == 32
    return (time.monotonic() - began) * 1000


def main() -> None:
    device = warpbox("info", "saxpy")["device"]
    if device["kind"] != "gpu":
        print("Bench's own goals need a GPU.")
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(XDG_STATE_HOME=folder, XDG_CACHE_HOME=folder)
        rows = [["", "warpbox", "peer", "", "", "goal", ""]]
        try:
            rows += kernel_rows(Path(folder), device["arch"])
            rows.append(wait_row("32 block sizes, whole process", [whole_sweep() for _ in range(3)], 1000))
            for power in (20, 24):
                rows.append(wait_row(f"^T to its answer, 2^{power}", time_key(1 << power), 100))
        finally:  # a row that fails must not lose those before it
            print(f"\nBench and sweep on {device['name']}; medians.\n")
            print_table(rows)


if __name__ == "__main__":
    main()
