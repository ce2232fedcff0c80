"""Print the text that a layer would send at the next load."""

import sys
from argparse import ArgumentParser, Namespace

from ..model.errors import UsageError
from .options import add_json, add_layer, open_workspace
from .output import emit, emit_json, emit_unmasked


def configure(parser: ArgumentParser) -> None:
    add_layer(parser)
    parser.add_argument(
        "--as-sent", action="store_true", help="with the runtime's own prefixes and warnings"
    )
    parser.add_argument(
        "--loaded", action="store_true", help="what the running agent sends now instead, as sent"
    )
    parser.add_argument(
        "--reveal", action="store_true", help="don't mask likely secrets on a terminal"
    )
    add_json(parser)


def run(options: Namespace) -> int:
    state = open_workspace(options).states(options.agent)[0]
    layer, meter = state.snapshot[options.layer], state.meters[options.layer]
    pieces = layer.held if options.loaded else layer.sent if options.as_sent else (layer.text,)
    if pieces is None:
        why = "keeps no record of this layer" if state.snapshot.alive else "is not known to run"
        raise UsageError(f"{state.agent.name} {why}, so there is no loaded text to show.")
    text = "\n\n".join(filter(None, pieces))
    if options.json:
        tokens = meter.paid_tokens if options.loaded else meter.prompt_tokens
        emit_json(
            {
                "agent": state.agent.name,
                "layer": layer.level,
                "prompt_tokens": tokens,
                "text": text,
            },
            unmasked=True,
        )
    elif text:
        # A script relies on getting what is sent.
        is_masked = sys.stdout.isatty() and not options.reveal
        (emit if is_masked else emit_unmasked)(text.removesuffix("\n"))
    return 0
