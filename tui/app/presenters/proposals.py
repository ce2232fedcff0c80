"""A review queue: its list, and the selected proposal with its reason, receipt and diff."""

from collections.abc import Iterable, Iterator

from ...curate.history.redo import is_redo
from ...curate.merging.drafted import DraftedMerge
from ...curate.proposal import Proposal, Queue
from ...curate.rewriting.rewrites import REVERTED, RewriteIdea
from ...curate.rewriting.submitted import SubmittedIdea
from ...curate.state import MemoryState
from ...model.change import Edit
from ...model.layers import LOADED_WHOLE, Level
from ...model.limits import Pressure
from ...model.meters import signed
from ...model.receipt import Receipt
from ...model.snapshot import Role
from ...model.text.diff import diff_lines
from ...model.visible import counted
from .meters import PRESSURE_TONES
from .receipts import brief_rows, tone_of
from .rows import Row, Span, Tone, divider, labelled
from .submissions import reason_rows

DIFF_TONES = {"+": Tone.GOOD, "-": Tone.BAD, " ": Tone.QUIET}


def key_of(proposal: Proposal) -> str:
    """Outlives the id: it stays the same when only the diff's details change."""
    if isinstance(proposal.idea, RewriteIdea):
        return proposal.idea.subjects[0]  # The agent's next edit of the file may join it.
    if isinstance(proposal.idea, DraftedMerge) and proposal.idea.drafted.entry:
        return proposal.idea.subjects[0]  # It waits beside the offline draft of the same entries.
    return "\0".join(proposal.sources if proposal.idea.entry else proposal.idea.subjects)


def queue_row(key: str, proposal: Proposal) -> Row:
    idea = proposal.idea
    if isinstance(idea, SubmittedIdea):
        return _submitted_row(key, proposal, idea)
    if proposal.blocked:
        tail = " blocked", Tone.WARNING
    elif is_redo(idea):
        tail = " ⚠", Tone.BAD
    elif isinstance(idea, RewriteIdea):
        tone = tone_of(proposal.receipt)
        tail = f" {'⚠ ' * (tone is Tone.WARNING)}{len(proposal.receipt.numbered)}", tone
    elif idea.queue is Queue.TRIM:
        tail = _taken_out(proposal.receipt)
    else:
        tail = f" {len(idea.blocks)}→1", Tone.ACCENT
    return Row(idea.title, key=key, tail=(tail,), wrap=False)


def queue_banner(state: MemoryState, queue: Queue, position: str) -> Row:
    """The limit that this queue works against is always in view."""
    if queue is Queue.MERGE:
        meter = state.meters[Level.CODEX]
    else:
        meters = (state.meters[level] for level in LOADED_WHOLE)
        meter = max(meters, key=lambda meter: meter.pressure is Pressure.OVER)
    limit = meter.tightest
    gauge = f"{meter.level.title.lower()} {limit.name} {limit} " if limit else ""
    lead = (f" {queue.label}", Tone.ACCENT), (f" · {state.agent.name}{position}", Tone.PLAIN)
    return Row(lead=lead, tail=((gauge, PRESSURE_TONES[meter.pressure]),), wrap=False)


def heading_rows(proposal: Proposal) -> list[Row]:
    return [Row(proposal.idea.title, Tone.STRONG), labelled("Why", proposal.idea.reason)]


def outcome_rows(proposal: Proposal, prefix: str = "") -> list[Row]:
    """What approving does, its receipt and its diff."""
    return [*effect_rows(proposal, prefix), *change_rows(proposal.edits, proposal.state)]


def rewrite_rows(proposal: Proposal, idea: RewriteIdea) -> list[Row]:
    """What approving would write, if anything, comes before what the agent wrote."""
    rows = [*heading_rows(proposal), *outcome_rows(proposal)]
    for edit in idea.edits:
        rows += [file_divider(edit, proposal.state, "the agent's edit: "), *diff_rows(edit)]
    return rows


def submitted_rows(proposal: Proposal, idea: SubmittedIdea) -> list[Row]:
    """One that can no longer be applied still shows what it was."""
    rows = [Row(idea.title, Tone.STRONG), *reason_rows(idea), *outcome_rows(proposal)]
    if not proposal.change.edits:
        edit = idea.as_proposed
        rows += [file_divider(edit, proposal.state, "as it was proposed: "), *diff_rows(edit)]
    return rows


def effect_rows(proposal: Proposal, prefix: str = "") -> list[Row]:
    rows = [labelled("Mind", caution, Tone.WARNING) for caution in proposal.idea.cautions]
    if proposal.sharing:
        rows.append(
            labelled("Shared", f"The figures are {proposal.state.agent.name}'s. {proposal.sharing}")
        )
    if proposal.blocked:
        rows.append(labelled("Blocked", proposal.blocked, Tone.WARNING))
    if proposal.effect:
        rows.append(labelled("Does", prefix + proposal.effect))
        is_done = isinstance(proposal.idea, RewriteIdea) and proposal.idea.outcome != REVERTED
        rows += brief_rows(proposal.receipt, is_done=is_done)
    if waits_for := proposal.waits_for:
        rows.append(labelled("Starts", f"Not until {waits_for}: it is running.", Tone.QUIET))
    return rows


def change_rows(edits: Iterable[Edit], state: MemoryState) -> Iterator[Row]:
    for edit in edits:
        yield file_divider(edit, state)
        yield from diff_rows(edit)


def file_divider(edit: Edit, state: MemoryState, prefix: str = "") -> Row:
    note = " (new)" if edit.before is None else " (removed)" if edit.after is None else ""
    return divider(prefix + state.label(edit.path) + note, Tone.HEADING)


def diff_rows(edit: Edit) -> Iterator[Row]:
    for number, line in enumerate(diff_lines(edit)):
        if line[0] != "@":
            tone = DIFF_TONES[line[0]]
            yield Row(line[1:], tone, lead=((line[0] + " ", tone),))
        elif number:
            yield Row("  ⋯", Tone.FRAME)


def bulk_rows(chosen: list[Proposal]) -> list[Row]:
    rows = []
    for proposal in chosen:
        saved = (_taken_out(proposal.receipt),)
        rows.append(Row(proposal.idea.title, Tone.STRONG, tail=saved, wrap=False))
        rows.append(Row(proposal.effect, Tone.QUIET, lead=(("  ", Tone.QUIET),)))
    return rows


def empty_queue(state: MemoryState, queue: Queue, shortfall: str) -> list[Row]:
    if queue is Queue.P6:
        said = "No note is waiting for a verdict."
        more = (
            "Each note that the agent adds or changes comes here. "
            "To judge an older one, or a passage of the conversation, select it and press c."
        )
    elif queue is Queue.MERGE and (why := state.memory.lacks(Role.TOPIC)):
        said, more = "There are no entries to merge.", f"{why} Repeats come up in the P6 queue."
    elif queue is Queue.MERGE:
        said = "No entries look alike."
        more = "To merge your own choice, mark entries with space in the Codex pane, then press m."
    elif shortfall:
        said, more = "Nothing more can be moved safely.", shortfall
    else:
        said = "The pad and the identity are within their limits."
        more = "A plan appears here when either outgrows one."
    watching = f"Watching {counted(len(state.snapshot.files), 'file')}."
    return [Row(said, Tone.STRONG), Row(), Row(more), Row(), Row(watching, Tone.QUIET)]


def _submitted_row(key: str, proposal: Proposal, idea: SubmittedIdea) -> Row:
    tail: list[Span] = [(" outdated" if idea.is_outdated else " blocked", Tone.WARNING)]
    if not proposal.blocked:
        is_lossy = tone_of(proposal.receipt) is Tone.WARNING
        tail = [(" ⚠" * is_lossy, Tone.WARNING), _taken_out(proposal.receipt)]
    lead = (("draft: " if idea.submission.by else "agent: ", Tone.ACCENT),)
    path, codex = idea.submission.path, proposal.state.snapshot[Level.CODEX]
    titles = [entry.title for entry in codex.entries if entry.path == path]
    name = titles[0] if len(titles) == 1 else path.name
    return Row(name, key=key, lead=lead, tail=tuple(tail), wrap=False)


def _taken_out(receipt: Receipt) -> Span:
    """Counts text past the cut too: under a cut, the cost of a turn hardly moves until it ends."""
    tokens = receipt.tokens_saved + receipt.cut_tokens_saved
    return " " + signed(-tokens, receipt.exact), Tone.GOOD if tokens >= 0 else Tone.WARNING
