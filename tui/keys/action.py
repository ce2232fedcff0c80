"""What an action is, where it lives, and what it needs."""

from enum import StrEnum
from typing import NamedTuple


class Scope(StrEnum):
    ANYWHERE = "Anywhere"
    MOVING = "Moving"
    MAIN = "Main screen"
    REVIEW = "Review queues"
    P6 = "P6 classification"
    MERGE = "Codex merging"
    TRIM = "Pad trimming"
    TIMELINE = "History"
    AGENTS = "Agents"
    GROWTH = "Growth"
    HEALTH = "Health"
    SEARCH = "Search"
    PALETTE = "Command palette"
    RECEIPT = "Receipt"
    MEMBERS = "Members of a merge"
    SENTENCES = "Sentences of a trim"
    SHEET = "Menus and sheets"
    QUESTION = "Questions"
    STORE = "Storing upward"
    PROMPT = "One-line boxes"
    FORM = "Forms"
    HELP = "Help"
    DEMO = "Demo"


#: Where a person types, so that a letter can't be a key.
TYPING = frozenset({Scope.SEARCH, Scope.PALETTE, Scope.PROMPT, Scope.FORM})
DIALOGS = TYPING | {Scope.SHEET, Scope.QUESTION, Scope.STORE}
_BESIDE = {
    Scope.P6: (Scope.REVIEW,),
    Scope.MERGE: (Scope.REVIEW,),
    Scope.TRIM: (Scope.REVIEW,),
    Scope.MEMBERS: (Scope.SHEET,),
    Scope.QUESTION: (Scope.SHEET,),
    Scope.STORE: (Scope.QUESTION, Scope.SHEET),
}


def live_with(scope: Scope) -> tuple[Scope, ...]:
    """All the scopes whose keys work on a screen of this one, its own first."""
    if scope in (Scope.ANYWHERE, Scope.MOVING, Scope.DEMO):
        return (scope,)
    return scope, *_BESIDE.get(scope, ()), *[Scope.MOVING] * (scope not in TYPING), Scope.ANYWHERE


class Row(NamedTuple):
    """An action as the tables give it."""

    name: str
    """What `[keys]` calls it. Rows that share a name share a meaning, and move together."""
    default: str
    """Its keys, by Textual's names, with commas between."""
    label: str
    description: str
    runs: str = ""
    """The Textual action, if that is not its name."""
    decides: bool = False
    """Whether it records a decision, changes a file or sends something."""
