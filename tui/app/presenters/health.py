"""The health screen: the findings by axiom, and the selected one with its remedy."""

from collections.abc import Iterator
from dataclasses import replace

from ...curate.health.checkup import Checkup
from ...curate.health.finding import Axiom, Finding
from ...curate.proposal import Proposal
from ...curate.state import MemoryState
from ...model.layers import Level
from ...model.limits import Limit
from ...model.visible import counted
from ..actions import Scope, action
from .hints import Hint
from .meters import PRESSURE_TONES
from .proposals import outcome_rows
from .rows import Row, Tone, divider, labelled

#: For each axiom, so that none pushes the others out of sight. Gaps are all meant to be seen.
_LISTED, _LISTED_GAPS = 8, 50
_WRITING = {"apply", "set_aside", "words", "edit", "undo"}


def listed(checkup: Checkup, dismissed: bool) -> list[Finding]:
    if dismissed:
        return checkup.dismissed
    most = {Axiom.GAPS: _LISTED_GAPS}
    return [f for axiom in Axiom for f in checkup.of(axiom)[: most.get(axiom, _LISTED)]]


def list_rows(checkup: Checkup, dismissed: bool, is_wide: bool = True) -> Iterator[Row]:
    findings = listed(checkup, dismissed)
    for axiom in checkup.axioms:
        own = [finding for finding in findings if finding.axiom is axiom]
        total = len(own) if dismissed else len(checkup.of(axiom))
        tone = Tone.ACCENT if axiom is Axiom.GAPS else Tone.WARNING
        tail = (f" {total:,}", tone) if total else (" ✓" * (not dismissed), Tone.GOOD)
        yield Row(axiom.label, Tone.HEADING if total else Tone.QUIET, tail=(tail,), wrap=False)
        for finding in own:
            yield Row(finding.title, key=finding.subject, lead=(("  ", Tone.QUIET),), wrap=False)
        if total > len(own):
            yield Row(f"  and {total - len(own):,} more after these", Tone.QUIET, wrap=False)
        if axiom is Axiom.LIMIT and not dismissed:
            yield from _size_rows(checkup, is_wide)


def health_banner(state: MemoryState, checkup: Checkup | None, dismissed: bool) -> Row:
    lead = (" Health", Tone.ACCENT), (f" · {state.agent.name}", Tone.PLAIN)
    if checkup is None:
        return Row(lead=lead, wrap=False)
    found = sum(len(checkup.of(axiom)) for axiom in Axiom)
    said = [counted(found, "finding")] * (not dismissed)
    said += [f"{len(checkup.dismissed):,} dismissed"] * bool(dismissed or checkup.dismissed)
    kind = "D-ND protocol " if checkup.follows_protocol else "size only "
    return Row(f" · {', '.join(said)}", lead=lead, tail=((kind, Tone.QUIET),), wrap=False)


def finding_rows(finding: Finding, proposal: Proposal, words: str) -> list[Row]:
    """This works out the receipt, so it belongs off the screen's thread."""
    rows = [
        Row(f"{finding.axiom.label}: {finding.axiom.meaning}", Tone.STRONG),
        labelled("Where", f"{proposal.state.label(finding.path)}:{finding.line}"),
        labelled("Why", finding.cause),
    ]
    if finding.question and not words:
        rows.append(labelled("Asks", f"{finding.question.text} w takes your words.", Tone.ACCENT))
    if proposal.change.edits or proposal.blocked:
        return [*rows, *outcome_rows(proposal)]
    return [*rows, labelled("Remedy", proposal.effect)]


def empty_rows(checkup: Checkup, dismissed: bool) -> list[Row]:
    if dismissed:
        return [Row("Nothing has been dismissed.", Tone.STRONG)]
    snapshot = checkup.state.snapshot
    if checkup.follows_protocol:
        rows = [Row("The axioms find nothing to mend.", Tone.STRONG), Row()]
        rows += (labelled(str(axiom), axiom.meaning, width=6) for axiom in Axiom)
    else:
        rows = [
            Row("The memory is within its limits.", Tone.STRONG),
            Row(),
            Row(checkup.without_protocol),
        ]
    if problems := len(snapshot.problems):
        said = f"Its files have {counted(problems, 'problem')}: see ! on the main screen."
        rows += [Row(), Row(said, Tone.WARNING)]
    return [*rows, Row(), Row(f"Watching {counted(len(snapshot.files), 'file')}.", Tone.QUIET)]


def protocol_rows(checkup: Checkup) -> list[Row]:
    """Below a finding of a memory whose size alone is checked."""
    return (
        [] if checkup.follows_protocol else [divider(""), Row(checkup.without_protocol, Tone.QUIET)]
    )


def health_hints(
    finding: Finding | None, has_diff: bool, dismissed: bool, has_dismissed: bool, read_only: bool
) -> list[Hint]:
    ids = []
    if finding and not dismissed:
        ids += [*["apply"] * has_diff, *["words"] * bool(finding.question), "set_aside", "edit"]
    ids += [*["set_aside"] * bool(finding and dismissed), "undo", "dismiss"]
    ids += [
        *["dismissed"] * (dismissed or has_dismissed),
        *["read(1)", "receipt"] * has_diff,
        "help",
    ]
    labels = {"set_aside": "Recall", "dismissed": "Open ones"} if dismissed else {}
    own = (action(Scope.HEALTH, name) for name in ids if not (read_only and name in _WRITING))
    return [Hint(replace(each, label=labels.get(each.id, each.label))) for each in own]


def _size_rows(checkup: Checkup, is_wide: bool) -> Iterator[Row]:
    state = checkup.state
    meters = (x for x in state.meters[Level.PAD : Level.NETWORK] if state.snapshot[x.level].holders)
    rows = (_limit_row(x.level, limit, is_wide) for x in meters for limit in x.limits)
    yield from dict.fromkeys(rows)  # A limit on files of two layers is listed once.
    if checkup.density is not None:
        tail = ((f" {checkup.density:.0%}", Tone.PLAIN),)
        yield Row("  density of the pad", Tone.QUIET, tail=tail, wrap=False)


def _limit_row(level: Level, limit: Limit, is_wide: bool) -> Row:
    """A limit on certain files goes by its own name, which may leave no room for its unit."""
    name = limit.name.removesuffix(" limit") if limit.paths else level.title.lower()
    size = str(limit).removesuffix(f" {limit.unit}" if limit.paths and not is_wide else "")
    tail = ((f" {size}".replace("UTF-16 ", ""), PRESSURE_TONES[limit.pressure]),)
    return Row(f"  {name}", Tone.QUIET, tail=tail, wrap=False)
