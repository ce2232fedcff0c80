"""Real memory folders: none is taken for a D-ND memory, and as one, none is flooded."""

import os
import shutil
from pathlib import Path

import pytest
from protocol_memories import ENTRY

from memories import tree

REFERENCE = Path(os.environ["SEVENFOLD_REFERENCE"])
FOLDERS = sorted(pad.parent for pad in REFERENCE.glob("corpus/*/MEMORY.md"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_real_folder_gets_no_finding_on_its_style(cli, project, folder):
    shutil.copytree(folder, project / "memory", copy_function=shutil.copyfile)
    (project / "memory").chmod(0o755)
    assert not cli.json("health")["agents"][0]["protocol"]
    pad = project / "memory/MEMORY.md"
    pad.write_bytes(f"{ENTRY}\n\n".encode() + pad.read_bytes())
    before, report = tree(project), cli.json("health")
    assert report["agents"][0]["protocol"]
    assert {each["kind"] for each in report["findings"]} <= {"cap", "long topic", "unlisted"}
    for finding in (each for each in report["findings"] if each["diff"]):
        assert finding["lossless"]
        cli.json("health", finding["id"], "--apply")
        assert pad.read_text().startswith(ENTRY)
        cli.json("undo")
    assert tree(project) == before


def test_the_essays_own_first_entry_starts_a_sound_memory(cli, project):
    essay = (REFERENCE / "background/dnd-memory.it.txt").read_text()
    entry = essay.partition("La prima entry è: “")[2].partition("”")[0]
    (project / "MEMORY.md").write_text(f"# Memoria\n\n## Indice\n\n- {entry}\n")
    report = cli.json("health")
    assert (report["agents"][0]["protocol"], report["findings"]) == (True, [])
