"""Save a passage of the conversation, by queueing it as a note."""

from argparse import ArgumentParser, Namespace

from ..model.errors import UsageError
from ..model.layers import Level
from ..model.passages import paragraphs_with
from ..model.visible import excerpt
from .options import add_json, open_workspace
from .output import emit, emit_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="+", metavar="WORD", help="the newest paragraph with this phrase is taken"
    )
    add_json(parser)


def run(options: Namespace) -> int:
    workspace, phrase = open_workspace(options), " ".join(options.words)
    state = workspace.states(options.agent)[0]
    text = next(paragraphs_with(state.snapshot[Level.CONVERSATION], phrase), None)
    if text is None:
        raise UsageError(
            f"No paragraph of {state.agent.name}'s conversation holds “{phrase}”.",
            "`sevenfold list --layer 0` lists its turns.",
        )
    passage = workspace.capture(state.agent.key, text)
    proposal = workspace.curator(state.agent.key).classify(passage)
    if options.json:
        emit_json({"id": proposal.id, "text": passage.text, "verdict": proposal.idea.verdict})
    else:
        emit(f"In the P6 queue as {proposal.id}: {excerpt(passage.text)}")
    return 0
