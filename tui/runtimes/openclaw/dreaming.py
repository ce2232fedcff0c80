"""Tells a night's dreaming from the agent's other edits, by what each wrote.

The sweep that we know marks every line of its own, so each line is given to its author. A night
in any other form can't be taken apart, and claims all of the rewrite that was made with it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from ...model.change import Change, Edit
from ...model.history.episodes import Difference, Episode, Sight
from ...model.patterns import lazy
from . import daily
from .dreaming_diary import Diary
from .dreaming_pad import Promotions

#: A diary claims only what was written this close to it.
_NEAR_SECONDS = 600
#: Each costs several readings of the workspace. Older nights go with the first of these.
_MOST_NIGHTS = 14
_PHASE_HEADING = lazy(r"#+ (?:dream(?:ing|s)?|(?:light|rem|deep) sleep)\s*(?:[-(:—\d]|$)", re.I)


def episodes(change: Change, workspace: Path, pad: Path, sight: Sight) -> Sequence[Episode]:
    """The agent's own edits, then each night in turn."""
    edits = {edit.path: edit for edit in change.edits if edit.after}
    diaries = (edits.get(workspace / name) for name in daily.DIARY_NAMES)
    diary, promotions = Diary.of(next(filter(None, diaries), None)), Promotions(edits.get(pad))
    dated = {path: day for path, edit in edits.items() if (day := _night_of(edit, workspace))}
    nights = sorted({*promotions.nights, *dated.values(), *diary.nights})
    if not (nights or diary.is_written or promotions.names_dreaming):
        return [Episode(change, is_suspect=promotions.is_rewrite)]
    earliest, nights = min(nights, default=""), nights[-_MOST_NIGHTS:] or [diary.named_day]

    def is_near(path: Path) -> bool:
        if diary.edit is None or not diary.is_written:
            return False
        gap = sight.written.get(path, 0) - sight.written.get(diary.edit.path, 0)
        return abs(gap) < _NEAR_SECONDS

    def turn(night: str | None) -> int:
        return 0 if night is None else 1 + _nearest(nights, night)

    has_phases = bool(dated) or any(_has_phases(day, workspace, sight) for day in diary.days)
    is_unknown = diary.is_foreign or not has_phases or promotions.is_foreign
    promotions.settle(
        diary,
        is_with_diary=is_near(pad) and (is_unknown or len(nights) == 1),
        is_unknown=is_unknown,
        is_live=sight.is_live,
    )
    turns: dict[int, list[Edit]] = defaultdict(list)
    for edit in change.edits:
        if edit is promotions.edit:
            parts = promotions.in_turns(turn)
        elif edit is diary.edit and diary.is_written:
            parts = diary.in_turns(turn)
        elif edit.path in dated and daily.is_daily(edit.path):
            parts = _phases_apart(edit, turn(dated[edit.path]))
        elif edit.path in dated or not (is_unknown and is_near(edit.path)):
            parts = {turn(dated.get(edit.path)): edit}
        else:
            parts = {turn("" if _is_by_product(edit, workspace, promotions) else None): edit}
        for number, part in parts.items():
            turns[number] += [part] * (part.before != part.after)
    found = [Episode(Change(tuple(turns[0])))]
    for number, night in enumerate(nights, 1):
        own = Change(tuple(turns[number]))
        deeds = promotions.told(turn, number, diary.counts if len(nights) == 1 else None)
        summary = (deeds or f"rewrote {pad.name}") if pad in own.paths else "nothing promoted"
        span = f"{earliest} to {night}" if number == 1 and earliest not in ("", night) else night
        found.append(Episode(own, f"{summary} (dreaming{f' of {span}' * bool(span)})", night))
    return [episode for episode in found if episode.change.edits]


def _night_of(edit: Edit, workspace: Path) -> str:
    """For a report, or a daily note in which a phase has been written."""
    is_report = edit.path.is_relative_to(workspace / daily.FOLDER / daily.REPORTS)
    has_phases = daily.PHASE_MARK in (edit.after or b"") and daily.is_daily(edit.path)
    is_dreamt = is_report or (has_phases and 1 in _phases_apart(edit, 1))
    return daily.day_named(edit.path) * is_dreamt


def _has_phases(day: str, workspace: Path, sight: Sight) -> bool:
    """The known sweep reports on its phases before it writes its diary."""
    folder = workspace / daily.FOLDER
    reports = (folder / daily.REPORTS / phase / f"{day}.md" for phase in ("light", "rem", "deep"))
    note = sight.files.get(folder / f"{day}.md", b"")
    return daily.PHASE_MARK in note or any(path in sight.files for path in reports)


def _is_by_product(edit: Edit, workspace: Path, promotions: Promotions) -> bool:
    """Of a night in an unknown form: its own report, or the file to which it moved entries."""
    if edit.after is None or not edit.path.is_relative_to(workspace / daily.FOLDER):
        return False
    difference = Difference.of(edit)
    added = [line for n in difference.added if (line := difference.new[n]).strip()]
    is_report = daily.is_dreamt(edit.path, workspace) or any(map(_PHASE_HEADING.match, added[:2]))
    return is_report or any(map(promotions.has_lost, added))


def _phases_apart(edit: Edit, turn: int) -> dict[int, Edit]:
    difference = Difference.of(edit)
    old, new = (daily.phase_lines("\n".join(side)) for side in (difference.old, difference.new))
    # Whoever takes a phase out of a daily note, it is not dreaming.
    turn *= not new.isdisjoint(difference.added)
    return difference.in_turns(lambda n: turn * (n in old), lambda n: turn * (n in new))


def _nearest(nights: Sequence[str], night: str) -> int:
    """The diary's times are in UTC, and may lie in the day before or after."""
    if night in nights:
        return nights.index(night)
    try:
        gaps = [abs(date.fromisoformat(each) - date.fromisoformat(night)) for each in nights]
    except ValueError:
        return len(nights) - 1
    return gaps.index(min(gaps))
