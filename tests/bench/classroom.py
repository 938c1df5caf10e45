"""A class of instances on one GPU: time to result with all of them at work, and GPU memory each.

usage: classroom.py [INSTANCES]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import screen
from sources import Saxpy
from terminal import Terminal

WARPBOX = "build/warpbox"
IDLE_SECONDS = 6


def gpu_mebibytes() -> int:
    query = ["nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return int(subprocess.check_output(query))


def show(what: str, samples: list[float]) -> None:
    print(f"{what}: median {statistics.median(samples):.0f} ms, slowest {max(samples):.0f} ms", flush=True)


def edit(terminal: Terminal, saxpy: Saxpy) -> float:
    saxpy.constant = saxpy.constant * 10 + 1
    return terminal.time_key("1", screen.result_of(saxpy))


def main(instances: int = 30) -> None:
    device = json.loads(subprocess.check_output([WARPBOX, "info", "saxpy", "--json"]))["device"]
    if device["kind"] != "gpu":
        print("A class on one GPU is left out: there is none.")
        return
    print(f"{instances} instances on one {device['name']}, {os.cpu_count()} cores.")
    os.environ["WARPBOX_IDLE_SECONDS"] = str(IDLE_SECONDS)
    before = gpu_mebibytes()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack, ThreadPoolExecutor(instances) as pool:
        warpbox = screen.Warpbox(WARPBOX, "0", Path(folder))
        kernels = [Saxpy(constant=100 + student) for student in range(instances)]
        terminals = [stack.enter_context(warpbox.start(saxpy.with_plan())) for saxpy in kernels]
        first = pool.map(lambda seat, saxpy: seat.wait_for(screen.result_of(saxpy), 60), terminals, kernels)
        show("all start at once, to the first result", list(first))
        for terminal, saxpy in zip(terminals, kernels, strict=True):
            screen.move_behind(terminal, saxpy, "constant")
        list(pool.map(edit, terminals, kernels))
        time.sleep(IDLE_SECONDS / 2)
        show("all edit at once, to the result", list(pool.map(edit, terminals, kernels)))
        print(f"GPU memory each: {(gpu_mebibytes() - before) / instances:.0f} MiB")
        deadline = time.monotonic() + 4 * IDLE_SECONDS
        while gpu_mebibytes() > before and time.monotonic() < deadline:
            time.sleep(0.5)
        print(f"GPU memory each, once idle: {(gpu_mebibytes() - before) / instances:.0f} MiB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
