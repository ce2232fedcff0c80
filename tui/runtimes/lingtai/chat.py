"""The chat history. The kernel rewrites it whole after each call, so it is read whole."""

from ...model.quick import dataclass
from ...model.snapshot import Item
from .. import turns
from ..files import File, dig
from ..logs import moment
from .prompt import Prompt, parse

#: What opens a conversation after a molt of the codex generation, in each language.
_CARRIED_FORWARD = ("[Carried forward]\n", "[去芜存菁]\n", "[前尘往事]\n")


@dataclass(frozen=True)
class Chat:
    turns: list[Item]
    prompt: Prompt | None
    prompt_time: float | None
    carried_summary: str


def read_chat(file: File) -> Chat:
    items, system, summary = [], dict[str, object](), ""
    for line in file.records():
        if (role := line.get("role")) == "system":
            system = line
        elif role in ("user", "assistant"):
            key, time = f"{line.get('id')}:{line.get('timestamp')}", moment(line.get("timestamp"))
            if item := turns.turn(key, role, line.get("content"), time):
                items.append(item)
    opening = items[0].text.removeprefix("user: ") if items else ""
    if opening.startswith(_CARRIED_FORWARD):
        summary = opening.partition("\n")[2]
    text = dig(system, "system", expect=str)
    return Chat(items, parse(text) if text else None, moment(system.get("timestamp")), summary)
