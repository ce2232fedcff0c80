"""Move a block to the identity, the codex, the vault or a new skill."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..curate.curator import Curator
from ..curate.proposal import Proposal
from ..curate.storing.parcel import Parcel, parcel_of
from ..curate.storing.upward import Destination, Home, destinations, into_entry, storing
from ..model.errors import ElsewhereError, RefusedError, UsageError
from ..model.snapshot import Entry
from .locating import check_unambiguous, file_called, locate
from .options import add_json, open_workspace
from .output import emit, emit_json, report_operation, warn


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("place", metavar="FILE:LINE", help="a block, a section by its heading, or an entry's name")
    add("--to", required=True, choices=[home.value for home in Home], help="where it goes")
    add("--name", help="of the new entry or skill")
    add("--description", metavar="TEXT", help="tells the agent when to open it")
    add("--entry", help="add it to this codex entry, by id, title or file")
    add("--into", metavar="FILE", type=Path, help="the identity's file, if it has several")
    add("--yes", "-y", action="store_true", help="do it (default: only show the diff)")
    add("--elsewhere", action="store_true", help="allow a write outside the agent's own memory")
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options)
    curators = workspace.curators(options.agent)
    check_unambiguous(curators, options.place, options.folder)
    state, subject = locate(curators, options.place, options.folder, phrases=False)
    parcel, home = parcel_of(state, subject), Home(options.to)
    ways = destinations(state, parcel, home)
    chosen = _chosen(workspace.curator(state.agent.key), parcel, ways, options)
    proposal = storing(state, parcel, chosen)
    if proposal.blocked:
        raise RefusedError(proposal.blocked)
    if not options.yes:
        _show(proposal, [way.entry for way in ways if way.entry], options.json)
        return 0
    if proposal.outside and not options.elsewhere:
        error = ElsewhereError(proposal.outside[0])
        raise RefusedError(error.message, "Leave out --yes to see it, or add --elsewhere.")
    operation = workspace.approve([proposal])
    warn(proposal.effect, *_warnings(proposal))
    report_operation(workspace, operation, options.json)
    return 0


def _chosen(
    curator: Curator, parcel: Parcel, ways: list[Destination], options: Namespace
) -> Destination:
    chosen = ways[0]
    if options.entry is not None:
        if chosen.home is not Home.CODEX:
            raise UsageError("--entry goes with --to codex.")
        chosen = into_entry(curator.state, parcel, curator.entry_named(options.entry))
    if options.into is not None:
        if chosen.home is not Home.IDENTITY:
            raise UsageError("--into goes with --to identity.")
        if files := {way.path: way for way in ways if way.path}:
            chosen = files[file_called(options.into, list(files), options.folder)]
    if chosen.obstacle or (options.name is None and options.description is None):
        return chosen
    return chosen.named(options.name, options.description)


def _show(proposal: Proposal, nearest: list[Entry], as_json: bool) -> None:
    receipt = proposal.receipt
    if as_json:
        emit_json(
            {
                "operation": None,
                "effect": proposal.effect,
                "paths": list(map(str, proposal.change.paths)),
                "tokens_saved": receipt.tokens_saved,
                "lossless": receipt.lossless,
                "rules_leaving": receipt.rules_leaving,
                "nearest_entries": [{"id": entry.key, "title": entry.title} for entry in nearest],
                "diff": proposal.diff,
            }
        )
        return
    emit("\n".join([proposal.effect, f"It {receipt}.", *_warnings(proposal), "", proposal.diff]))
    if nearest:
        emit(f"The nearest entries, for --entry: {', '.join(entry.title for entry in nearest)}.")
    emit("Nothing was written. Add --yes to do it.")


def _warnings(proposal: Proposal) -> list[str]:
    return [f"Rule leaving the prompt: {rule}" for rule in proposal.receipt.rules_leaving]
