"""Real memory folders, and networks that the real LingTai kernels build and load."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import memories
from driving import using
from memories import append, tree

REFERENCE = Path(os.environ["SEVENFOLD_REFERENCE"])
KERNELS = Path(os.environ["SEVENFOLD_KERNELS"])
FOLDERS = sorted(pad.parent for pad in REFERENCE.glob("corpus/*/MEMORY.md"))


def oracle(version, *arguments):
    python = KERNELS / version / "bin/python"
    if not python.exists():
        pytest.skip(f"ORACLE UNAVAILABLE: lingtai {version} is not installed")
    command = [python, REFERENCE / "tools/lingtai_oracle.py", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


async def look_at_everything(cli, workspace, project):
    before = tree(project, times=True)
    for words in (["status"], ["review", "--budget", 100], ["log"]):
        assert cli(*words).status == 0
    async with using(workspace) as person:
        for _ in workspace.states():
            await person.press(*"0123456", *"pmtq", "right_square_bracket")
        assert not person.app.view.trouble
    assert tree(project, times=True) == before


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
async def test_a_real_folder_opens_and_comes_back_to_the_same_bytes(
    cli, project, open_workspace, folder
):
    for file in folder.iterdir():
        shutil.copyfile(file, project / file.name)
    await look_at_everything(cli, open_workspace(), project)
    before, lines = tree(project), (project / "MEMORY.md").read_text().splitlines()
    half = cli.layer(1)["prompt_tokens"] // 2
    if cli.json("approve", "--all", "--queue", "trim", "--budget", half)["operation"]:
        on_disk = "\n".join(path.read_text() for path in project.rglob("*.md"))
        assert [line for line in lines if line not in on_disk] == []
        cli.json("undo")
    assert tree(project) == before
    pad = project / "MEMORY.md"
    pad.write_bytes(b"".join(pad.read_bytes().splitlines(True)[: len(lines) // 10]))
    (alert,) = cli.json("log")["alerts"]
    cli.json("restore", "--alert", alert["id"])
    assert tree(project) == before


@pytest.mark.parametrize("version", ["0.5.21", "0.19.3"])
async def test_the_real_kernel_sends_what_we_show(cli, project, open_workspace, version):
    oracle(version, "build", project)
    assert cli.agents() == ["lead", "scout", "scribe"]
    await look_at_everything(cli, open_workspace(), project)
    home = project / ".lingtai/lead"

    def sent_layers():
        sections = json.loads(oracle(version, "prompt", home))["sections"]
        sent = {section["name"]: section["content"] for section in sections}
        identity = sent.get("character") or sent["covenant"].partition("\n\n")[2]
        codex, library = (
            sent.get("codex") or sent["knowledge"],
            sent.get("library") or sent["skills"],
        )
        layers = [sent["pad"], identity, codex, library]
        assert [cli.show(number) for number in (1, 2, 3, 4)] == layers
        return layers

    append(home / "system/pad.md", f"\n{memories.section('Orchard: yields', 30)}{memories.RULE}\n")
    pad, _, codex, _ = original = sent_layers()
    assert "row 7" in pad
    assert "tide-api-retry" in codex
    cli.json("approve", "--all", "--queue", "merge")
    cli.json("approve", "--all", "--queue", "trim", "--budget", 200)
    pad, _, codex, _ = sent_layers()
    assert "row 7" not in pad
    assert memories.RULE in pad
    assert "tide-api-retry" not in codex
    assert "orchard" in codex.lower()
    cli.json("undo")
    cli.json("undo")
    assert sent_layers() == original
