"""Runs a program on a pseudo-terminal, and tells when its bytes put a text on the screen."""

import codecs
import contextlib
import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

ROWS, COLUMNS = 45, 160
# A control sequence, another escape, a control character, or a run of text.
TOKEN = re.compile(
    r"\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]P][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[()].|\x1b[^\[\]P()]"
    r"|[\x00-\x1a\x1c-\x1f]|[^\x00-\x1f]+"
)


class Screen:
    """As much of an xterm as ncurses uses. It sends only what changed, so its bytes cannot be searched."""

    def __init__(self) -> None:
        self.lines = [" " * COLUMNS] * ROWS
        self.row = self.column = self.top = 0
        self.bottom = ROWS - 1
        self.last_character = " "
        self.unfinished = ""
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def text(self) -> str:
        return "\n".join(self.lines)

    def summary(self) -> str:
        """For a failure's report: without the empty rows."""
        return "\n".join(re.sub(" {3,}|─{3,}", "  ", line) for line in self.lines if re.search(r"\w", line))

    def feed(self, data: bytes) -> None:
        stream, at = self.unfinished + self.decoder.decode(data), 0
        while token := TOKEN.match(stream, at):
            at = token.end()
            if token[2]:
                self.control(token[1], token[2])
            elif token[0] == "\r":
                self.column = 0
            elif token[0] == "\b":
                self.column = max(min(self.column, COLUMNS - 1) - 1, 0)
            elif token[0] == "\t":
                self.column = min(self.column // 8 * 8 + 8, COLUMNS - 1)
            elif token[0] == "\n":
                self.step(1, self.bottom)
            elif token[0] == "\x1bM":
                self.step(-1, self.top)
            elif token[0] >= " ":
                self.write(token[0])
        self.unfinished = stream[at:]

    def splice(self, start: int, end: int, text: str) -> None:
        line = self.lines[self.row]
        self.lines[self.row] = (line[:start] + text + line[end:]).ljust(COLUMNS)[:COLUMNS]

    def write(self, text: str) -> None:
        self.last_character = text[-1]
        while text:
            if self.column == COLUMNS:
                self.column = 0
                self.step(1, self.bottom)
            part, text = text[: COLUMNS - self.column], text[COLUMNS - self.column :]
            self.splice(self.column, self.column + len(part), part)
            self.column += len(part)

    def step(self, direction: int, edge: int) -> None:
        if self.row == edge:
            self.scroll(self.top, direction)
        else:
            self.row = min(max(self.row + direction, 0), ROWS - 1)

    def scroll(self, first: int, up: int) -> None:
        region, blank = self.lines[first : self.bottom + 1], [" " * COLUMNS] * abs(up)
        moved = (region + blank)[up:] if up > 0 else blank + region
        self.lines[first : self.bottom + 1] = moved[: len(region)]

    def move(self, row: int, column: int) -> None:
        self.row, self.column = min(max(row, 0), ROWS - 1), min(max(column, 0), COLUMNS - 1)

    def control(self, parameters: str, final: str) -> None:
        if final == "m" or not re.fullmatch(r"[\d;]*", parameters):
            return
        first, second = ([int(number or 0) for number in parameters.split(";")] + [0])[:2]
        count, row, column = first or 1, self.row, self.column
        match final:
            case "H":
                self.move(count - 1, second - 1)
            case "A" | "B":
                self.move(row + (count if final == "B" else -count), column)
            case "C" | "D":
                self.move(row, column + (count if final == "C" else -count))
            case "G":
                self.move(row, count - 1)
            case "d":
                self.move(count - 1, column)
            case "J" | "K":
                start, end = (0 if first else column), (column + 1 if first == 1 else COLUMNS)
                self.splice(start, end, " " * (end - start))
                if final == "J":
                    for other in range(0 if first else row + 1, row if first == 1 else ROWS):
                        self.lines[other] = " " * COLUMNS
            case "X":
                self.splice(column, column + count, " " * count)
            case "@":
                self.splice(column, column, " " * count)
            case "P":
                self.splice(column, column + count, "")
            case "b":
                self.write(self.last_character * count)
            case "L" | "M":
                self.scroll(row, count if final == "M" else -count)
            case "S" | "T":
                self.scroll(self.top, count if final == "S" else -count)
            case "r":
                self.top, self.bottom = count - 1, (second or ROWS) - 1
                self.move(0, 0)


def living_parents() -> dict[int, int]:
    """Each process that has not ended, and its parent."""
    parents = {}
    for process in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            state, parent = Path("/proc", process, "stat").read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(process)] = int(parent)
    return parents


def family_of(process: int) -> list[int]:
    parents, members = living_parents(), [process]
    for member in members:
        members += [child for child, parent in parents.items() if parent == member]
    return members


class Terminal:
    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self.screen = Screen()
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"},
        )
        os.close(slave)
        self.unread: list[tuple[float, bytes]] = []

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        """Waits for the workers too, so that the end of their contexts slows nothing that follows."""
        family, limit = set(self.family()), time.perf_counter() + 1.5
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        while family & living_parents().keys() and time.perf_counter() < limit:
            time.sleep(0.01)

    def press(self, keys: str) -> None:
        self.began = time.perf_counter()
        os.write(self.master, keys.encode())

    def gather(self, patience: float) -> None:
        """Takes a whole burst before any of it is parsed, so that parsing delays no timestamp."""
        limit = time.perf_counter() + patience + 0.1
        while time.perf_counter() < limit and select.select([self.master], [], [], patience)[0]:
            try:
                data = os.read(self.master, 1 << 16)
            except OSError as error:
                raise RuntimeError(f"the program ended, leaving:\n{self.screen.summary()}") from error
            self.unread.append((time.perf_counter(), data))
            patience = 0.006

    def wait_for(self, pattern: str, seconds: float = 5) -> float:
        """Milliseconds from the last key, or the start, to the bytes that put `pattern` on the screen."""
        limit = time.perf_counter() + seconds
        while time.perf_counter() < limit:
            while self.unread:
                arrived, data = self.unread.pop(0)
                self.screen.feed(data)
                if re.search(pattern, self.screen.text()):
                    return (arrived - self.began) * 1000
            self.gather(0.1)
        raise RuntimeError(f"{pattern} did not appear on:\n{self.screen.summary()}")

    def rest(self, seconds: float) -> None:
        limit = time.perf_counter() + seconds
        while (left := limit - time.perf_counter()) > 0:
            self.gather(left)
            while self.unread:
                self.screen.feed(self.unread.pop(0)[1])

    def time_key(self, key: str, pattern: str) -> float:
        if re.search(pattern, self.screen.text()):
            raise RuntimeError(f"{pattern} is there before the key:\n{self.screen.summary()}")
        self.press(key)
        return self.wait_for(pattern)

    def family(self) -> list[int]:
        return family_of(self.process.pid)

    def cpu_seconds(self) -> float:
        # The number of a process's CPU clock, as clock_getcpuclockid makes it.
        return sum(time.clock_gettime(~member << 3 | 2) for member in self.family())
