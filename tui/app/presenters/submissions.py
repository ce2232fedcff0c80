"""A proposal that an agent or a model submitted: in a queue, in the feed, as a notice."""

from collections.abc import Mapping

from ...curate.proposal import Queue
from ...curate.submitted import SubmittedIdea
from ...model.submission import Submission
from ...model.times import clock
from ..actions import Scope, action
from ..live import View
from .rows import Row, Tone, labelled

_IN_FEED = 2


def reason_rows(idea: SubmittedIdea) -> list[Row]:
    submission = idea.submission
    rows = [
        labelled("From", f"{idea.author}, {clock(submission.proposed)}", Tone.ACCENT),
        labelled("Says", idea.said),
    ]
    comment = labelled("Comment", " ".join(submission.comment.split()), Tone.GOOD)
    return rows + [comment] * bool(submission.comment)


def waiting_rows(view: View, names: Mapping[str, str]) -> list[Row]:
    """The latest, kept at the top of the feed until they are decided."""
    rows = []
    for place, each in enumerate(view.waiting[:_IN_FEED], 1):
        more = len(view.waiting) - _IN_FEED if place == _IN_FEED else 0
        what = "draft" if each.by else "proposes"
        lead = (
            (f"{clock(each.proposed):5} ", Tone.QUIET),
            (f"{names[each.agent]} ", Tone.STRONG),
            (f"{what:12}", Tone.WARNING),
        )
        text = _file(view, each) + f": {' '.join(each.reason.split())}" * bool(each.reason)
        tail = f" and {more} more" * (more > 0) + f" · {_key(each)} to review"
        rows.append(Row(text, lead=lead, tail=((tail, Tone.WARNING),), wrap=False))
    return rows


def arrival(before: View, now: View) -> str:
    """A notice of an agent's newest proposal, or "" if none has come. It leaves the reason out."""
    known = {each.number for each in before.waiting}
    for each in now.waiting if before.revision is not None else ():
        if each.number not in known and not each.by and each.time == each.proposed:
            name, queue = now.states[each.agent].agent.name, Queue(each.queue).label.lower()
            return f"{name} proposes a rewrite of {_file(now, each)}. It waits in {queue}."
    return ""


def _file(view: View, submission: Submission) -> str:
    return view.states[submission.agent].agent.label(submission.path)


def _key(submission: Submission) -> str:
    return action(Scope.MAIN, f"queue('{submission.queue}')").key
