"""Layer 5: the avatar tree, with one agent's mail below that agent."""

from collections.abc import Sequence
from heapq import nlargest

from ...model.layers import Level
from ...model.snapshot import Item, ItemKind, Layer
from ...model.visible import counted
from ..reading import Reading
from .layout import Layout
from .mail import Correspondence, correspondence
from .roster import Member, agent_key

_RECENT_SUBJECTS = 8


class Network:
    """One look at who is there, shared by the agents found in it. Discovery keeps it current."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.homes = [member.home for member in members if not member.is_gone]
        self._keys = {home.name: agent_key(home) for home in self.homes}
        self._tree = [_agent_item(member) for member in members]

    def layer(self, reading: Reading, layout: Layout) -> Layer:
        mail, items = correspondence(reading, layout), []
        for item in self._tree:
            items.append(item)
            if item.key == layout.home.name:
                below = (
                    _mail_item(name, exchange, self._keys.get(name, ""), item.depth + 1)
                    for name, exchange in mail.items()
                )
                items += sorted(below, key=lambda child: (-(child.time or 0), child.key))
        received = sum(len(exchange.received) for exchange in mail.values())
        unread = sum(exchange.unread for exchange in mail.values())
        return Layer(
            Level.NETWORK,
            stored=tuple(item.text for item in items),
            items=tuple(items),
            remark=f"This agent has received {counted(received, 'message')}, {unread:,} unread.",
        )


def _agent_item(member: Member) -> Item:
    name = member.home.name
    lines = [name]
    if member.parent:
        lines.append(f"Avatar of {member.parent}: {member.mission}".removesuffix(": "))
    if member.is_gone:
        lines.append("It is gone: no agent is in its folder.")
    return Item(
        name,
        name,
        "\n".join(lines),
        agent="" if member.is_gone else agent_key(member.home),
        kind=ItemKind.AGENT,
        time=member.born,
        depth=member.depth,
        alive=False if member.is_gone else None,
    )


def _mail_item(name: str, exchange: Correspondence, key: str, depth: int) -> Item:
    sent, received = len(exchange.sent), len(exchange.received)
    lines = [f"Mail with {name}: {sent:,} sent, {received:,} received, {exchange.unread:,} unread."]
    if exchange.note:
        lines.append(f"Contact note: {exchange.note}")
    both = [("→", m) for m in exchange.sent] + [("←", m) for m in exchange.received]
    if recent := nlargest(_RECENT_SUBJECTS, both, key=lambda pair: pair[1].time or 0):
        lines += ["", *(f"{arrow} {message.subject}" for arrow, message in recent)]
    return Item(
        f"mail/{name}",
        f"{name}: {sent:,} out, {received:,} in",
        "\n".join(lines),
        agent=key,
        kind=ItemKind.MAIL,
        time=recent[0][1].time if recent else None,
        depth=depth,
    )
