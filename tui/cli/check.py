"""Fail on cut text, a broken budget or cap, an unloadable entry or a secret."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    raise NotImplementedError
