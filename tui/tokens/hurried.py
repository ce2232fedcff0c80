"""Counts for a first frame, which can't wait for those that are not at hand."""

from .counter import Counter

#: About 15 ms of counting, for all the agents together.
_PATIENCE_BYTES = 40_000
_BYTES_IN_A_TOKEN = 3.6


class Hurried:
    """It gives the real count while its patience lasts, and a rough one after that."""

    exact = False
    is_ready = True

    def __init__(self, counter: Counter) -> None:
        self.name = counter.name
        self.counter = counter
        self.guesses = 0
        self._patience = _PATIENCE_BYTES

    def count(self, text: str) -> int:
        if not (size := self.counter.unknown_bytes(text)):
            return self.counter.count(text)
        whole = len(text.encode("utf-8", "surrogatepass"))
        # Chinese has few whole words in a vocabulary, and so is slower by the byte.
        work = size * (whole / len(text)) ** 2 * (1 if self.counter.exact else 10)
        if work <= self._patience and self.counter.is_ready:
            self._patience -= int(work)
            return self.counter.count(text)
        self.guesses += 1
        return round(whole / _BYTES_IN_A_TOKEN) or 1
