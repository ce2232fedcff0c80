"""A proposal that an agent or a model submitted: in a queue, in the feed, as a notice."""

from collections.abc import Mapping

from ....curate.proposal import Queue
from ....curate.rewriting.submitted import SubmittedIdea
from ....model.history.submission import Submission
from ....model.times import clock
from ...background.live import View
from ...keyboard.actions import key_of
from ..rows import Row, Tone, labelled


def reason_rows(idea: SubmittedIdea) -> list[Row]:
    submission = idea.submission
    rows = [
        labelled("From", f"{idea.author}, {clock(submission.proposed)}", Tone.ACCENT),
        labelled("Why" if submission.by else "Says", idea.said),
    ]
    comment = labelled("Comment", " ".join(submission.comment.split()), Tone.GOOD)
    return rows + [comment] * bool(submission.comment)


def waiting_rows(view: View, names: Mapping[str, str], width: int) -> list[Row]:
    """Only the latest stays at the top of the feed, which may have no more than three rows."""
    if not view.waiting:
        return []
    latest, *others = view.waiting
    lead = (
        (f"{clock(latest.proposed):5} ", Tone.QUIET),
        (f"{names[latest.agent]} ", Tone.STRONG),
        (f"{'draft' if latest.by else 'proposes':{width}}", Tone.WARNING),
    )
    text = _file(view, latest) + f": {' '.join(latest.reason.split())}" * bool(latest.reason)
    tail = f" in {latest.queue.capitalize()}" + f" · {len(others)} more" * bool(others)
    return [Row(text, lead=lead, tail=((tail, Tone.WARNING),), wrap=False)]


def arrival(before: View, now: View, shown_agent: str) -> str:
    """A notice of an agent's newest proposal, or "" if none has come. It leaves the reason out."""
    known = {each.number for each in before.waiting}
    for each in now.waiting if before.revision is not None else ():
        if each.number not in known and not each.by and each.time == each.proposed:
            name, queue = now.states[each.agent].agent.name, Queue(each.queue).label.lower()
            way = f" Press {key_of('agents')} and pick {name} to see it." * (
                each.agent != shown_agent
            )
            return f"{name} proposes a rewrite of {_file(now, each)}. It waits in {queue}.{way}"
    return ""


def _file(view: View, submission: Submission) -> str:
    return view.states[submission.agent].agent.label(submission.path)
