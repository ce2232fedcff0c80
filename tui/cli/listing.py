"""Which proposals a command means. `approve` and `reject` take the options that `review` had."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from ..curate.curator import Curator
from ..curate.proposal import Proposal, Queue, Verdict
from ..model.errors import StaleError
from ..workspace import Workspace
from .options import add_budget, add_json

_VAULT = "vault"


def add_selection(parser: ArgumentParser) -> None:
    parser.add_argument("--queue", choices=[queue.value for queue in Queue], help="only this queue")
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
    add_json(parser)


def listed(curators: Sequence[Curator], options: Namespace) -> Iterator[Proposal]:
    if options.merge:
        main = curators[0]
        yield main.merge(list(dict.fromkeys(map(main.entry_named, options.merge))))
        return
    for curator in curators:
        if options.verdict:
            yield from _with_verdict(curator, options.verdict)
        else:
            for queue in [Queue(options.queue)] if options.queue else Queue:
                yield from curator.queue(queue)


def by_id(workspace: Workspace, options: Namespace, ids: Sequence[str]) -> list[Proposal]:
    curators = workspace.curators(options.agent)
    found = {proposal.id: proposal for proposal in listed(curators, options)}
    if not found.keys() >= set(ids):
        found |= {p.id: p for curator in curators for p in curator.earlier_trims()}
    if missing := [wanted for wanted in ids if wanted not in found]:
        raise StaleError(
            f"No waiting proposal has the id {missing[0]}. Its text may have changed.",
            "Run `sevenfold review` again, and give this command the same options.",
        )
    return [found[wanted] for wanted in dict.fromkeys(ids)]


def _with_verdict(curator: Curator, name: str) -> Iterator[Proposal]:
    for proposal in curator.queue(Queue.P6):
        if name == _VAULT:
            yield from curator.ways(proposal, Verdict.FORGET)[1:]
        else:
            ways = curator.ways(proposal, Verdict(name))
            # For an update the person picks the winner, so both ways are listed.
            yield from ways[: 2 if name == Verdict.UPDATE else 1]
