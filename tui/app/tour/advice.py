"""What the narrator says while the viewer has the keys: what to try, and what it all came to."""

from typing import TYPE_CHECKING

from ...curate.proposal import Queue
from ...curate.rewriting.rewrites import RewriteIdea
from ...model.meters import figure
from ..keyboard.actions import key_of
from ..screens.queues.review import ReviewScreen
from .facts import Facts

if TYPE_CHECKING:
    from ..app import SevenfoldApp

NEXT = "Next, run `sevenfold` in your own project."


def suggestion(app: "SevenfoldApp") -> str:
    if isinstance(app.screen, ReviewScreen) and app.screen.shown:
        approve, receipt, undo = map(key_of, ("approve", "receipt", "undo"))
        return f"Try {receipt} for the receipt, {approve} to approve, and {undo} to undo."
    if app.screen is not app.main:
        return "Try anything: these are scratch files, and the agents keep writing."
    return f"The agents keep writing. Try {_worth_a_try(app)}."


def outcome(facts: Facts) -> str:
    state, before, now = facts.state, facts.most_tokens, facts.tokens
    parts = [f"{state.cost} tokens a turn"]
    if now < before:
        peak = figure(before, state.total_is_exact)
        parts = [f"{peak} → {state.cost} tokens a turn, {1 - now / before:.0%} less"]
    if facts.entries < facts.most_entries:
        parts.append(f"{facts.most_entries} → {facts.entries} entries")
    if facts.rule_was_lost:
        parts.append("1 rule restored" if facts.has_rule else "1 rule left out")
    return " · ".join(parts)


def _worth_a_try(app: "SevenfoldApp") -> str:
    if queues := app.queues:
        if any(isinstance(each.idea, RewriteIdea) for each in queues[Queue.TRIM]):
            return f"{key_of('trim_queue')} to see what a rewrite has dropped"
        if queues[Queue.TRIM]:
            return f"{key_of('trim_queue')} to bring the pad within its budget"
        if queues[Queue.P6]:
            return f"{key_of('p6_queue')} to say where each new note belongs"
        if queues[Queue.MERGE]:
            return f"{key_of('merge_queue')} to merge entries on one subject"
        if app.state.awaits_telling:
            return f"{key_of('tell')} to have this one reload"
    return f"{key_of('agents')} for the other agents, or {key_of('help')} for keys"
