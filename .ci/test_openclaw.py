"""What Sevenfold says OpenClaw sends, against what the installed OpenClaw does."""

import json
import os
import re
import subprocess
from itertools import takewhile
from pathlib import Path
from random import Random

import openclaw_oracle as oracle
import openclaw_workspaces as made
import pytest
from openclaw_memories import configure, state, workspace

from sevenfold.model.layers import Level
from sevenfold.places import Places
from sevenfold.runtimes.base import Search
from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.openclaw import REGISTRATION
from sevenfold.runtimes.reading import Reading

from memories import append, card, section, tree, write

SEED = int(os.environ.get("SEVENFOLD_SEED", "0"))
ROUNDS = int(os.environ.get("SEVENFOLD_ROUNDS", "40"))
OWN_FUNCTIONS = Path(__file__).with_name("openclaw_functions.mjs").read_text()
# The agent writes USER.md twice, and the second time finds text that it did not leave.
DISTRUST = """
const record = await real("recordMemoryArtifactWriteProvenance", "memory-artifact-provenance-");
const write = {workspaceDir: input, relativePath: "USER.md", originClass: "agent", observedAt: 1};
await record({...write, contentBefore: "", contentAfter: "One."});
await record({...write, contentBefore: "One, edited.", contentAfter: "Two."});
"""


@pytest.fixture
def version():
    if oracle.ABSENCE:
        pytest.skip(oracle.ABSENCE)
    package = oracle.PREFIX / "node_modules/openclaw/package.json"
    return json.loads(package.read_text())["version"]


def snapshot(folder):
    reading = Reading(Disk())
    return REGISTRATION.find(Search(Places.at(folder), reading))[0].read(reading)


def assert_same_files(ours, prompt, folder):
    """A section is followed by the next, or by a line of the runtime's own."""
    sections = [*ours[Level.IDENTITY].sent, *ours[Level.PAD].sent]
    theirs = re.split(rf"\n(?=## {re.escape(str(folder))}/)", prompt)[1:]
    ends = r"\n+(?:<!-- /?(?:OPENCLAW_CACHE|openclaw:attempt)|## Silent Replies|If exec returns).*"
    theirs = [re.sub(ends, "", text, flags=re.DOTALL).rstrip("\n") for text in theirs]
    mine, real = ("\n".join(sorted(texts)) for texts in (sections, theirs))
    same = sum(1 for _ in takewhile(bool, map(str.__eq__, mine, real)))
    start = max(same - 40, 0)  # A diff of the whole would take minutes.
    assert mine[start:][:200] == real[start:][:200], folder


def own_skills(prompt, folder):
    blocks = re.findall(r"  <skill>.*?</skill>", prompt, re.DOTALL)
    return "\n".join(block for block in blocks if f"{folder}/" in block)


def generated(project, version):
    for seed in range(SEED, SEED + ROUNDS):
        random, folder = Random(seed), project / str(seed) / "workspace"
        config = made.workspace(random, folder) | {"skills": made.skills(random, folder)}
        config |= {"meta": {"lastTouchedVersion": version}, "plugins": {"enabled": False}}
        window = config["agents"]["defaults"]["contextTokens"] = random.choice([8000, 200_000])
        configure(folder.parent, **config)
        # A session whose list has no built-in skills, as the other side is given none.
        session = {"sessionId": "s", "skillsSnapshot": {"prompt": "none"}}
        write(folder.parent / "agents/main/sessions/sessions.json", json.dumps({"main": session}))
        if projects := [made.PROJECT] * (seed % 2):
            write(folder / ".git/config", f'[remote "origin"]\n\turl = https://{made.PROJECT}\n')
        yield {"folder": str(folder), "config": config, "window": window, "projects": projects}


def installed(project, is_current):
    own = made.CURRENT_INSTALLATIONS if is_current else made.EARLIER_INSTALLATIONS
    for number, (variables, name, text) in enumerate(made.INSTALLATIONS + own):
        write(project / f"home{number}" / name, text)
        yield variables | {"HOME": str(project / f"home{number}")}


def roster(environment):
    """Each agent's workspace and limits, found as `--all` finds them."""
    places, reading = Places(Path(environment["HOME"]), environment), Reading(Disk())
    start, *_ = REGISTRATION.known_places(places, reading)
    found = {}
    for memory in REGISTRATION.find(Search(Places(start, environment), reading)):
        caps = [limit.cap for limit in memory.read(reading)[Level.PAD].limits]
        found[memory.home.id] = [str(memory.home.workspace), *caps]
    return found


def test_workspaces_are_found_and_sent_as_its_own_functions_do_it(project, version):
    is_current = version >= "2026.8"
    cases, homes = [*generated(project, version)], [*installed(project, is_current)]
    job = {"workspaces": cases, "environments": homes, "current": is_current}
    job["answers"] = str(project / "answers.json")
    (seen,) = oracle.run(project.parent, [{"script": OWN_FUNCTIONS, "input": job}])
    assert seen["status"] == 0, seen["err"][-1500:]
    answers, cuts = json.loads((project / "answers.json").read_text()), 0
    for case, (prompt, skills) in zip(cases, answers["prompts"], strict=True):
        folder = Path(case["folder"])
        ours = snapshot(folder)
        assert_same_files(ours, prompt, folder)
        assert not is_current or ours[Level.LIBRARY].text == own_skills(skills, folder), folder
        cuts += any(document.cut for _, document in ours.documents())
    assert cuts > ROUNDS / 2
    for environment, agents in zip(homes, answers["rosters"], strict=True):
        for folder, *_ in agents.values():
            write(Path(folder, "MEMORY.md"), "- A fact.\n")
        assert roster(environment) == agents


def test_a_real_turn_sends_what_is_metered_and_its_session_is_read(project, version):
    rules = "".join(f"Prose {n} 🍐.\n- You must log row {n}.\n\n" for n in range(400))
    folder = workspace(
        state() / "workspace",
        f"\ufeff- Theirs <!-- project: a/b -->\r\n- Ours <!-- project: {made.PROJECT} -->\r\n"
        + section("Apples", 300).replace("\n", "\r\n"),
        AGENTS=rules,
        USER=section("Ada", 90),
        SOUL="Calm. \t\r\n\r\n\r\n\r\nExact.\rKind. \n\n\n\nBrief.",
        TOOLS="The pump is on port 4.\n",
        HEARTBEAT="- Look at the frost.\n",
        BOOTSTRAP="Say hello.\n",
    )
    (folder / "IDENTITY.md").rename(project / "identity.md")
    (folder / "IDENTITY.md").symlink_to(project / "identity.md")
    write(folder / "memory/frost.md", section("Frost", 80))
    write(folder / "memory/2026-01-02.md", "- A daily note.\n")
    write(folder / "skills/prune/SKILL.md", card("prune", "Use when: <trees> & 'shrubs' grow"))
    write(state() / "skills/graft/SKILL.md", card("graft", "Graft a scion."))
    write(
        state() / "limits.json5",
        "{bootstrapMaxChars: 9000, /* all */ bootstrapTotalMaxChars: 17e3}",
    )
    subprocess.run(["git", "init", "-q", folder], check=True)
    append(folder / ".git/config", '[remote "origin"]\n\turl = git@Example.org:a/b.git\n')
    write(project / "AGENTS.md", "Only for a session that is spawned here.\n")
    is_current = version >= "2026.8"
    defaults = {"$include": "./limits.json5"} | ({"cwd": str(project)} if is_current else {})
    lean = {"plugins": {"allow": ["memory-core"]}, "tools": {"allow": ["read"]}}  # A faster start.
    lean |= {"memory": {"search": {"enabled": False}}} if is_current else {}
    configure(**oracle.settings(**defaults), **lean)
    replies = [["read", {"path": str(folder / "memory/frost.md")}], "Frost comes in May."]
    steps = [{"script": DISTRUST, "input": str(folder)}] * is_current
    *_, seen = oracle.run(project.parent, [*steps, oracle.turn("When is frost?", replies=replies)])
    assert seen["status"] == 0, seen["err"]

    untouched, ours = tree(state(), times=True), snapshot(folder)
    assert tree(state(), times=True) == untouched
    prompt = seen["requests"][0]["messages"][0]["content"]
    assert_same_files(ours, prompt, folder)
    assert ours[Level.PAD].documents[0].cut.reason == "17,000-unit total for all files"
    assert "- Ours" in prompt and "spawned here" not in prompt
    assert ("- Theirs" in prompt, "Ada row" in prompt) == (not is_current,) * 2
    assert ours.telemetry.version == version * is_current and not ours[Level.PAD].is_estimate
    assert "A daily note" not in json.dumps(seen["requests"])
    listed = own_skills(prompt, "~/.openclaw/skills"), own_skills(prompt, "workspace/skills")
    assert all(listed) and ours[Level.LIBRARY].text == "\n".join(listed)
    assert ours[Level.LIBRARY].limits[1].used == prompt.count("<skill>")
    conversation = ours[Level.CONVERSATION]
    assert (conversation.reported_tokens, ours.telemetry.window) == (12_000, oracle.WINDOW)
    assert [
        item.text.split(":")[0] for item in conversation.items
    ] == "agent tool agent user".split()
    assert "Frost row 79" in conversation.text
    assert list(ours.telemetry.reads) == [str(folder / "memory/frost.md")]


@pytest.mark.skipif("SEVENFOLD_ROUNDS" not in os.environ, reason="four turns; set SEVENFOLD_ROUNDS")
def test_a_pad_that_it_stops_trusting_is_not_metered_until_it_is_cleared(project, version):
    def turn(*call):
        (seen,) = oracle.run(project.parent, [oracle.turn(replies=[call] * bool(call))])
        return seen["requests"][0]["messages"][0]["content"]

    if version < "2026.8":
        pytest.skip("this version trusts every file")
    folder = workspace(state() / "workspace")
    configure(**oracle.settings())
    turn("write", {"path": "MEMORY.md", "content": "- One.\n"})
    assert snapshot(folder)[Level.PAD].documents[0].caution
    write(folder / "MEMORY.md", "- One, edited.\n")
    assert "untrusted" in snapshot(folder).problems[0].message
    turn("write", {"path": "MEMORY.md", "content": "- Two.\n"})
    distrusted = snapshot(folder)
    assert distrusted[Level.PAD].text == ""
    prompt = turn(
        "apply_patch", {"input": "*** Begin Patch\n*** Delete File: MEMORY.md\n*** End Patch"}
    )
    assert_same_files(distrusted, prompt, folder)
    write(folder / "MEMORY.md", "- Two.\n")
    assert snapshot(folder)[Level.PAD].text == "- Two."
    assert_same_files(snapshot(folder), turn(), folder)
