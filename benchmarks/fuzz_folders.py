"""Whole memories with some files damaged: every agent is read, and every queue worked out."""

import io
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from random import Random
from unittest.mock import patch

import fuzz_homes as homes
import fuzz_seeds as seeds
from fuzz_mutations import mutate

from sevenfold.app.presenters.panes.detail import detail_of
from sevenfold.app.presenters.panes.outline import outline, outline_rows
from sevenfold.app.presenters.panes.sight import Sight
from sevenfold.app.presenters.problems import problem_rows
from sevenfold.app.widgets.layout import lay_out
from sevenfold.cli.main import main
from sevenfold.curate.conversion import conversion
from sevenfold.curate.curator import Curator
from sevenfold.curate.proposal import Proposal, Queue, Verdict
from sevenfold.curate.state import MemoryState
from sevenfold.model.history.decisions import Decisions
from sevenfold.model.layers import Level
from sevenfold.model.search import search
from sevenfold.model.text.encodings import is_utf8_text
from sevenfold.places import Places
from sevenfold.runtimes.files import parse_json
from sevenfold.survey import Survey
from sevenfold.tokens.counter import ESTIMATE, Counter
from sevenfold.tokens.estimate import estimate

Seed = Callable[[Path], Mapping[Path, object]]

EVERY_KIND = (*seeds.MEMORIES, *homes.MEMORIES)
_BUDGET = 40
_TOKENIZER = Counter(ESTIMATE, estimate)


def damaged(seed: int, memories: Sequence[Seed] = seeds.MEMORIES) -> None:
    random = Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        files = dict(_write_out(root, random.choice(memories)))
        if memories is EVERY_KIND and random.random() < 0.5:  # Runtimes meet in one project.
            files |= _write_out(root, random.choice(homes.MEMORIES))
        _damage(files, root, random)
        before = _stamps(root)
        check(root, random)
        assert _stamps(root) == before
        if seed % 4 == 0:
            _run_commands(root, random)


def _damage(files: Mapping[Path, object], root: Path, random: Random) -> None:
    for path in random.sample(list(files), random.randint(1, len(files) // 3 + 1)):
        if random.random() < 0.15:
            path.unlink()
            _put_in_place_of(path, random.choice(list(files)), root, random)
        elif isinstance(content := files[path], homes.Values):
            path.write_bytes(content.damaged(random))
        else:
            path.write_bytes(mutate(path.read_bytes(), random))
    folders = sorted({f for path in files for f in path.parents if root in f.parents[1:]})
    if folders and random.random() < 0.15:
        shutil.rmtree(folder := random.choice(folders))
        _put_in_place_of(folder, random.choice(list(files)), root, random)


def _stamps(root: Path) -> dict[Path, int]:
    paths = (Path(at, name) for at, folders, names in os.walk(root) for name in folders + names)
    return {path: path.lstat().st_mtime_ns for path in paths}


def _write_out(root: Path, memory: Seed) -> Mapping[Path, object]:
    files = memory(root / "project")
    for path, content in {**files, root / "elsewhere/a.md": seeds.PAD}.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        is_made = isinstance(content, homes.Values)
        path.write_bytes(bytes(content) if is_made else seeds.as_bytes(content))
    return files


def _environment(root: Path) -> dict[str, str]:
    folders = {
        "HOME": "home",
        "CLAUDE_CONFIG_DIR": "home/.claude",
        "SEVENFOLD_HOME": "state",
        "SEVENFOLD_CLAUDE_MANAGED_DIR": "managed",
        "SEVENFOLD_HERMES_MANAGED_DIR": "managed",
        "SEVENFOLD_HERMES_SOURCE": "managed",
        "SEVENFOLD_CODEX_CLI_SYSTEM_DIR": "managed",
    }
    return {name: str(root / at) for name, at in folders.items()}


def states_in(root: Path) -> list[MemoryState]:
    survey = Survey(Places(root / "project", _environment(root)), _BUDGET, everywhere=False)
    survey.refresh(_TOKENIZER)
    return list(survey.states.values())


def check(root: Path, random: Random) -> None:
    for state in states_in(root):
        assert len(state.meters) == 7 and state.context and state.pace
        list(search(state.snapshot, "the pump"))
        _draw(state)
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


def _draw(state: MemoryState) -> None:
    states, rows = {state.agent.key: state}, problem_rows(state, "")
    for level in Level:
        lines = outline(state, level, by_cost=False)
        sight = Sight(state, states, state.tokenizer.count)
        rows += outline_rows(sight, lines)
        for line in lines[-3:]:
            rows += detail_of(state, states, level, line.subject, False).rows(sight)
    assert all(lay_out(row, 40) for row in rows)


def _run_commands(root: Path, random: Random) -> None:
    """Each may refuse, but only by its exit status, and its JSON must still be JSON."""
    layer, queue = str(random.randrange(7)), random.choice(list(Queue)).value
    for words in (
        ["status", *["--all"] * random.randrange(2)],
        ["check"],
        ["show", "--layer", layer],
        ["list", "--layer", layer],
        ["search", "a"],
        ["approve", "--all", "--queue", queue, "--budget", str(_BUDGET)],
        ["log"],
        ["undo"],
    ):
        form = ["--json"] * random.randrange(2)
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
        environment = patch.dict(os.environ, _environment(root), clear=True)
        with environment, redirect_stdout(out), redirect_stderr(err):
            main([*words, *form, "-C", str(root / "project"), "--tokenizer", ESTIMATE])
        for stream in out, err:
            stream.seek(0)
        printed, warned = out.read(), err.read()
        assert not form or isinstance(json.loads(printed), dict)
        assert homes.KEY not in printed + warned, words
        assert words[0] == "show" or "\x1b" not in printed + warned, words
    stored = (path.read_bytes() for path in (root / "state").rglob("*") if path.is_file())
    assert not any(homes.KEY.encode() in data for data in stored)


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
            old, new = (parse_json(side.decode("utf-8-sig")) for side in (edit.before, edit.after))
            assert type(old) is type(new)
        if real.is_relative_to(root / "elsewhere") and real not in proposal.outside:
            assert edit.path in proposal.state.snapshot.bounds.fixed


def _put_in_place_of(path: Path, other: Path, root: Path, random: Random) -> None:
    match random.randrange(7):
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
        case 5:
            with path.open("wb") as huge:
                huge.truncate(2**28)
