"""Tell an agent of approved edits and a broken budget; install or remove the hook."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    raise NotImplementedError
