"""Tells a night's dreaming from the agent's other edits, by what each wrote."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from ...model.change import Change, Edit
from ...model.episodes import Difference, Episode
from ...model.visible import counted
from . import daily
from .dreaming_diary import Diary
from .dreaming_pad import Promotions

#: A diary in a form that we don't know claims a rewrite of the pad made this close to it.
_NEAR_SECONDS = 600


def episodes(
    change: Change, workspace: Path, pad: Path, written: Mapping[Path, float]
) -> Sequence[Episode]:
    """The agent's own edits, then each night in turn."""
    edits = {
        edit.path: edit for edit in change.edits if edit.after and _may_be_dreamt(edit, workspace)
    }
    if not edits and not any(path == pad for path in change.paths):
        return [Episode(change)]
    diaries = [e for e in edits.values() if e.path.parent == workspace and e.path != pad]
    diary = Diary.of(next((e for e in diaries if daily.is_dreamt(e.path, workspace)), None))
    promotions = Promotions(next((e for e in change.edits if e.path == pad and e.after), None))
    dated = {path: day for path in edits if (day := _night_of(edits[path], workspace))}
    nights = sorted({*promotions.nights, *dated.values(), *diary.nights})
    if not nights and not diary.is_written:
        return [Episode(change)]
    nights = nights or [""]

    def turn(night: str | None) -> int:
        return 0 if night is None else 1 + _nearest(nights, night)

    is_near = (
        diary.edit and abs(written.get(diary.edit.path, 0) - written.get(pad, 0)) < _NEAR_SECONDS
    )
    promotions.settle(diary, is_rewritten_with_it=bool(is_near) and len(nights) == 1)
    turns: dict[int, list[Edit]] = defaultdict(list)
    for edit in change.edits:
        if edit is promotions.edit:
            parts = promotions.in_turns(turn)
        elif edit is diary.edit and diary.is_written:
            parts = diary.in_turns(turn)
        elif edit.path in dated and not daily.is_dreamt(edit.path, workspace):
            parts = _phases_apart(edit, turn(dated[edit.path]))
        else:
            parts = {turn(dated.get(edit.path)): edit}
        for number, part in parts.items():
            turns[number] += [part] * (part.before != part.after)
    found = [Episode(replace(change, edits=tuple(turns[0])))]
    for number, night in enumerate(nights, 1):
        added, merged, superseded, dropped = promotions.tally(lambda n, own=number: turn(n) == own)
        if len(nights) == 1 and diary.counts and promotions.edit:
            added, merged, superseded = diary.counts
        summary = f"{added} added, {merged} merged, {superseded} superseded"
        summary += f", {counted(dropped, 'older entry', 'older entries')} dropped" * bool(dropped)
        if not any(edit.path == pad for edit in turns[number]):
            summary = "nothing promoted"
        when = f"Dreaming of {night}" if night else "Dreaming"
        found.append(Episode(Change(tuple(turns[number])), night, f"{when}: {summary}"))
    return [episode for episode in found if episode.change.edits]


def _may_be_dreamt(edit: Edit, workspace: Path) -> bool:
    is_marked = b"<!-- openclaw:dreaming:" in (edit.after or b"") and daily.is_daily(edit.path)
    return is_marked or daily.is_dreamt(edit.path, workspace)


def _night_of(edit: Edit, workspace: Path) -> str:
    """For a report, or a daily note in which a phase has been written."""
    if daily.is_dreamt(edit.path, workspace) or 1 in _phases_apart(edit, 1):
        return daily.day_named(edit.path)
    return ""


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
