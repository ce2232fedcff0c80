"""What Sevenfold says OpenClaw sends, against what the installed OpenClaw does."""

import json
import os
import re
from itertools import takewhile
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

from memories import card, section, tree, write

SEED = int(os.environ.get("SEVENFOLD_SEED", "0"))
ROUNDS = int(os.environ.get("SEVENFOLD_ROUNDS", "60"))
OWN_FUNCTIONS = """
const load = await real("loadWorkspaceBootstrapFiles", "workspace-");
const bound = await real("buildBootstrapContextForFiles", "bootstrap-files-");
const prompt = await real("buildAgentSystemPrompt", "system-prompt-")
  .catch(() => real("buildConfiguredAgentSystemPrompt", "system-prompt-"));
const list = input.lists && await real("buildSkillSnapshot", "workspace-skill-prompt-");
const fit = input.lists && await real("compactSkillsPromptForContext", "skill-contract-");
const finish = await real("appendModelIdentitySystemPrompt", "system-prompt-");
const answers = [];
for (const {folder, config, window} of input.cases) {
  const files = (await load(folder)).filter((file) => file.name !== "BOOTSTRAP.md");
  const contextFiles = bound(files, {config, agentId: "main"});
  const options = {config, agentId: "main", workspaceOnly: false, bundledSkillsDir: folder + "/no"};
  const skills = list ? fit((await list(folder, options)).prompt.trim(), window) : "";
  const whole = prompt({workspaceDir: folder, contextFiles, runtimeInfo: {model: "m"}});
  answers.push([finish({systemPrompt: whole, model: "m"}), skills]);
}
fs.writeFileSync(input.answers, JSON.stringify(answers));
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


def test_generated_workspaces_are_sent_as_its_own_functions_send_them(project, version):
    cases, lists = [], version >= "2026.8"
    for seed in range(SEED, SEED + ROUNDS):
        random, folder = Random(seed), project / str(seed) / "workspace"
        config = made.workspace(random, folder) | {"skills": made.skills(random, folder)}
        config |= {"meta": {"lastTouchedVersion": version}, "plugins": {"enabled": False}}
        window = config["agents"]["defaults"]["contextTokens"] = random.choice([8000, 200_000])
        configure(folder.parent, **config)
        # A session whose list has no built-in skills, as the other side is given none.
        session = {"sessionId": "s", "skillsSnapshot": {"prompt": "none"}}
        write(folder.parent / "agents/main/sessions/sessions.json", json.dumps({"main": session}))
        cases.append({"folder": str(folder), "config": config, "window": window})
    job = {"cases": cases, "lists": lists, "answers": str(project / "answers.json")}
    (seen,) = oracle.run(project.parent, [{"script": OWN_FUNCTIONS, "input": job}])
    assert seen["status"] == 0, seen["err"]
    answers, cuts = json.loads((project / "answers.json").read_text()), 0
    for case, (prompt, skills) in zip(cases, answers, strict=True):
        folder = project / case["folder"]
        ours = snapshot(folder)
        assert_same_files(ours, prompt, folder)
        assert not lists or ours[Level.LIBRARY].text == own_skills(skills, folder), folder
        cuts += any(document.cut for _, document in ours.documents())
    assert cuts > ROUNDS / 2


def test_a_real_turn_sends_what_is_metered_and_its_session_is_read(project, version):
    rules = "".join(f"Prose {n} 🍐.\n- You must log row {n}.\n\n" for n in range(400))
    folder = workspace(
        state() / "workspace",
        "\ufeff- Ours <!-- project: a/b -->\r\n" + section("Apples", 200).replace("\n", "\r\n"),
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
    configure(**oracle.settings(**{"$include": "./limits.json5"}))
    before = snapshot(folder)
    replies = [["read", {"path": "memory/frost.md"}], "Frost comes in May."]
    (seen,) = oracle.run(project.parent, [oracle.turn("When is frost?", replies=replies)])
    assert seen["status"] == 0, seen["err"]

    untouched, ours = tree(state(), times=True), snapshot(folder)
    assert tree(state(), times=True) == untouched
    prompt = seen["requests"][0]["messages"][0]["content"]
    assert_same_files(ours, prompt, folder)
    assert ours[Level.PAD].documents[0].cut.reason == "17,000-unit total for all files"
    assert version >= "2026.8" or before[Level.PAD].text == ours[Level.PAD].text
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

    folder = workspace(state() / "workspace")
    configure(**oracle.settings())
    turn("write", {"path": "MEMORY.md", "content": "- One.\n"})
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
