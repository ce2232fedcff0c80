"""The ways from a `.git` file, as git itself lays them."""

import subprocess

from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.reading import Reading
from sevenfold.runtimes.worktrees import common_git_folder, linked_git_folder

from memories import write


def test_a_worktree_leads_to_its_record_and_on_to_the_repository(project):
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for step in ("init", "commit --allow-empty -m start", "worktree add ../tree"):
        subprocess.run([*git, *step.split()], check=True, capture_output=True)
    reading = Reading(Disk())
    linked = linked_git_folder(project.parent / "tree", reading)
    assert linked.resolve() == project / ".git/worktrees/tree"
    assert common_git_folder(linked, reading).resolve() == project / ".git"
    assert linked_git_folder(project, reading) is None


def test_a_damaged_link_leads_nowhere(tmp_path):
    for text in ("gitdir:\n", "gitdir: ../a\0b\n"):
        write(tmp_path / ".git", text)
        assert linked_git_folder(tmp_path, Reading(Disk())) is None
