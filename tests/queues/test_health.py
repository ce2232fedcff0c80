"""The findings by axiom, and their remedies, from the command line."""

import pytest
from protocol_memories import DIARY, ENTRY, PUMP, ailing, pad, sound, under

import memories
from memories import append, section, tree, write


def findings(cli, *words):
    return cli.json("health", *words)["findings"]


def mend(cli, kind, *words):
    finding = next(each for each in findings(cli) if each["kind"] == kind)
    return cli.json("health", finding["id"], "--apply", *words)


def test_a_sound_memory_has_no_finding(cli, project):
    sound(project, gaps="- None yet.\n")
    assert findings(cli) == []


def test_a_memory_without_the_protocol_has_only_its_size_checked(cli, project):
    path = ailing(project)
    write(path, path.read_text().replace(ENTRY, "").replace("## Invariants", "## Rules"))
    assert findings(cli) == []
    assert "sevenfold init" in cli("health").out
    assert [each["axiom"] for each in findings(cli, "--budget", 50)] == ["P7"]


def test_every_remedy_is_lossless_ends_its_finding_and_can_be_undone(cli, project):
    path = ailing(project)
    write(path, "\ufeff" + path.read_text().replace("\n", "\r\n"))
    before, found = tree(project), findings(cli)
    assert [(each["axiom"], each["kind"], each["line"]) for each in found] == [
        ("P1", "decision", 19),
        ("P2", "dated sections", 28),
        ("P2", "dated files", 1),
        ("P3", "dead link", 12),
        ("P3", "repeat", 11),
        ("P4", "gap", 26),
        ("P5", "diary", 20),
        ("flat", "subfolder", 1),
    ]
    assert tree(project) == before
    curable = [each for each in found if each["diff"]]
    assert [each["lossless"] for each in curable] == [True] * 7
    for finding in curable:
        mend(cli, finding["kind"])
    assert {each["kind"] for each in findings(cli)} == {"gap"}
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")
    for _ in curable:
        cli.json("undo")
    assert tree(project) == before


@pytest.mark.parametrize(
    ("decision", "entry", "mended"),
    [
        ("We chose Caddy", ENTRY, "We chose Caddy. Rejected: nginx."),
        ("Scelto Caddy.", "Protocollo: D-ND", "Scelto Caddy. Scartato: nginx."),
        ("决定使用 Caddy。", "协议：D-ND", "决定使用 Caddy。放弃的方案：nginx。"),
    ],
)
def test_a_decision_gets_its_alternative_in_the_persons_words(
    cli, project, decision, entry, mended
):
    path = write(project / "memory/MEMORY.md", f"{entry}\n\n- {decision}\n")
    (shown,) = findings(cli, findings(cli)[0]["id"], "--words", "nginx\x1b")
    assert shown["lossless"]
    cli.json("health", shown["id"], "--words", "nginx\x1b", "--apply")
    assert path.read_text() == f"{entry}\n\n- {mended}\n"
    assert findings(cli) == []


def test_without_words_a_decision_becomes_a_gap_whose_answer_completes_it(cli, project):
    path = sound(project)
    append(topic := path.with_name("pump.md"), "\nWe chose a diesel pump.\n")
    mend(cli, "decision")
    assert "diesel pump" in under(path, "Gaps")
    mend(cli, "gap", "--words", "electric, no mains at the well")
    assert "diesel pump. Rejected: electric" in topic.read_text()
    assert findings(cli) == []


def test_what_is_appended_below_the_last_heading_is_not_taken_for_a_gap(cli, project):
    append(sound(project), f"- We chose Caddy.\n- Never spray in wind.\n{DIARY}")
    assert [each["axiom"] for each in findings(cli)] == ["P1", "P5"]


def test_a_gap_is_closed_only_by_an_answer_or_a_tick(cli, project):
    path = sound(project, gaps="- Is the well licensed?\n- [x] How deep is it?\n")
    assert cli("health", findings(cli)[0]["id"], "--apply").status == 3
    mend(cli, "gap", "--words", "Yes, until 2030")
    mend(cli, "closed gap")
    assert "- Is the well licensed? → Yes, until 2030." in under(path, "Current state")
    assert under(path, "Gaps").strip() == ""


def test_dated_sections_are_regrouped_by_subject(cli, project):
    fact = "- The pump stalls when its pressure filter is clogged."
    days = f"## 2026-04-01\n\n- Always lock the barn.\n{fact}\n\n"
    days += "## 2026-04-02\n\n- Fixed the ladder.\n"
    path = sound(project, end=days)
    mend(cli, "dated sections")
    assert "- Always lock the barn. (2026-04-01)" in under(path, "Invariants")
    assert f"{fact} (2026-04-01)" in path.with_name("pump.md").read_text()
    assert "## 2026-04-02\n\n- Fixed the ladder." in path.with_name("session_log.md").read_text()
    assert "## 2026" not in path.read_text()


def test_a_diary_leaves_the_identity_and_its_rule_stays(cli, project):
    sound(project)
    identity = write(project / "CLAUDE.md", f"@memory/MEMORY.md\n\n{DIARY}")
    write(memories.config() / "CLAUDE.md", DIARY.replace("03-", "05-"))
    assert [each["path"] for each in findings(cli)] == [str(identity)]
    mend(cli, "diary")
    assert "Never import on a Friday." in identity.read_text()
    assert "surveyor" not in identity.read_text()


def test_a_link_follows_a_renamed_topic(cli, project):
    path = sound(project)
    path.with_name("pump.md").rename(path.with_name("pumps.md"))
    assert len(findings(cli)) == 1
    mend(cli, "dead link")
    assert path.read_text() == pad().replace("pump.md", "pumps.md")


def test_a_name_in_front_matter_is_no_dead_link(cli, project):
    path = sound(project, index="- [[retry-policy]] — retries\n- [[a-b]] — letters\n")
    write(path.with_name("project_retry.md"), memories.card("retry-policy", "Retries."))
    write(path.with_name("a_b.md"), "Letters.\n")
    assert findings(cli) == []


def test_flattening_overwrites_nothing_and_keeps_every_link(cli, project):
    path = sound(project, index="- [Old pump](old/pump.md) — the first one\n")
    write(project / "memory/old/pump.md", "See [the new one](../pump.md#flow).\n")
    mend(cli, "subfolder")
    assert path.with_name("old-pump.md").read_text() == "See [the new one](pump.md#flow).\n"
    assert PUMP in path.with_name("pump.md").read_text()
    assert "- [Old pump](old-pump.md) — the first one" in under(path, "Index")
    assert not (project / "memory/old").exists()


@pytest.mark.parametrize("kind", memories.KINDS)
def test_the_remedy_for_size_passes_the_check_and_no_runtimes_layout_is_a_finding(
    cli, project, kind
):
    kind(project, f"{ENTRY}\n\n{section('Apples')}\n{section('Pears')}\n## Now\n")
    memories.budget(project, 250)
    (finding,) = findings(cli)
    assert finding["lossless"]
    mend(cli, "budget")
    assert cli("check").status == 0


def test_a_dismissal_lasts_until_the_text_changes_or_it_is_recalled(cli, project):
    path = sound(project, state="- We chose Caddy.\n")
    (finding,) = findings(cli)
    cli.json("health", finding["id"], "--dismiss")
    append(path, "\n## Other\n")
    assert findings(cli) == []
    cli.json("health", findings(cli, "--dismissed")[0]["id"], "--recall")
    cli.json("health", findings(cli)[0]["id"], "--dismiss")
    sound(project, state="- We chose Traefik.\n")
    assert len(findings(cli)) == 1


def test_an_id_outlives_an_append_but_not_a_change_to_its_text(cli, project):
    path = sound(project, state=DIARY)
    (finding,) = findings(cli)
    sound(project, state=DIARY.replace("gate", "fence"))
    assert cli("health", finding["id"], "--apply").status == 3
    sound(project, state=DIARY, gaps="- Who owns the hedge?\n")
    cli.json("approve", finding["id"])
    assert "hedge" in path.read_text()
    assert "surveyor" not in path.read_text()


def test_a_pad_in_utf_16_has_its_findings_and_is_left_alone(cli, project):
    path = sound(project, state=DIARY)
    write(path, path.read_text().encode("utf-16"))
    (finding,) = findings(cli)
    assert "UTF-16" in finding["blocked"]
    assert cli("health", finding["id"], "--apply").status == 3


def test_many_findings_make_a_short_listing(cli, project):
    sound(project, state="".join(f"- We chose brand {number}.\n" for number in range(120)))
    assert "and 115 more" in (printed := cli("health").out)
    assert len(printed.splitlines()) < 25


@pytest.mark.parametrize("is_the_agents", [False, True])
def test_a_change_that_the_agent_overwrites_is_offered_again(cli, project, tmp_path, is_the_agents):
    old = sound(project, state=DIARY).read_text()
    path = project / "memory/MEMORY.md"
    if is_the_agents:
        new = write(tmp_path / "new.md", pad())
        cli.json("approve", cli.json("propose", path, new)["id"])
    else:
        mend(cli, "diary")
    mended = path.read_text()
    write(path, old)
    (again,) = cli.proposals("trim")
    cli.json("approve", again["id"])
    assert path.read_text() == mended


@pytest.mark.parametrize(
    ("state", "axioms"),
    [
        ("- Agreed to pick on Sundays.\n- Adopted drip lines.\n- 商定每周浇一次水。", ["P1"] * 3),
        ("- They adopted a dog.\n\n### Decisions\n\n- The picker starts on Monday.", []),
        (f"\n### Decisions\n\n{DIARY.replace('Never', 'Best not')}", []),
        ("- Fixed the gate (2 March)\n- Met the vet (3 March)\n- Sold hay (4 March)", ["P5"]),
        ("- Rent is 900 (2 March)\n- Hay is 40 (3 March)\n- Diesel is 2 (4 March)", []),
        ("\n今天修好了水泵。\n\n然后换了滤网。\n\n晚上关了闸门。", ["P5"]),
        ("- Fixed the gate.\n- Met the vet.\n- Reran the import.\n- Sent the invoice.", ["P5"]),
        ("- Open the valve.\n- Then start the pump.\n- Then wait.\n- Finally close it.", []),
        ("".join(f"- {day} marzo: ho riparato due cancelli.\n" for day in (2, 3, 4)), ["P5"]),
    ],
)
def test_decisions_and_diaries_are_told_from_what_looks_like_them(cli, project, state, axioms):
    sound(project, state=f"{state}\n")
    assert [each["axiom"] for each in findings(cli)] == axioms


@pytest.mark.parametrize("none", ["_None at the moment._", "- Nessuna al momento.", "暂无"])
def test_word_that_there_are_no_gaps_is_none_and_gives_way_to_the_first(cli, project, none):
    path = sound(project, state="- We chose Caddy.\n", gaps=f"(List them here.)\n\n{none}\n")
    (finding,) = findings(cli)
    assert not finding["lossless"]
    mend(cli, "decision")
    assert under(path, "Gaps") == (
        "\n(List them here.)\n\n- Which alternative was rejected for “We chose Caddy”?\n"
    )


def test_an_index_line_with_a_bare_name_is_shortened_too(cli, project):
    path = sound(project)
    write(path, pad(hook=PUMP).replace("[Pump](pump.md) —", "`pump.md` →"))
    assert findings(cli)[0]["lossless"]
    mend(cli, "repeat")
    assert under(path, "Index").strip() == "- `pump.md` → The pump moves 60 litres a minute."


def test_paragraphs_stay_apart_when_their_dated_headings_go(cli, project):
    topic = sound(project).with_name("pump.md")
    write(topic, "# Pump\n## 2026-04-01\nIt is red.\n## 2026-04-02\nIt is loud.\n")
    mend(cli, "dated sections")
    assert topic.read_text() == "# Pump\nIt is red. (2026-04-01)\n\nIt is loud. (2026-04-02)\n"


def test_the_topics_of_another_pad_of_the_agent_get_no_findings(cli, project):
    sound(project)
    write(project / "CLAUDE.md", "@memory/MEMORY.md\n")
    write(memories.auto_memory(project) / "MEMORY.md", "- Be brief.\n")
    write(memories.auto_memory(project) / "2026-03-02.md", "We chose Caddy.\n")
    assert findings(cli) == []
