"""A program in a real pseudo-terminal, and what its screen shows at each moment."""

import codecs
import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path

WIDTH, HEIGHT = 120, 40
# Asked whether the terminal can take whole frames, say yes: each then ends with FRAME_END.
FRAMES_QUESTION, FRAMES_ANSWER, FRAME_END = b"\x1b[?2026$p", b"\x1b[?2026;2$y", b"\x1b[?2026l"
_PIECE = re.compile(r"\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[^\[]|([\r\n])|([^\x1b\r\n]+)")


class Screen:
    """Enough of a terminal for Textual, which only moves the cursor and writes narrow cells."""

    def __init__(self) -> None:
        self.lines = [" " * WIDTH] * HEIGHT
        self._row = self._column = 0
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._unfinished = ""

    def feed(self, data: bytes) -> None:
        text, at = self._unfinished + self._decode(data), 0
        while piece := _PIECE.match(text, at):
            numbers, command, line_end, cells = piece.groups()
            if command == "H":
                row, _, column = numbers.partition(";")
                self._row, self._column = int(row or 1) - 1, int(column or 1) - 1
            elif line_end:
                self._row, self._column = self._row + (line_end == "\n"), 0
            elif cells and self._row < HEIGHT:
                line, stop = self.lines[self._row], self._column + len(cells)
                self.lines[self._row] = line[: self._column] + cells + line[stop:]
                self._column = stop
            at = piece.end()
        self._unfinished = text[at:]


class Terminal:
    def __init__(self, command: list, environ: dict, folder: Path) -> None:
        self.screen = Screen()
        self._master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", HEIGHT, WIDTH, 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environ,
            cwd=folder,
            start_new_session=True,
        )
        os.close(slave)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def quit(self) -> None:
        os.write(self._master, b"q")
        with suppress(RuntimeError):
            self.drain(10)

    def until(self, shows, seconds: float = 120) -> float:
        """The moment at which the bytes came that made `shows(lines)` true."""
        deadline = (moment := time.perf_counter()) + seconds
        while not shows(self.screen.lines):
            data, moment = self._read(deadline - time.perf_counter())
            if not data:
                raise TimeoutError("Still waiting, at:\n" + "\n".join(self.screen.lines))
        return moment

    def press(self, key: str) -> float | None:
        """Seconds to the end of the frame that answers it. None if the key draws nothing."""
        self.until_still(0.01)
        os.write(self._master, key.encode())
        pressed, frames = time.perf_counter(), [b""]
        while not any(map(_is_answer, frames[:-1])):
            data, moment = self._read(5)
            if not data:
                return None
            frames = (frames[-1] + data).split(FRAME_END)
        return moment - pressed

    def drain(self, seconds: float) -> int:
        """Read for a while. Returns the number of bytes that were drawn."""
        deadline, drawn = time.perf_counter() + seconds, 0
        while (left := deadline - time.perf_counter()) > 0:
            drawn += len(self._read(left)[0])
        return drawn

    def until_still(self, seconds: float) -> None:
        while self._read(seconds)[0]:
            pass

    def until_idle(self, span: float = 0.5) -> None:
        """Until the background work is over, which is when it takes under a tenth of a core."""
        for _ in range(int(300 / span)):
            before = self.cpu_seconds()
            self.drain(span)
            if self.cpu_seconds() - before < span / 10:
                return
        raise TimeoutError("The program is still busy after five minutes.")

    def cpu_seconds(self) -> float:
        """Of all its threads, and of any process that it started."""
        ticks = (_proc(pid, "stat").rpartition(")")[2].split()[11:15] for pid in self._family())
        return sum(int(tick) for own in ticks for tick in own) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field: str = "VmRSS") -> float:
        sizes = (re.search(rf"{field}:\s*(\d+)", _proc(pid, "status")) for pid in self._family())
        return sum(int(size[1]) for size in sizes if size) * 1024 / 1e6

    def _family(self) -> list[str]:
        family = [str(self.process.pid)]
        for pid in family:
            for task in Path(f"/proc/{pid}/task").glob("*"):
                family += _proc(pid, f"task/{task.name}/children").split()
        return family

    def _read(self, seconds: float) -> tuple[bytes, float]:
        if not select.select([self._master], [], [], max(seconds, 0))[0]:
            return b"", time.perf_counter()
        moment = time.perf_counter()
        try:
            data = os.read(self._master, 1 << 16)
        except OSError:
            raise RuntimeError("The program ended, at:\n" + "\n".join(self.screen.lines)) from None
        if FRAMES_QUESTION in data:
            os.write(self._master, FRAMES_ANSWER)
        self.screen.feed(data)
        return data, moment


def _is_answer(frame: bytes) -> bool:
    """One row alone is a progress line or a clock, unless it is a text box near the top."""
    rows = {int(row) for row in re.findall(rb"\x1b\[(\d+);\d+H", frame)}
    return len(rows) > 1 or any(2 < row < HEIGHT // 4 for row in rows)


def _proc(pid: str, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""
