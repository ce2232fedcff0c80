"""Print the memory text that a layer would send at the next load."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ..model.layers import Level
from .options import add_json, open_workspace
from .output import emit, emit_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--layer", metavar="N", type=_level, required=True, help="0 to 6, or a name"
    )
    parser.add_argument(
        "--as-sent", action="store_true", help="with the runtime's own prefixes and warnings"
    )
    add_json(parser)


def run(options: Namespace) -> int:
    state = open_workspace(options).states(options.agent)[0]
    layer = state.snapshot[options.layer]
    text = "\n\n".join(filter(None, layer.sent)) if options.as_sent else layer.text
    if options.json:
        tokens = state.meters[layer.level].prompt_tokens
        emit_json(
            {"agent": state.agent.name, "layer": layer.level, "prompt_tokens": tokens, "text": text}
        )
    elif text:
        emit(text.removesuffix("\n"))
    return 0


def _level(text: str) -> Level:
    for level in Level:
        if text.lower() in (str(level.value), level.title.lower()):
            return level
    raise ArgumentTypeError(f"{text!r} is no layer; use 0 to 6, or a name such as pad")
