"""Our changes beside the real MemoryStore, which writes all the while."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hermes_memories import DELIMITER, home
from sandbox import OracleError, installed, run_driver

from sevenfold.model.errors import StaleError

CHANGES = int(os.environ.get("SEVENFOLD_ROUNDS") or 8)


@pytest.fixture(scope="module")
def hermes():
    try:
        venv = installed("SEVENFOLD_HERMES")
    except OracleError as error:
        pytest.skip(f"ORACLE UNAVAILABLE: Hermes Agent: {error}")
    python = venv / "bin/python"
    return lambda root, job: run_driver("hermes_driver.py", root, [venv], job, python, 900)


def until_it_applies(change):
    """A refusal writes nothing, and a person would try again."""
    for _ in range(50):
        try:
            return change()
        except StaleError:
            continue
    raise AssertionError("it was refused every time")


def test_no_entry_is_lost_and_the_drift_guard_never_trips(hermes, project, open_workspace):
    ours = [f"Terrace {number} has {number + 3} rows." for number in range(CHANGES)]
    pad = home(project, [*ours, "The end of ours."], memory_char_limit=10**6)
    stop, ready = project.parent / "stop", project.parent / "ready"
    job = {"loop": {"home": str(project), "stop": str(stop), "ready": str(ready)}}
    workspace = open_workspace()
    agent = workspace.keys()[0]
    workspace.record()

    def reword(text):
        workspace.refresh()
        (block,) = (x for x in workspace.states()[0].snapshot.notes.values() if x.text == text)
        passage = workspace.passage(agent, pad, block)
        return workspace.save_edit(agent, passage, text.replace("rows", "beds").encode())

    with ThreadPoolExecutor() as pool:
        running = pool.submit(hermes, project.parent, job)
        try:
            while not (ready.exists() or running.done()):
                time.sleep(0.02)
            for number, text in enumerate(ours):
                done = until_it_applies(lambda text=text: reword(text))
                if number % 2:
                    until_it_applies(lambda done=done: workspace.undo(done.id))
        finally:
            stop.touch()
        seen = running.result()["loop"]

    reworded = [x if n % 2 else x.replace("rows", "beds") for n, x in enumerate(ours)]
    assert pad.read_text("utf-8") == DELIMITER.join([*reworded, "The end of ours.", *seen["kept"]])
    assert seen["refusals"] == []
    assert len(seen["kept"]) > 1
    assert sorted(path.name for path in pad.parent.iterdir()) == ["MEMORY.md", "MEMORY.md.lock"]
