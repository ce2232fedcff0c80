"""What surrounds a proposal: the queue's list, top line and guide, and what an empty one says."""

from collections.abc import Mapping, Sequence
from textwrap import wrap

from ....curate.curator import Curator
from ....curate.history.redo import is_redo
from ....curate.proposal import Proposal, Queue
from ....curate.rewriting.rewrites import RewriteIdea
from ....curate.rewriting.submitted import SubmittedIdea
from ....curate.state import MemoryState
from ....model.layers import LOADED_WHOLE, Level
from ....model.limits import Pressure
from ....model.meters import signed
from ....model.progress import reported
from ....model.receipt import Receipt
from ....model.snapshot import Role
from ....model.visible import counted
from ...glossary import FATES, QUEUES
from ...keyboard.actions import key_of
from ..crumbs import crumbs
from ..joined import joined
from ..panes.meters import PRESSURE_TONES
from ..rows import Row, Span, Tone, bar, divider
from .before_after import SIGNS
from .diffs import change_rows
from .receipts import tone_of

_GUIDE_WIDTH, _ROOM_FOR_BAR = 40, 100


def needs_receipt(proposal: Proposal) -> bool:
    """Whether its row in the list has a figure from its receipt."""
    idea = proposal.idea
    return idea.queue is Queue.TRIM or isinstance(idea, RewriteIdea | SubmittedIdea)


def leaves_out_rewrites(curator: Curator, queue: Queue) -> bool:
    ideas = (proposal.idea for proposal in curator.queue(queue))
    return curator.decisions.has_more_rewrites and any(isinstance(x, RewriteIdea) for x in ideas)


def queue_row(key: str, proposal: Proposal) -> Row:
    idea = proposal.idea
    if isinstance(idea, SubmittedIdea):
        return _submitted_row(key, proposal, idea)
    if proposal.blocked:
        tail = " blocked", Tone.WARNING
    elif is_redo(idea):
        tail = " ⚠", Tone.BAD
    elif isinstance(idea, RewriteIdea):
        tone, lost = tone_of(proposal.receipt), len(proposal.receipt.numbered)
        tail = f" {'⚠ ' * (tone is Tone.WARNING)}{lost:,} to read" * bool(lost), tone
    elif idea.queue is Queue.TRIM:
        tail = _taken_out(proposal.receipt)
    else:
        tail = f" {len(idea.blocks)}→1", Tone.ACCENT
    return Row(idea.title, key=key, tail=(tail,), wrap=False, is_verbatim=True)


def queue_banner(state: MemoryState, queue: Queue, position: str, width: int) -> Row:
    """The limit that this queue works against is always in view."""
    if queue is Queue.MERGE:
        meter = state.meters[Level.CODEX]
    else:
        meters = (state.meters[level] for level in LOADED_WHOLE)
        meter = max(meters, key=lambda meter: meter.pressure is Pressure.OVER)
    tail: list[Span] = []
    if limit := meter.tightest:
        tone = PRESSURE_TONES[meter.pressure]
        tail = [(f" {meter.level.title.lower()} {limit.name} ", Tone.QUIET)]
        tail += [*bar(limit.fill, 10, tone), (" ", tone)] * (width >= _ROOM_FOR_BAR)
        tail.append((f"{limit}{SIGNS[meter.pressure]} ", tone))
    return crumbs(state.agent.name, queue.label, width, position, QUEUES[queue].phrase, tail)


def guide_rows(queue: Queue) -> list[Row]:
    rows = [Row(line, Tone.QUIET) for line in wrap(QUEUES[queue].meaning, _GUIDE_WIDTH)]
    rows += [Row(), divider("A receipt says of each statement")]
    return rows + [
        Row(term.phrase, Tone.QUIET, lead=((f"{term.name:9}", Tone.PLAIN),))
        for term in FATES.values()
    ]


def bulk_rows(chosen: list[Proposal]) -> Sequence[Row]:
    """What each does, and then the diffs."""
    rows = []
    for proposal in chosen:
        saved = (_taken_out(proposal.receipt),)
        rows.append(Row(proposal.idea.title, Tone.STRONG, tail=saved, wrap=False, is_verbatim=True))
        rows.append(Row(proposal.effect, Tone.QUIET, lead=(("  ", Tone.QUIET),)))
    each = reported("Comparing the files", chosen)
    return joined(rows, *(change_rows(proposal.edits, proposal.state) for proposal in each))


def waiting_rows(what: str, trouble: str, progress: str) -> list[Row]:
    if trouble:
        return [Row(trouble, Tone.WARNING)]
    leave = f"{key_of('leave')} goes back to the panes, where {key_of('cancel_work')} stops this."
    return [
        Row(f"{what}…", Tone.STRONG),
        Row(progress, Tone.ACCENT),
        Row(leave, Tone.QUIET),
    ]


def empty_queue(
    state: MemoryState, queue: Queue, shortfall: str, waiting: Mapping[Queue, int]
) -> list[Row]:
    """`waiting` has the lengths of the other queues."""
    steps: list[tuple[str, str]] = []
    back = key_of("leave")
    if queue is Queue.P6:
        said = "No note is waiting for a verdict."
        more = (
            "Each note that the agent adds or changes comes here, to be kept, filed or forgotten."
        )
        steps = [
            (key_of("audit"), "puts every older note up for a verdict"),
            (back, f"goes back, where {key_of('classify')} judges the note or passage you select"),
        ]
    elif queue is Queue.MERGE and (why := state.memory.lacks(Role.TOPIC)):
        said, more = "There are no entries to merge.", f"{why} Repeats come up in the P6 queue."
    elif queue is Queue.MERGE:
        said = "No entries look alike."
        more = "When codex entries are on one subject, a draft that joins them comes here."
        own = f"{key_of('mark')} marks entries in the Codex pane, and {key_of('merge_queue')}"
        steps = [(back, f"goes back, where {own} merges them")]
    elif shortfall:
        said, more = "Nothing more can be moved safely.", shortfall
        steps = [(back, f"goes back, where {key_of('edit_file')} edits the file itself")]
    else:
        said = "The pad and the identity are within their limits."
        more = "A plan appears here when either outgrows one, and so does an agent's own rewrite."
        steps = [(back, f"goes back, where {key_of('sort')} lists the costliest text first")]
    onward = [
        (key_of(f"{other}_queue"), f"opens {other.label}: {count:,} waiting")
        for other, count in waiting.items()
        if count
    ]
    return at_rest(state, said, more, [*onward, *steps])


def at_rest(state: MemoryState, said: str, more: str, steps: list[tuple[str, str]]) -> list[Row]:
    """A screen with nothing to decide. Each step is a key, and what it does."""
    keys = [Row(does, lead=((f"{key:>3}  ", Tone.ACCENT),)) for key, does in steps]
    watching = f"Watching {counted(len(state.snapshot.files), 'file')} for the agent's next edit."
    rows = [Row(), Row(said, Tone.STRONG), Row(more), Row(), *keys]
    return [*rows, *[Row()] * bool(keys), Row(watching, Tone.QUIET)]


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
    return f" {signed(-tokens, receipt.exact)} tok", Tone.GOOD if tokens >= 0 else Tone.WARNING
