"""What each of our words and symbols means, for someone who is new to them all.

The tables are keyed by `Level`, `Verdict`, `Fate` and `Queue`, which equal their plain values.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    phrase: str
    """A few words, to stand beside the name."""
    meaning: str
    """A sentence or two."""


LAYERS: Mapping[int, Term] = {
    0: Term(
        "Conversation",
        "the turns so far",
        "What has been said in this session. When the window fills, a molt (or compaction) "
        "replaces it with a summary, and what was not written down is lost.",
    ),
    1: Term(
        "Pad",
        "notes, sent every turn",
        "The agent's own notes. They are paid for on every turn, and some runtimes cut them off "
        "at a limit without a word.",
    ),
    2: Term(
        "Identity",
        "rules, sent every turn",
        "Who the agent is and how it works. It is paid for on every turn, so it should be "
        "rewritten, and never grow like a log.",
    ),
    3: Term(
        "Codex",
        "facts, read on demand",
        "One entry for each subject. At most their index is sent, and the agent opens an entry "
        "when it needs it. Near the cap, entries on one subject are merged.",
    ),
    4: Term(
        "Library",
        "skills, read on demand",
        "Procedures that agents share. Only their catalog is sent.",
    ),
    5: Term(
        "Network",
        "other agents",
        "Those it can ask, each with a memory of its own. They cost at most a line each.",
    ),
    6: Term(
        "World",
        "sources, never sent",
        "The searches, pages and links that it has used. Nothing is sent.",
    ),
}
VERDICTS: Mapping[str, Term] = {
    "invariant": Term(
        "invariant",
        "a lasting rule: keep it loaded",
        "It will still hold tomorrow. It stays in the prompt, among the rules.",
    ),
    "topic": Term(
        "topic",
        "reusable knowledge: file it by subject",
        "Worth knowing, but not on every turn. It moves to a codex entry, and a pointer stays.",
    ),
    "session_log": Term(
        "session log",
        "what happened once: move it to the log",
        "A fact of one session. It moves to the session log, where the agent can look it up.",
    ),
    "forget": Term(
        "forget",
        "true only for the moment: remove it",
        "It leaves the agent's memory. It stays in Sevenfold's history, so it can be brought back.",
    ),
    "update": Term(
        "update",
        "contradicts another note: keep one",
        "The two cannot both be true. The older is rewritten, and says what changed.",
    ),
    "duplicate": Term(
        "duplicate",
        "says it again: keep the fuller copy",
        "Another note says the same. One copy goes.",
    ),
}
FATES: Mapping[str, Term] = {
    "kept": Term("kept", "still there, word for word", "It stays where the agent reads it."),
    "moved": Term(
        "moved",
        "filed elsewhere, word for word",
        "It arrives whole in another file, and something that the agent loads points there.",
    ),
    "reworded": Term(
        "reworded",
        "the same in other words",
        "It seems to say the same, but the words differ. Read both.",
    ),
    "changed": Term(
        "changed",
        "now says something else",
        "A number, a name, a negation or the like is no longer what it was.",
    ),
    "dropped": Term(
        "dropped", "gone from the memory", "Nothing that the agent can reach says it any more."
    ),
}
QUEUES: Mapping[str, Term] = {
    "p6": Term(
        "P6",
        "does each new note belong?",
        "The belonging test. Each note that the agent adds or changes gets one of six verdicts, "
        "which says where it should live.",
    ),
    "merge": Term(
        "Merge",
        "one entry for each subject",
        "Codex entries on one subject become one, and the index and links follow.",
    ),
    "trim": Term(
        "Trim",
        "move the story out, keep the rules",
        "Brings what is sent on every turn within its budget. Narrative moves out word for word, "
        "and the rules in it stay loaded.",
    ),
}
WORDS: Mapping[str, Term] = {
    term.name: term
    for term in (
        Term("token", "the unit of a prompt's size", "About three quarters of an English word."),
        Term("loaded", "sent on every turn", "Other text costs nothing until the agent opens it."),
        Term("budget", "your limit for a layer", "Passing it cuts nothing, but brings up a trim."),
        Term(
            "cut", "past the runtime's limit", "The text is on disk, and the agent never sees it."
        ),
        Term("molt", "a fresh start", "The runtime replaces the conversation with a summary."),
        Term("receipt", "what a change keeps and loses", "It gives each old statement's fate."),
        Term("lossless", "every word survives", "And every rule that was loaded stays loaded."),
        Term("block", "one bullet, paragraph or table", "The least that a proposal moves."),
        Term(
            "D-ND",
            "a protocol for a small memory",
            "Its rules are numbered P0 to P8. P6 asks where a note belongs; Health checks others.",
        ),
        Term("vault", "kept out of the way", "A file for useful text that belongs in no layer."),
    )
}
SYMBOLS: Mapping[str, Term] = {
    term.name: term
    for term in (
        Term("▲", "near a limit", "The layer is close to its tightest limit."),
        Term("!", "over a limit", "The layer is past a limit, or something is not being sent."),
        Term("≈", "an estimate", "The figure was not counted exactly."),
        Term(
            "↻",
            "edited, not yet loaded",
            "The running agent still pays the figure before it, and the one after once it reloads.",
        ),
        Term("+", "new", "A note that waits for a verdict. In a diff, a line that is added."),
        Term("-", "removed", "In a diff, a line that is taken out. Changed words are picked out."),
        Term("⚠", "something is lost", "A change drops or alters what the agent knew."),
        Term("⚑", "pinned", "No trim moves it, and you are told if the agent removes it."),
        Term("★", "suggested", "The verdict that Sevenfold thinks likeliest."),
        Term("✓", "chosen or done", "Your own choice, or a check that passed."),
        Term("●", "running", "The agent is at work. In a trim, a sentence that stays."),
        Term("○", "stopped", "The agent is not running. In a trim, a sentence that goes."),
    )
}
