import re
import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from sevenfold.app.presenters.rows import Row, Tone
from sevenfold.app.widgets.layout import height_of, lay_out
from sevenfold.demo.stage import staged
from sevenfold.demo.story import NOTES
from sevenfold.model.layers import Level
from sevenfold.workspace import Workspace

import memories
from driving import using
from memories import KINDS, append, config, tree, write


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets $EDITOR to a program that runs some Python on `text`."""

    def install(code):
        read = "import sys; text = open(sys.argv[1]).read()"
        program = f"{read}; {code}; open(sys.argv[1], 'w').write(text)"
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", program]))
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    return install


@pytest.mark.parametrize("build", KINDS)
async def test_an_edit_arrives_and_one_approval_from_each_queue_is_undone(
    project, open_workspace, build
):
    pad = build(project)
    memories.budget(project, 400)
    async with using(open_workspace()) as person:
        cost = person.app.state.meters[1].prompt_tokens
        append(pad, "- 12 Dec: mended the gate.\n")
        await person.sees("P6 (1)")
        grown = person.app.state.meters[1].prompt_tokens
        (line,) = [line for line in person.screen.split("\n") if " pad " in line]
        assert f"+{grown - cost}  12 Dec: mended the gate." in line
        assert f"≈{grown} ╮" in person.screen

        states = [tree(project, config())]
        for queue in "pmt":
            await person.press(queue, "y", "q")
            states.append(tree(project, config()))
            assert states[-1] != states[-2]
        for expected in reversed(states[:-1]):
            await person.press("u")
            assert tree(project, config()) == expected


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
@pytest.mark.parametrize("build", KINDS)
async def test_browsing_shows_all_seven_panes_and_changes_nothing(
    project, open_workspace, build, size
):
    build(project)
    before = tree(project, config(), times=True)
    async with using(open_workspace(), size) as person:
        for level in Level:
            await person.press(str(level.value), "enter")
            assert all(f"{each.value} {each.title}" in person.screen for each in Level)
            assert "Activity" in person.screen
        await person.press("question_mark")
        await person.sees("Sort by cost")
    assert tree(project, config(), times=True) == before


async def test_an_edit_moves_neither_selection_nor_focus(project, open_workspace):
    pad = memories.plain(project)
    async with using(open_workspace()) as person:
        await person.press("down", "down", "down", "enter", "down", "down")
        screen = person.app.screen

        def place():
            row = next(
                n for n, line in enumerate(person.screen.split("\n")) if "Pears row 1 " in line
            )
            return screen.focused, screen.text.selected, screen.pane.outline.selected, row

        before = place()
        write(pad, "# New\n\n- On top.\n\n" + pad.read_text())
        await person.sees("P6 (1)")
        assert place() == before


async def test_the_cut_is_drawn_where_it_falls_and_blocks_sort_by_cost(project, open_workspace):
    lines = [f"- note {n}\n" for n in range(1, 204)]
    lines[100] = "- the costliest note by a long, long way\n"
    write(memories.auto_memory(project) / "MEMORY.md", "".join(lines))
    async with using(open_workspace()) as person:
        await person.press("enter", "end")
        shown = [line[27:] for line in person.screen.split("\n")]
        at = next(n for n, line in enumerate(shown) if "not loaded below: 200-line limit" in line)
        assert "note 200" in shown[at - 1]
        assert "note 201" in shown[at + 2]
        await person.press("s")
        assert "the costliest" in person.screen.split("\n")[3][27:]


async def test_the_mouse_picks_panes_rows_and_keys(project, open_workspace):
    memories.plain(project)
    async with using(open_workspace()) as person:
        await person.click("3 Codex")
        await person.sees("─ frost-dates ─")
        await person.click("pump-limits")
        await person.sees("─ pump-limits ─")
        await person.pilot.click("KeyBar", offset=(person.screen.split("\n")[-1].index("Merge"), 0))
        await person.sees("Codex merging")


async def test_agents_are_switched_by_list_by_key_and_through_the_network(project, open_workspace):
    for name in "abc":
        memories.lingtai_new(project, f"pad of {name}", name)
    async with using(open_workspace()) as person:
        await person.press("a", "down", "enter")
        await person.sees("pad of b")
        await person.press("right_square_bracket")
        await person.sees("pad of c")
        await person.press("5", "enter", "1")
        await person.sees("pad of a")


async def test_a_verdict_key_shows_its_diff_before_it_approves(project, open_workspace):
    pad = memories.plain(project)
    async with using(open_workspace()) as person:
        append(pad, "- 12 Dec: mended the gate.\n")
        await person.sees("P6 (1)")
        await person.press("p")
        assert "3 session log ★" in person.screen
        await person.press("4")
        await person.sees("dropped")
        await person.press("v")
        assert "mended" in pad.read_text()
        await person.press("v")
        assert "mended" in (pad.parent / "vault.md").read_text()
        await person.sees("No note is waiting")


async def test_any_block_can_be_classified_and_sent_to_the_identity(project, open_workspace):
    pad = memories.claude(project)
    async with using(open_workspace()) as person:
        await person.press("enter", "end", "c", "1", "o", "y")
    assert "cider press" in (project / "CLAUDE.md").read_text()
    assert "cider press" not in pad.read_text()


async def test_marked_entries_merge_into_an_edited_draft(project, open_workspace):
    pad = memories.plain(project)
    async with using(open_workspace()) as person:
        await person.press("3", "space", "down", "space", "m")
        await person.sees("You picked these")
        assert "3/50 entries" in person.screen
        await person.press("e", "end", "x", "ctrl+s")
        await person.sees("You edited this draft")
        await person.press("y")
    assert re.search(r"^- \[.+x\]\(frost-dates\.md\)", pad.read_text(), re.MULTILINE)
    assert not (pad.parent / "pump-limits.md").exists()


async def test_a_held_key_approves_only_what_was_drawn(project, open_workspace):
    memories.plain(project)
    workspace = open_workspace(budget=100)
    async with using(workspace) as person:
        await person.press("t")
        for _ in range(5):
            person.app.simulate_key("y")
        await person.sees("1 of 2")
        await person.press()
        assert len(workspace.log()) == 1


async def test_a_diff_that_changes_under_review_is_shown_again(project, open_workspace):
    pad = memories.plain(project)
    async with using(open_workspace()) as person:
        await person.press("m")
        append(pad.parent / "pump-restart.md", "A late fact.\n")
        await person.sees("changed as you looked")
        await person.press("y")
    assert "A late fact." in (pad.parent / "pump-limits.md").read_text()


async def test_rejecting_can_be_taken_back_and_bulk_approval_asks_first(project, open_workspace):
    pad = memories.plain(project)
    async with using(open_workspace(budget=300)) as person:
        await person.press("m", "n")
        await person.sees("No entries look alike")
        await person.press("u")
        await person.sees("1 of 1")
        await person.press("t", "A", "n")
        assert "row 7" in pad.read_text()
        await person.press("A", "y")
        await person.sees("are within their")


async def test_read_only_decides_nothing(project, open_workspace):
    memories.plain(project)
    before = tree(project)
    async with using(open_workspace(read_only=True)) as person:
        await person.press("E", "m", "y")
        assert "--read-only" in person.notices
    assert tree(project) == before


@pytest.mark.parametrize("key", ["e", "E"])
async def test_an_edit_in_the_editor_is_merged_with_the_agents(
    project, open_workspace, editor, key
):
    pad = memories.plain(project)
    original = pad.read_text()
    editor(
        f"text = text.replace('4 trays', '5 trays');"
        f"open({str(pad)!r}, 'a').write('- Meanwhile.\\n')"
    )
    async with using(open_workspace()) as person:
        await person.press("enter", "end", key)
        assert pad.read_text() == original.replace("4 trays", "5 trays") + "- Meanwhile.\n"
        await person.sees("P6 (1)")


async def test_an_edit_that_cannot_be_saved_is_kept(project, open_workspace, editor, tmp_path):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    before = codex.read_bytes()
    editor("text = 'broken' + text")
    async with using(open_workspace()) as person:
        await person.press("3", "E")
        (copy,) = tmp_path.glob("sevenfold-edit-*/*")
        assert str(copy) in person.notices
    assert codex.read_bytes() == before


async def test_a_missing_editor_is_reported(project, open_workspace, monkeypatch):
    memories.plain(project)
    monkeypatch.setenv("EDITOR", "no-such-editor")
    async with using(open_workspace()) as person:
        await person.press("E")
        assert "no-such-editor" in person.notices


async def test_markup_and_escapes_are_shown_as_text(project, open_workspace):
    pad = write(project / "[b]x/MEMORY.md", "- [t](a.md)\n")
    write(pad.parent / "a.md", "# [/]")
    async with using(open_workspace(pad.parent), (160, 48)) as person:
        append(pad, "- [/] [@click=app.quit]x[/] [[wiki]] \x1b[2J\n")
        await person.sees("P6 (1)")
        for key in ("1", "p"):
            await person.press(key)
            assert r"[/] [@click=app.quit]x[/] [[wiki]] \x1b[2J" in person.screen
        assert "[b]x" in person.screen


async def test_the_panes_work_without_a_history(project, open_workspace):
    pad = memories.plain(project)
    write(project.parent / "state/history.sqlite3", "junk" * 500)
    async with using(open_workspace(), settle=False) as person:
        await person.sees("can't be used")
        write(pad, "- Still watched.\n")
        await person.sees("Still watched.")


async def test_the_demo_plays_on_real_files_and_cleans_up(tmp_path):
    with staged(tmp_path) as stage:
        async with using(Workspace(stage.places)) as person:
            for _ in NOTES:
                next(stage.script)
            await person.sees("P6 (6)")
            assert "Merge (1)" in person.screen
            verdicts = {proposal.idea.verdict for proposal in person.app.queues["p6"]}
            assert len(verdicts) == 6
    assert not stage.places.start.exists()


@given(st.text("ab 记，-\t\n\x1b😀", max_size=80), st.integers(4, 40), st.booleans())
def test_a_row_never_overflows_and_wrapping_loses_nothing(text, width, wrap):
    row = Row(text, lead=((">", Tone.PLAIN),), wrap=wrap)
    lines = ["".join(part for part, _ in line) for line in lay_out(row, width)]
    assert len(lines) == height_of(row, width)
    assert all(cell_len(line) <= width for line in lines)
    if wrap:
        assert "".join("".join(lines).split()) == ">" + "".join(
            text.replace("\x1b", r"\x1b").split()
        )


async def test_undo_takes_back_a_rejection_from_any_screen(project, open_workspace):
    memories.plain(project)
    async with using(open_workspace(budget=300)) as person:
        await person.press("t", "y")
        trimmed = tree(project)
        await person.press("m", "n", "q", "u")
        await person.sees("Merge (1)")
        assert tree(project) == trimmed


async def test_a_picked_group_and_its_draft_outlive_the_screen_and_an_edit(project, open_workspace):
    pad = memories.plain(project)
    async with using(open_workspace(), (160, 48)) as person:
        await person.press("3", "space", "down", "space", "m", "e", "x", "ctrl+s", "q")
        append(pad.parent / "frost-dates.md", "\nA late fact.\n")
        await person.sees("P6 (1)")
        await person.press("m")
        await person.sees("You edited this draft")
        await person.sees("dropped  A late fact.")


async def test_the_selection_follows_a_note_that_is_reworded(project, open_workspace):
    pad = write(project / "MEMORY.md", "- alpha comes first\n- beta is chosen\n- gamma is last\n")
    async with using(open_workspace()) as person:
        await person.press("enter", "down")
        write(pad, "- one\n- two\n" + pad.read_text().replace("chosen", "chosen again"))
        await person.sees("P6 (3)")
        text = person.app.screen.text
        assert [row.text for row in text.rows if row.key == text.selected] == [
            "- beta is chosen again"
        ]
