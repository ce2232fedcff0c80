import socket
import time

import pytest
import tiktoken

from sevenfold.tokens import vocabulary
from sevenfold.tokens.counter import CounterSource
from sevenfold.tokens.estimate import estimate

from memories import PAD, write

CHINESE = (
    "部署之前必须先运行全部测试，并且确认数据库迁移已经完成。"
    "日志保存在服务器的数据目录里，保留三十天。\n"
)


@pytest.fixture
def silent_proxy(monkeypatch):
    """A loopback proxy that accepts and never answers, so that no test reaches the network."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        for name in ("HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        server.settimeout(30)
        yield server


@pytest.mark.parametrize("name", ["o200k_base", "cl100k_base"])
def test_the_meter_is_tiktokens_count(cli, project, vocabularies, name):
    text = PAD + CHINESE + "<|endoftext|>\n"
    write(project / "MEMORY.md", text)
    status = cli.json("status", "--tokenizer", name)
    assert status["tokenizer"] == {"name": name, "exact": True}
    expected = len(tiktoken.get_encoding(name).encode_ordinary(text))
    assert status["agents"][0]["layers"][1]["prompt_tokens"] == expected


def test_without_a_vocabulary_every_figure_is_marked(cli, project):
    write(project / "MEMORY.md", PAD)
    assert cli.json("status")["tokenizer"] == {"name": "estimate", "exact": False}
    assert f"≈{estimate(PAD)}" in cli("status").out


def test_the_estimate_weighs_scripts(vocabularies):
    counter = CounterSource("o200k_base", vocabularies, may_download=False).current()
    for text in (PAD, CHINESE * 10):
        assert estimate(text) == pytest.approx(counter.count(text), rel=0.15)


def test_a_million_spaces_do_not_panic(vocabularies):
    counter = CounterSource("o200k_base", vocabularies, may_download=False).current()
    assert counter.count(" " * 1_100_000 + "a") > 1000


def test_a_damaged_vocabulary_gives_the_estimate(vocabularies, tmp_path, silent_proxy):
    for file in vocabularies.iterdir():
        write(tmp_path / "cache" / file.name, "damaged")
    assert not CounterSource("o200k_base", tmp_path / "cache", may_download=False).current().exact


def test_a_download_that_hangs_is_given_up_and_not_tried_on_each_run(
    tmp_path, silent_proxy, monkeypatch
):
    monkeypatch.setattr(vocabulary, "DOWNLOAD_SECONDS", 3)
    download = vocabulary.start_download("o200k_base", tmp_path)
    with silent_proxy.accept()[0] as connection:
        assert connection.recv(7) == b"CONNECT"
        assert download.wait(30) == 1
    assert vocabulary.start_download("o200k_base", tmp_path) is None


def test_counts_become_exact_when_the_download_ends(vocabularies, tmp_path, silent_proxy):
    source = CounterSource("o200k_base", tmp_path, may_download=True)
    with silent_proxy.accept()[0]:
        assert not source.current().exact
        for file in vocabularies.iterdir():
            write(tmp_path / file.name, file.read_bytes())
    deadline = time.monotonic() + 30
    while not source.current().exact and time.monotonic() < deadline:
        time.sleep(0.05)
    assert source.current().name == "o200k_base"
