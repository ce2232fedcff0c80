"""The part of a file that a runtime does not load."""

from .quick import dataclass


@dataclass(frozen=True, slots=True)
class Cut:
    """Where the runtime stops loading a file, and where it takes it up again if it does."""

    last_line: int
    """The last line of which anything is loaded before the cut. 0 if the file is left out."""
    reason: str
    resumes_at: int | None = None
    """The first line of which anything is loaded after the cut. None if the end is dropped."""
    spared: frozenset[int] = frozenset()
    """Lines inside the cut that are sent all the same, as in a digest."""
    dropped: str = ""
    """This file's part of its layer's `cut`. It may be left out where no other file can be cut."""

    def drops(self, line: int) -> bool:
        is_inside = self.last_line < line and (self.resumes_at is None or line < self.resumes_at)
        return is_inside and line not in self.spared

    def extent(self, lines: int) -> str:
        """What it drops of a file of so many lines, in words."""
        first, last = self.last_line + 1, lines if self.resumes_at is None else self.resumes_at - 1
        if first > last and self.resumes_at is None:
            return f"the end of line {last} is not loaded"
        if first > last:
            part = "the middle" if self.resumes_at == self.last_line else "the end"
            return f"{part} of line {max(self.last_line, 1)} is not loaded"
        span = f"line {last} is" if first == last else f"lines {first}–{last} are"
        spared = sum(first <= line <= last for line in self.spared)
        return f"{span} not loaded" + f", but for {spared:,} in a digest" * bool(spared)
