"""What the sessions tell: the conversation, the window, the calls, and what was read."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from ...model.layers import Level
from ...model.snapshot import Entry, Layer
from ...model.telemetry import Fixed, Telemetry, Visit
from ...model.visible import excerpt
from ..files import dig
from ..turns import conversation, token_count
from .home import Home
from .sessions import Sessions
from .settings import Settings
from .versions import Version

#: The system prompt and the tools with default settings, measured in o200k.
_FIXED_TOKENS, _EARLIER_FIXED_TOKENS = (4960, 2110), (2640, 12_530)


def window_of(home: Home, settings: Settings, sessions: Sessions) -> int | None:
    """As the last session had it, or else as the settings describe the model."""
    entry = sessions.current.entry if sessions.current else {}
    model = settings.of_agent(home.id, "model")
    provider, _, name = str(dig(model, "primary", expect=str) or model).partition("/")
    offered = dig(settings.values, "models", "providers", provider, "models", expect=list) or []
    described = [m for m in offered if dig(m, "id", expect=str) == name]
    sizes = [entry.get("contextTokens"), settings.of_agent(home.id, "contextTokens")]
    sizes += (m.get(key) for m in described for key in ("contextTokens", "contextWindow"))
    return next(filter(None, map(token_count, sizes)), None)


def conversation_layer(sessions: Sessions, window: int | None) -> Layer:
    if (session := sessions.current) is None:
        return Layer(Level.CONVERSATION, remark="No session is on record.")
    own = session.transcript
    due = token_count(
        dig(session.entry, "contextBudgetStatus", "promptBudgetBeforeReserve", expect=int)
    )
    remark = f"The newest session, {excerpt(session.key)}."
    threshold = ("compaction", due) if due else None
    return conversation(own.turns, own.reported, window, remark, own.molts, threshold)


def visits(sessions: Sessions) -> list[Visit]:
    found = (visit for session in sessions.recent for visit in session.transcript.visits)
    return sorted(found, key=lambda visit: visit.time or 0)


def telemetry(
    home: Home,
    settings: Settings,
    version: Version,
    sessions: Sessions,
    entries: Sequence[Entry],
    built_in: Fixed,
) -> Telemetry:
    calls: Counter[date] = Counter()
    times: dict[str, float] = {}
    for session in sessions.recent:
        calls.update(session.transcript.calls)
        for given, time in session.transcript.reads.items():
            path = str(home.workspace / settings.places.expand(given))
            times[path] = max(time, times.get(path, 0))
    reads = {entry.key: times[str(entry.path)] for entry in entries if str(entry.path) in times}
    prompt, tools = _EARLIER_FIXED_TOKENS if version.is_earlier else _FIXED_TOKENS
    return Telemetry(
        version.name,
        version.notice,
        (Fixed("system prompt", "", prompt), Fixed("tools", "", tools), built_in),
        window_of(home, settings, sessions),
        reads=reads if sessions.recent else None,
        calls=calls,
        misses_calls=sessions.is_partial,
    )
