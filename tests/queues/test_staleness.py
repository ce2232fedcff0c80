"""An append elsewhere leaves a proposal as good as it was. An overlapping edit does not."""

import pytest

from sevenfold.curate.proposal import Queue
from sevenfold.model.errors import StaleError

import memories
from driving import using
from memories import append, section, tree, write

NOTE = "- 2026-03-02: fixed the pump.\n"
LATER = "- The ladder is in the barn.\n"
ONE_LIST = "".join(f"- Row {n} yielded {n * 37} kg across {n + 3} terraces.\n" for n in range(120))
#: A pad, and an append after which the plan bundles it differently.
REBUNDLED = {
    "one list": (ONE_LIST, LATER * 20),
    "the section that moves": (
        memories.PAD + "\n" + section("Quinces", 40),
        "- Quinces row 40 yielded 12 kg across 9 terraces.\n",
    ),
    "many sections": (
        memories.PAD,
        "".join("\n" + section(f"Crop{n}", 5) for n in range(14))
        + "".join(f"\n## {tree}\n\n{ONE_LIST}" for tree in ("Apples", "Pears", "Plums")),
    ),
}


@pytest.fixture(autouse=True)
def budget(project):
    memories.budget(project, 600)


def ids(cli, queue):
    return [proposal["id"] for proposal in cli.proposals(queue)]


@pytest.mark.parametrize("queue", ["p6", "merge", "trim"])
@pytest.mark.parametrize("kind", [memories.plain, memories.lingtai_old])
def test_an_id_outlasts_an_append(cli, project, kind, queue):
    pad = kind(project)
    cli.json("log")
    append(pad, NOTE)
    shown = ids(cli, queue)[0]
    append(pad, LATER)
    cli.json("approve", shown)
    assert pad.read_text().count(LATER) == 1
    assert (NOTE in pad.read_text()) == (queue != "p6")


@pytest.mark.parametrize("name", REBUNDLED)
def test_an_id_outlasts_an_append_that_changes_the_plan(cli, project, name):
    text, later = REBUNDLED[name]
    pad = memories.plain(project, text)
    shown = ids(cli, "trim")
    append(pad, later)
    assert not set(shown) <= set(ids(cli, "trim"))
    append(pad, NOTE)
    cli.json("approve", *shown)
    assert pad.read_text().endswith(later + NOTE)


def test_an_id_outlasts_an_append_that_changes_the_groups(cli, project):
    pad = memories.plain(project)
    (shown,) = ids(cli, "merge")
    append(pad.with_name("frost-dates.md"), "The irrigation pump stalls after a minute.\n" * 3)
    assert shown not in ids(cli, "merge")
    cli.json("approve", shown)
    assert sorted(path.stem for path in pad.parent.iterdir()) == [
        "MEMORY",
        "frost-dates",
        "pump-limits",
    ]


@pytest.mark.parametrize(
    ("queue", "name", "old"),
    [
        ("p6", "MEMORY.md", "fixed the pump"),
        ("merge", "pump-restart.md", "primes itself"),
        ("trim", "MEMORY.md", "yielded"),
    ],
)
def test_an_overlapping_edit_is_refused_and_shown(cli, project, open_workspace, queue, name, old):
    pad = memories.plain(project)
    cli.json("log")
    append(pad, NOTE)
    workspace = open_workspace()
    shown, path = workspace.curators()[0].queue(Queue(queue))[0], pad.with_name(name)
    write(path, path.read_text().replace(old, f"{old} twice"))
    before = tree(project)
    assert [cli(command, shown.id).status for command in ("approve", "reject")] == [3, 3]
    with pytest.raises(StaleError):
        workspace.approve([shown])
    assert tree(project) == before
    assert f"{old} twice" in cli.proposals(queue)[0]["diff"]


@pytest.mark.parametrize("key", ["p", "m", "t"])
async def test_in_the_app_both_edits_survive(project, open_workspace, key):
    pad, workspace = memories.plain(project), open_workspace()
    workspace.record()
    append(pad, NOTE)
    workspace.refresh()
    async with using(workspace) as person:
        await person.press(key)
        shown = person.app.screen.shown
        append(pad, LATER)
        await person.until(lambda: person.app.screen.shown.state is not shown.state)
        assert person.app.screen.shown.id == shown.id
        await person.press("y")
    assert workspace.log()[0].description.action == shown.idea.queue
    assert pad.read_text().endswith(LATER)


@pytest.mark.parametrize("later", [LATER, "\nThe ladder is in the barn.\n"])
@pytest.mark.parametrize("queue", ["p6", "merge", "trim"])
@pytest.mark.parametrize("end", ["", "\n"], ids=["no last newline", "ended"])
def test_an_id_outlasts_an_append_where_we_also_write(cli, project, queue, end, later):
    # With no index in the pad, a merge appends its line.
    pad = write(memories.plain(project), memories.PAD + "\n" + section("Quinces", 40))
    cli.json("log")
    append(pad, NOTE.rstrip() + end)
    shown = ids(cli, queue)[0]
    append(pad, "\n" * (not end) + later)
    cli.json("approve", shown)
    assert pad.read_text().count(later.lstrip()) == 1


@pytest.mark.parametrize("name", REBUNDLED)
async def test_in_the_app_an_append_does_not_rebundle_what_is_shown(project, open_workspace, name):
    text, later = REBUNDLED[name]
    pad = memories.plain(project, text)
    async with using(open_workspace()) as person:
        await person.press("t")
        screen = person.app.screen
        shown, listed = screen.shown, {each.id for each in screen.desk.listed.values()}
        append(pad, later)
        await person.until(lambda: screen.shown.state.snapshot.files[pad].endswith(later.encode()))
        assert screen.shown.id == shown.id
        assert listed <= {each.id for each in screen.desk.listed.values()}
        await person.press("y")
    assert pad.read_text().endswith(later)
    assert len(pad.read_text()) < len(text + later)
