"""Long use through the screen: memory, descriptors and processes must stay flat.

usage: soak.py [ROUNDS]    Every tenth round also has a fault or a stopped kernel.
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import screen
from sources import TROUBLE, Saxpy
from terminal import Terminal

TOP_OF_FILE = "\x1b[1;5H"
CHECKPOINTS = 10
ALLOWED_GROWTH = 1.15


class Usage(NamedTuple):
    processes: int
    descriptors: int
    mebibytes: int


def usage(terminal: Terminal) -> Usage:
    terminal.rest(2 * screen.SPARE_WORKER_SECONDS)
    folders = [Path(f"/proc/{process}") for process in terminal.family()]
    pages = sum(int((folder / "statm").read_text().split()[1]) for folder in folders)
    descriptors = sum(len(os.listdir(folder / "fd")) for folder in folders)
    return Usage(len(folders), descriptors, pages * os.sysconf("SC_PAGE_SIZE") >> 20)


def change(terminal: Terminal, saxpy: Saxpy, field: str, value: int) -> None:
    terminal.press(TOP_OF_FILE)
    screen.move_behind(terminal, saxpy, field)
    screen.retype(terminal, saxpy, field, value)


def play_round(terminal: Terminal, saxpy: Saxpy, number: int) -> None:
    if number % 10 == 5:
        is_fault = number % 20 == 5
        change(terminal, saxpy, "a", 1 if is_fault else 2)
        terminal.wait_for(screen.FAULTED if is_fault else screen.STOPPABLE, 30)
        if not is_fault:
            terminal.time_key(screen.STOP, screen.STOPPED)
        change(terminal, saxpy, "a", 100)
    change(terminal, saxpy, "constant", 100 + number)
    terminal.wait_for(screen.result_of(saxpy), 30)


def main(rounds: int = 1000) -> int:
    saxpy = Saxpy(TROUBLE)
    seen: list[Usage] = []
    with (
        tempfile.TemporaryDirectory() as folder,
        screen.Warpbox("build/warpbox", "auto", Path(folder)).start(saxpy.with_plan()) as terminal,
    ):
        terminal.wait_for(screen.result_of(saxpy), 30)
        for number in range(1, rounds + 1):
            play_round(terminal, saxpy, number)
            if number % (rounds // CHECKPOINTS) == 0:
                seen.append(usage(terminal))
                print(f"after {number} rounds: {seen[-1]}", flush=True)
    # The first checkpoints are left out, as caches are still filling.
    early, late = seen[2:5], seen[-3:]
    is_flat = all(
        min(after) <= max(before) * ALLOWED_GROWTH
        for before, after in zip(zip(*early, strict=True), zip(*late, strict=True), strict=True)
    )
    print("flat" if is_flat else "GROWING")
    return 0 if is_flat else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:2])))
