"""Every way in which a model can fail: a clear message, no key in it, and nothing changed."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from drafters import KEY, PAD, SHORT, Handler, completion, configure, script, server, until

from sevenfold.drafting.source import Source
from sevenfold.model.drafting import DrafterSettings
from sevenfold.model.errors import RefusedError

import memories

__all__ = ["server"]
CONDENSE = "draft", "condense", "cider press", "--yes"


def error(message):
    return json.dumps({"error": {"message": message}})


def ask(prompt="Say it.", **table):
    source = Source(DrafterSettings.parse(table), os.environ, lambda _: True)
    return next(source.replies([prompt], threading.Event()))


def failure(**table):
    with pytest.raises(RefusedError) as raised:
        ask(**table)
    return raised.value.in_full


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (lambda h: h.send(error("Slow down"), 429, Retry_After=17), "rate limit|again in 17 s"),
        (lambda h: h.send(error(f"Bad key {KEY}"), 401), "not accept the key|$ORCHARD_KEY"),
        (lambda h: h.send('{"error": "no tiny"}', 404), "no such model|no tiny"),
        (lambda h: h.send(error("context exceeded"), 400), "rejected|context exceeded"),
        (lambda h: h.send("<html>", 503), "failed (HTTP 503)"),
        (lambda h: h.send(error("upstream broke")), "upstream broke"),
        (lambda h: h.send("", 307, Location=f"{h.server.url}/{KEY}"), "no redirect is followed"),
        (lambda h: h.send(completion("- The cid", "length")), "cut off"),
        (lambda h: h.send(completion("- The cid", "max_tokens")), "cut off"),
        (lambda h: h.send(completion("- The cid", "error")), "cut off"),
        (lambda h: h.send(completion(None, refusal="Not this.")), "refused|Not this."),
        (lambda h: h.send(completion("", "content_filter")), "refused"),
        (lambda h: h.send(completion(f"- Use {KEY}")), "repeats your key"),
        (lambda h: h.send("{", **{"Content-Length": 99}), "cut off"),
        (lambda h: None, "cut off"),
        (lambda h: h.wfile.write(f"{KEY}\r\n".encode()), "does not speak HTTP"),
        (lambda h: h.send("x" * 2**21), "limit of 1 MiB"),
        (lambda h: h.send("<html>"), "malformed"),
        (lambda h: h.send("[" * 100_000), "malformed"),
        (lambda h: h.send('{"choices": []}'), "malformed"),
        (lambda h: h.send(completion(7)), "malformed"),
    ],
)
def test_a_server_that_fails_is_asked_once_and_explained(server, answer, told):
    server.answer = answer
    said = failure(url=server.url, model="tiny", key_env="ORCHARD_KEY")
    assert [part for part in told.split("|") if part not in said] == []
    assert KEY not in said
    assert len(server.requests) == 1


def test_a_server_that_drips_times_out_and_is_hung_up_on(server):
    server.answer = Handler.drip
    assert "timed out" in failure(url=server.url, model="tiny", timeout=0.3)
    assert server.hung_up.wait(20)


def test_a_port_that_is_closed_or_silent():
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{own.getsockname()[1]}"
        assert "was refused" in failure(url=url, model="tiny")
        own.listen()
        assert "timed out" in failure(url=url, model="tiny", timeout=0.1)


def test_https_asks_the_proxy_for_a_tunnel_and_gives_it_no_key(server, monkeypatch):
    asked = []

    def refuse(handler):
        asked.append((handler.path, str(handler.headers)))
        handler.send("", 403)

    monkeypatch.setattr(Handler, "do_CONNECT", refuse, raising=False)
    monkeypatch.setenv("https_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    secure = server.url.replace("http", "https")
    assert "proxy" in failure(url=secure, model="tiny", key_env="ORCHARD_KEY")
    ((target, headers),) = asked
    assert target == f"127.0.0.1:{server.server_port}" and KEY not in headers


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_the_address_may_be_given_whole_and_the_reply_in_parts(server, ending):
    parts = [{"type": "thinking", "text": "Hm."}, {"type": "text", "text": "Done."}]
    server.answer = lambda handler: handler.send(completion(parts))
    assert ask(url=server.url + ending, model="tiny") == "Done."
    ((path, headers, _),) = server.requests
    assert path == "/v1/chat/completions" and "Authorization" not in headers


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("no-such-drafter", "was not found"),
        ("sh -c 'echo Not logged in >&2; exit 4'", "exit status 4. It says: “Not logged in”"),
        ("sh -c 'kill -9 $$'", "signal 9"),
        ("yes", "limit of 1 MiB"),
        (["printf", "\\377"], "UTF-8"),
    ],
)
def test_a_command_that_fails(command, told):
    assert told in failure(command=command)


def test_a_command_gets_no_shell_and_need_not_read_or_close_its_pipes():
    assert ask("x" * 300_000, command="echo $HOME; true") == "$HOME; true\n"
    assert ask("é" * 200_000, command="cat") == "é" * 200_000
    left = ask(command="sh -c 'sleep 60 & echo $!'").strip()
    until(lambda: not is_running(left))


def test_a_timeout_ends_the_commands_children_too(tmp_path):
    command = f"sh -c 'sleep 60 & echo $! > {tmp_path}/pid; wait'"
    assert "timed out" in failure(command=command, timeout=0.5)
    until(lambda: not is_running((tmp_path / "pid").read_text().strip()))


def test_terminating_sevenfold_ends_the_command(project, tmp_path):
    memories.plain(project, PAD)
    pid = tmp_path / "pid"
    configure(command=f"sh -c 'sleep 60 & echo $! > {pid}; wait'")
    with subprocess.Popen([sys.executable, "-m", "sevenfold", *CONDENSE]) as process:
        until(lambda: pid.exists() and pid.read_text())
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130
    until(lambda: not is_running(pid.read_text().strip()))


def test_a_failure_leaves_the_offline_proposals_and_the_files(project, cli, server):
    memories.plain(project, PAD)
    (offline,), files = cli.proposals("merge"), memories.tree(project)
    server.answer = lambda handler: handler.send(error(f"{KEY} is over quota"), 429)
    result = cli("draft", "merge", offline["id"], "--yes", "--json")
    assert result.status == 3 and "rate limit" in json.loads(result.out)["error"]
    assert KEY not in result.out + result.err
    assert (cli.proposals("merge"), memories.tree(project)) == ([offline], files)


def test_a_missing_key_is_named_and_nothing_is_sent(project, cli, server, monkeypatch):
    memories.plain(project, PAD)
    monkeypatch.delenv("ORCHARD_KEY")
    assert "ORCHARD_KEY, which is not set" in cli(*CONDENSE).err
    assert server.requests == []


def test_no_file_of_the_project_reaches_the_command(project, cli, monkeypatch, tmp_path):
    memories.plain(project, PAD)
    monkeypatch.setenv("PATH", f"{project}/bin:bin:{os.environ['PATH']}")
    monkeypatch.setattr("tempfile.tempdir", str(project))
    script(
        "import json, os;"
        f"json.dump([os.getcwd(), os.listdir(), os.environ['PATH']], open('{tmp_path}/seen', 'w'));"
        f"print({SHORT!r})"
    )
    assert cli(*CONDENSE).status == 0
    folder, files, path = json.loads((tmp_path / "seen").read_text())
    assert not Path(folder).is_relative_to(project) and not files and not os.path.exists(folder)
    assert {"bin", f"{project}/bin"}.isdisjoint(path.split(":"))
