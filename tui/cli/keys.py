"""Print every key of the app, with your own bindings."""

from argparse import ArgumentParser, Namespace
from itertools import groupby

from ..keys.reference import Line, page, reference
from ..places import Places
from ..settings import FILE_NAME, load_settings
from .options import add_json
from .output import emit, emit_json, warn


def configure(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument(
        "--markdown", action="store_true", help="print the manual's page, with the default keys"
    )


def run(options: Namespace) -> int:
    if options.markdown and not options.json:
        emit(page())
        return 0
    places = Places.at(options.folder)
    settings = load_settings(places)
    warn(settings.unheeded_keys)
    lines = list(reference(settings.keys))
    if options.json:
        emit_json({"actions": [line._asdict() for line in lines]})
        return 0
    keys_width = max(len(" ".join(line.keys)) for line in lines)
    name_width = max(len(line.name) for line in lines)
    for scope, own in groupby(lines, lambda line: line.scope):
        emit(scope)
        for line in own:
            keys = " ".join(line.keys) or "none"
            emit(f"  {keys:{keys_width}}  {line.name:{name_width}}  {_meaning(line)}")
        emit()
    emit(f'To change one, write name = "key" under [keys] in {places.config / FILE_NAME}.')
    return 0


def _meaning(line: Line) -> str:
    was = f" (default: {' '.join(line.default_keys) or 'none'})"
    return line.description + was * (line.keys != line.default_keys)
