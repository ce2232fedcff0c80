"""Whole memories with some files damaged: every agent is read, and every queue worked out."""

import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random

import fuzz_seeds as seeds
from fuzz_mutations import mutate

from sevenfold.curate.conversion import conversion
from sevenfold.curate.curator import Curator
from sevenfold.curate.proposal import Proposal, Queue, Verdict
from sevenfold.curate.state import MemoryState
from sevenfold.model.decisions import Decisions
from sevenfold.model.encodings import is_utf8_text
from sevenfold.model.search import search
from sevenfold.places import Places
from sevenfold.runtimes.files import parse_json
from sevenfold.survey import Survey
from sevenfold.tokens.counter import ESTIMATE, Counter
from sevenfold.tokens.estimate import estimate

_BUDGET = 40
_TOKENIZER = Counter(ESTIMATE, estimate)


def damaged(seed: int) -> None:
    random = Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        files = lay_out(root, random.choice(seeds.MEMORIES))
        for path in random.sample(list(files), random.randint(1, 4)):
            if random.random() < 0.85:
                path.write_bytes(mutate(path.read_bytes(), random))
            else:
                path.unlink()
                _put_in_place_of(path, random.choice(list(files)), root, random)
        check(root, random)


def lay_out(root: Path, memory: Callable[[Path], Mapping[Path, object]]) -> Mapping[Path, object]:
    files = memory(root / "project")
    for path, content in {**files, root / "elsewhere/a.md": seeds.PAD}.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(seeds.as_bytes(content))
    return files


def states_in(root: Path) -> list[MemoryState]:
    folders = {
        "HOME": "home",
        "CLAUDE_CONFIG_DIR": "home/.claude",
        "SEVENFOLD_HOME": "state",
        "SEVENFOLD_CLAUDE_MANAGED_DIR": "managed",
    }
    places = Places(root / "project", {name: str(root / at) for name, at in folders.items()})
    survey = Survey(places, _BUDGET, everywhere=False)
    survey.refresh(_TOKENIZER)
    return list(survey.states.values())


def check(root: Path, random: Random) -> None:
    for state in states_in(root):
        assert len(state.meters) == 7 and state.context and state.pace
        list(search(state.snapshot, "the pump"))
        for problem in state.snapshot.problems:
            if problem.can_convert:
                assert is_utf8_text(conversion(state, problem.path).change.edits[0].after or b"")
        curator = Curator(state, Decisions())
        for queue in Queue:
            proposals = curator.queue(queue)
            proposals = random.sample(proposals, min(len(proposals), 2))
            if queue is Queue.P6 and proposals:
                proposals += curator.ways(proposals[0], random.choice(list(Verdict)))
            for proposal in proposals:
                _check_proposal(proposal, root)


def _check_proposal(proposal: Proposal, root: Path) -> None:
    assert proposal.id and str(proposal.receipt)
    for edit in proposal.change.edits:
        real = Path(os.path.realpath(edit.path))
        assert edit.before == (real.read_bytes() if real.exists() else None)
        assert is_utf8_text(edit.after or b"") or edit.before is None
        assert is_utf8_text(edit.before or b"") or edit.after is None
        if real != edit.path:
            assert str(real) in proposal.diff
        if real.suffix == ".json" and edit.before is not None:
            assert type(parse_json(edit.before.decode())) is type(parse_json(edit.after.decode()))
        if real.is_relative_to(root / "elsewhere") and real not in proposal.outside:
            assert edit.path in proposal.state.snapshot.bounds.fixed


def _put_in_place_of(path: Path, other: Path, root: Path, random: Random) -> None:
    match random.randrange(6):
        case 0:
            os.mkfifo(path)
        case 1:
            path.mkdir()
        case 2:
            path.symlink_to(path.name)
        case 3:
            path.symlink_to(other)
        case 4:
            path.symlink_to(root / "elsewhere/a.md")
