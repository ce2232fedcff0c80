"""The watcher against all that makes file events fail."""

import contextlib
import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
import watchfiles

from sevenfold.runtimes import reading
from sevenfold.runtimes.disk import Disk
from sevenfold.watch import watcher

import memories
from memories import append, card, write

PATIENCE_SECONDS = 20
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify and odd names")


def eventually(condition, meanwhile=lambda: None):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        meanwhile()
        time.sleep(0.02)


class Watched:
    """A real watcher, and the paths that it has named."""

    def __init__(self, folders):
        self.paths, self.rescans = set(), 0
        self.watcher = watcher.Watcher(self._note)
        self.watcher.follow(folders)
        self.watcher.start()
        eventually(lambda: self.rescans)

    def _note(self, paths):
        self.rescans += paths is None
        self.paths |= paths or set()

    def hears(self, path):
        """Only an event names a path."""
        self.paths = set()
        eventually(lambda: path in self.paths, lambda: append(path, "x"))


@pytest.fixture(autouse=True)
def quick_and_quiet(monkeypatch, capfd):
    """No rescans unless a test asks for them. Nothing may be printed, and no thread left."""
    monkeypatch.setattr(watcher, "RESCAN_SECONDS", 600)
    monkeypatch.setattr(watcher, "RETRY_SECONDS", 0.1)
    monkeypatch.setattr(watcher, "AUDIT_SECONDS", 0.1)
    monkeypatch.setenv("WATCHFILES_DEBUG", "1")
    yield
    assert tuple(capfd.readouterr()) == ("", "")
    assert [t for t in threading.enumerate() if t.name.startswith("sevenfold_")] == []


@pytest.fixture
def watch(quick_and_quiet):
    with contextlib.ExitStack() as stack:

        def start(*folders):
            stack.callback((watched := Watched(folders)).watcher.stop)
            return watched

        yield start


@pytest.fixture
def follow(quick_and_quiet, open_workspace):
    """A workspace that is refreshed with what the watcher reports, and nothing else."""

    def start(folder=None):
        workspace, reports = open_workspace(folder or Path.cwd()), queue.Queue()
        workspace.watch(reports.put)

        def until_sent(text, layer=1):
            while text not in workspace.states()[0].snapshot[layer].text:
                workspace.refresh(reports.get(timeout=PATIENCE_SECONDS))

        workspace.refresh(reports.get(timeout=PATIENCE_SECONDS))
        return until_sent

    return start


def deleted(root):
    shutil.rmtree(root)
    root.mkdir()


def renamed_away(root):
    root.rename(root.with_name(f"old{time.time_ns()}"))
    root.mkdir()


def parent_replaced(root):
    renamed_away(root.parent)
    root.mkdir()


@pytest.mark.parametrize("replace", [deleted, renamed_away, parent_replaced])
def test_events_resume_in_a_root_that_was_replaced(project, watch, replace):
    pad = write(project / "a/memory/pad", "")
    watched = watch(pad.parent)
    for _ in range(2):
        replace(pad.parent)
        watched.hears(pad)
    assert watched.watcher.notice == ""


def test_a_missing_root_costs_the_others_nothing_and_is_watched_once_it_exists(project, watch):
    watched = watch(project, project / "a/late")
    watched.hears(project / "pad")
    watched.hears(write(project / "a/late/pad", ""))


def test_a_folder_is_heard_under_each_of_its_names_and_a_link_can_be_repointed(project, watch):
    first, second = (write(project / name / "pad", "").parent for name in ("first", "second"))
    (link := project / "link").symlink_to(first)
    watched = watch(first, link)
    watched.hears(link / "pad")
    watched.hears(first / "pad")
    link.unlink()
    link.symlink_to(second)
    watched.hears(link / "pad")


def test_events_alone_follow_a_linked_file_to_each_new_target(project, follow):
    pad = project / "MEMORY.md"
    pad.symlink_to(write(project.parent / "one/notes.md", "- one\n"))
    until_sent = follow()
    write(project.parent / "one/new", "- saved atomically\n").replace(pad.resolve())
    until_sent("saved atomically")
    (project / "new").symlink_to(target := write(project.parent / "two/notes.md", "- two\n"))
    (project / "new").replace(pad)
    until_sent("two")
    append(target, "- three\n")
    until_sent("three")


def test_events_alone_find_files_written_straight_after_their_folders(project, follow):
    home = memories.lingtai_new(project).parents[1]
    until_sent = follow()
    for n in range(5):
        write(home / f"knowledge/{n}/a/b/KNOWLEDGE.md", card(f"deep-{n}", f"Found {n}."))
        until_sent(f"Found {n}.", layer=3)


def test_one_event_for_a_new_folder_stands_for_all_that_is_in_it(project):
    looked = reading.Reading(Disk())
    assert looked.file(project / "a/b/pad") is None
    write(project / "a/b/pad", "")
    assert looked.is_stale({project / "a"}) and not looked.is_stale({project / "ab"})


@pytest.mark.parametrize("name", [".git", "node_modules"])
def test_a_root_may_lie_under_a_folder_that_watchers_skip(project, watch, name):
    pad = write(project / name / "memory/pad", "")
    watch(pad.parent).hears(pad)


def test_events_alone_show_an_edit_that_keeps_size_and_mtime(project, follow):
    pad = write(project / "MEMORY.md", "- port 8080\n")
    until_sent, before = follow(), pad.stat()
    write(pad, "- port 9090\n")
    os.utime(pad, ns=(before.st_atime_ns, before.st_mtime_ns))
    until_sent("9090")


def test_an_edit_within_one_tick_of_a_coarse_clock_is_seen(project, monkeypatch):
    pad = write(project / "MEMORY.md", "- port 8080\n")
    frozen = (*reading.signature(pad)[:4], time.time_ns() + 600 * 10**9)
    monkeypatch.setattr(reading, "signature", lambda _: frozen)
    looked = reading.Reading(Disk())
    assert looked.file(pad) and not looked.is_stale()
    write(pad, "- port 9090\n")
    assert looked.is_stale()


@linux_only
def test_names_that_are_not_utf8_do_not_deafen_it(project, watch, monkeypatch):
    monkeypatch.setattr(watcher, "RETRY_SECONDS", 600)
    (odd_folder := project / os.fsdecode(b"caf\xe9")).mkdir()
    watched = watch(project, odd_folder)
    for n in range(6):
        write(project / os.fsdecode(b"\xff%d.md" % n), "")
        watched.hears(project / "pad")
    assert watched.watcher.notice == ""


def test_the_limit_on_watches_is_told_and_outlived(project, watch, monkeypatch):
    real, allowed = watchfiles.watch, 0

    def limited(*folders, **options):
        if len(folders) > allowed:
            raise OSError("OS file watch limit reached.")
        return real(*folders, **options)

    monkeypatch.setattr(watchfiles, "watch", limited)
    watched, more = watch(project), write(project / "more/pad", "")
    for wanted in ([project], [project, more.parent]):
        watched.watcher.follow(wanted)
        eventually(lambda: "limit on watches" in watched.watcher.notice)
        allowed += 1
        watched.hears(wanted[-1] / "pad")
        assert watched.watcher.notice == ""


_AT_THE_LIMIT = """
import sys, time
from pathlib import Path
sys.path[:0] = sys.argv[1], str(Path(sys.argv[1]).parent)
from test_watcher import Watched, eventually, watcher
watcher.RETRY_SECONDS = 0.1
limit = Path("/proc/sys/user/max_inotify_watches").write_text
folders = [Path(name).resolve() for name in "abc"]
[folder.mkdir() for folder in folders]
limit("0")
watched = Watched(folders[:1])
for room, wanted in (("2", folders[:1]), ("9", folders)):
    watched.watcher.follow(wanted)
    eventually(lambda: "limit" in watched.watcher.notice)
    limit(room)
    watched.hears(wanted[-1] / "pad")
    assert not watched.watcher.notice
watched.watcher.stop()
"""


@linux_only
def test_the_kernels_own_limit_at_the_start_and_later():
    """A user namespace has a limit of its own, so the machine's stays as it is."""
    own = ["unshare", "--user", "--map-root-user"]
    probe = [*own, "test", "-w", "/proc/sys/user/max_inotify_watches"]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("no user namespaces")
    command = [*own, sys.executable, "-c", _AT_THE_LIMIT, Path(__file__).parent]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.fixture
def no_events(project, monkeypatch):
    """The watches are set without complaint, and never fire."""
    real, elsewhere = watchfiles.watch, project.parent / "elsewhere"
    elsewhere.mkdir()
    monkeypatch.setattr(watchfiles, "watch", lambda *_, **options: real(elsewhere, **options))


@pytest.fixture
def no_watchfiles(monkeypatch):
    monkeypatch.setitem(sys.modules, "watchfiles", None)


@pytest.mark.parametrize(
    ("trouble", "why"), [("no_events", "sends none"), ("no_watchfiles", "loaded")]
)
def test_without_events_the_rescan_serves_and_the_notice_says_why(
    project, follow, watch, monkeypatch, request, trouble, why
):
    request.getfixturevalue(trouble)
    monkeypatch.setattr(watcher, "RESCAN_SECONDS", 0.1)
    pad = write(project / "MEMORY.md", "- one\n")
    until_sent, watched = follow(), watch(project)
    append(pad, "- two\n")
    until_sent("two")
    eventually(
        lambda: why in watched.watcher.notice, lambda: write(project / "new", "").replace(pad)
    )


def test_a_listener_that_raises_is_called_again(project, monkeypatch):
    monkeypatch.setattr(watcher, "RESCAN_SECONDS", 0.02)
    calls = []

    def listener(paths):
        calls.append(paths)
        raise ValueError

    each = watcher.Watcher(listener)
    each.follow([project])
    each.start()
    eventually(
        lambda: calls.count(None) > 3 and calls.count({project / "pad"}) > 1,
        lambda: write(project / "pad", "x"),
    )
    each.stop()
    assert each.notice == ""


def test_a_storm_arrives_in_few_bounded_reports(project):
    reports = []
    each = watcher.Watcher(reports.append)
    each.follow([project])
    each.start()
    eventually(lambda: reports)
    for n in range(5000):
        (project / str(n)).touch()
    last = project / "last"
    eventually(lambda: any(last in paths for paths in reports if paths), last.touch)
    each.stop()
    assert len(reports) < 1000
    assert max(len(paths or ()) for paths in reports) <= watcher.MOST_PATHS


@pytest.mark.parametrize("is_started", [False, True])
def test_it_can_be_stopped_at_any_moment_and_twice(project, is_started):
    each = watcher.Watcher(lambda _: None)
    each.follow([project])
    if is_started:
        each.start()
    each.stop()
    each.stop()
    assert not any(thread.is_alive() for thread in each._threads)


def test_its_own_listener_can_stop_it(project):
    calls = []
    each = watcher.Watcher(lambda paths: (each.stop(), calls.append(paths)))
    each.follow([project])
    each.start()
    eventually(lambda: not any(thread.is_alive() for thread in each._threads))
    assert calls == [None]
