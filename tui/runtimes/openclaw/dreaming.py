"""Tells a night's dreaming from the agent's other edits, by what each wrote."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from ...model.change import Change, Edit
from ...model.episodes import Difference, Episode
from ...model.visible import counted
from . import daily
from .dreaming_diary import Diary
from .dreaming_pad import DROPPED, Promotions

#: A diary in a form that we don't know claims a rewrite of the pad made this close to it.
_NEAR_SECONDS = 600


def episodes(
    change: Change, workspace: Path, pad: Path, written: Mapping[Path, float]
) -> Sequence[Episode]:
    """The agent's own edits, then each night in turn."""
    edits = {edit.path: edit for edit in change.edits if edit.after}
    diaries = (edits.get(workspace / name) for name in daily.DIARY_NAMES)
    diary, promotions = Diary.of(next(filter(None, diaries), None)), Promotions(edits.get(pad))
    dated = {path: day for path, edit in edits.items() if (day := _night_of(edit, workspace))}
    nights = sorted({*promotions.nights, *dated.values(), *diary.nights})
    if not nights and not diary.is_written:
        return [Episode(change)]
    nights = nights or [""]

    def turn(night: str | None) -> int:
        return 0 if night is None else 1 + _nearest(nights, night)

    apart = written.get(diary.edit.path if diary.edit else pad, 0) - written.get(pad, 0)
    promotions.settle(diary, is_rewritten_with_it=abs(apart) < _NEAR_SECONDS and len(nights) == 1)
    turns: dict[int, list[Edit]] = defaultdict(list)
    for edit in change.edits:
        if edit is promotions.edit:
            parts = promotions.in_turns(turn)
        elif edit is diary.edit and diary.is_written:
            parts = diary.in_turns(turn)
        elif edit.path in dated and daily.is_daily(edit.path):
            parts = _phases_apart(edit, turn(dated[edit.path]))
        else:
            parts = {turn(dated.get(edit.path)): edit}
        for number, part in parts.items():
            turns[number] += [part] * (part.before != part.after)
    found = [Episode(Change(tuple(turns[0])))]
    for number, night in enumerate(nights, 1):
        own, deeds = Change(tuple(turns[number])), promotions.tally(turn, number)
        if len(nights) == 1 and diary.counts:
            deeds[:DROPPED] = diary.counts
        summary = _told(*deeds) if pad in own.paths else "nothing promoted"
        found.append(Episode(own, f"Dreaming{f' of {night}' * bool(night)}: {summary}"))
    return [episode for episode in found if episode.change.edits]


def _told(added: int, merged: int, superseded: int, dropped: int) -> str:
    gone = f", {counted(dropped, 'older entry', 'older entries')} dropped" * bool(dropped)
    return f"{added} added, {merged} merged, {superseded} superseded{gone}"


def _night_of(edit: Edit, workspace: Path) -> str:
    """For a report, or a daily note in which a phase has been written."""
    is_report = edit.path.is_relative_to(workspace / daily.FOLDER / daily.REPORTS)
    has_phases = b"<!-- openclaw:dreaming:" in (edit.after or b"") and daily.is_daily(edit.path)
    is_dreamt = is_report or (has_phases and 1 in _phases_apart(edit, 1))
    return daily.day_named(edit.path) * is_dreamt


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
