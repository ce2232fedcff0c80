"""Logs that only grow are read once."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevenfold.runtimes import logs
from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.reading import Reading

from memories import append, log, write


class Numbers(logs.Digest):
    marks, landmarks = (b'"n"',), (b"rare",)
    parsed = 0

    def __init__(self):
        self.numbers = []

    def add(self, record):
        Numbers.parsed += 1
        self.numbers.append(record["n"])

    def result(self):
        return tuple(self.numbers)


@pytest.fixture
def follow():
    disk, Numbers.parsed = Disk(), 0
    return lambda path: Reading(disk).follow(path, Numbers)


def test_only_new_lines_are_parsed(project, follow):
    path = log(project / "log", *({"n": n} for n in range(100)), {"other": 1})
    first = follow(path)
    log(path, {"n": 100})
    assert follow(path) == follow(path) == (*first, 100)
    assert len(first) == 100
    assert Numbers.parsed == 101


def test_a_line_is_taken_once_it_is_whole(project, follow):
    path = write(project / "log", '\ufeff{"n": 1}\r\n"n" broken\n{"n": 2')
    assert follow(path) == (1,)
    append(path, "3}")
    assert follow(path) == (1, 23)
    append(path, '\n{"n": 4}\n')
    assert follow(path) == (1, 23, 4)


@pytest.mark.parametrize("numbers", [(7,), (7, 8), (7, 8, 9), ()])
def test_a_rewritten_log_is_read_afresh(project, follow, numbers):
    path = log(project / "log", {"n": 1}, {"n": 2})
    follow(path)
    path.unlink()
    assert follow(log(path, *({"n": n} for n in numbers))) == numbers


def test_far_from_the_end_only_landmarks_are_parsed(project, follow, monkeypatch):
    monkeypatch.setattr(logs, "RECENT_BYTES", 100)
    monkeypatch.setattr(logs, "_CHUNK_BYTES", 20)
    numbers = follow(log(project / "log", {"n": "rare"}, *({"n": n} for n in range(100))))
    assert numbers[0] == "rare"
    assert numbers[-10:] == tuple(range(90, 100))
    assert len(numbers) < 20


def test_a_pipe_is_a_problem_and_not_a_wait(project):
    os.mkfifo(project / "log")
    reading = Reading(Disk())
    assert reading.follow(project / "log", Numbers) == ()
    assert "not a regular file" in reading.problems[0].message


@given(st.lists(st.text(max_size=9), max_size=8), st.lists(st.integers(0, 200), max_size=6))
def test_the_result_does_not_depend_on_where_the_writes_broke(tmp_path_factory, values, breaks):
    data = "".join(json.dumps({"n": v}, ensure_ascii=False) + "\n" for v in values).encode()
    path, disk = tmp_path_factory.mktemp("log") / "log", Disk()
    for end in (*sorted(breaks), len(data)):
        result = Reading(disk).follow(write(path, data[:end]), Numbers)
    assert result == tuple(values)
