"""Each layer over time, and histories of an older format."""

import os
import time
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from states import take_back_to_format

from sevenfold.model.context import calls_per_day
from sevenfold.model.history.growth import Growth, Sample, Series
from sevenfold.model.layers import Level
from sevenfold.model.times import DAY
from sevenfold.store.tables import samples

import memories
from driving import using
from memories import append, section


def pad_sizes(cli, *words):
    return [s["prompt_tokens"][1] for s in cli.json("growth", *words)["agents"][0]["samples"]]


@pytest.fixture
def grown(cli, project):
    """The pad's size at first sight, after two edits and after a trim."""
    pad, sizes = memories.plain(project), []
    for step in range(4):
        if step == 3:
            cli.json("approve", "--all", "--queue", "trim", "--budget", 300)
        elif step:
            append(pad, "\n" + section(f"Field {step}"))
        cli("log")
        sizes.append(cli.layer(1)["prompt_tokens"])
    return sizes


def test_every_operation_is_a_point(cli, grown):
    assert pad_sizes(cli) == [*grown, grown[-1]]
    assert grown[3] < grown[0] < grown[1] < grown[2]
    assert "█▁" in cli("growth").out


def test_another_tokenizer_recounts_the_past(cli, grown, vocabularies):
    recounted = pad_sizes(cli, "--tokenizer", "cl100k_base")
    assert recounted[-1] == cli.layer(1, "--tokenizer", "cl100k_base")["prompt_tokens"]
    assert recounted[:4] == pytest.approx(grown, rel=0.25)
    assert recounted[:4] != grown


def test_a_format_1_history_opens_whole_and_gains_its_past(cli, project, grown, monkeypatch):
    state, log = Path(os.environ["SEVENFOLD_HOME"]), cli.json("log")
    (state / "opened.jsonl").unlink()
    take_back_to_format(1)
    log["operations"][0]["via"] = None  # Format 1 did not record it.
    assert cli.agents("--all", "-C", project.parent) == ["memory"]
    assert cli.json("log") == log
    assert pad_sizes(cli) == [*grown, grown[-1]]
    cli.json("undo")
    assert cli.layer(1)["prompt_tokens"] == grown[2]


def test_an_edit_made_while_closed_is_charted_when_it_happened(cli, project, monkeypatch):
    pad, now = memories.plain(project), time.time()
    with monkeypatch.context() as long_ago:
        long_ago.setattr(time, "time", lambda: now - 20 * DAY)
        cli("log")
    append(pad, section("Figs"))
    memories.age(pad, 12)
    edit = cli.json("growth")["agents"][0]["samples"][1]
    assert datetime.fromisoformat(edit["time"]).timestamp() == pytest.approx(now - 12 * DAY, abs=60)
    assert cli.json("status", "--all")["agents"][0]["growth_tokens"] == 0


def test_old_points_are_thinned_and_the_first_stays(cli, project, monkeypatch):
    monkeypatch.setattr(samples, "MOST_SAMPLES", 8)
    pad = memories.plain(project)
    first = pad_sizes(cli)[0]
    for number in range(12):
        append(pad, f"- Crate {number} is full.\n")
        cli("log")
    sizes = pad_sizes(cli)
    assert (sizes[0], sizes) == (first, sorted(sizes))
    assert len(sizes) <= 9


def test_a_chart_keeps_a_short_peak_and_ends_in_the_present():
    series = Series(((100, 5), (151, 90), (152, 7), (199, 30), (200, 8)))
    assert series.peaks(60, 200, 7) == [None, None, 5, 5, 90, 30, 8]


@pytest.mark.parametrize(
    ("calls", "pace"),
    [({}, None), ({0: 10}, 10), ({0: 10, 1: 30}, 20), ({0: 7, 6: 7, 7: 99}, 2), ({30: 5}, 0)],
)
def test_the_pace_is_the_last_weeks(calls, pace):
    today = date(2026, 3, 10)
    assert calls_per_day({today - timedelta(n): c for n, c in calls.items()}, today) == pace


async def test_the_app_draws_sparklines_and_a_chart(project, open_workspace):
    pad = memories.plain(project)
    async with using(open_workspace()) as person:
        await person.press("o")
        await person.sees("Nothing to chart yet")
        append(pad, "\n" + section("Figs"))
        await person.sees("▁█")
        await person.sees("Pad, tokens sent · all")
        assert "now" in person.screen
        await person.press("down", "down", "r")
        await person.sees("Codex, tokens stored · 30 days")
        await person.press("q")
        assert person.screen.count("▁█") == 2


def test_a_growth_that_takes_over_from_another_tells_the_same():
    def sample(n):
        return Sample(n, (None if n % 3 else n, n // 2, *[0] * 5), (*[1] * 6, n % 4))

    older = Growth((*map(sample, range(9)), sample(50)))
    assert older.memory.last == 25
    for numbers in (range(12), range(9), range(0, 24, 2)):
        fresh, heir = (Growth(tuple(map(sample, numbers))) for _ in range(2))
        heir.succeed(older)
        assert heir.memory == fresh.memory
        for level in Level:
            assert heir.layer(level) == fresh.layer(level)
            assert heir.sparkline(level, 6) == fresh.layer(level).sparkline(6)
