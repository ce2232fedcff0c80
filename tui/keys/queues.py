"""The actions of the three review queues."""

from .action import Row, Scope
from .screens import SCROLL

#: In the order of their keys. The values are those of `Verdict`, which is slow to import.
VERDICTS = {
    "invariant": "a rule that will hold tomorrow: keep it loaded",
    "topic": "reusable knowledge: file it in the codex",
    "session_log": "a fact of one session: move it to the session log",
    "forget": "true only for the moment: remove it",
    "update": "contradicts an older note: rewrite that one",
    "duplicate": "a repeat: keep the fuller copy",
}


def _verdict(number: int, verdict: str) -> Row:
    label = verdict.replace("_", " ")
    description = f"{label.capitalize()}, {VERDICTS[verdict]}"
    return Row(verdict, str(number), label, description, f"verdict('{verdict}')", decides=True)


# fmt: off
TABLE = {
    Scope.REVIEW: (
        Row("approve", "y", "Approve", "Approve the diff on the screen", decides=True),
        Row("reject", "n", "Reject", "Leave it as it is, until its text changes", decides=True),
        Row("receipt", "r", "Receipt", "Each statement beside its new form; put a lost one back"),
        Row("revert", "R", "Revert", "Take back the agent's own rewrite, all of it", decides=True),
        Row("comment", "c", "Comment", "Write the agent a comment, to go with your decision",
            decides=True),
        Row("draft", "D", "Draft", "Ask your own model for a draft or a second opinion",
            decides=True),
        Row("tell", "T", "Tell", "Ask the running agent to reload or consolidate", decides=True),
        Row("approve_all", "A", "All", "Approve this queue's lossless proposals", decides=True),
        *SCROLL,
        Row("undo", "u", "Undo", "Take back the last decision", decides=True),
        Row("p6_queue", "p", "P6", "Go to the P6 queue", "show_queue('p6')"),
        Row("merge_queue", "m", "Merge", "Go to the merge queue", "show_queue('merge')"),
        Row("trim_queue", "t", "Trim", "Go to the trim queue", "show_queue('trim')"),
        Row("leave", "q,escape", "Back", "Leave the queue"),
    ),
    Scope.P6: (
        *(_verdict(number, verdict) for number, verdict in enumerate(VERDICTS, 1)),
        Row("vault", "v", "Vault", "Forget it into the vault, where the agent can still read it",
            decides=True),
        Row("other_way", "o", "Other way", "Another destination, winner or older note"),
        Row("junk", "x", "Junk", "Mark it to be forgotten with its batch, or unmark it, and go on",
            decides=True),
        Row("batch", "B", "Batch", "Decide the notes that came with this one, as one operation",
            decides=True),
        Row("audit", "a", "Audit", "Put every older note up for a verdict too, or stop doing so"),
    ),
    Scope.MERGE: (
        Row("edit", "e", "Edit", "Edit the merged entry first", "edit_draft"),
        Row("members", "enter", "Members",
            "Add the nearest entries to the group, or take some out"),
    ),
    Scope.TRIM: (
        Row("sentences", "enter", "Sentences", "Choose which sentences stay loaded"),
        Row("split", "s", "Split", "Split it into smaller moves"),
        Row("destination", "d", "Where", "Move it to another entry, the session log or the vault"),
        Row("pin", "P", "Pin", "Pin its blocks, so that they are never proposed", decides=True),
    ),
}
