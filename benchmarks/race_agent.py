"""The agent of `race.py`: a process that takes no lock, and marks each of its writes.

It writes a burst at random moments and whenever a byte arrives on stdin. When stdin closes, it
prints each write's number, start and end, and how often it found the pad missing.
"""

import json
import os
import random
import select
import sys
import time
from pathlib import Path

STYLES = ("append", "held open", "rewrite", "rename")
_MEAN_PAUSE_SECONDS = 0.5
_TO_A_TOPIC = 0.1
#: Longer than the quiet period, so that a system with no leases takes the file for closed.
_LONG_HOLD_SECONDS = 0.15


class Agent:
    def __init__(self, style: str, seed: int) -> None:
        self.style = style
        self.chance = random.Random(seed)
        self.writes: list[tuple[int, float, float]] = []
        self.no_pad = 0

    def burst(self, path: Path, is_pad: bool) -> None:
        # A topic file that has been merged away is not made again.
        flags = os.O_WRONLY | os.O_APPEND | (os.O_CREAT if is_pad else 0)
        held = os.open(path, flags) if self.style == "held open" else None
        for _ in range(self.chance.randint(1, 5)):
            is_long = held is not None and self.chance.random() < 0.03
            start, number = time.monotonic(), len(self.writes)
            line = f"- Mark m{number}m was written.\n".encode()
            if held is not None:
                time.sleep(_LONG_HOLD_SECONDS if is_long else self.chance.uniform(0, 0.002))
                os.write(held, line)
            elif self.style == "append":
                with open(os.open(path, flags), "ab") as stream:
                    stream.write(line)
            elif self.style == "rewrite":
                path.write_bytes(path.read_bytes() + line)
            else:
                draft = path.with_name(".agent.tmp")
                draft.write_bytes(path.read_bytes() + line)
                draft.replace(path)
            self.writes.append((number, start, time.monotonic()))
            time.sleep(self.chance.uniform(0, 0.001))
        if held is not None:
            os.close(held)

    def run(self, pad: Path, topics: list[Path]) -> None:
        while True:
            pause = self.chance.expovariate(1 / _MEAN_PAUSE_SECONDS)
            if select.select([0], [], [], pause)[0] and not os.read(0, 4096):
                return
            path = self.chance.choice(topics) if self.chance.random() < _TO_A_TOPIC else pad
            try:
                self.burst(path, path is pad)
            except FileNotFoundError:
                self.no_pad += path is pad


if __name__ == "__main__":
    agent = Agent(sys.argv[1], int(sys.argv[2]))
    print(flush=True)
    agent.run(Path(sys.argv[3]), [Path(name) for name in sys.argv[4:]])
    json.dump({"writes": agent.writes, "no_pad": agent.no_pad}, sys.stdout)
