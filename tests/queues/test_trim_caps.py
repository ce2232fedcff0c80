"""Trim plans for caps that count only some files. No token budget is broken in any of these."""

import codex_cli_memories as codex
import openclaw_memories as openclaw
import pytest

from chances import plain_chances  # noqa: F401
from memories import RULE, section, tree, write

ROOMY = "--budget", 10**6
PLAIN = "Apples", "Pears", "Plums", "Figs"


def page(*titles):
    return "\n".join(section(title, 10) for title in titles) + RULE + "\n"


def trimmed(cli, *words):
    """The runtime's own limits afterwards, by name."""
    assert cli.json("approve", "--all", "--queue", "trim", *ROOMY, *words)["operation"]
    assert cli.proposals("trim", *ROOMY, *words) == []
    layers = [cli.layer(number, *words) for number in (1, 2)]
    assert [layer["cut_tokens"] for layer in layers] == [0, 0]
    return [x for layer in layers for x in layer["limits"] if x["unit"] != "tokens"]


def limit_openclaw(**limits):
    openclaw.configure(agents={"defaults": limits})


def test_only_the_file_that_is_over_its_cap_is_trimmed_and_no_further_than_needed(cli, project):
    openclaw.workspace(project, page("Quinces"), SOUL=page(*PLAIN), AGENTS=page("Limes", "Dates"))
    limit_openclaw(bootstrapMaxChars=1800)
    before = tree(project)
    steps = cli.proposals("trim", *ROOMY)
    assert {source for step in steps for source in step["sources"]} == {str(project / "SOUL.md")}
    assert all("/1,800 UTF-16 units" in step["reason"] for step in steps)
    trimmed(cli)
    soul = (project / "SOUL.md").read_text()
    assert 1100 < len(soul) <= 1800 and RULE in soul
    assert [path.name for path in before if tree(project)[path] != before[path]] == ["SOUL.md"]


def test_a_total_across_the_pad_and_the_identity_is_met_once(cli, project):
    openclaw.workspace(project, page("Quinces", "Limes", "Dates"), SOUL=page(*PLAIN))
    limit_openclaw(bootstrapTotalMaxChars=3000)
    total = next(limit for limit in trimmed(cli) if limit["limit"] == 3000)
    assert 2000 < total["used"] <= 3000


@pytest.mark.parametrize(
    "titles", [PLAIN, ("苹果园的东坡", "梨园的西坡", "李子园的南坡", "桃园的北坡")]
)
def test_a_shared_cap_in_bytes_is_met_whatever_the_script(cli, project, titles):
    files = {"AGENTS.override.md": page(*titles), "api/AGENTS.override.md": "- Use tabs.\n"}
    codex.repository(project, files)
    codex.configure("project_doc_max_bytes = 1700")
    (chain,) = (x for x in trimmed(cli, "-C", "api") if x["limit"] == 1700)
    assert 1000 < chain["used"] <= 1700
    assert cli.show(2, "-C", "api").rstrip().endswith("- Use tabs.")


def test_a_cap_that_only_rules_break_gets_no_plan_and_says_so(cli, project):
    openclaw.workspace(project)
    write(project / "SOUL.md", "".join(f"- Never flood field {n}.\n" for n in range(40)))
    limit_openclaw(bootstrapMaxChars=500)
    result = cli("review", "--queue", "trim", *ROOMY)
    assert "Nothing is waiting" in result.out and "/500 UTF-16 units" in result.err
