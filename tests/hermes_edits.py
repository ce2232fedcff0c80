"""A Hermes home, and a seeded walk through every kind of edit that Sevenfold makes to one."""

import random

from sevenfold.curate.accounting.put_back import with_put_back
from sevenfold.curate.proposal import Queue, Verdict
from sevenfold.curate.storing.parcel import parcel_of
from sevenfold.curate.storing.upward import Home, destinations, storing
from sevenfold.model.errors import RefusedError, UsageError

from memories import write

D = "\n§\n"
RULE = "Never prune the pear trees after March."
PERSON = "The user lives in Turin and reads Italian and English."
DIARY = "2026-03-04: fixed the flaky gauge import, reran it twice and it passed."
PROCEDURE = (
    "Releasing the gauge service:\n"
    "1. The version is bumped in pyproject.toml and tagged.\n"
    "2. `make wheel` builds the package into dist/.\n"
    "3. The wheel is copied to the staging box, where the smoke tests take ten minutes.\n"
    "4. The production box is updated by the nightly job at 02:00.\n"
    "Never release on a Friday."
)
FACTS = [
    "The irrigation pump moves 60 litres a minute.",
    "The lease renews in May (see § 4 and §12).",
    "Weather stations:\n- north ridge, solar\n- low field, mains",
    "The cider press has 4 trays.\n\nIts spare screw is in the shed.",
    "果园的水泵在低地。",
]
NEWS = [
    *FACTS,
    RULE,
    PERSON,
    DIARY,
    PROCEDURE,
    "Prune the pear trees after March.",
    "The irrigation pump moves 60 litres a minute, at two bars.",
    "Waiting for the build to finish right now.",
]


def lay_out(home, memory, user=("Name: Ada.",), caps=(2200, 1375)):
    """Returns the two files."""
    limits = "memory:\n  memory_char_limit: {}\n  user_char_limit: {}\n".format(*caps)
    write(home / "config.yaml", limits)
    write(home / "SOUL.md", "You are a careful orchard hand.\n")
    texts = (each if isinstance(each, str) else D.join(each) for each in (memory, user))
    return [
        write(home / "memories" / n, t)
        for n, t in zip(("MEMORY.md", "USER.md"), texts, strict=True)
    ]


def entries(path):
    text = path.read_bytes().decode() if path.exists() else ""
    return text.split(D) if text else []


def add(path, *new):
    write(path, D.join([*(entry.strip() for entry in entries(path)), *new]))


def is_tidy(path):
    return all(x and x == x.strip() and "§" not in x.split("\n") for x in entries(path))


class Walk:
    """Hermes adds, replaces and removes entries between our edits."""

    def __init__(self, open_workspace, home, seed):
        self.random = random.Random(seed)
        self.files = lay_out(home, self.random.sample(NEWS, 6), caps=(520, 260))
        self.workspace = open_workspace(home)
        self.workspace.record()
        self.key = self.workspace.states()[0].agent.key
        self.done = set()

    def steps(self, count):
        """Yields after each edit of ours."""
        kinds = (
            self.verdict,
            self.trim,
            self.store,
            self.edit,
            self.propose,
            self.undo,
            self.restore,
        )
        for step in self.random.choices(kinds, k=count):
            self.hermes_writes()
            self.workspace.refresh()
            try:
                step()
            except (RefusedError, UsageError, IndexError):
                continue
            self.done.add(step.__name__)
            yield step.__name__

    def hermes_writes(self):
        path = self.random.choice(self.files)
        own = [entry for entry in entries(path) if self.random.random() > 0.15]
        write(path, D.join(dict.fromkeys([*own, self.random.choice(NEWS)])))

    @property
    def curator(self):
        return self.workspace.curator(self.key)

    def note(self):
        notes = self.curator.state.snapshot.notes.values()
        return self.random.choice([note for note in notes if note.path in self.files])

    def happening(self):
        operation = self.random.choice(self.workspace.log()[:4])
        return self.workspace.timeline.happening([operation.id], [self.key])

    def verdict(self):
        shown = self.curator.classify(self.note())
        ways = [way for verdict in Verdict for way in self.curator.ways(shown, verdict)]
        self.workspace.approve([self.random.choice(ways)])

    def trim(self):
        shown = self.random.choice(self.curator.queue(Queue.TRIM))
        lost = [each.text for each in shown.receipt.losses if self.random.random() < 0.5]
        self.workspace.approve([with_put_back(shown, lost)])

    def store(self):
        state = self.curator.state
        parcel, home = (
            parcel_of(state, self.note()),
            self.random.choice([Home.IDENTITY, Home.SKILL]),
        )
        self.workspace.approve([storing(state, parcel, destinations(state, parcel, home)[0])])

    def edit(self):
        note = self.note()
        passage = self.workspace.passage(self.key, note.path, self.random.choice([note, None]))
        add(note.path, f"Added meanwhile, {self.random.random()}.")
        typed = self.random.choice([b"\n\n\xc2\xa7\n\nTyped.\n\xc2\xa7\n", b" Typed.\n\n"])
        self.workspace.refresh()
        self.workspace.save_edit(self.key, passage, passage.original.rstrip() + typed)

    def propose(self):
        path = self.files[0]
        text = "§\n" + "\n\n§\n\n".join(entries(path)[1:]) + "\n"
        self.workspace.approve([self.workspace.propose(self.key, path, text.encode(), "")])

    def undo(self):
        self.workspace.apply(self.workspace.timeline.undoing(self.happening()))

    def restore(self):
        self.workspace.apply(self.workspace.timeline.restoring(self.happening()))
