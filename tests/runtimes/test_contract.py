"""What every runtime owes the rest of Sevenfold, whatever its files are called."""

import os
from pathlib import Path

import contract
import pytest

from sevenfold.model.layers import Level
from sevenfold.model.limits import Pressure
from sevenfold.runtimes.registry import RUNTIMES

from chances import plain_chances  # noqa: F401
from driving import using
from memories import PAD, RULE, section, tree, write

NOTE = "The shed's padlock was replaced on Tuesday."
HUGE = PAD + "".join(section(f"Field {number}", 30) for number in range(30))


class Subject:
    """One agent, as its runtime and a person reach it."""

    def __init__(self, runtime, build, project, cli, open_workspace):
        self.runtime, self.project, self.cli = runtime, project, cli
        self._build, self._open = build, open_workspace

    def build(self, text=PAD):
        self.file = self._build(self.project, text)
        self.workspace = self._open()
        state = self.state()
        self.name, self.level = state.agent.name, state.snapshot.level_of(self.file)
        self.form = state.snapshot.form_of(self.file)
        return self

    def state(self):
        self.workspace.refresh()
        return next(s for s in self.workspace.states() if s.agent.runtime == self.runtime)

    def json(self, *words):
        return self.cli.json(*words, "--agent", self.name)

    def proposals(self, queue, *words):
        return self.json("review", "--queue", queue, *words)["proposals"]

    def sent(self):
        return self.json("show", "--layer", self.level.value)["text"]

    def tokens(self):
        return self.json("status")["agents"][0]["memory_tokens"]

    def writes(self, note):
        """As the agent would add it."""
        text = self.form.append(self.file.read_text("utf-8"), "- " * self.form.takes_markup + note)
        write(self.file, text)

    def disk(self, times=False):
        """A lock file is made once and left, as its runtime does."""
        found = tree(self.project, Path(os.environ["HOME"]), times=times)
        return {path: each for path, each in found.items() if times or path.suffix != ".lock"}


@pytest.fixture(params=contract.CASES, ids=lambda case: case[0])
def agent(request, project, cli, open_workspace, monkeypatch):
    if request.param[0] == "quill":
        contract.register_the_guides_runtime(monkeypatch)
    return Subject(*request.param, project, cli, open_workspace)


@pytest.mark.parametrize("runtime", RUNTIMES, ids=lambda runtime: runtime.name)
def test_it_has_a_page_that_the_list_of_runtimes_links_to(runtime):
    docs = contract.GUIDE.parent
    assert (docs / f"runtimes/{runtime.name}.md").is_file()
    assert f"(runtimes/{runtime.name}.md)" in (docs / "runtimes.md").read_text("utf-8")


def test_it_is_found_from_its_folder_by_path_and_among_all(agent, cli, monkeypatch, tmp_path):
    agent.build()
    (tmp_path / "elsewhere").mkdir()
    assert agent.name in cli.agents()
    assert [x["layer"] for x in agent.json("status")["agents"][0]["layers"]] == [*range(7)]
    monkeypatch.chdir(tmp_path / "elsewhere")
    for words in (["-C", agent.project], ["--all"]):
        assert agent.runtime in [each["runtime"] for each in cli.json("status", *words)["agents"]]


def test_looking_changes_no_byte_and_no_mtime(agent, cli):
    agent.build()
    before = agent.disk(times=True)
    for command in ("status", "review --budget 100", "log", "check", "health", "search pears"):
        assert cli(*command.split()).status in (0, 1), command
    assert agent.disk(times=True) == before


def test_the_meter_counts_what_is_shown(agent, vocabularies):
    state = agent.build().state()
    layer, meter = state.snapshot[agent.level], state.meters[agent.level]
    assert RULE[2:] in agent.sent() == layer.text
    assert meter.prompt_tokens >= state.tokenizer.count(layer.text) > 0
    assert meter.stored_tokens >= state.tokenizer.count(PAD) * 0.9
    assert (meter.cut_tokens, state.snapshot.problems) == (0, ())


def test_a_cut_is_drawn_where_the_text_stops(agent, cli):
    state = agent.build(HUGE).state()
    layer, meter = state.snapshot[agent.level], state.meters[agent.level]
    document = next(each for each in layer.documents if each.path == agent.file)
    rows = [(n, x) for n, x in enumerate(document.text.split("\n"), 1) if " row " in x]
    cut, sent = document.cut, set(layer.text.split("\n"))
    edges = (cut.last_line, cut.resumes_at) if cut else ()
    wrong = [n for n, x in rows if n not in edges and (x in sent) == bool(cut and cut.drops(n))]
    assert wrong == []
    assert bool(cut) == bool(meter.cut_tokens) == bool(layer.cut_from(document))
    assert meter.pressure is Pressure.OVER
    assert cli("check", "--agent", agent.name).status == 1


def test_an_agents_note_is_recorded_reviewed_and_undone(agent):
    agent.build().json("log")
    first = agent.disk()
    agent.writes(NOTE)
    second = agent.disk()
    (theirs,) = agent.json("log")["operations"]
    assert (theirs["author"], theirs["paths"]) == ("outside", [str(agent.file)])
    (forget,) = agent.proposals("p6", "--verdict", "forget")
    assert NOTE in forget["diff"]
    assert not forget["lossless"]
    agent.json("approve", forget["id"], "--verdict", "forget")
    assert NOTE not in agent.sent()
    assert agent.proposals("p6") == []
    agent.json("undo")
    assert agent.disk() == second
    agent.json("undo", theirs["id"])
    assert agent.disk() == first


@pytest.mark.parametrize("verdict", ["invariant", "topic", "session_log", "vault"])
def test_a_verdict_that_is_offered_loses_nothing_and_is_priced_truly(agent, verdict):
    agent.build().json("log")
    agent.writes(NOTE)
    before, tokens = agent.disk(), agent.tokens()
    offered = [p for p in agent.proposals("p6", "--verdict", verdict) if not p["blocked"]]
    assert offered or verdict != "invariant"
    for proposal in offered[:1]:
        done = agent.json("approve", proposal["id"], "--verdict", verdict)
        assert tokens - agent.tokens() == proposal["tokens_saved"]
        assert any(NOTE.encode() in data for data, _ in agent.disk().values() if data)
        assert agent.proposals("p6") == []
        agent.json("undo", done["operation"])
    assert agent.disk() == before


def test_a_trim_saves_what_it_says_keeps_every_line_and_is_undone(agent):
    agent.build()
    before, tokens = agent.disk(), agent.tokens()
    done = agent.json("approve", "--all", "--queue", "trim", "--budget", 330)
    assert tokens - agent.tokens() == done["tokens_saved"] > 0
    assert RULE[2:] in agent.sent()
    stored = b"".join(data for data, _ in agent.disk().values() if data).decode()
    # A section's heading may become the title of the file that it goes to.
    assert [line for line in PAD.replace("## ", "# ").splitlines() if line not in stored] == []
    assert [each["author"] for each in agent.json("log")["operations"]] == ["sevenfold"]
    agent.json("undo")
    assert agent.disk() == before


def test_entries_on_one_subject_are_merged_where_it_has_entries(agent):
    before = agent.build().disk()
    topics = [entry for entry in agent.state().snapshot[Level.CODEX].entries if entry.curated]
    proposals = agent.proposals("merge")
    assert bool(proposals) == bool(topics)
    for proposal in proposals[:1]:
        agent.json("approve", proposal["id"])
        left = [entry for entry in agent.state().snapshot[Level.CODEX].entries if entry.curated]
        assert len(left) == len(topics) - 1
        agent.json("undo")
    assert agent.disk() == before


def test_a_write_during_a_review_survives_the_approval_and_its_undo(agent):
    proposal = agent.build().proposals("trim", "--budget", 330)[0]
    agent.writes(NOTE)
    before = agent.disk()
    agent.json("approve", proposal["id"], "--budget", 330)
    assert NOTE in agent.sent()
    agent.writes(later := "The gate is green.")
    agent.json("undo")
    assert before[agent.file][0].rstrip() in agent.file.read_bytes()
    assert later in agent.sent()


def test_a_deleted_file_is_recorded_and_comes_back(agent):
    agent.build().json("log")
    before = agent.disk()
    agent.file.unlink()
    (operation,) = agent.cli.json("log")["operations"]
    agent.cli.json("undo", operation["id"])
    assert agent.disk() == before


def test_line_ends_and_a_byte_order_mark_outlast_a_trim(agent):
    agent.build()
    write(agent.file, b"\xef\xbb\xbf" + agent.file.read_bytes().replace(b"\n", b"\r\n"))
    assert agent.json("approve", "--all", "--queue", "trim", "--budget", 330)["operation"]
    data = agent.file.read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    assert data.count(b"\n") == data.count(b"\r\n")


@pytest.mark.parametrize(
    "spoil", [lambda path: write(path, PAD.encode("utf-16")), os.mkfifo], ids=["UTF-16", "pipe"]
)
def test_a_bad_file_is_named_and_left_alone(agent, cli, spoil):
    agent.build().file.unlink()
    spoil(agent.file)
    assert str(agent.file) in [problem["path"] for problem in agent.json("status")["problems"]]
    assert agent.proposals("trim", "--budget", 100) == []


async def test_the_app_shows_its_panes_and_an_edit_as_it_happens(agent):
    agent.build()
    async with using(agent.workspace) as person:
        person.app.switch_agent(agent.state().agent.key)
        await person.press(str(agent.level.value))
        assert all(f"{level.value} {level.title}" in person.screen for level in Level)
        agent.writes(NOTE)
        await person.sees("P6 (1)")
