"""Which actions a screen has, and why one of them does not apply just now."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from textual.screen import Screen

from ...curate.merging.merge import Merge
from ...curate.rewriting.rewrites import RewriteIdea
from ...curate.rewriting.submitted import SubmittedIdea
from ...keys.action import live_with
from ...model.blocks import Block
from ...model.errors import SevenfoldError
from ...model.history.operation import Author
from ...model.layers import Level
from ...model.snapshot import Entry, Role
from ...model.text.removals import Removal
from .actions import ACTIONS, BY_BINDING, Action, Scope, action, key_of

if TYPE_CHECKING:
    from ..app import SevenfoldApp
    from ..screens.health import HealthScreen
    from ..screens.main import MainScreen
    from ..screens.queues.review import ReviewScreen
    from ..screens.timeline import TimelineScreen

_QUEUES = (Scope.P6, Scope.MERGE, Scope.TRIM)
_NEED_A_PROPOSAL = ("approve", "reject", "receipt", "revert", "comment", "approve_all")


class Offered(NamedTuple):
    action: Action
    why_not: str
    """Empty if it applies."""


def scope_of(screen: Screen[Any]) -> Scope:
    """A screen's own scope is that of the keys that its class adds."""
    for kind in type(screen).__mro__:
        for binding in vars(kind).get("BINDINGS", ()):
            if found := BY_BINDING.get(getattr(binding, "id", None) or ""):
                return found.scope
    return Scope.ANYWHERE


def offered(screen: Screen[Any]) -> list[Offered]:
    """Every action of a screen, its own first. Of several with one name, the first counts."""
    named: dict[str, Action] = {}
    own = scope_of(screen)
    for scope in live_with(own):
        for each in ACTIONS:
            if each.scope is scope:
                # In a text box, what works anywhere has fewer keys.
                found = action(own, each.name) if scope is Scope.ANYWHERE else each
                named.setdefault(each.name, found)
    return [Offered(each, why_not(screen, each)) for each in named.values()]


def why_not(screen: Screen[Any], action: Action) -> str:
    app, name = cast("SevenfoldApp", screen.app), action.name
    if action.row.decides and app.workspace.read_only:
        return "Sevenfold was started with --read-only."
    own: Callable[[str], str] | None = getattr(screen, "why_not", None)
    if own and (reason := own(name)):
        return reason
    if name in ("next_agent", "previous_agent", "one_agent") and len(app.view.states) < 2:
        return "There is only one agent here."
    if name == "draft" and app.workspace.settings.drafter is None:
        return "No model is set. Name yours under [drafter] in your sevenfold.toml."
    if name == "tell":
        return _refusal(lambda: app.errands.courier.check_open(app.state.agent.key))
    if action.scope is Scope.MAIN:
        return _on_the_main_screen(app.main, name)
    if action.scope in (Scope.REVIEW, *_QUEUES):
        return _in_a_queue(cast("ReviewScreen[Any]", screen), action)
    if action.scope is Scope.TIMELINE:
        return _in_the_history(cast("TimelineScreen", screen), name)
    if action.scope is Scope.HEALTH:
        return _under_health(cast("HealthScreen", screen), name)
    return ""


def _refusal(check: Callable[[], None]) -> str:
    try:
        check()
    except SevenfoldError as error:
        return error.message
    return ""


def _on_the_main_screen(screen: "MainScreen", name: str) -> str:
    subject = screen.selected
    is_note = isinstance(subject, Entry) or (isinstance(subject, Block) and subject.is_note)
    is_turn = screen.level is Level.CONVERSATION and subject is not None
    has_text = isinstance(subject, Block | Entry)
    select_a_note = f"Select a note or an entry first ({key_of('open')} goes into the text)."
    match name:
        case "back" if screen.focused is not screen.text:
            return "You are in the pane already."
        case "mark" if not (isinstance(entry := screen.pane.subject, Entry) and entry.curated):
            return "Select a topic entry in the Codex pane first."
        case "classify" if not (is_note or is_turn):
            return select_a_note
        case "origin" if not is_note:
            return select_a_note
        case "store" | "pin" if not has_text:
            return "Select a note, a section or an entry first."
        case "edit" | "edit_file" if not has_text and screen.level is not Level.PAD:
            return "There is no memory file here to edit."
        case "draft" if not has_text and screen.level is not Level.CODEX:
            return "Select a note or a section, or go to the Codex pane."
    return ""


def _in_a_queue(screen: "ReviewScreen[Any]", action: Action) -> str:
    name, shown, is_own = action.name, screen.shown, action.scope in _QUEUES
    if name == f"{screen.desk.queue}_queue":
        return "This is that queue."
    if name == "audit" or not (is_own or name in _NEED_A_PROPOSAL):
        return ""
    if shown is None:
        return "There is no proposal on the screen."
    idea = shown.idea
    if is_own and isinstance(idea, RewriteIdea | SubmittedIdea):
        return "This is only for Sevenfold's own proposals."
    match name:
        case "approve":
            return shown.blocked or ""
        case "revert" if not isinstance(idea, RewriteIdea):
            return "Only an agent's own rewrite can be reverted."
        case "comment" if not isinstance(idea, SubmittedIdea) or idea.submission.by:
            return "Only a proposal that the agent made takes a comment."
        case "vault":
            return shown.state.memory.lacks(Role.VAULT) or ""
        case "members" | "edit" if not isinstance(idea, Merge):
            return "This is no merge."
        case "sentences" | "split" | "destination" if not screen.desk.move_of(screen.list.selected):
            return "This step moves no text, or only whole entries."
    return ""


def _in_the_history(screen: "TimelineScreen", name: str) -> str:
    if name not in ("open", "restore", "undo", "redo", "dismiss_alert", "purge"):
        return ""
    if screen.happening is None:
        return "There is no operation on the screen."
    is_ours = screen.happening.operations[0].description.author is Author.SEVENFOLD
    match name:
        case "redo" if not (is_ours or (screen.alert and screen.alert.overwritten)):
            return "Only a change of yours can be applied again."
        case "dismiss_alert" if screen.alert is None or screen.focused is screen.diff:
            return "Select an alert in the list first."
        case "purge" if not (isinstance(screen.picked, Removal) and screen.picked.line):
            return f"Pick a block in the diff first ({key_of('open')} goes into it)."
    return ""


def _under_health(screen: "HealthScreen", name: str) -> str:
    if name not in ("approve", "answer", "reject", "edit", "receipt"):
        return ""
    if screen.shown is None:
        return "There is no finding on the screen."
    choice, proposal = screen.shown
    match name:
        case "answer" if choice.finding.question is None:
            return "This remedy needs no words."
        case "receipt" if not proposal.change.edits:
            return "This finding has no diff."
    return ""
