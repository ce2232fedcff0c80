"""Ask a model of your own to shorten, merge or classify."""

import contextlib
import re
import signal
import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..curate.curator import Curator
from ..curate.merging.merge import Merge
from ..curate.proposal import Proposal, Queue
from ..curate.trimming.step import Trim
from ..drafter import COMFORT, Drafter, Job, Outcome
from ..model.blocks import Block, Kind
from ..model.errors import RefusedError, StaleError, UsageError
from ..model.passages import LONGEST_PASSAGE
from ..model.snapshot import Entry
from ..model.visible import one_line
from .locating import file_called, locate
from .options import add_budget, add_json, open_workspace
from .output import emit, emit_json, warn
from .review import print_details, proposal_json
from .terminal import agrees

_QUEUES = {
    "condense": Queue.TRIM,
    "merge": Queue.MERGE,
    "groups": Queue.MERGE,
    "classify": Queue.P6,
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("job", choices=list(_QUEUES))
    parser.add_argument(
        "what",
        nargs="*",
        metavar="WHAT",
        help="condense: FILE, FILE:LINE (a heading means its section), an entry, a phrase, or a "
        "trim's id. merge: two or more entries, or a merge's id. classify: a note, or a P6 "
        "proposal's id",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the prompt, and send nothing")
    parser.add_argument("--yes", action="store_true", help="agree to the first use of this drafter")
    add_budget(parser)
    add_json(parser)
    parser.epilog = (
        "Off until [drafter], in your own sevenfold.toml, gives a url and a model, or a command. "
        "A draft changes no file: it waits in `sevenfold review`."
    )


def run(options: Namespace) -> int:
    if bool(options.what) == (options.job == "groups"):
        needs = "takes no argument" if options.what else "needs to know what to work on"
        raise UsageError(f"`draft {options.job}` {needs}.", "See `sevenfold draft --help`.")
    workspace = open_workspace(options)
    agent = workspace.keys(options.agent)[0]
    drafter, curator = Drafter(workspace, agent), workspace.curator(agent)
    listed = _listed(curator, _QUEUES[options.job], options.what)
    job = _job(drafter, curator, listed, options)
    if options.dry_run:
        if options.json:
            emit_json({"to": drafter.source.destination, "prompts": job.prompts})
        else:
            warn(f"This would go to {drafter.source.destination}. {drafter.source.reach}")
            emit("\n".join(job.prompts), end="")
        return 0
    _get_consent(drafter, job, options.yes)
    if sys.stderr.isatty():
        warn(f"Asking {drafter.source.name} to {job.title}. Ctrl-C cancels.")
    try:
        with _interruptible():
            replies = drafter.ask(job, threading.Event())
        outcome = job.finish(replies)
    except RefusedError as error:
        raise RefusedError(error.message, f"{error.hint} {COMFORT}".strip()) from None
    proposals, flag = outcome.proposals, ""
    if listed and outcome.opinion:
        now, verdict = workspace.curator(agent), outcome.opinion.verdict
        same = (p for p in now.queue(Queue.P6) if p.idea.subjects == listed.idea.subjects)
        proposals = tuple(way for each in same for way in now.ways(each, verdict)[:1])
        flag = f" --verdict {verdict}"
    if options.json:
        _emit_json(drafter.source.name, outcome, proposals)
    else:
        _print(outcome, proposals, flag)
    return 0


def _listed(curator: Curator, queue: Queue, words: Sequence[str]) -> Proposal | None:
    """None unless the words are a proposal's id."""
    if not re.fullmatch("[0-9a-f]{10}", wanted := " ".join(words)):
        return None
    if found := next((each for each in curator.queue(queue) if each.id == wanted), None):
        return found
    raise StaleError(
        f"No proposal of the {queue} queue has the id {wanted}. Its text may have changed.",
        "Run `sevenfold review` again, and give this command the same --agent and --budget.",
    )


def _job(drafter: Drafter, curator: Curator, listed: Proposal | None, options: Namespace) -> Job:
    idea, text = listed.idea if listed else None, " ".join(options.what)
    if options.job == "groups":
        return drafter.groups()
    if options.job == "condense":
        if idea and not isinstance(idea, Trim):
            raise UsageError(f"{text} moves no text, so there is nothing to condense.")
        return drafter.condense(idea.blocks if idea else _blocks(curator, text, options.folder))
    if options.job == "merge":
        if isinstance(idea, Merge):
            return drafter.merge(idea.members)
        if len(options.what) < 2:
            raise UsageError("Give a merge's id, or two or more entries.")
        return drafter.merge(list(dict.fromkeys(_entry(curator, name) for name in options.what)))
    if idea:
        return drafter.classify(idea.blocks[0])
    if not 0 < len(text.strip()) <= LONGEST_PASSAGE:
        raise UsageError(f"A note has from 1 to {LONGEST_PASSAGE:,} characters.")
    text = text.encode("utf-8", "replace").decode().strip()
    return drafter.classify(Block("", curator.state.memory.pads[0], Kind.PARAGRAPH, text))


def _blocks(curator: Curator, place: str, folder: Path) -> Sequence[Block]:
    """A file of the pad or the identity stands for all of its blocks."""
    documents = {d.path: d.blocks for _, d in curator.state.snapshot.documents() if d.blocks}
    with contextlib.suppress(UsageError):
        return [_entry(curator, place).block]
    with contextlib.suppress(UsageError):
        return documents[file_called(Path(place), [*documents], folder)]
    _, found = locate([curator], place, folder, phrases=True)
    return [found.block if isinstance(found, Entry) else found]


def _entry(curator: Curator, name: str) -> Entry:
    """Its file's name may go without the .md."""
    try:
        return curator.entry_named(name)
    except UsageError:
        with contextlib.suppress(UsageError):
            return curator.entry_named(f"{name}.md")
        raise


def _get_consent(drafter: Drafter, job: Job, is_given: bool) -> None:
    if drafter.has_consent:
        return
    warn(*job.prompts, f"This goes to {drafter.source.destination}. {drafter.source.reach}")
    can_ask = sys.stdin is not None and sys.stdin.isatty()
    if not (is_given or (can_ask and agrees("Send it, and later drafts without asking?"))):
        raise RefusedError(
            "Nothing was sent: the first use of a drafter needs your consent.",
            "--yes gives it, and --dry-run only prints the prompt.",
        )
    drafter.consent()


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """A command has a session of its own, so it would outlive a signal that ends us outright."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGTERM, signal.SIGHUP) if is_main else ()
    fatal = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _emit_json(by: str, outcome: Outcome, proposals: Sequence[Proposal]) -> None:
    opinion = outcome.opinion
    emit_json(
        {
            "by": by,
            "id": proposals[0].id if proposals else None,
            **({"verdict": opinion.verdict, "reason": opinion.reason} if opinion else {}),
            "remark": outcome.remark or None,
            "proposals": [proposal_json(proposal) for proposal in proposals],
        }
    )


def _print(outcome: Outcome, proposals: Sequence[Proposal], flag: str) -> None:
    if opinion := outcome.opinion:
        emit(one_line(f"{opinion.verdict}, says {opinion.by}. {opinion.reason}".strip()))
    if outcome.remark:
        emit(outcome.remark)
    for proposal in proposals:
        idea = proposal.idea
        emit(one_line(f"{proposal.id}  {idea.queue}: {idea.title}  ({proposal.receipt})"))
        print_details(proposal, in_full=False, is_numbered=True)
        emit(f"Nothing has changed yet. `sevenfold approve {proposal.id}{flag}` applies it.")
