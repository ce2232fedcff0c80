"""The news in a few lines. They enter a model's prompt, so they hold no memory text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..curate.health.failures import Failure
from ..model.history.operation import UNDO, Operation
from ..model.history.submission import Outcome, Submission
from ..model.layers import Level
from ..model.meters import signed
from ..model.paths import shown
from ..model.visible import counted, excerpt, one_line
from .news import News

_MOST_NAMED, _MOST_DECISIONS = 4, 5
_LONGEST_NAME, _LONGEST_COMMENT = 320, 400
_SET_UP = "init"
_OUTCOMES = {
    Outcome.APPROVED: "was approved and applied",
    Outcome.REJECTED: "was rejected",
    Outcome.OUTDATED: "is outdated and was not applied",
    Outcome.UNDONE: "was approved, then undone",
}


def worded(news: News, *, has_reloaded: bool) -> str:
    proposed = {each.operation for each in news.decisions}
    edits = [
        operation
        for operation in news.operations
        if not proposed & {operation.id, operation.description.undoes or operation.id}
        and not (has_reloaded and operation.description.action == _SET_UP)
    ]
    lines = [*_edits(news, edits), *_decisions(news)]
    if news.operations and not has_reloaded:
        lines.append("Your earlier copy is out of date: read those files again before editing.")
    breaches = [*news.breaches.values()][:_MOST_NAMED]
    lines += (_breach(news, breach) for breach in breaches)
    if any(breach.level is not Level.CODEX for breach in breaches):
        lines.append("Offer a shorter text with `sevenfold propose FILE NEW_FILE --reason WHY`.")
    return "\n".join(["Sevenfold, the user's memory supervisor:", *lines]) if lines else ""


def _edits(news: News, operations: Sequence[Operation]) -> Iterator[str]:
    if not operations:
        return
    told = [operation.description for operation in operations]
    kinds = ", ".join(dict.fromkeys(kind for each in told for kind in each.action.split("+")))
    files = _names(news, (path for operation in operations for path in operation.paths))
    # A change to a shared file is measured for the agent in whose name it was made.
    if {each.agent for each in told} <= {agent.key for agent in news.agents}:
        change = signed(sum(each.prompt_delta for each in told), all(each.exact for each in told))
        kinds += f"; {change} tokens a turn"
    yield f"The user approved {counted(len(told), 'edit')} to your memory ({kinds}): {files}."
    if any(each.prompt_delta < 0 and each.action != UNDO for each in told):
        yield "What was moved or removed is meant to stay so: do not write it back."


def _decisions(news: News) -> Iterator[str]:
    latest = sorted(news.decisions, key=lambda each: each.time)[-_MOST_DECISIONS:]
    yield from (_decision(news, each) for each in latest)
    if more := len(news.decisions) - len(latest):
        yield f"`sevenfold decision` lists {more} more."


def _decision(news: News, decided: Submission) -> str:
    name = _names(news, [decided.path])
    line = f"Your proposal {decided.id} for {name} {_OUTCOMES[decided.outcome]}."
    if not decided.comment:
        return line
    return f"{line} The user's comment: {_quoted(excerpt(decided.comment, _LONGEST_COMMENT))}"


def _breach(news: News, breach: Failure) -> str:
    if breach.level is Level.CODEX:
        return f"Too many topic files: {breach.cause}. Add to one that exists, not a new one."
    return f"{_names(news, [breach.path])}: {breach.cause}."


def _names(news: News, paths: Iterable[Path]) -> str:
    agent, distinct = news.agents[0], list(dict.fromkeys(paths))
    # With two memories, a bare name could be taken for the other one's file.
    folders = (agent.project,) if news.has_two_pads else (agent.project, agent.home)
    names = [shown(path, *folders) for path in distinct[:_MOST_NAMED]]
    short = (name if len(name) <= _LONGEST_NAME else f"…{name[-_LONGEST_NAME:]}" for name in names)
    more = len(distinct) - len(names)
    return ", ".join(map(_quoted, short)) + (f" and {more} more" if more else "")


def _quoted(text: str) -> str:
    """It can end neither its quotes nor the tag that the client wraps it in."""
    return json.dumps(one_line(text), ensure_ascii=False).replace("<", "\\u003c")
