"""Queue a rewrite of a memory file for a person's approval."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    raise NotImplementedError
