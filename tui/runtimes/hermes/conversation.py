"""Layer 0: the latest session, with the provider's counts."""

from ...model.layers import Level
from ...model.patterns import lazy
from ...model.present import is_within
from ...model.snapshot import Item, Layer
from ...model.times import DAY
from ...model.visible import counted, excerpt
from .. import turns
from ..files import File, dig, json_or_none
from ..logs import moment
from ..reading import Reading
from .activity import Row, tool_calls
from .frozen import Frozen, in_order
from .home import Home
from .records import Records, lags

_PARTS_FOLLOW = "\0json:"
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]")
_CALL = lazy(r"\[([^\]\s]+)\] [\w.]+: API call #\d+: [^\n]*? in=(\d{1,12}) ")
_SENT = ("input_tokens", "cache_read_tokens", "cache_write_tokens")


def frozen_prompt(records: Records) -> Frozen:
    session = records.session or {}
    prompt = in_order(_text(session, "system_prompt"))
    frozen = Frozen(prompt, moment(session.get("started_at")) or 0)
    return frozen if frozen.is_known else Frozen()


def is_open(records: Records) -> bool:
    """A session that was killed is never marked as ended, so an idle one is taken to be over."""
    if records.session is None or records.session.get("ended_at"):
        return False
    times = [records.session.get("started_at"), *(x.get("timestamp") for x in records.messages)]
    return is_within(DAY, max(filter(None, map(moment, times)), default=0))


def conversation_layer(records: Records, home: Home, reading: Reading, window: int | None) -> Layer:
    if (session := records.session) is None:
        return Layer(Level.CONVERSATION, remark="Hermes has recorded no session here.")
    said: list[Item] = []
    molts: list[Item] = []
    for message in records.messages:
        content, when = _text(message, "content"), moment(message.get("timestamp"))
        if content.startswith(_SUMMARIES):
            molts.append(turns.molt(f"compaction {len(molts) + 1}", content, when, None, None))
        if message.get("active", True) and (item := _turn(message, content, when)):
            said.append(item)
    calls, sent = _count(session, "api_call_count"), sum(_count(session, key) for key in _SENT)
    log = reading.file(home.folder / "logs" / "agent.log", tail=True)
    logged = log.derive(_last_calls).get(_text(session, "id")) if log else None
    remark = f"Session {excerpt(_text(session, 'title') or _text(session, 'id'), 40)}."
    if sent:
        remark += f" The provider counted {sent:,} tokens in and "
        remark += f"{_count(session, 'output_tokens'):,} out, over {counted(calls, 'call')}."
    if lags(home, reading):
        remark += " Its database is large, so the latest turns may be missing."
    reported = logged or (sent if calls == 1 else 0) or None
    return turns.conversation(said, reported, window, remark, molts)


def _turn(message: Row, content: str, when: float | None) -> Item | None:
    role = _text(message, "role")
    parts = json_or_none(content[len(_PARTS_FOLLOW) :]) if content.startswith(_PARTS_FOLLOW) else ""
    blocks: list[object] = parts if isinstance(parts, list) else [{"type": "text", "text": content}]
    blocks += ({"type": "tool_call", "name": x, "args": given} for x, given in tool_calls(message))
    is_turn = role in ("user", "assistant", "tool")
    return turns.turn(f"turn {message.get('id')}", role, blocks, when) if is_turn else None


def _last_calls(log: File) -> dict[str, int]:
    """The database has only totals. The log has the size of each call, by session."""
    lines = (line for line in log.text.split("\n") if "API call #" in line)
    return {found[1]: int(found[2]) for line in lines if (found := _CALL.search(line[:500]))}


def _text(row: Row, column: str) -> str:
    return dig(row, column, expect=str) or ""


def _count(row: Row, column: str) -> int:
    return turns.token_count(row.get(column)) or 0
