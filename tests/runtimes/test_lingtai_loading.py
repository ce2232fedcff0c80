"""What each release of LingTai loads, and why it leaves things out."""

import json

import pytest

from memories import card, lingtai_new, lingtai_old, write

PINNED = "\n\n---\n# 📎 Reference (read-only)\n\n"
CODEX = json.dumps({"entries": [{"id": "0a1b2c3d", "title": "Pumps", "summary": "Two bars."}]})


def launch(home, capabilities, version="", language="en", **fields):
    """With a version, the settings name an environment that has that release installed."""
    if version:
        venv = home.parents[1] / "venv"
        (venv / f"lib/python3.11/site-packages/lingtai-{version}.dist-info").mkdir(parents=True)
        fields["venv_path"] = str(venv)
    manifest = {"capabilities": capabilities, "language": language}
    return write(home / "init.json", json.dumps({"manifest": manifest, **fields}))


@pytest.fixture
def home(project):
    return project / ".lingtai/lead"


@pytest.fixture
def layer(open_workspace):
    return lambda number: open_workspace().states()[0].snapshot[number]


def test_pins_are_resolved_as_the_system_resolves_them(cli, project, home):
    lingtai_new(project, " \n")
    write(project / "far/above.md", "above")
    write(project / "far/near/a.md", "a")
    write(home / "7", "seven")
    (home / "link").symlink_to(project / "far/near")
    write(home / "system/pad_append.json", json.dumps(["link/../above.md", "gone/../7", 7, 7]))
    quoted = "[append: link/../above.md]\nabove\n\n[append: 7]\nseven\n\n[append: 7]\nseven"
    assert cli.show(1) == PINNED + quoted


@pytest.mark.parametrize("pins", ['{"a": 1}', '["a.md",', '\ufeff["system/lingtai.md"]', b"\xff"])
def test_an_invalid_list_pins_nothing(cli, project, home, pins):
    lingtai_old(project, "Now.")
    write(home / "system/pad_append.json", pins)
    assert cli.show(1) == "Now."
    assert "nothing is pinned" in cli.problems()["pad_append.json"]


def test_one_undecodable_pin_loses_all_pins_or_stops_the_start(cli, project):
    for build, name in ((lingtai_old, "old"), (lingtai_new, "new")):
        system = build(project, "Now.", name).parent
        write(system.parent / f"{name}.txt", b"caf\xe9")
        write(system / "pad_append.json", json.dumps(["system/lingtai.md", f"{name}.txt"]))
    assert cli.show(1, "--agent", "old") == "Now."
    assert "old.txt is not UTF-8" in cli.problems()["pad_append.json"]
    assert "stops the agent from starting" in cli.problems()["new.txt"]


def test_an_undecodable_identity_stops_the_start_even_if_it_is_overridden(cli, project, home):
    write(lingtai_new(project).with_name("lingtai.md"), b"caf\xe9")
    launch(home, {}, lingtai="Set at launch.")
    assert "stops the agent from starting" in cli.problems()["lingtai.md"]


def test_pinned_launch_settings_are_estimated_and_never_shown(cli, project, home, vocabularies):
    lingtai_new(project, "Now.")
    launch(home, {}, api_key="s3cret")
    write(home / "system/pad_append.json", '["init.json"]')
    assert cli.show(1) == "Now."
    assert not cli.layer(1)["exact"]
    assert "goes to the model" in cli.problems()["init.json"]


def test_a_missing_capability_loads_nothing_of_its_layer(cli, project, home):
    lingtai_old(project, "Now.")
    write(home / "system/pad_append.json", '["system/lingtai.md"]')
    write(project / ".lingtai/.library/a/SKILL.md", card("a", "A skill."))
    launch(home, {})
    assert [cli.show(number) for number in (1, 2, 3, 4)] == ["Now.", "", "", ""]
    assert set(cli.problems()) == {"pad_append.json", "lingtai.md", "codex.json"}


def test_launch_settings_may_have_comments_and_switch_a_catalog_off(cli, project, home):
    lingtai_new(project)
    text = '// Mine.\n{"lingtai": "a//b\\r\\n", "manifest": {"disable": ["knowledge",],},}'
    write(home / "init.json", text)
    assert (cli.show(2), cli.show(3)) == ("a//b\n", "")


def test_odd_codex_entries_are_printed_as_the_kernel_prints_them(cli, project, home):
    lingtai_old(project, cap=0)
    entries = [{"id": 7, "title": None, "summary": ["a"]}, {"id": "b", "content": "x" * 60}]
    write(home / "codex/codex.json", json.dumps({"entries": entries}))
    index = f"Your codex has 2/0 entries:\n\n- [7] None: ['a']\n- [b] {'x' * 50}: {'x' * 60}\n\n"
    assert cli.show(3).startswith(index)
    write(home / "codex/codex.json", '{"entries": [{"id": "\\ud83d", "title": "t"}]}')
    assert cli.problems()["codex.json"].startswith("an entry has no summary, which stops")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ufeff" + card("a", "b"), "byte-order mark"),
        ("\n" + card("a", "b"), "very first byte"),
        ("---\nname: a\ndescription: b\n---", "ends in a newline"),
        (card("a", "use when: x"), "needs quotes"),
        (card("a", ""), "no description"),
        (card("a", "!!bool maybe"), "stops the agent from starting"),
        (card("a", '"\\ud83d"'), "half a character"),
        ("---" + "\n" * 200_000, "must close"),
    ],
    ids=range(8),
)
def test_a_hidden_entry_carries_its_cause(cli, project, home, layer, text, cause):
    lingtai_new(project)
    write(home / "knowledge/a/KNOWLEDGE.md", text)
    assert cause in layer(3).entries[0].remark
    assert cause in cli.problems()["KNOWLEDGE.md"]
    assert cli.show(3).startswith("- name: frost-dates")


@pytest.mark.parametrize("text", [b"caf\xe9", card("z", "2026-13-45")])
def test_one_entry_can_cost_the_whole_catalog(cli, project, home, layer, text):
    lingtai_new(project)
    write(home / "knowledge/z/KNOWLEDGE.md", text)
    assert cli.show(3) == ""
    assert "whole catalog" in cli.problems()["KNOWLEDGE.md"]
    assert "gives up at knowledge/z/KNOWLEDGE.md" in layer(3).entries[0].remark


def test_yaml_aliases_cannot_blow_up_a_description(cli, project, home):
    lingtai_new(project)
    levels = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(12))
    text = f"---\nk0: &k0 x\n{levels}name: a\ndescription: *k12\n---\n"
    write(home / "knowledge/a/KNOWLEDGE.md", text)
    assert len(cli.show(3)) < 1_000_000


def test_strays_are_broken_but_nested_entries_are_only_explained(cli, project, home, layer):
    lingtai_new(project)
    write(home / "knowledge/note.md", "Loose.")
    write(home / "knowledge/case/knowledge.md", card("case", "Misspelt."))
    write(home / "knowledge/session-journal/KNOWLEDGE.md", card("journal", "The index."))
    write(home / "knowledge/session-journal/first/KNOWLEDGE.md", card("first", "Day one."))
    write(home / ".library/intrinsic/capabilities/shipped/SKILL.md", "No front matter.")
    assert [item.label for item in layer(3).items] == ["note.md", "case"]
    assert set(cli.problems()) == {"note.md", "case"}
    assert "must be named KNOWLEDGE.md" in cli.problems()["case"]
    first = layer(3).entries[-1]
    assert (first.title, first.index_text, first.curated) == ("first", "", False)
    assert "through session-journal" in first.remark


def test_a_linked_entry_is_listed_again_but_never_merged_with_itself(cli, project, home, layer):
    lingtai_new(project)
    write(home / "knowledge/group/one/KNOWLEDGE.md", card("one", "The same file."))
    (home / "knowledge/twin").symlink_to("group")
    assert cli.show(3).count("- name: one\n") == 2
    assert [entry.curated for entry in layer(3).entries if entry.title == "one"] == [True, False]
    for name in ("again", "and-again"):
        (home / "knowledge/group" / name).symlink_to(".")
    assert "loops" in cli.problems()["again"]


def test_a_codex_that_will_be_migrated_is_metered_as_knowledge(cli, project, home):
    lingtai_new(project)
    titles = {"aa": "Frost dates", "bb": "潮位", "cc": "Zebra: notes!"}
    entries = [{"id": key, "title": title, "summary": "a\n b"} for key, title in titles.items()]
    write(home / "codex/codex.json", json.dumps({"entries": entries}))
    names = [line[8:] for line in cli.show(3).split("\n") if line.startswith("- name: ")]
    assert names == "bb frost-dates frost-dates-aa pump-limits pump-restart zebra-notes".split()
    assert "next start" in cli.problems()["codex.json"]


def test_an_agent_that_never_started_is_charged_for_the_kernels_text(cli, home, vocabularies):
    launch(home, {})
    assert cli.show(4) == ""
    assert cli.layer(4)["prompt_tokens"] > 3_000
    assert not cli.layer(4)["exact"]


def test_the_kernels_text_is_borrowed_from_a_neighbour(cli, project, home, vocabularies):
    other = lingtai_new(project, name="other").parents[1]
    write(other / "system/system.md", "## skills\nPreamble.\n\n- name: a\n")
    write(other / ".library/intrinsic/a/SKILL.md", card("a", "Shipped."))
    launch(home, {})
    location = home / ".library/intrinsic/a/SKILL.md"
    expected = f"Preamble.\n\n- name: a\n  location: {location}\n  description: |\n    Shipped."
    assert cli.show(4, "--agent", "lead") == expected
    assert cli.layer(4, "--agent", "lead")["exact"]
    launch(home, {}, language="zh")
    assert not cli.layer(4, "--agent", "lead")["exact"]


@pytest.mark.parametrize(
    ("version", "codex", "skill"),
    [
        ("0.5.21", "1/20 entries:\n\n- [0a1b2c3d] Pumps: Two bars.", "<description>&gt;</"),
        ("0.7.3", "freeze and import into pad.", "<description>&gt;</"),
        ("0.7.4", "freeze and import into pad.", "<description>it&apos;s</"),
        ("0.7.5", "for backing material.", "<description>it&apos;s</"),
        ("0.9.2", "1/50 entries", "<description>it&apos;s</"),
        ("0.9.7", "<knowledge>\n  <entry>\n    <name>pumps<", "<description>it&apos;s</"),
        ("0.10.2", "<knowledge>\n\n  <entry>\n    name: pumps\n", "description:\n      it's\n"),
        ("0.10.6", "- name: pumps\n", "description: |\n    it's"),
    ],
)
def test_each_release_words_its_catalogs_in_its_own_way(cli, home, version, codex, skill):
    launch(home, {name: {} for name in ("codex", "library", "knowledge", "skills")}, version)
    write(home / "codex/codex.json", CODEX)
    for root in (home.parent / ".library", home / ".library/custom"):
        write(root / "a/SKILL.md", card("a", ">\n  it's"))
    assert codex in cli.show(3)
    assert skill in cli.show(4)


def test_the_earliest_names_are_read(cli, home):
    launch(home, {"psyche": {}, "library": {}, "skills": {}})
    write(home / "system/memory.md", "Now.")
    write(home / "library/library.json", CODEX)
    write(home.parent / ".skills/a/SKILL.md", card("a", "A skill."))
    assert (cli.show(1), cli.show(3)) == ("Now.", "")
    assert cli.layer(3)["stored_tokens"]
    assert "<name>a</name>" in cli.show(4)


@pytest.mark.parametrize("version", ["1.0.0", "0.19.3.dev1", "0.4.2", "nightly", ""])
def test_an_unknown_release_gets_a_notice(
    cli, project, home, open_workspace, vocabularies, version
):
    lingtai_new(project)
    assert cli.layer(1)["exact"]
    if version:
        write(home / "logs/events.jsonl", json.dumps({"kernel_version": version}))
    else:
        write(home / "system/agent_record.json", "{}")
    assert (version or "newer") in open_workspace().states()[0].snapshot.telemetry.notice
    assert not cli.layer(1)["exact"]
