"""Open the app on a scratch network whose scripted agents keep writing."""

from argparse import ArgumentParser, Namespace

from ..places import Places
from ..workspace import Workspace
from .terminal import run_app


def configure(parser: ArgumentParser) -> None:
    """The demo has no options of its own."""


def run(options: Namespace) -> int:
    from ..demo.stage import staged

    with staged(Places.at(options.folder).vocabularies) as stage:
        workspace = Workspace(stage.places, tokenizer=options.tokenizer)
        workspace.record()
        stage.start()
        return run_app(workspace, options.agent)
