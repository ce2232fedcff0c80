"""Which proposals a command means. `approve` and `reject` take the options that `review` had."""

import contextlib
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..curate.accounting.put_back import with_put_back
from ..curate.curator import Curator
from ..curate.proposal import Proposal, Queue, Verdict, work_out
from ..curate.rewriting.rewrites import RewriteIdea
from ..curate.rewriting.submitted import SubmittedIdea
from ..model.change import Change
from ..model.errors import RefusedError, StaleError, UsageError
from ..model.history.submission import Outcome
from ..model.progress import as_one_step, reported
from ..model.visible import excerpt
from ..workspace import Workspace
from .options import add_budget, add_json

_VAULT = "vault"
#: How many operations back an id is looked for. Each costs as much as a listing.
_REMEMBERED = 10


def add_selection(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--queue",
        choices=[queue.value for queue in Queue],
        help="only this queue: p6 sorts new notes, merge joins entries, trim shrinks the pad",
    )
    add_budget(parser)
    parser.add_argument(
        "--verdict",
        choices=[*(verdict.value for verdict in Verdict), _VAULT],
        help="give the P6 queue's notes this verdict instead of the suggested one",
    )
    parser.add_argument(
        "--merge",
        metavar="ENTRY",
        action="append",
        help="merge the entries that you name, by id, title or file (repeat it)",
    )
    amendments = parser.add_mutually_exclusive_group()
    amendments.add_argument(
        "--put-back",
        metavar="N",
        type=_numbers,
        action="extend",
        help="keep one proposal's lost statements, by their numbers in `review`: 2, or 1,3-5",
    )
    amendments.add_argument(
        "--revert", action="store_true", help="take back an agent's own rewrite, all of it"
    )
    add_json(parser)


def add_comment(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--comment", metavar="TEXT", help="for the agent that proposed it, to read with `decision`"
    )


def comment_for(options: Namespace, proposals: Sequence[Proposal]) -> str | None:
    """Refuses one that nobody would read."""
    comment: str | None = options.comment
    if comment and not any(isinstance(each.idea, SubmittedIdea) for each in proposals):
        raise UsageError(
            "--comment goes with the id of a proposal that an agent made with `sevenfold propose`.",
            "Nobody would read this one. Drop it.",
        )
    return comment


def listed(curators: Sequence[Curator], options: Namespace) -> Iterator[Proposal]:
    if options.merge:
        main = curators[0]
        yield main.merge(list(dict.fromkeys(map(main.entry_named, options.merge))))
        return
    if len(curators) == 1:
        yield from _of(curators[0], Curator.queue, options)
        return
    # Among all the agents, a proposal for a shared file is listed by the one whose own it is.
    for curator in reported("Reviewing agents", curators):
        with as_one_step():
            own = [*_of(curator, Curator.own, options)]
        yield from own


def _of(
    curator: Curator, shown: Callable[[Curator, Queue], list[Proposal]], options: Namespace
) -> Iterator[Proposal]:
    if options.verdict:
        yield from _with_verdict(curator, shown(curator, Queue.P6), options.verdict)
    else:
        for queue in [Queue(options.queue)] if options.queue else Queue:
            yield from shown(curator, queue)


def check_one_operation(proposals: Sequence[Proposal], noun: str, verb: str) -> None:
    """Agents that share no file have no operation in common."""
    state = proposals[0].state
    allowed = {state.agent.key, *state.company.partners()}
    if not allowed.issuperset(proposal.state.agent.key for proposal in proposals):
        raise UsageError(f"These {noun} are of several agents.", f"{verb} one agent's at a time.")


def by_id(
    workspace: Workspace, options: Namespace, ids: Sequence[str], *, stale_too: bool = False
) -> list[Proposal]:
    """With `stale_too`, a submitted one is found by an id that it had before its file changed."""
    curators = workspace.curators(options.agent)
    submitted = [proposal for curator in curators for proposal in curator.submitted]
    found = {old: each for each in submitted for old in _former_ids(each) if stale_too}
    found |= {proposal.id: proposal for proposal in submitted}
    if not found.keys() >= set(ids):
        found |= {proposal.id: proposal for proposal in listed(curators, options)}
    if options.put_back and len(set(ids)) > 1:
        raise UsageError("--put-back takes one proposal, since each numbers its own losses.")
    if (options.put_back or options.revert) and not found.keys() >= set(ids):
        found |= _by_amended_id(found.values(), options)
    if not found.keys() >= set(ids):
        _refuse_if_submitted(workspace, options, submitted, set(ids) - found.keys())
        found |= {p.id: p for curator in curators for p in curator.earlier_trims()}
    if not found.keys() >= set(ids):
        from ..curate.health.checkup import remedies

        found |= {p.id: p for each in curators for p in remedies(each.state, each.decisions)}
    if not found.keys() >= set(ids) and not options.merge:
        found |= _listed_earlier(workspace, curators, options, set(ids) - found.keys())
    if missing := [wanted for wanted in ids if wanted not in found]:
        raise StaleError(
            f"No waiting proposal has the id {missing[0]}. Its text may have changed.",
            "Run `sevenfold review` again, and give this command the same options.",
        )
    return [_amended(each, options) for each in dict.fromkeys(found[wanted] for wanted in ids)]


def _former_ids(proposal: Proposal) -> tuple[str, ...]:
    return proposal.idea.submission.ids if isinstance(proposal.idea, SubmittedIdea) else ()


def _refuse_if_submitted(
    workspace: Workspace, options: Namespace, submitted: Sequence[Proposal], ids: set[str]
) -> None:
    """Says what became of an id that `propose` gave out."""
    for known in workspace.submissions(options.agent):
        if not (asked := min(ids.intersection(known.ids), default="")):
            continue
        now = next((each for each in submitted if asked in _former_ids(each)), None)
        if now and known.outcome is Outcome.WAITING:
            raise StaleError(
                f"Proposal {asked} is stale: its file has changed, and it is now {now.id}.",
                f"`sevenfold review {now.id}` shows the new diff.",
            )
        why = f": {known.remark}" * (known.outcome is Outcome.OUTDATED)
        raise StaleError(f"Proposal {asked} is no longer waiting. It is {known.outcome}{why}.")


def _amended(proposal: Proposal, options: Namespace) -> Proposal:
    if options.revert:
        if not isinstance(proposal.idea, RewriteIdea):
            raise UsageError(f"{proposal.id} is no rewrite of an agent's, so it can't be reverted.")
        return work_out(proposal.idea.reverted(), proposal.state)
    if not options.put_back:
        return proposal
    losses = proposal.receipt.numbered
    if (highest := max(span[-1] for span in options.put_back)) > len(losses):
        raise UsageError(
            f"Proposal {proposal.id} has no loss number {highest}: it has {len(losses)}.",
            f"`sevenfold review {proposal.id}` lists them.",
        )
    texts = {losses[number].text for span in options.put_back for number in span}
    amended = with_put_back(proposal, texts)
    stuck = (each.text for each in amended.receipt.numbered.values() if each.text in texts)
    if not amended.blocked and (text := next(stuck, "")):
        raise RefusedError(
            f"“{excerpt(text)}” would not be loaded whole where it stood.",
            "Trim first, or edit the file.",
        )
    return amended


def _by_amended_id(proposals: Iterable[Proposal], options: Namespace) -> dict[str, Proposal]:
    """With --put-back or --revert, `review` prints the id of the diff that it then shows."""
    found = {}
    for proposal in proposals:
        with contextlib.suppress(UsageError, RefusedError):
            found[_amended(proposal, options).id] = proposal
    return found


def _numbers(text: str) -> list[range]:
    found = [
        re.fullmatch(r"([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?", x.strip()) for x in text.split(",")
    ]
    spans = [range(int(each[1]), int(each[2] or each[1]) + 1) for each in found if each]
    if len(spans) < len(found) or not all(spans):
        raise ArgumentTypeError(f"{text!r} is not a number from 1 up, or a list such as 1,3-5")
    return spans


def _listed_earlier(
    workspace: Workspace, curators: Sequence[Curator], options: Namespace, ids: set[str]
) -> dict[str, Proposal]:
    """An append can change what is proposed, and leave what was proposed as good as it was."""
    found: dict[str, Proposal] = {}
    for curator in curators:
        for earlier in _earlier(workspace, curator):
            for shown in (p for p in listed([earlier], options) if p.id in ids):
                if (now := work_out(shown.idea, curator.of(shown).state)).id != shown.id:
                    return found
                found[now.id] = now
            if found.keys() == ids:
                return found
    return found


def _earlier(workspace: Workspace, curator: Curator) -> Iterator[Curator]:
    """The queues as they were before each of the latest operations."""
    agent, back = [curator.state.agent.key], Change()
    for operation in workspace.timeline.operations(agent, _REMEMBERED):
        done = Change(workspace.timeline.happening([operation.id], agent).edits)
        back = back.then(done.reversed())
        if done.edits:
            yield curator.after(back)


def _with_verdict(curator: Curator, queue: Iterable[Proposal], name: str) -> Iterator[Proposal]:
    for proposal in queue:
        if name == _VAULT:
            yield from curator.ways(proposal, Verdict.FORGET)[1:]
        else:
            ways = curator.ways(proposal, Verdict(name))
            # For an update the person picks the winner, so both ways are listed.
            yield from ways[: 2 if name == Verdict.UPDATE else 1]
