"""warpbox, timed through its real screen. Each generator yields milliseconds."""

import os
import re
import tempfile
from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

from peers import PAUSE
from sources import TROUBLE, Flavour, Saxpy, long_file
from terminal import Terminal

Samples = Generator[float, None, None]

DOWN, RIGHT, END_OF_FILE, BACKSPACE = "\x1bOB", "\x1bOC", "\x1b[1;5F", "\x7f"
RUN, STOP, TOGGLE_LIVE = "\x12", "\x03", "\x1bl"
FIRST_SCREEN = "__global__ void saxpy"
FAULTED, STOPPABLE, STOPPED = "✗ ", " stops ", "(?i)stopped"

# What stands just before each number of the source that is edited.
BEFORE = {
    "a": "let a = ",
    "grid": "<<<",
    "block": r"<<<\d+, ",
    "constant": r"blockDim\.x \+ ",
    "stream": ", 0, s",
}
SPARE_WORKER_SECONDS = 0.8
DOZE_SECONDS = 2.2  # after which idle workers have been stopped


@dataclass
class Warpbox:
    binary: str
    device: str
    folder: Path

    def start(self, source: str) -> Terminal:
        home = Path(tempfile.mkdtemp(dir=self.folder))
        (home / "saxpy.cu").write_text(source)
        fresh = {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CACHE", "STATE")}
        return Terminal([self.binary, "--device", self.device, str(home / "saxpy.cu")], os.environ | fresh)


def result_of(saxpy: Saxpy) -> str:
    return rf"(?m)^. +{saxpy.first_value()}\b"


def move_behind(terminal: Terminal, saxpy: Saxpy, field: str) -> None:
    """From the top of the file."""
    number = re.search(BEFORE[field] + r"\d+", saxpy.with_plan())
    assert number
    lines = saxpy.with_plan()[: number.end()].split("\n")
    terminal.press(DOWN * (len(lines) - 1) + RIGHT * len(lines[-1]))


def retype(terminal: Terminal, saxpy: Saxpy, field: str, value: int) -> None:
    terminal.press(BACKSPACE * len(str(getattr(saxpy, field))) + str(value))
    setattr(saxpy, field, value)


def start_up(warpbox: Warpbox, to_result: bool) -> Samples:
    saxpy = Saxpy()
    while True:
        saxpy.constant += 1
        with warpbox.start(saxpy.with_plan()) as terminal:
            taken = terminal.wait_for(result_of(saxpy) if to_result else FIRST_SCREEN)
        yield taken


def settle(terminal: Terminal, saxpy: Saxpy, field: str) -> None:
    terminal.wait_for(result_of(saxpy), seconds=10)
    move_behind(terminal, saxpy, field)
    terminal.rest(SPARE_WORKER_SECONDS)


def live_edits(warpbox: Warpbox, flavour: Flavour, field: str) -> Samples:
    """From the last digit of a number that the source has never held."""
    saxpy = Saxpy(flavour)
    with warpbox.start(saxpy.with_plan()) as terminal:
        settle(terminal, saxpy, field)
        while True:
            value = getattr(saxpy, field) + 1
            retype(terminal, saxpy, field, value // 10)
            terminal.wait_for(result_of(saxpy))
            terminal.rest(PAUSE)
            saxpy = replace(saxpy, **{field: value})
            yield terminal.time_key(str(value % 10), result_of(saxpy))


def stream_edits(warpbox: Warpbox) -> Samples:
    """Each digit names another stream, whose lane appears with the result."""
    saxpy = Saxpy(streams=("s1", "s12", "s123", "s1234"))
    with warpbox.start(saxpy.with_plan()) as terminal:
        settle(terminal, saxpy, "stream")
        for name in saxpy.streams[1:]:
            terminal.rest(PAUSE)
            yield terminal.time_key(name[-1], f"{name} *▕")


def run_key(warpbox: Warpbox, trouble: str = "", pause: float = PAUSE) -> Samples:
    """With live mode off, a let is changed first, so that the run has something new to show."""
    saxpy = Saxpy(TROUBLE) if trouble else Saxpy()
    with warpbox.start(saxpy.with_plan()) as terminal:
        settle(terminal, saxpy, "a")
        terminal.time_key(TOGGLE_LIVE, "live off")
        for value in range(101, 200):
            if trouble:
                retype(terminal, saxpy, "a", 1 if trouble == "fault" else 2)
                terminal.rest(PAUSE)
            if trouble == "fault":
                terminal.time_key(RUN, FAULTED)
            elif trouble == "stop":
                terminal.press(RUN)
                terminal.wait_for(STOPPABLE)
                terminal.time_key(STOP, STOPPED)
            retype(terminal, saxpy, "a", value)
            terminal.rest(pause)
            yield terminal.time_key(RUN, result_of(saxpy))
            terminal.rest(SPARE_WORKER_SECONDS if trouble else 0)


def key_to_paint(warpbox: Warpbox) -> Samples:
    with warpbox.start(long_file(10000)) as terminal:
        terminal.wait_for(FIRST_SCREEN)
        terminal.time_key(END_OF_FILE, "// the end:")
        typed = "the end: "
        for letter in "abcdefghijklmnopqrstuvwxyz":
            terminal.rest(PAUSE)
            typed += letter
            yield terminal.time_key(letter, typed)


def idle_percent(warpbox: Warpbox) -> Samples:
    """Of one core, for the screen, the engine, the compiler and the workers together."""
    saxpy = Saxpy()
    with warpbox.start(saxpy.with_plan()) as terminal:
        settle(terminal, saxpy, "a")
        terminal.rest(DOZE_SECONDS)
        while True:
            before = terminal.cpu_seconds()
            terminal.rest(1)
            yield (terminal.cpu_seconds() - before) * 100
