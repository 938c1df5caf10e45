"""`make bench-scale`: whole commands at a usual size and at ten times that, to show that cost follows work.

usage: scale.py [PATTERN], to take only the rows that match
"""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from speed import WARPBOX, Machine, print_table
from terminal import family_of

STEP = "__global__ void step(int *x) { x[blockIdx.x * blockDim.x + threadIdx.x]++; }\n"
SAXPY = """__global__ void saxpy(const float *x, float *y, long long n)
{
    long long i = blockIdx.x * 256ll + threadIdx.x;
    if (i < n)
        y[i] += 2 * x[i];
}
"""


def long_source(lines: int) -> str:
    function = "__device__ float step_{0}(float v)\n{{\n    return v * {0}.5f + 1;\n}}\n"
    return launches(1) + "".join(map(function.format, range(lines // 4)))


def launches(count: int) -> str:
    return (
        f"//@ buffer int x[32] = 0\n//@ repeat {count}\n//@ launch step<<<1, 32>>>(x)\n//@ end\n"
        f"//@ expect x == {count}\n{STEP}"
    )


def printed_lines(count: int) -> str:
    return (
        f"//@ launch k<<<{count // 100}, 100>>>()\n"
        '__global__ void k() { printf("thread %d of block %d\\n", threadIdx.x, blockIdx.x); }\n'
    )


def elements(count: int) -> str:
    return (
        f"//@ let n = {count}\n//@ buffer float x[n] = random()\n//@ buffer float y[n] = 1\n"
        f"//@ launch saxpy<<<cover(n), 256>>>(x, y, n)\n//@ expect y ~= 1 + 2 * x[i]\n{SAXPY}"
    )


def program(statement: str) -> Callable[[int], str]:
    return lambda count: (
        f"{STEP}int main()\n{{\n    int *x, *y, host[32] = {{}};\n    cudaMalloc(&x, sizeof host);\n"
        f"    cudaMemset(x, 0, sizeof host);\n    for (int i = 0; i < {count}; i++) {{\n        {statement}\n"
        "    }\n    return cudaDeviceSynchronize();\n}\n"
    )


@dataclass
class Case:
    name: str
    source: Callable[[int], str]
    size: int
    command: str = "run"


CASES = [
    Case("lines of source", long_source, 10_000),
    Case("launches", launches, 10_000),
    Case("launches, checked", launches, 10_000, "check"),
    Case("launches, benched", launches, 10_000, "bench"),
    Case("printf lines", printed_lines, 100_000),
    Case("elements", elements, 25_000_000),
    Case("elements, checked", elements, 1_000_000, "check"),
    Case("elements, benched", elements, 25_000_000, "bench"),
    Case("a program's launches", program("step<<<1, 32>>>(x);"), 10_000),
    Case("a program's copies", program("cudaMemcpy(host, x, sizeof host, cudaMemcpyDefault);"), 10_000),
    Case("a program's allocations", program("cudaMalloc(&y, 4096); cudaFree(y);"), 10_000),
]


def resident_mebibytes(process: int) -> float:
    total = 0
    for member in family_of(process):
        try:
            total += int(Path("/proc", str(member), "statm").read_text().split()[1])
        except OSError:
            continue
    return total * os.sysconf("SC_PAGESIZE") / 2**20


def cost(case: Case, size: int) -> list[str]:
    """With an empty cache. Memory is the most that all of warpbox's processes were seen to hold together."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.cu")
        path.write_text(case.source(size))
        began, peak, ended = time.perf_counter(), [0.0], threading.Event()
        process = subprocess.Popen(
            [WARPBOX, case.command, "--timeout", "20", str(path)],
            stdout=subprocess.DEVNULL,
            env=os.environ | {"XDG_CACHE_HOME": folder},
        )

        def watch() -> None:
            while not ended.wait(0.05):
                peak[0] = max(peak[0], resident_mebibytes(process.pid))

        threading.Thread(target=watch).start()
        status = process.wait()
        ended.set()
        return [
            f"status {status}" if status else f"{time.perf_counter() - began:.2f} s",
            f"{peak[0]:.0f} MiB",
        ]


def main(pattern: str = "") -> int:
    print(Machine().description(), end="\n\n", flush=True)
    rows = [
        [case.name, f"{case.size:,}", *cost(case, case.size), *cost(case, case.size * 10)]
        for case in CASES
        if re.search(pattern, case.name)
    ]
    print_table([["", "size", "time", "memory", "at ten times", "memory"], *rows], "<>>>>>")
    return any(cell.startswith("status") for row in rows for cell in row)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
