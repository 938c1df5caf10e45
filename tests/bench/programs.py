"""A whole program, from the run key to its output. Each generator yields milliseconds."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from peers import PAUSE, since, unused_constants
from screen import DOWN, RIGHT, RUN, SPARE_WORKER_SECONDS, Samples, Warpbox, result_of, retype
from sources import Saxpy

SELECT_ALL = "\x01"
PRECOMPILE_SECONDS = 2


def edits(warpbox: Warpbox, field: str) -> Samples:
    """The run key comes with the edit's last digit, so that nothing has been compiled in between."""
    saxpy = Saxpy(constant=1000, a=1000)
    before = {"constant": "blockDim.x + 1000", "a": ">>>(1000"}[field]
    lines = saxpy.program()[: saxpy.program().index(before) + len(before)].split("\n")
    with warpbox.start(saxpy.program()) as terminal:
        terminal.wait_for("runs this program", seconds=10)
        terminal.time_key(RUN, result_of(saxpy))
        terminal.press(DOWN * (len(lines) - 1) + RIGHT * len(lines[-1]))
        terminal.rest(PRECOMPILE_SECONDS)
        for value in range(1001, 1100):
            retype(terminal, saxpy, field, value // 10)
            terminal.rest(SPARE_WORKER_SECONDS)
            setattr(saxpy, field, value)
            yield terminal.time_key(str(value % 10) + RUN, result_of(saxpy))


def pasted(warpbox: Warpbox) -> Samples:
    """Into a screen that has been running a plan, with nothing precompiled on disk."""
    for constant in unused_constants:
        first, saxpy = Saxpy(), Saxpy(constant=constant)
        with warpbox.start(first.with_plan()) as terminal:
            terminal.wait_for(result_of(first), seconds=10)
            terminal.press(SELECT_ALL)
            terminal.rest(SPARE_WORKER_SECONDS)
            taken = terminal.time_key(f"\x1b[200~{saxpy.program()}\x1b[201~{RUN}", result_of(saxpy))
        yield taken


def cold_runs(warpbox: Warpbox) -> Samples:
    """Both halves are new each time. The first two runs leave the precompiled header, and are not timed."""
    home = Path(tempfile.mkdtemp(dir=warpbox.folder))
    command = [warpbox.binary, "run", "--device", warpbox.device, str(home / "saxpy.cu")]
    environment = os.environ | {"XDG_CACHE_HOME": str(home)}
    for count, constant in enumerate(unused_constants):
        saxpy = Saxpy(constant=constant, a=constant)
        (home / "saxpy.cu").write_text(saxpy.program())
        time.sleep(PAUSE)
        began = time.perf_counter()
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=20)
        taken = since(began)
        if f"\n{saxpy.first_value()}\n" not in done.stdout:
            raise RuntimeError(f"warpbox run printed:\n{done.stdout}")
        if count >= 2:
            yield taken
