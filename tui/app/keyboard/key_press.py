"""Telling a key that was pressed from one that is being held down."""

from ...model.quick import dataclass

#: Terminals repeat a held key faster than this, and people press one twice more slowly.
REPEAT_SECONDS = 0.1
#: The first repeat takes longer, and can be told from a second press only by what follows it.
FIRST_REPEAT_SECONDS = 0.8


@dataclass(frozen=True)
class KeyPress:
    key: str = ""
    time: float = 0.0
    is_held: bool = False

    def may_repeat_as(self, key: str, time: float) -> bool:
        return key == self.key and REPEAT_SECONDS <= time - self.time < FIRST_REPEAT_SECONDS

    def then(self, key: str, time: float) -> "KeyPress":
        return KeyPress(key, time, key == self.key and time - self.time < REPEAT_SECONDS)
