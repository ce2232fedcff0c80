"""The actions of what is laid over a screen: sheets, questions, boxes and forms."""

from .action import Row, Scope

# fmt: off
_CLOSE = Row("close", "escape,q", "Close", "Close it", "dismiss")
_CANCEL = Row("cancel", "escape", "Cancel", "Close it, and change nothing", "dismiss")
_MATCHES = (
    Row("next_match", "down", "Next", "Next match", "move(1)"),
    Row("previous_match", "up", "Previous", "Previous match", "move(-1)"),
    Row("next_matches", "pagedown", "Page down", "Down a page of matches", "page(1)"),
    Row("previous_matches", "pageup", "Page up", "Up a page of matches", "page(-1)"),
)

TABLE = {
    Scope.SEARCH: (
        Row("submit", "enter", "Go there", "Go to the selected hit", "pick"),
        *_MATCHES,
        Row("widen", "tab", "This agent or all", "Search this agent, or all of them"),
        _CANCEL._replace(label="Back", description="Close the search"),
    ),
    Scope.PALETTE: (
        Row("submit", "enter", "Run", "Run the selected command", "pick"),
        *_MATCHES,
        _CANCEL,
    ),
    Scope.RECEIPT: (
        Row("toggle", "space,enter", "Put back", "Put the lost statement back, or let it go again",
            "put_back"),
        Row("put_back_block", "a", "Whole block", "Put back all that its block or entry loses",
            "put_back(True)"),
        _CLOSE._replace(description="Back to the diff"),
        Row("receipt", "r", "Close", "Back to the diff", "dismiss"),
    ),
    Scope.MEMBERS: (
        Row("toggle", "space", "Add or take out", "Add the entry to the group, or take it out",
            "toggle_member"),
        Row("pick", "enter", "Done", "Back to the diff", "dismiss"),
    ),
    Scope.SENTENCES: (
        Row("toggle", "space,enter", "Stay or go", "Keep the sentence loaded, or let it move",
            "toggle_sentence"),
        _CLOSE._replace(description="Back to the diff"),
    ),
    Scope.SHEET: (
        Row("pick", "enter", "Pick", "Pick the selected row"),
        _CLOSE,
    ),
    Scope.QUESTION: (
        Row("yes", "y", "Yes", "Do what is shown", decides=True),
        Row("no", "n", "No", "Go back, and change nothing", "dismiss"),
    ),
    Scope.STORE: (
        Row("edit", "e", "Name", "Give the new entry or skill another name and description",
            "rename"),
    ),
    Scope.PROMPT: (
        Row("submit", "enter", "Keep", "Keep what is typed", "focused.submit"),
        _CANCEL,
    ),
    Scope.FORM: (
        Row("keep", "ctrl+s", "Keep", "Keep the draft. Nothing is written until you approve it"),
        Row("next_field", "tab", "Next field", "Next field", "app.focus_next"),
        Row("previous_field", "shift+tab", "Previous field", "Previous field",
            "app.focus_previous"),
        _CANCEL,
    ),
    Scope.HELP: (
        Row("next_section", "tab,right,l", "Next section", "Next section", "turn(1)"),
        Row("previous_section", "shift+tab,left,h", "Previous section", "Previous section",
            "turn(-1)"),
        _CLOSE,
        Row("pick", "enter", "Close", "Close it", "dismiss"),
    ),
}
