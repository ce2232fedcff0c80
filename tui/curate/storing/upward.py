"""Storing text upward by hand: in the identity, the codex, the vault or a new skill."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path

from ...language.headings import CURRENT, FINISHED, LOG, is_rules_heading
from ...language.similarity.subjects import Described, Subjects
from ...model.blocks import digest, normalise
from ...model.errors import RefusedError, UsageError
from ...model.layers import Level
from ...model.masking.secrets import masked
from ...model.paths import slug
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.snapshot import Entry, NewEntry, Role
from ...model.visible import excerpt
from ..merging.grouping import described
from ..proposal import Idea, Proposal, Queue, Recipe, work_out
from ..state import MemoryState
from . import upward_moves
from .parcel import Parcel

STORE = "store"
_RANKED = 5
_LONGEST_NAME = 64
_LONGEST_DESCRIPTION = 1024
_NAME_WORDS = 5
_LABEL = lazy(r"([^:：]{3,40})(?::\s|:$|：)")


class Home(StrEnum):
    IDENTITY = "identity"
    CODEX = "codex"
    VAULT = "vault"
    SKILL = "skill"


@dataclass(frozen=True)
class Destination:
    home: Home
    label: str
    obstacle: str = ""
    """Why the text can't go there, or ""."""
    path: Path | None = None
    """The identity's file."""
    entry: Entry | None = None
    """The entry that takes it in."""
    card: NewEntry | None = None
    """The name and the description of a new entry or skill."""

    def named(self, name: str | None, description: str | None) -> "Destination":
        if self.card is None:
            raise UsageError("Only a new entry or a new skill takes a name or a description.")
        title = self.card.title if name is None else " ".join(name.split())
        summary = self.card.summary if description is None else " ".join(description.split())
        if self.home is Home.SKILL and not (title := _skill_name(title, _LONGEST_NAME)):
            raise UsageError(f"{name!r} can't name a skill.", "Use a to z, digits and dashes.")
        if not title or not 0 < len(summary) <= _LONGEST_DESCRIPTION:
            raise UsageError(
                f"It needs a name, and a description of up to {_LONGEST_DESCRIPTION:,} characters."
            )
        return replace(self, card=NewEntry(title, summary, ""))


def destinations(state: MemoryState, parcel: Parcel, home: Home) -> list[Destination]:
    """The usual one first. If the text can't go to this home, one that says why."""
    if home in _ROLES and (obstacle := state.memory.lacks(_ROLES[home])):
        return [Destination(home, f"The {home}", obstacle)]
    return list(_FINDERS[home](state, parcel))


def into_entry(state: MemoryState, parcel: Parcel, entry: Entry) -> Destination:
    if not entry.curated or entry == parcel.entry:
        obstacle = f"“{entry.title}” is not an entry that can take it in."
    elif not state.memory.shares_readers_with_codex(parcel.path):
        obstacle = f"Fewer agents read the codex than read {parcel.path.name}."
    else:
        obstacle = _MERGE_INSTEAD * parcel.is_whole_entry or state.memory.refusal(entry.path)
    return Destination(Home.CODEX, f"Add to “{excerpt(entry.title, 60)}”", obstacle, entry=entry)


def storing(state: MemoryState, parcel: Parcel, to: Destination) -> Proposal:
    if to.obstacle:
        raise RefusedError(to.obstacle)
    idea = Idea(
        Queue.TRIM,
        f"To the {to.home}: {parcel.title}" if to.home != Home.SKILL else f"Skill: {parcel.title}",
        "You chose to store it there.",
        parcel.notes,
        (digest("store", to.home, *(block.id for block in parcel.notes)),),
        _recipe(parcel, to),
        "Moves it word for word to {destination}.",
        action=STORE,
    )
    return work_out(idea, state)


def _recipe(parcel: Parcel, to: Destination) -> Recipe:
    if to.path:
        return partial(upward_moves.to_identity, parcel, to.path)
    if to.entry:
        return partial(upward_moves.to_entry, parcel, to.entry)
    if to.card is None:
        return partial(upward_moves.to_vault, parcel)
    move = upward_moves.to_skill if to.home is Home.SKILL else upward_moves.to_new_entry
    return partial(move, parcel, to.card)


def _identities(state: MemoryState, parcel: Parcel) -> Iterator[Destination]:
    """The files that have all of the text's readers, the project's own first."""
    snapshot, memory = state.snapshot, state.memory
    readers = snapshot.readers_of(parcel.notes[0])
    files = [d for d in snapshot[Level.IDENTITY].documents if d.curated and d.loaded]
    fit = [d for d in files if d.path != parcel.path and readers <= d.readers]
    fit.sort(key=lambda d: ("user" in d.readers, d.remark == "imported", -len(d.path.parent.parts)))
    fit.sort(key=lambda d: d.path.parent != state.agent.project)
    fit.sort(key=lambda d: d.path != memory.profile)
    paths = [document.path for document in fit]
    first = memory.first_identity()
    is_needed = not readers and all(
        d.readers - {"project"} for d in snapshot[Level.IDENTITY].documents
    )
    is_needed = is_needed or (not readers and first == memory.profile)
    # A pad that all of a person's projects load needs an identity that they all load.
    if any("user" in d.readers for d in snapshot[Level.PAD].documents) and readers <= {"user"}:
        is_needed = is_needed or not any("user" in d.readers for d in files)
    if first and is_needed and first != parcel.path and not state.reading.exists(first):
        paths.insert(0, first)
    for path in paths:
        yield Destination(Home.IDENTITY, state.agent.label(path), memory.refusal(path), path)
    if paths:
        return
    if any(document.path == parcel.path for document in files):
        obstacle = "It is in the identity already, and no other file has all its readers."
    elif files:
        obstacle = f"No identity file has all the readers of {parcel.path.name}."
    else:
        remark = snapshot[Level.IDENTITY].remark
        obstacle = f"This agent has no identity file of its own to add to. {remark}".strip()
    yield Destination(Home.IDENTITY, "The identity", obstacle)


def _entries(state: MemoryState, parcel: Parcel) -> Iterator[Destination]:
    if parcel.is_whole_entry:
        yield Destination(Home.CODEX, "The codex", _MERGE_INSTEAD)
        return
    card = NewEntry(_subject(parcel), excerpt(parcel.gist, 120) or _subject(parcel), "")
    yield Destination(Home.CODEX, "A new entry", card=card)
    entries = [e for e in state.snapshot[Level.CODEX].entries if e.curated and e != parcel.entry]
    if entries and state.memory.shares_readers_with_codex(parcel.path):
        text = Described(parcel.text, parcel.heading)
        for _, number in Subjects(list(map(described, entries))).nearest(text, _RANKED):
            yield into_entry(state, parcel, entries[number])


def _vault(state: MemoryState, parcel: Parcel) -> Iterator[Destination]:
    yield Destination(Home.VAULT, "The vault")


def _skill(state: MemoryState, parcel: Parcel) -> Iterator[Destination]:
    subject, gist = _subject(parcel), excerpt(parcel.gist, 140)
    words = _skill_name(subject, 40) or _skill_name(gist, 40) or "notes"
    when = f"Use when a task involves {subject.rstrip('.:…')}." if _topic(parcel) else ""
    description = (
        f"{when} {gist}" if when else f"Use when a task touches on this: {gist or subject}"
    )
    if len(description) > (room := state.memory.longest_skill_summary):
        description = excerpt(when or normalise(parcel.text), room)
        if not when and (label := _LABEL.match(gist)):
            words = _skill_name(label[1], 40) or words
    card = NewEntry("-".join(words.split("-")[:_NAME_WORDS]), description.strip(), "")
    yield Destination(Home.SKILL, "A new skill", state.memory.lacks(Role.SKILL), card=card)


def _topic(parcel: Parcel) -> str:
    """Its heading, unless that is one such as "Now" or "Rules", which names no subject."""
    heading = parcel.heading
    is_bare = any(words.fullmatch(heading) for words in (CURRENT, FINISHED, LOG))
    return "" if is_bare or is_rules_heading(heading) else heading


def _subject(parcel: Parcel) -> str:
    opening = " ".join(excerpt(parcel.gist or parcel.text, 40).split()[:_NAME_WORDS])
    return excerpt(re.sub(r"[*`]", "", _topic(parcel) or opening), 60).rstrip(".,:;…") or "Notes"


def _skill_name(text: str, longest: int) -> str:
    """Small ASCII letters, digits and dashes, which every runtime takes."""
    letters = unicodedata.normalize("NFKD", masked(text, " ").lower())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    name = "-".join(re.findall(r"[a-z0-9]+", plain))[:longest].rstrip("-")
    return f"{name}-notes" if name and slug(name) == f"{name}-notes" else name


_MERGE_INSTEAD = "It is in the codex already. To join two entries, merge them."
_ROLES = {Home.CODEX: Role.TOPIC, Home.VAULT: Role.VAULT}
_FINDERS = {
    Home.IDENTITY: _identities,
    Home.CODEX: _entries,
    Home.VAULT: _vault,
    Home.SKILL: _skill,
}
