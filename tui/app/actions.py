"""Every key, defined once. Bindings, the footer and the help are derived from this."""

from dataclasses import dataclass
from enum import StrEnum

from textual.binding import Binding, BindingType

from ..curate.proposal import Verdict


class Scope(StrEnum):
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


@dataclass(frozen=True)
class Action:
    id: str
    """The Textual action that it runs."""
    keys: str
    label: str
    description: str
    scope: Scope

    @property
    def key(self) -> str:
        first = self.keys.split(",")[0]
        return _KEY_NAMES.get(first, first)

    @property
    def all_keys(self) -> str:
        return " ".join(_KEY_NAMES.get(key, key) for key in self.keys.split(","))


_KEY_NAMES = {
    "question_mark": "?",
    "exclamation_mark": "!",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "slash": "/",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
}
VERDICT_MEANINGS = {
    Verdict.INVARIANT: "a rule that will hold tomorrow: keep it loaded",
    Verdict.TOPIC: "reusable knowledge: file it in the codex",
    Verdict.SESSION_LOG: "a fact of one session: move it to the session log",
    Verdict.FORGET: "true only for the moment: remove it",
    Verdict.UPDATE: "contradicts an older note: rewrite that one",
    Verdict.DUPLICATE: "a repeat: keep the fuller copy",
}


def _scoped(scope: Scope, *rows: tuple[str, str, str, str]) -> list[Action]:
    return [Action(*row, scope) for row in rows]


ACTIONS = (
    *_scoped(
        Scope.MOVING,
        ("step(1)", "down,j", "Down", "Next row"),
        ("step(-1)", "up,k", "Up", "Previous row"),
        ("page(1)", "pagedown", "Page down", "Down a page"),
        ("page(-1)", "pageup", "Page up", "Up a page"),
        ("edge(-1)", "home,g", "Top", "First row"),
        ("edge(1)", "end,G", "Bottom", "Last row"),
    ),
    *_scoped(
        Scope.MAIN,
        *((f"layer({n})", str(n), "Layer", "Go to a layer's pane") for n in range(7)),
        ("cycle(1)", "tab", "Next pane", "Next pane"),
        ("cycle(-1)", "shift+tab", "Previous pane", "Previous pane"),
        ("open", "enter,right,l", "Open", "Go into the text; in Network, go to the agent"),
        ("back", "escape,left,h", "Back", "Back to the pane"),
        ("sort", "s", "Sort", "Sort by cost, or back to file order"),
        ("queue('p6')", "p", "P6", "P6, the belonging test: where does each new note belong?"),
        ("queue('merge')", "m", "Merge", "Review codex merges, the marked entries first"),
        ("queue('trim')", "t", "Trim", "Review the plan that meets the budgets"),
        ("mark", "space", "Mark", "Mark a codex entry for merging"),
        ("classify", "c", "Classify", "Give a block, an entry or a turn's passage a P6 verdict"),
        ("store", "U", "Store", "Store it upward: in the identity, codex, vault or a new skill"),
        ("pin", "P", "Pin", "Pin a block or an entry, so that it is never proposed, or unpin it"),
        ("draft", "D", "Draft", "Have your own model condense the block, or find merge groups"),
        ("tell", "T", "Tell", "Ask the running agent to reload or consolidate, or mail the block"),
        ("edit_block", "e", "Edit", "Edit the selected block in $EDITOR; with none, its file"),
        ("edit_file", "E", "Edit file", "Edit its whole file in $EDITOR"),
        ("undo", "u", "Undo", "Undo Sevenfold's latest change to this agent"),
        ("history", "H", "History", "Every operation with its diff, the alerts, and ways back"),
        ("health", "C", "Health", "Check the memory against its limits and the D-ND axioms"),
        ("origin", "b", "Origin", "When the selected block or entry came, and what it replaced"),
        ("agents", "a", "Agents", "The table of agents, the most urgent first"),
        ("search", "slash", "Search", "Search the text of every layer"),
        ("context", "i", "Context", "What a request is made of, and what is not yet loaded"),
        ("growth", "o", "Growth", "Each layer over time"),
        ("turn_agent(1)", "right_square_bracket", "Next agent", "Next agent"),
        ("turn_agent(-1)", "left_square_bracket", "Previous agent", "Previous agent"),
        ("problems", "exclamation_mark", "Problems", "List files that can't be read or loaded"),
        ("help", "question_mark", "Help", "This help"),
        ("app.quit", "q", "Quit", "Quit"),
    ),
    *_scoped(
        Scope.REVIEW,
        ("approve", "y", "Approve", "Approve the diff on the screen"),
        ("reject", "n", "Reject", "Leave it as it is, until its text changes"),
        ("receipt", "r", "Receipt", "Each statement beside its new form; put a lost one back"),
        ("revert", "R", "Revert", "Take back the agent's own rewrite, all of it"),
        ("comment", "c", "Comment", "Write the agent a comment, to go with your decision"),
        ("draft", "D", "Draft", "Ask your own model for a draft or a second opinion"),
        ("tell", "T", "Tell", "Ask the running agent to reload or consolidate"),
        ("approve_all", "A", "All", "Approve this queue's lossless proposals"),
        ("read(1)", "space,J", "Scroll", "Scroll the diff down"),
        ("read(-1)", "b,K", "Scroll up", "Scroll the diff up"),
        ("undo", "u", "Undo", "Take back the last decision"),
        ("show_queue('p6')", "p", "P6", "Go to the P6 queue"),
        ("show_queue('merge')", "m", "Merge", "Go to the merge queue"),
        ("show_queue('trim')", "t", "Trim", "Go to the trim queue"),
        ("help", "question_mark", "Help", "This help"),
        ("leave", "q,escape", "Back", "Leave the queue"),
    ),
    *_scoped(
        Scope.P6,
        *(
            (f"verdict('{v}')", str(n), v.label, f"{v.label.capitalize()}, {VERDICT_MEANINGS[v]}")
            for n, v in enumerate(Verdict, 1)
        ),
        ("vault", "v", "Vault", "Forget it into the vault, where the agent can still read it"),
        ("other_way", "o", "Other way", "Another destination, winner or older note"),
        ("junk", "x", "Junk", "Mark it to be forgotten with its batch, or unmark it, and go on"),
        ("batch", "B", "Batch", "Decide the notes that came with this one, as one operation"),
        ("audit", "a", "Audit", "Put every older note up for a verdict too, or stop doing so"),
    ),
    *_scoped(
        Scope.MERGE,
        ("edit_draft", "e", "Edit", "Edit the merged entry first"),
        ("members", "enter", "Members", "Add the nearest entries to the group, or take some out"),
    ),
    *_scoped(
        Scope.TRIM,
        ("sentences", "enter", "Sentences", "Choose which sentences stay loaded"),
        ("split", "s", "Split", "Split it into smaller moves"),
        ("destination", "d", "Where", "Move it to another entry, the session log or the vault"),
        ("pin", "P", "Pin", "Pin its blocks, so that they are never proposed"),
    ),
    *_scoped(
        Scope.TIMELINE,
        ("open", "enter,right,l,tab", "Pick", "Go into the diff, to pick a file or a block"),
        ("restore", "r", "Restore", "Bring back what was removed, and keep what was added"),
        ("undo", "u", "Undo", "Revert the selected operation, and keep later edits"),
        ("redo", "R", "Again", "Apply a change of yours again, after an agent overwrote it"),
        ("accept", "d", "Dismiss", "Dismiss the alert. What it lost can still be restored"),
        ("purge", "P", "Purge", "Remove the picked block from the history for good"),
        ("read(1)", "space,J", "Scroll", "Scroll the diff down"),
        ("read(-1)", "b,K", "Scroll up", "Scroll the diff up"),
        ("narrow", "a", "One agent", "Only the current agent's operations, or everyone's"),
        ("back", "escape,left,h", "Back", "Back to the list, and then to the panes"),
        ("dismiss", "q", "Back", "Go to the panes"),
        ("help", "question_mark", "Help", "This help"),
    ),
    *_scoped(
        Scope.AGENTS,
        ("go", "enter", "Open", "Go to the selected agent"),
        ("search", "slash", "Search", "Search every agent"),
        ("dismiss", "q,escape", "Back", "Go to the panes"),
        ("help", "question_mark", "Help", "This help"),
    ),
    *_scoped(
        Scope.GROWTH,
        ("span", "r", "Range", "Chart another stretch of time"),
        ("stored", "s", "Sent or stored", "Chart what the layers store, or what they send"),
        ("dismiss", "q,escape", "Back", "Go to the panes"),
        ("help", "question_mark", "Help", "This help"),
    ),
    *_scoped(
        Scope.HEALTH,
        ("apply", "y", "Approve", "Approve the remedy on the screen"),
        ("words", "w,enter", "Answer", "Give the rejected alternative, or a gap's answer"),
        ("set_aside", "n", "Dismiss", "Hide the finding until its text changes, or recall it"),
        ("edit", "e", "Edit", "Edit its block or its file in $EDITOR"),
        ("receipt", "r", "Receipt", "The fate of each statement"),
        ("dismissed", "d", "Dismissed", "List the dismissed findings, or the open ones again"),
        ("read(1)", "space,J", "Scroll", "Scroll the diff down"),
        ("read(-1)", "b,K", "Scroll up", "Scroll the diff up"),
        ("undo", "u", "Undo", "Take back the last decision"),
        ("dismiss", "q,escape", "Back", "Go to the panes"),
        ("help", "question_mark", "Help", "This help"),
    ),
    *_scoped(
        Scope.SEARCH,
        ("pick", "enter", "Go there", "Go to the selected hit"),
        ("move(1)", "down", "Next", "Next hit"),
        ("move(-1)", "up", "Previous", "Previous hit"),
        ("widen", "tab", "This agent or all", "Search this agent, or all of them"),
        ("dismiss", "escape", "Back", "Close the search"),
    ),
)


def action(scope: Scope, action_id: str) -> Action:
    return next(found for found in ACTIONS if (found.scope, found.id) == (scope, action_id))


def bindings(*scopes: Scope, priority: bool = False) -> list[BindingType]:
    """A key that opens a text box always has priority, so that the keys after it go in the box."""
    own = (found for found in ACTIONS if found.scope in scopes)
    boxes = ("search", "comment")
    return [
        Binding(a.keys, a.id, a.label, show=False, priority=priority or a.id in boxes) for a in own
    ]
