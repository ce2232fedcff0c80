"""Show what became of each statement of one file in another."""

import stat
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..language.fates.compare import Traced, trace
from ..model.errors import UsageError
from ..model.masking.secrets import remember_secrets
from ..model.meters import figure
from ..model.receipt import Fate, fate_tally
from ..model.text.encodings import decode, is_utf8_text
from ..model.visible import counted, excerpt, one_line
from ..places import Places
from ..settings import load_settings
from ..tokens.counter import CounterSource
from .options import add_json
from .output import emit, emit_json, warn
from .progress_line import with_progress

LARGEST_FILE = 1_000_000
_LOSSES = (Fate.CHANGED, Fate.DROPPED)
_LONGEST_SHOWN = 400


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("before", metavar="BEFORE", type=Path, help="the old text")
    parser.add_argument("after", metavar="AFTER", type=Path, help="the new text")
    parser.add_argument(
        "--full", action="store_true", help="also list the statements that were kept or reworded"
    )
    add_json(parser)


@with_progress
def run(options: Namespace) -> int:
    places = Places.at(options.folder)
    texts = [_read(options.folder / path) for path in (options.before, options.after)]
    wanted = options.tokenizer or load_settings(places).tokenizer
    counters = CounterSource(wanted, places.vocabularies, not places.offline, places.cache)
    traces = trace(*texts)
    tokenizer = counters.current()
    before, after = map(tokenizer.count, texts)
    if options.json:
        emit_json(
            {
                "tokenizer": {"name": tokenizer.name, "exact": tokenizer.exact},
                "tokens_before": before,
                "tokens_after": after,
                "tokens_saved": before - after,
                "losses": sum(traced.statement.fate in _LOSSES for traced in traces),
                "statements": [_as_json(traced) for traced in traces],
            }
        )
        return 0
    change = f" ({(after - before) / before:+.0%})" if before and before != after else ""
    emit(f"{figure(before, tokenizer.exact)} → {figure(after, tokenizer.exact)} tokens{change}")
    tally = fate_tally(traced.statement for traced in traces)
    emit(counted(len(traces), "statement") + (tally and f": {tally}"))
    _list(traces, options.full)
    return 0


def _read(path: Path) -> str:
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise UsageError(f"{path} is a folder.", "Name a text file.")
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UsageError(f"{path} can't be read: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise UsageError(
            f"{path} is over the limit of {LARGEST_FILE:,} bytes.", "Compare it a part at a time."
        )
    if is_utf8_text(data):
        text = data.decode("utf-8-sig")
    else:
        decoded = decode(data)
        if not decoded.can_convert:
            raise UsageError(f"{path} can't be compared: {decoded}.", "Name a text file.")
        if decoded.is_guess or decoded.loss:
            warn(f"{path}: {decoded}.")
        text = decoded.text
    # A reason may quote a secret without the words around it that show it to be one.
    remember_secrets(text)
    return text


def _as_json(traced: Traced) -> dict[str, object]:
    statement = traced.statement
    return {
        "text": statement.text,
        "fate": statement.fate,
        "becomes": statement.becomes or None,
        "why": statement.why or None,
        "rule": statement.is_rule,
        "line": traced.old.line,
        "last_line": traced.old.last_line,
        "new_line": traced.new.line if traced.new else None,
    }


def _list(traces: list[Traced], in_full: bool) -> None:
    lost = [traced for traced in traces if traced.statement.fate in _LOSSES]
    groups = {
        "Rules lost": [traced for traced in lost if traced.statement.is_rule],
        "Other statements lost": [traced for traced in lost if not traced.statement.is_rule],
    }
    for fate in (Fate.REWORDED, Fate.KEPT) if in_full else ():
        groups[fate.capitalize()] = [traced for traced in traces if traced.statement.fate is fate]
    if not lost:
        emit("No loss was found.")
    for title, group in groups.items():
        if group:
            emit(f"\n{title} ({len(group):,})")
        for traced in group:
            statement = traced.statement
            why = statement.why and f": {one_line(statement.why)}"
            emit(f"  line {traced.old.line}, {statement.fate}{why}")
            is_kept = statement.becomes == statement.text
            emit(f"    {' ' if is_kept else '-'} {excerpt(statement.text, _LONGEST_SHOWN)}")
            if statement.becomes and not is_kept:
                emit(f"    + {excerpt(statement.becomes, _LONGEST_SHOWN)}")
    if not in_full and any(traced.statement.fate is Fate.REWORDED for traced in traces):
        emit("\nA rewording can hide a loss. --full lists each beside its new form.")
