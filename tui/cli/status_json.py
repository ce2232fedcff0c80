"""An agent's meters as JSON."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..curate.state import MemoryState
from ..model.context import Context
from ..model.cut import Cut
from ..model.limits import Limit
from ..model.meters import Meter, memory_tokens, paid_tokens
from ..model.present import periods_since
from ..model.times import DAY, iso

if TYPE_CHECKING:
    from ..curate.urgency import Summary


def agent_json(state: MemoryState) -> dict[str, object]:
    snapshot, written = state.snapshot, state.snapshot.last_written()
    return {
        "name": state.agent.name,
        "runtime": state.agent.runtime,
        "version": snapshot.telemetry.version or None,
        "notice": snapshot.telemetry.notice or None,
        "path": str(state.agent.home),
        "project": str(state.agent.project),
        "running": snapshot.alive,
        "last_written": iso(written),
        "age_days": written and max(periods_since(written, DAY), 0),
        "memory_tokens": memory_tokens(state.meters),
        "paid_tokens": paid_tokens(state.meters),
        "calls_per_day": state.calls_per_day and round(state.calls_per_day, 1),
        "calls_incomplete": snapshot.telemetry.misses_calls,
        "tokens_per_day": state.tokens_per_day,
        "context": _context_json(state.context),
        "layers": [_layer_json(state, meter) for meter in state.meters],
    }


def summary_json(summary: "Summary") -> dict[str, object]:
    since, grown = summary.growth.memory.recent
    return agent_json(summary.state) | {
        "urgency": summary.worst.urgency.name.lower(),
        "growth_tokens": grown,
        "growth_since": iso(since),
        "reviews_waiting": summary.waiting,
    }


def _context_json(context: Context) -> dict[str, object]:
    return {
        **{f"{part.name}_tokens": part.tokens for part in (*context.parts, context.total)},
        "fixed_capped": context.fixed_is_capped,
        "reported": context.total.exact,
        "window": context.window and context.window.tokens,
        "window_assumed": context.window and not context.window.exact,
        "fixed": [
            {"name": p.name, "tokens": p.tokens, "exact": p.exact} for p in context.fixed_parts
        ],
    }


def _layer_json(state: MemoryState, meter: Meter) -> dict[str, object]:
    layer = state.snapshot[meter.level]
    is_known = layer.held is not None
    return {
        "layer": meter.level.value,
        "name": meter.level.title,
        "prompt_tokens": meter.prompt_tokens,
        "stored_tokens": meter.stored_tokens,
        "cut_tokens": meter.cut_tokens,
        "exact": meter.exact,
        "partly_read": layer.is_partial,
        "limits": [*map(_limit, meter.limits)],
        "cuts": [_cut(doc.path, doc.cut) for doc in layer.documents if doc.cut],
        "pending": layer.is_pending if is_known else None,
        "loaded_tokens": meter.paid_tokens if is_known else None,
        "remark": layer.remark or None,
        "reloads": layer.reloads or None,
        "last_written": iso(state.snapshot.last_written(meter.level)),
    }


def _limit(limit: Limit) -> dict[str, object]:
    found = {"name": limit.name, "used": limit.used, "limit": limit.cap, "unit": limit.unit.value}
    on_files = {"paths": sorted(map(str, limit.paths)), "percent": round(limit.fill * 100)}
    return found | on_files if limit.paths else found


def _cut(path: Path, cut: Cut) -> dict[str, object]:
    found = {"path": str(path), "last_line": cut.last_line, "reason": cut.reason}
    middle = {"resumes_at": cut.resumes_at, "spared_lines": sorted(cut.spared)}
    return found | middle if cut.resumes_at else found
