"""An agent's mail, by correspondent. Each message has two copies: only this agent's is counted."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import field
from functools import lru_cache
from pathlib import Path

from ...model.quick import dataclass
from ...model.visible import excerpt
from ..disk import Disk
from ..files import File, dig
from ..logs import moment
from ..reading import Reading
from .layout import Layout
from .settings import read_json
from .text import encodable

MESSAGE = "message.json"


@dataclass(frozen=True, slots=True)
class Message:
    sender: str
    recipients: tuple[str, ...]
    subject: str
    time: float | None


@dataclass
class Correspondence:
    sent: list[Message] = field(default_factory=list)
    received: list[Message] = field(default_factory=list)
    unread: int = 0
    note: str = ""


def correspondence(reading: Reading, layout: Layout) -> dict[str, Correspondence]:
    """By address. A contact is listed even if no mail has passed."""
    found: dict[str, Correspondence] = defaultdict(Correspondence)
    read = {key for key in _listed(reading, layout.mailbox / "read.json") if isinstance(key, str)}
    for box in ("inbox", "archive"):
        for key, message in _messages(reading, layout.mailbox / box):
            found[message.sender].received.append(message)
            found[message.sender].unread += box == "inbox" and key not in read
    for _, message in _messages(reading, layout.mailbox / "sent"):
        for recipient in message.recipients:
            found[recipient].sent.append(message)
    for contact in _listed(reading, layout.contacts):
        if address := dig(contact, "address", expect=str):
            note = dig(contact, "note", expect=str) or ""
            found[_short(address, layout.mailbox.parents[1])].note = encodable(note)
    return found


def _listed(reading: Reading, path: Path) -> list[object]:
    values = read_json(reading, path)
    return values if isinstance(values, list) else []


def _messages(reading: Reading, box: Path) -> Iterator[tuple[str, Message]]:
    folder = str(box)
    for key, is_dir in reading.listing(box).items():
        if is_dir and not key.startswith("."):
            try:
                yield key, _delivered(folder, key)
            except LookupError:
                # Still on its way, or damaged. Reading it here has it watched, and reported.
                file = reading.file(box / key / MESSAGE)
                if file and (message := _message(file)):
                    yield key, message
                elif file:
                    reading.report(file.path, "not a JSON object, so this mail is not counted")


@lru_cache(maxsize=100_000)
def _delivered(box: str, key: str) -> Message:
    """A message never changes, so thousands need be neither read again nor watched."""
    file = Reading(Disk()).file(Path(box, key, MESSAGE))
    if file is None or (message := _message(file)) is None:
        raise LookupError(key)
    return message


def _message(file: File) -> Message | None:
    if not isinstance(fields := file.json, dict):
        return None
    network, to = file.path.parents[4], list[object]()
    for name in ("to", "cc", "bcc"):
        to += listed if isinstance(listed := fields.get(name), list) else [listed]
    return Message(
        _short(dig(fields, "from", expect=str) or "unknown", network),
        tuple({_short(name, network): None for name in to if name and isinstance(name, str)}),
        encodable(excerpt(dig(fields, "subject", expect=str) or "")) or "(no subject)",
        moment(fields.get("received_at") or fields.get("sent_at")),
    )


def _short(address: str, network: Path) -> str:
    """A neighbour can be addressed by its name, or by the path of its folder."""
    return encodable(excerpt(address.removeprefix(f"{network}/").rstrip("/") or address, 255))
