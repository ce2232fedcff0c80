"""One alert for a collapse, a mass deletion or an overwritten approval, and none for less."""

import json
import time

import pytest

import memories
from memories import append, card, tree, write

TRIM = ("approve", "--all", "--queue", "trim", "--budget", 600)


def alerts(cli):
    return cli.json("log").get("alerts", [])


def with_topics(cli, project, count):
    pad = memories.claude(project)
    paths = [
        write(pad.with_name(f"t{n}.md"), card(f"t{n}", f"On {n}.", f"Fact {n}."))
        for n in range(count)
    ]
    append(pad, "".join(f"- [{path.stem}]({path.name})\n" for path in paths))
    cli.json("log")
    return pad, paths


@pytest.mark.parametrize("is_gradual", [False, True])
def test_a_clean_up_of_23_files_is_one_alert_and_any_or_all_come_back(cli, project, is_gradual):
    pad, paths = with_topics(cli, project, 23)
    before = tree(pad.parent)
    for path in paths:
        path.unlink()
        if is_gradual and path in paths[:7]:
            cli.json("log")
    (alert,) = alerts(cli)
    assert (alert["kind"], alert["message"]) == ("deletion", "23 files were deleted")
    cli.json("restore", "--alert", alert["id"], "--file", "t3.md")
    assert [path for path in paths if path.exists()] == [paths[3]]
    assert "22 files left" in alerts(cli)[0]["message"]
    cli.json("restore", "--alert", alert["id"])
    assert (tree(pad.parent), alerts(cli)) == (before, [])
    cli.json("undo")
    assert len(alerts(cli)) == 1


def test_a_collapse_is_restored_around_its_new_line(cli, project):
    lines = [f"- Terrace {n} drains to the east.\n" for n in range(300)]
    pad = memories.plain(project, "".join(lines))
    cli.json("log")
    write(pad, "".join(lines[:29]) + "- A new line.\n… rest unchanged …\n")
    (alert,) = alerts(cli)
    assert alert["kind"] == "collapse"
    assert "300 lines to 31" in alert["message"]
    cli.json("restore", *alert["operations"])
    assert pad.read_text() == "".join(lines) + "- A new line.\n"
    assert [proposal["title"] for proposal in cli.proposals("p6")] == ["A new line."]


def test_62_files_that_became_3_while_closed_are_reported_by_review(cli, project):
    pad, paths = with_topics(cli, project, 58)
    before = tree(pad.parent)
    assert len(before) == 62
    for path in (*paths, pad.with_name("frost-dates.md")):
        path.unlink()
    write(pad, "# Orchard\n")
    assert "59 files were deleted" in cli("review").err
    assert cli.json("status", "--all")["agents"][0]["urgency"] == "alert"
    cli.json("restore", "--alert", alerts(cli)[0]["id"])
    assert tree(pad.parent) == before


def test_entries_deleted_from_a_codex_count_as_files_do(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    cli.json("log")
    write(codex, json.dumps({"entries": []}))
    assert alerts(cli)[0]["message"] == "3 codex entries were deleted"


def test_ordinary_housekeeping_raises_nothing(cli, project):
    pad, paths = with_topics(cli, project, 12)
    paths[0].unlink()
    cli.json("log")
    for path in paths[1:]:
        write(path.with_name(f"new-{path.name}"), path.read_text().replace("name: ", "name: new-"))
        path.unlink()
    cli.json("log")
    moved = [memories.section(name) for name in ("Apples", "Pears", "Plums")]
    write(pad.with_name("yields.md"), "".join(moved).replace("- ", "* "))
    for text in moved:
        write(pad, pad.read_text().replace(text, ""))
    assert alerts(cli) == []


def test_an_alert_ends_when_dismissed_or_when_the_text_returns(cli, project, monkeypatch):
    pad, _ = with_topics(cli, project, 0)
    text = pad.read_text()
    write(pad, "# Orchard\n")
    assert len(alerts(cli)) == 1
    write(pad, text)
    assert alerts(cli) == []
    write(pad, "# Orchard\n")
    cli.json("dismiss", alerts(cli)[0]["id"])
    assert alerts(cli) == []
    assert cli("dismiss", 99).status == 2


def test_losses_far_apart_are_separate_alerts(cli, project, monkeypatch):
    _, paths = with_topics(cli, project, 12)
    clock = time.time
    for hours, group in enumerate((paths[:6], paths[6:])):
        monkeypatch.setattr(time, "time", lambda hours=hours: clock() + hours * 3600)
        for path in group:
            path.unlink()
        found = alerts(cli)
    assert [alert["message"] for alert in found] == ["6 files were deleted"] * 2


@pytest.mark.parametrize("build", memories.KINDS)
def test_an_overwritten_trim_is_told_of_and_offered_again(cli, project, build):
    pad = build(project)
    stale = pad.read_text()
    ours = cli.json(*TRIM)["operation"]
    trimmed = tree(project.parent / "home", project)
    write(pad, stale + "- Saved from an old context.\n")
    (alert,) = alerts(cli)
    assert (alert["kind"], alert["overwritten"]) == ("overwrite", ours)
    (again,) = cli.proposals("trim", "--budget", 600)
    assert (f"operation {ours}" in again["reason"], again["lossless"]) == (True, True)
    assert [proposal["title"] for proposal in cli.proposals("p6")] == ["Saved from an old context."]
    cli.json("approve", again["id"], "--budget", 600)
    trimmed[pad] = trimmed[pad][0] + b"- Saved from an old context.\n", False
    assert (tree(project.parent / "home", project), alerts(cli)) == (trimmed, [])


def test_an_overwritten_codex_merge_is_offered_again(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    stale = json.loads(codex.read_text())
    cli.json("approve", "--all", "--queue", "merge")
    merged = json.loads(codex.read_text())
    write(codex, json.dumps(stale))
    cli.json("restore", "--alert", alerts(cli)[0]["id"])
    assert json.loads(codex.read_text()) == merged


def test_an_overwritten_verdict_is_offered_again_and_a_rejection_ends_the_alert(cli, project):
    pad = memories.plain(project)
    cli.json("log")
    append(pad, "- 2026-03-02: fixed the gate.\n")
    stale = pad.read_text()
    cli.json("approve", cli.proposals("p6")[0]["id"])
    write(pad, stale)
    (again,) = cli.proposals("p6")
    assert (again["verdict"], "overwrote" in again["reason"]) == ("session_log", True)
    assert "session_log.md\n" not in again["diff"]
    cli.json("reject", again["id"])
    assert alerts(cli) == []


def test_a_rule_that_was_only_moved_can_be_overwritten_too(cli, project):
    pad = memories.plain(project)
    cli.json("log")
    append(pad, "- Never park behind the barn.\n")
    stale = pad.read_text()
    cli.json("approve", cli.proposals("p6")[0]["id"])
    moved = pad.read_text()
    write(pad, stale)
    assert len(alerts(cli)) == 1
    cli.json("approve", cli.proposals("p6")[0]["id"])
    assert (pad.read_text(), alerts(cli)) == (moved, [])


def test_a_change_overwritten_twice_and_edited_in_part_is_one_offer(cli, project):
    pad = memories.plain(project)
    stale = pad.read_text()
    cli.json("approve", "--all", "--queue", "trim", "--budget", 300)
    files = set(tree(pad.parent))
    for text in (stale, stale.replace("Pears row 3 yielded", "Pears row 3 gave")):
        write(pad, text)
        assert len(alerts(cli)) == 1
        (again,) = cli.proposals("trim")
        cli.json("approve", again["id"])
        assert (set(tree(pad.parent)), alerts(cli)) == (files, [])
    assert ("Pears row 3 gave" in pad.read_text(), "Apples row 3" in pad.read_text()) == (
        True,
        False,
    )


def test_an_entry_that_the_kernel_saved_over_is_offered_again(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    stale = codex.read_text()
    cli.json(*TRIM)
    filed = json.loads(codex.read_text())
    write(codex, stale)
    cli.json("approve", cli.proposals("trim")[0]["id"])
    assert (json.loads(codex.read_text()), alerts(cli)) == (filed, [])


def test_an_alert_on_a_shared_file_reaches_each_project_that_loads_it(cli, project):
    shared, other = write(memories.config() / "CLAUDE.md", memories.PAD), project.parent / "other"
    memories.claude(project)
    memories.claude(other)
    for place in (project, other):
        cli.json("log", "-C", place)
    write(shared, "# Mine\n")
    (alert,) = alerts(cli)
    assert cli.json("log", "-C", other)["alerts"][0]["id"] == alert["id"]
    cli.json("restore", "--alert", alert["id"], "-C", other)
    assert (memories.RULE in shared.read_text(), alerts(cli)) == (True, [])


@pytest.mark.parametrize(
    "line",
    ["<!-- ... existing content ... -->", "(... 270 more lines unchanged ...)", "... [truncated]"],
)
def test_a_placeholder_for_part_of_a_file_is_a_collapse(cli, project, line):
    pad = memories.plain(project)
    cli.json("log")
    text = pad.read_text()
    write(pad, text.replace(memories.section("Plums"), f"{line}\n"))
    cli.json("restore", "--alert", alerts(cli)[0]["id"])
    assert pad.read_text() == text


def test_a_nights_notes_are_one_batch_and_junk_that_returns_is_known(cli, project):
    pad = memories.claude(project)
    cli.json("log")
    texts = [f"The {thing} was checked." for thing in ("gate", "van", "shed", "well", "mower")]
    texts += ["Quince needs a warm wall.", "Medlars blet in December."]
    for number, text in enumerate(texts):
        write(pad.with_name(f"n{number}.md"), card(f"n{number}", text, text))
        cli.json("log")
    waiting = cli.proposals("p6", "--verdict", "forget")
    assert (len(waiting), {proposal["batch"] for proposal in waiting}) == (7, {"1"})
    assert "7 new since" in cli("review", "--short").out
    cli.json("approve", *(proposal["id"] for proposal in waiting[:5]), "--verdict", "forget")
    write(pad.with_name("another-name.md"), card("other", texts[1], texts[1]))
    *kept, back = cli.proposals("p6")
    assert [proposal["batch"] for proposal in kept] == ["1", "1"]
    assert (back["verdict"], back["batch"] != "1") == ("forget", True)
    assert "rejected this before" in back["reason"]
