"""The health screen: the findings by axiom, and the selected one with its remedy."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...curate.health.checkup import Checkup
from ...curate.health.finding import Axiom, Finding
from ...curate.proposal import Proposal
from ...curate.state import MemoryState
from ...model.layers import Level
from ...model.limits import Limit
from ...model.visible import counted
from ..keyboard.actions import Scope, action, key_of
from .crumbs import crumbs
from .hints import Hint, without_writing
from .joined import joined
from .panes.meters import PRESSURE_TONES
from .review.before_after import SIGNS
from .review.proposals import GAP, Page, page_of
from .review.queue import at_rest
from .rows import Row, Tone, bar, labelled

#: For each axiom, so that none pushes the others out of sight. Gaps are all meant to be seen.
_LISTED, _LISTED_GAPS = 8, 50
_INDENT = (("  ", Tone.QUIET),)


@dataclass(frozen=True, eq=False)
class Listing:
    """The open findings of a checkup, or the dismissed ones. Making it is slow."""

    checkup: Checkup
    is_dismissed: bool
    findings: dict[str, Finding]
    """Those that are listed, by subject."""
    totals: dict[Axiom, int]

    @classmethod
    def of(cls, checkup: Checkup, is_dismissed: bool) -> "Listing":
        _ = checkup.dismissed, checkup.density
        listed: list[Finding] = []
        totals = {}
        for axiom in checkup.axioms:
            if is_dismissed:
                listed += (own := [each for each in checkup.dismissed if each.axiom is axiom])
            else:
                own = checkup.of(axiom)
                listed += own[: _LISTED_GAPS if axiom is Axiom.GAPS else _LISTED]
            totals[axiom] = len(own)
        return cls(checkup, is_dismissed, {each.subject: each for each in listed}, totals)


def list_rows(listing: Listing) -> Iterator[Row]:
    for axiom, total in listing.totals.items():
        own = [finding for finding in listing.findings.values() if finding.axiom is axiom]
        tone = Tone.ACCENT if axiom is Axiom.GAPS else Tone.WARNING
        tail = (f" {total:,}", tone) if total else (" ✓" * (not listing.is_dismissed), Tone.GOOD)
        yield Row(axiom.label, Tone.HEADING if total else Tone.QUIET, tail=(tail,), wrap=False)
        for each in own:
            yield Row(each.title, key=each.subject, lead=_INDENT, wrap=False, is_verbatim=True)
        if total > len(own):
            yield Row(f"  and {total - len(own):,} more after these", Tone.QUIET, wrap=False)
        if axiom is Axiom.LIMIT and not listing.is_dismissed:
            yield from _size_rows(listing.checkup)


def health_banner(state: MemoryState, listing: Listing | None, width: int) -> Row:
    said, kind = [], ""
    if listing:
        dismissed = len(listing.checkup.dismissed)
        said += [counted(sum(listing.totals.values()), "finding")] * (not listing.is_dismissed)
        said += [f"{dismissed:,} dismissed"] * bool(listing.is_dismissed or dismissed)
        kind = " D-ND protocol " if listing.checkup.follows_protocol else " size only "
    purpose = "is the memory in good order?"
    return crumbs(state.agent.name, "Health", width, ", ".join(said), purpose, [(kind, Tone.QUIET)])


def finding_page(checkup: Checkup, finding: Finding, proposal: Proposal, words: str) -> Page:
    heading = [
        Row(f"{finding.axiom.label}: {finding.axiom.meaning}", Tone.STRONG),
        GAP,
        labelled("Where", f"{proposal.state.label(finding.path)}:{finding.line}"),
        labelled("Why", finding.cause),
    ]
    if finding.question and not words:
        asks = f"{finding.question.text} {key_of('answer')} takes your words."
        heading.append(labelled("Asks", asks, Tone.ACCENT))
    if proposal.change.edits or proposal.blocked:
        page = page_of(proposal, heading)
    else:
        page = Page([*heading, GAP, labelled("Remedy", proposal.effect)])
    if checkup.follows_protocol:
        return page
    return page._replace(diff=joined(page.diff, [Row(), Row(checkup.without_protocol, Tone.QUIET)]))


def empty_rows(listing: Listing) -> list[Row]:
    checkup, state = listing.checkup, listing.checkup.state
    if listing.is_dismissed:
        more = "A finding that you dismiss is kept here until its text changes."
        back = [(key_of("dismissed"), "lists the open findings again")]
        return at_rest(state, "Nothing has been dismissed.", more, back)
    if checkup.follows_protocol:
        more = "They are the D-ND protocol's rules for a memory that stays small and useful."
        rows = at_rest(state, "The axioms find nothing to mend.", more, [])
        rows[-1:-1] = *(labelled(str(axiom), axiom.meaning, width=6) for axiom in Axiom), Row()
    else:
        rows = at_rest(state, "The memory is within its limits.", checkup.without_protocol, [])
    if problems := len(state.snapshot.problems):
        where = f"see {key_of('problems')} on the main screen"
        said = f"Its files have {counted(problems, 'problem')}: {where}."
        rows[-1:-1] = Row(said, Tone.WARNING), Row()
    return rows


def health_hints(
    finding: Finding | None, has_diff: bool, dismissed: bool, has_dismissed: bool, read_only: bool
) -> list[Hint]:
    ids = []
    if finding and not dismissed:
        ids += [*["apply"] * has_diff, *["words"] * bool(finding.question), "set_aside", "edit"]
    ids += [*["set_aside"] * bool(finding and dismissed), "undo", "dismiss"]
    ids += [*["dismissed"] * (dismissed or has_dismissed), *["read(1)", "receipt"] * has_diff]
    labels = {"set_aside": "Recall", "dismissed": "Open ones"} if dismissed else {}
    own = (action(Scope.HEALTH, name) for name in ids)
    hints = [Hint(replace(each, label=labels.get(each.id, each.label))) for each in own]
    return without_writing(hints) if read_only else hints


def _size_rows(checkup: Checkup) -> Iterator[Row]:
    state = checkup.state
    meters = (x for x in state.meters[Level.PAD : Level.NETWORK] if state.snapshot[x.level].holders)
    rows = (_limit_row(x.level, limit) for x in meters for limit in x.limits)
    yield from dict.fromkeys(rows)  # A limit on files of two layers is listed once.
    if checkup.density is not None:
        tail = ((f" {checkup.density:.0%}", Tone.PLAIN),)
        yield Row("  density of the pad", Tone.QUIET, tail=tail, wrap=False)


def _limit_row(level: Level, limit: Limit) -> Row:
    """A limit on certain files goes by its own name, which leaves no room for a bar."""
    name = limit.name.removesuffix(" limit") if limit.paths else level.title.lower()
    name += " budget" * (limit.name == "budget")
    tone, size = PRESSURE_TONES[limit.pressure], str(limit).replace("UTF-16 units", "chars")
    gauge = () if limit.paths else ((" ", tone), *bar(limit.fill, 5, tone))
    tail = (f" {size}{SIGNS[limit.pressure]}", tone), *gauge
    return Row(f"  {name}", Tone.QUIET, tail=tail, wrap=False)
