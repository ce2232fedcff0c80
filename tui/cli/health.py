"""Advise on a memory: dead links, diaries, open gaps and the like."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from ..curate.health.checkup import LONGEST, Checkup
from ..curate.health.finding import Axiom, Finding
from ..curate.proposal import Proposal
from ..model.errors import RefusedError, StaleError, UsageError
from ..model.layers import Level
from ..model.progress import reported
from ..model.visible import counted, one_line
from ..workspace import Workspace
from .options import add_budget, add_json, open_workspace
from .output import emit, emit_json, report_operation, tokenizer_json
from .progress_line import with_progress

#: For each axiom, in the overview.
_LISTED = 5


@dataclass(frozen=True)
class _Item:
    checkup: Checkup
    finding: Finding
    words: str = ""

    @property
    def proposal(self) -> Proposal:
        return self.checkup.proposal(self.finding, self.words)

    @property
    def where(self) -> str:
        return f"{self.checkup.state.agent.label(self.finding.path)}:{self.finding.line}"


def configure(parser: ArgumentParser) -> None:
    parser.allow_abbrev = False  # A rule that denies an agent --apply must not be got round.
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="show these findings, each with its diff and receipt"
    )
    verbs = parser.add_mutually_exclusive_group()
    verbs.add_argument(
        "--apply", action="store_true", help="apply their remedies, as one operation"
    )
    verbs.add_argument("--dismiss", action="store_true", help="hide them until their text changes")
    verbs.add_argument("--recall", action="store_true", help="take back their dismissal")
    parser.add_argument(
        "--words", metavar="TEXT", default="", help="the rejected alternative, or a gap's answer"
    )
    parser.add_argument("--axiom", choices=[*map(str, Axiom)], help="all the findings of one axiom")
    parser.add_argument("--dismissed", action="store_true", help="list the dismissed ones instead")
    add_budget(parser)
    add_json(parser)


@with_progress
def run(options: Namespace) -> int:
    if (options.apply or options.dismiss or options.recall) and not options.ids:
        raise UsageError("Give the id of a finding.", "`sevenfold health` lists them.")
    if options.words and len(options.ids) != 1:
        raise UsageError("--words goes with the id of one finding.")
    workspace = open_workspace(options)
    checkups = [Checkup(c.state, c.decisions) for c in workspace.curators(options.agent)]
    listed = _listed(checkups, options)
    items = _by_id(listed, options.ids, options.words.strip()) if options.ids else list(listed)
    if options.apply:
        _apply(workspace, items, options.json)
    elif options.dismiss or options.recall:
        _dismiss(workspace, items, options)
    elif options.json:
        agents = list(map(_agent_json, checkups))
        findings = list(map(_json, reported("Working out remedies", items)))
        emit_json({"tokenizer": tokenizer_json(workspace), "agents": agents, "findings": findings})
    elif options.ids:
        for item in items:
            _print_finding(item)
    else:
        by_agent = {checkup: [*own] for checkup, own in groupby(items, lambda item: item.checkup)}
        for checkup in checkups:
            _print_overview(checkup, by_agent.get(checkup, []), options)
        if items and not options.dismissed:
            emit("`sevenfold health ID` shows a remedy; add --apply, or --dismiss.")
    return 0


def _listed(checkups: Sequence[Checkup], options: Namespace) -> Iterator[_Item]:
    axioms = [Axiom(options.axiom)] if options.axiom else Axiom
    for checkup, axiom in reported("Checking axioms", [*product(checkups, axioms)]):
        if options.dismissed or options.recall:
            yield from (_Item(checkup, each) for each in checkup.dismissed if each.axiom is axiom)
        else:
            yield from (_Item(checkup, each) for each in checkup.of(axiom)[:LONGEST])


def _by_id(items: Iterable[_Item], ids: Sequence[str], words: str) -> list[_Item]:
    """With words, a finding goes by its id in the list and by that of the diff they make."""
    found: dict[str, _Item] = {}
    for item in items:
        worded = _Item(item.checkup, item.finding, words if item.finding.question else "")
        found |= dict.fromkeys((item.proposal.id, worded.proposal.id), worded)
        if found.keys() >= set(ids):
            break
    if missing := next((wanted for wanted in ids if wanted not in found), None):
        raise StaleError(
            f"No finding has the id {missing}. Its text may have changed.",
            "Run `sevenfold health` again, and give this command the same options.",
        )
    if words and not found[ids[0]].words:
        raise UsageError(f"The remedy for {ids[0]} takes no words.")
    return [found[wanted] for wanted in dict.fromkeys(ids)]


def _apply(workspace: Workspace, items: Sequence[_Item], as_json: bool) -> None:
    for item in items:
        proposal, question = item.proposal, item.finding.question
        if not proposal.change.edits and not proposal.blocked:
            hint = f"Give --words. {question.text}" if question else proposal.effect
            raise RefusedError(f"{proposal.id} has no remedy to apply as it is.", hint)
    if len({item.checkup.state.agent.key for item in items}) > 1:
        raise UsageError("These findings are of several agents.", "Apply one agent's at a time.")
    report_operation(workspace, workspace.approve([item.proposal for item in items]), as_json)


def _dismiss(workspace: Workspace, items: Sequence[_Item], options: Namespace) -> None:
    for item in items:
        (workspace.reject if options.dismiss else workspace.take_back_rejection)(item.proposal)
    verb = "dismissed" if options.dismiss else "recalled"
    if options.json:
        emit_json({"operation": None, verb: [item.proposal.id for item in items]})
    else:
        emit(f"{verb.capitalize()} {counted(len(items), 'finding')}.")


def _print_overview(checkup: Checkup, items: Sequence[_Item], options: Namespace) -> None:
    state = checkup.state
    emit(one_line(f"{state.agent.name} ({state.agent.runtime})"))
    for axiom in (axiom for axiom in checkup.axioms if options.axiom in (None, axiom)):
        own = [item for item in items if item.finding.axiom is axiom]
        total = len(own) if options.dismissed else len(checkup.of(axiom))
        emit(f"  {axiom.label}: {total or 'none'}")
        listed = own if options.axiom or options.dismissed else own[:_LISTED]
        for item in listed:
            emit(one_line(f"    {item.proposal.id}  {item.where}  {item.finding.title}"))
        if more := total - len(listed):
            how = "as these are decided" if options.axiom else f"with --axiom {axiom}"
            emit(f"    and {more:,} more, {how}")
        if axiom is Axiom.LIMIT:
            for meter in state.meters[Level.PAD : Level.NETWORK]:
                if meter.limits and state.snapshot[meter.level].holders:
                    emit(f"    {meter.level.title}: {', '.join(map(str, meter.limits))}")
            if checkup.density is not None:
                emit(f"    Density of the pad: {checkup.density:.0%}")
    if not (options.axiom or options.dismissed) and checkup.dismissed:
        emit(f"  {len(checkup.dismissed):,} dismissed: --dismissed lists them.")
    if not checkup.follows_protocol:
        emit(f"  {checkup.without_protocol}")
    emit()


def _print_finding(item: _Item) -> None:
    finding, proposal = item.finding, item.proposal
    emit(one_line(f"{proposal.id}  {finding.axiom.label}  {item.where}"))
    lines = [finding.cause, proposal.effect, *proposal.idea.cautions]
    if proposal.change.edits:
        lines.append(f"Receipt: {proposal.receipt}.")
        lines += (f"  {lost.told}: {lost.text}" for lost in proposal.receipt.numbered.values())
    if proposal.waits_for:
        lines.append(f"The agent is running, so nothing is saved until {proposal.waits_for}.")
    if proposal.blocked:
        lines.append(f"Can't be applied now: {proposal.blocked}")
    if finding.question and not item.words:
        lines.append(f"{finding.question.text} If you know, give it with --words.")
    for line in filter(None, lines):
        emit(f"  {one_line(line)}")
    emit(f"\n{proposal.diff}" if proposal.diff else "")


def _agent_json(checkup: Checkup) -> dict[str, object]:
    state, density = checkup.state, checkup.density
    return {
        "name": state.agent.name,
        "runtime": state.agent.runtime,
        "protocol": checkup.follows_protocol,
        "density": None if density is None else round(density, 3),
        "limits": [
            {"layer": meter.level, "name": x.name, "used": x.used, "cap": x.cap, "unit": x.unit}
            for meter in state.meters[Level.PAD :]
            for x in meter.limits
        ],
        "counts": {axiom: len(checkup.of(axiom)) for axiom in checkup.axioms},
        "dismissed": len(checkup.dismissed),
    }


def _json(item: _Item) -> dict[str, object]:
    finding, proposal = item.finding, item.proposal
    receipt = proposal.receipt if proposal.change.edits else None
    return {
        "id": proposal.id,
        "agent": proposal.state.agent.name,
        "axiom": finding.axiom,
        "kind": finding.kind,
        "path": str(finding.path),
        "line": finding.line,
        "title": finding.title,
        "message": finding.cause,
        "remedy": proposal.effect,
        "question": finding.question and finding.question.text,
        "tokens_saved": receipt.tokens_saved if receipt else 0,
        "lossless": receipt and receipt.lossless,
        "losses": [{"text": x.text, "fate": x.fate} for x in (receipt.losses if receipt else ())],
        "rules_leaving": receipt.rules_leaving if receipt else (),
        "cautions": proposal.idea.cautions,
        "blocked": proposal.blocked or None,
        "diff": proposal.diff,
    }
