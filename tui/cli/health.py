"""List what a D-ND memory's axioms find, each with its remedy."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    raise NotImplementedError
