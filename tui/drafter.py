"""Drafts by the person's own model: what is sent, and the proposal that a reply becomes."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .curate.accounting.additions import invented
from .curate.classifying.p6 import Classifier
from .curate.classifying.suggestion import PAIRED
from .curate.curator import Curator
from .curate.merging import drafted
from .curate.merging.merge import Merge
from .curate.proposal import Proposal, Queue, Verdict, work_out
from .curate.rewriting import condensing
from .drafting import prompts, replies, wrapping
from .drafting.cover import Cover, left_out
from .drafting.source import Source
from .model.blocks import Block, normalise
from .model.drafting import EXAMPLE, Drafted
from .model.errors import RefusedError, StaleError, UsageError
from .model.layers import Level
from .model.snapshot import Entry, NewEntry
from .model.visible import counted, excerpt
from .settings import FILE_NAME, IN_PROJECT, lies_in, load_settings
from .store.tables import drafts
from .workspace import Workspace

COMFORT = "Nothing was changed, and the offline proposals stand."
#: In characters: of an entry that is listed for grouping, and of an older note.
_GIST, _OLDER = 240, 400


@dataclass(frozen=True)
class Opinion:
    by: str
    verdict: Verdict
    reason: str


@dataclass(frozen=True)
class Outcome:
    proposals: tuple[Proposal, ...] = ()
    remark: str = ""
    opinion: Opinion | None = None


@dataclass(frozen=True)
class Job:
    title: str
    """As in "asking the model to ___"."""
    prompts: tuple[str, ...]
    """Exactly what is sent, in one call each."""
    sources: tuple[str, ...]
    """For each prompt, the memory text that a reply may be repeating."""
    finish: Callable[[Sequence[str]], Outcome]
    """Turns the replies into proposals, against the memory as it is by then."""


class Drafter:
    """For one agent. Raises UsageError if drafts are off."""

    def __init__(self, workspace: Workspace, agent: str) -> None:
        self._workspace, self._agent = workspace, agent
        # Read anew, so that an open app follows the edit that a message asked for.
        places, settings = workspace.places, load_settings(workspace.places)
        own, found = places.config / FILE_NAME, self._curator().state.agent
        projects = [*places.upward, found.project, found.home]
        if lies_in(own, projects, places.home):
            raise UsageError(
                f"Drafts are off: {own} {IN_PROJECT}.",
                "Keep your settings, and SEVENFOLD_HOME, outside it.",
            )
        if settings.drafter is None:
            raise UsageError(f"Drafts are off. To turn them on, edit {own}.", EXAMPLE)

        def is_trusted(folder: Path) -> bool:
            return not lies_in(folder, projects, places.home)

        self.source = Source(settings.drafter, places.environ, is_trusted)

    @property
    def has_consent(self) -> bool:
        return drafts.has_consent(self._workspace.places.state, self.source.destination)

    def consent(self) -> None:
        drafts.give_consent(self._workspace.places.state, self.source.destination)

    def ask(self, job: Job, cancelled: threading.Event) -> list[str]:
        """Blocks, and holds no lock meanwhile."""
        if not self.has_consent:
            raise RefusedError(f"You have not agreed to send memory to {self.source.destination}.")
        said = self.source.replies(job.prompts, cancelled)
        return [wrapping.cleaned(reply, job.sources[at]) for at, reply in enumerate(said)]

    def condense(self, blocks: Sequence[Block]) -> Job:
        curator, cover, by = self._curator(), Cover(), self.source.name
        stretches = condensing.stretches(curator.state, curator.decisions, blocks)
        path, target = stretches[0].path, curator.state.target(stretches[0].path)
        sent = [cover.cover(stretch.text) for stretch in stretches]
        headings = [cover.cover(stretch.heading) for stretch in stretches]

        def finish(answers: Sequence[str]) -> Outcome:
            texts, used, count = {}, [], curator.state.tokenizer.count
            for stretch, old, answer in zip(stretches, sent, answers, strict=True):
                written = replies.notes(answer, old)
                new = stretch.shaped(cover.restored(written, old))
                if count(new) < count(stretch.text):
                    texts[stretch] = new
                    used.append((written, old))
            if not texts:
                raise RefusedError("The draft is no shorter than the original.")
            state = self._curator().state
            if state.target(path) != target:
                raise StaleError(f"{path.name} has come to lead to {state.target(path)} meanwhile.")
            draft, source = ("\n\n".join(side) for side in zip(*used, strict=True))
            added = invented(draft, "\n\n".join((source, *headings)))
            notes = counted(sum(len(stretch.blocks) for stretch in texts), "block")
            proposal = self._workspace.propose(
                self._agent,
                path,
                condensing.condensed(state, texts),
                _sentences(f"Condenses {notes}.", left_out(draft, source), added),
                by=by,
                base=state.snapshot.files.get(path),
            )
            return Outcome((proposal,))

        title = f"condense {counted(sum(len(each.blocks) for each in stretches), 'block')}"
        return Job(title, tuple(map(prompts.condense, sent, headings)), tuple(sent), finish)

    def merge(self, entries: Sequence[Entry]) -> Job:
        offline, cover = self._curator().merge(entries).idea.entry, Cover()
        assert offline
        sent = [
            (cover.cover(e.title), cover.cover(e.summary or e.hook), cover.cover(e.content))
            for e in entries
        ]
        source = "\n\n".join(text for entry in sent for text in entry)

        def finish(answers: Sequence[str]) -> Outcome:
            new = replies.entry(answers[0])
            # These two are sent on every turn, so no hidden text may move into them.
            title, summary = (
                cover.restored(text, source) if text and "⟦" not in text else usual
                for text, usual in ((new.title, offline.title), (new.summary, offline.summary))
            )
            content = cover.restored(new.content, source)
            added = invented(new.content, source, f"{new.title}\n{new.summary}")
            remark = _sentences(left_out(new.content, source), added)
            entry = NewEntry(title, summary, content)
            return self._keep([Drafted(self.source.name, _ids(entries), entry, remark)])

        return Job(f"merge {len(entries)} entries", (prompts.merge(sent),), (source,), finish)

    def groups(self) -> Job:
        curator, cover = self._curator(), Cover()
        codex = curator.state.snapshot[Level.CODEX]
        entries = [
            e for e in codex.entries if e.curated and not curator.decisions.is_pinned(e.block)
        ]
        if len(entries) < 2:
            raise UsageError("The codex has fewer than two entries that can be merged.")
        room = max(min(_GIST, prompts.LONGEST // len(entries) - 20), 40)
        sent = [cover.cover(excerpt(f"{e.title}: {e.block.text}", room)) for e in entries]

        def finish(answers: Sequence[str]) -> Outcome:
            found, unusable = replies.groups(answers[0], len(entries))
            now = self._curator()
            ideas = (proposal.idea for proposal in now.queue(Queue.MERGE))
            known = [set(idea.members) for idea in ideas if isinstance(idea, Merge)]
            chosen = [[entries[at] for at in group] for group in found]
            fresh = [group for group in chosen if set(group) not in known]
            kept = self._keep([Drafted(self.source.name, _ids(group)) for group in fresh])
            told = {
                "new": len(kept.proposals),
                "in the queue already": len(chosen) - len(fresh),
                "rejected before or since changed": len(fresh) - len(kept.proposals),
                "invalid": unusable,
            }
            tally = ", ".join(f"{number} {what}" for what, number in told.items() if number)
            return replace(kept, remark=f"Groups found: {tally or 'none'}.")

        prompt = prompts.groups(sent)
        return Job(f"find groups among {len(entries)} entries", (prompt,), ("",), finish)

    def classify(self, note: Block) -> Job:
        """The model is not told our own verdict, which it would only repeat."""
        curator, cover = self._curator(), Cover()
        suggestion = Classifier(curator.state, curator.decisions).suggest(note)
        others = dict.fromkeys(o for name in PAIRED for o in suggestion.counterparts.get(name, ()))
        possible = [v.value for v in Verdict if v not in PAIRED or suggestion.counterparts.get(v)]
        older = [cover.cover(excerpt(normalise(other.text), _OLDER)) for other in others]
        text, heading = cover.cover(note.text), cover.cover(" › ".join(note.headings[-2:]))

        def finish(answers: Sequence[str]) -> Outcome:
            name, reason = replies.verdict(answers[0], possible)
            agrees = "agrees" if name == suggestion.verdict else f"says {suggestion.verdict.label}"
            opinion = Opinion(self.source.name, Verdict(name), reason)
            return Outcome(remark=f"Sevenfold {agrees}.", opinion=opinion)

        prompt = prompts.classify(text, heading, older, possible)
        return Job("give a second P6 opinion", (prompt,), ("",), finish)

    def _curator(self) -> Curator:
        self._workspace.refresh()
        return self._workspace.curator(self._agent)

    def _keep(self, new: Sequence[Drafted]) -> Outcome:
        """A new draft takes the place of an older one of its kind, and lapsed ones go."""
        self._workspace.check_writable()
        curator = self._curator()
        state, decisions = curator.state, curator.decisions
        latest = {(each.members, bool(each.entry)): each for each in (*decisions.drafts, *new)}
        ideas = (drafted.idea_for(each, state, decisions) for each in latest.values())
        standing = [i for i in ideas if i and decisions.rejected.isdisjoint(i.subjects)]
        fresh = tuple(work_out(idea, state) for idea in standing if idea.drafted in new)
        if not fresh and any(each.entry for each in new):
            raise StaleError(
                "An entry has changed or is pinned, or you have rejected this very draft.",
                "Ask again.",
            )
        if new:
            kept = [idea.drafted for idea in standing]
            drafts.keep_merges(self._workspace.places.state, self._agent, kept)
        return Outcome(fresh)


def _ids(entries: Sequence[Entry]) -> tuple[str, ...]:
    return tuple(entry.block.id for entry in entries)


def _sentences(*some: str) -> str:
    return " ".join(filter(None, some))
