"""Counts from the index, from chunks and from the disk are tiktoken's own."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from sevenfold.tokens import chunks, merging, vocabulary
from sevenfold.tokens.counter import CounterSource
from sevenfold.tokens.estimate import hundredths
from sevenfold.tokens.index import Index

from memories import PAD, append, plain, section, write

#: What the split patterns tell apart, and every kind of blank.
AWKWARD = [
    *"\n\n\n\r /'sSſtaZǅʰ部署\u0301٣7.-—😀\ud83d\ude00\t\x0b\x1c\x85\xa0\u1680\u2028\u3000",
    *("\n\n", "\r\n", "'ll", "'RE", " the", "HTTP", "123456", "\U0001e030", "<|endoftext|>"),
]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=40).map("".join)
MANY = settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
O200K = "o200k_base"
LARGE = "".join(section(f"Plot {number}") for number in range(60))


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """One cache for all, since an index takes a while to build."""
    return str(tmp_path_factory.mktemp("kept") / "cache")


@cache
def real(name, folder):
    encoding = vocabulary.load(name, folder)
    return lambda text: len(encoding.encode_ordinary(text))


@cache
def ours(name, folder, kept):
    return CounterSource(name, folder, False, kept).current().count


@pytest.fixture
def counted(monkeypatch):
    """The texts that were really counted."""
    texts, count = [], merging.Merger.count
    monkeypatch.setattr(merging.Merger, "count", lambda *a: texts.append(a[1]) or count(*a))
    return texts


@pytest.mark.parametrize("name", vocabulary.INDEXED)
@MANY
@given(text=TEXTS)
@example(text="a.\n/b\n \nc\n\u3000\nd\n\x1c\n\ne's I'ſ\n\xa0\n")
def test_a_count_is_tiktokens_and_adds_up_over_chunks(vocabularies, kept, name, text):
    count = real(name, vocabularies)
    assert ours(name, vocabularies, kept)(text) == count(text)
    with pytest.MonkeyPatch.context() as patch:  # A cut at every place that may have one.
        patch.setattr(chunks, "WHOLE_BYTES", 0)
        patch.setattr(chunks, "_LINES_IN_A_CHUNK", 1)
        data = chunks.chunks(text.encode("utf-8", "surrogatepass"))
    parts = [part.decode("utf-8", "surrogatepass") for part in data]
    assert "".join(parts) == text
    assert sum(map(count, parts)) == count(text)
    assert sum(map(hundredths, parts)) == hundredths(text)


def test_one_line_of_long_words_is_handed_to_tiktoken_part_way(vocabularies, kept, monkeypatch):
    line, whole = " ".join(f"{'pear' * n}s" for n in range(40, 80)), real(O200K, vocabularies)
    monkeypatch.setattr(merging, "_WORTH_LOADING", 1000)
    monkeypatch.setattr(Index, "encoding", lambda _: vocabulary.load(O200K, vocabularies))
    handed, by_tiktoken = [], merging.by_tiktoken
    monkeypatch.setattr(merging, "by_tiktoken", lambda *a: handed.append(a[1]) or by_tiktoken(*a))
    assert CounterSource(O200K, vocabularies, False, kept).current().count(line) == whole(line)
    assert handed == [line]


def test_a_later_run_counts_only_the_chunk_that_was_edited(vocabularies, kept, counted):
    first, later = (CounterSource("o200k_base", vocabularies, False, kept, "a") for _ in "12")
    first.current().count(LARGE)
    first.keep()
    counted.clear()
    edited = LARGE.replace("Plot 30 row 5", "Plot 30, the wet one, row 5")
    assert later.current().count(edited) == real("o200k_base", vocabularies)(edited)
    assert 0 < sum(map(len, counted)) < len(LARGE) / 8


def test_damaged_counts_are_made_again_and_hold_no_text(vocabularies, kept):
    source = CounterSource("o200k_base", vocabularies, False, kept, "b")
    expected = source.current().count(PAD)
    source.keep()
    for path in Path(kept, "counts").iterdir():
        data = path.read_bytes()
        assert b"Orchard" not in data
        assert path.stat().st_mode & 0o077 == 0
        path.write_bytes(data[:-8] + b"\1" * 8)
    assert (
        CounterSource("o200k_base", vocabularies, False, kept, "b").current().count(PAD) == expected
    )


def test_a_first_frame_is_rough_until_the_counts_are_at_hand(project, vocabularies, open_workspace):
    pad = plain(project)
    workspace = open_workspace()
    state = workspace.states()[0]
    rough = workspace.at_a_glance(state)
    assert rough.cost.startswith("≈")
    assert state.meters[1].prompt_tokens == real("o200k_base", vocabularies)(pad.read_text())
    assert rough.meters[1].prompt_tokens == pytest.approx(state.meters[1].prompt_tokens, rel=0.4)
    workspace.close()
    append(pad, "- The well is dry.\n")
    state = (workspace := open_workspace()).states()[0]
    assert workspace.at_a_glance(state) is state


def test_the_meters_import_only_what_they_use(project, vocabularies, kept):
    ours("o200k_base", vocabularies, kept)("so that the index is there")
    write(project / "README.md", "# Orchard\n")
    plain(project)
    script = (
        "import sys; from sevenfold.cli.main import main; main(['status']); print(*sys.modules)"
    )
    environ = os.environ | {"SEVENFOLD_HOME": os.path.dirname(kept)}
    run = subprocess.run(
        [sys.executable, "-c", script], env=environ, capture_output=True, text=True
    )
    assert "Counted with o200k_base" in run.stdout
    loaded = set(run.stdout.splitlines()[-1].split())
    assert not loaded & {"tiktoken", "yaml", "numpy", "sqlite3", "watchfiles", "markdown_it"}
    unused = (".memory", ".curator", ".proposal", ".timeline", ".watcher", ".store.store")
    assert [name for name in loaded if name.endswith(unused)] == []
