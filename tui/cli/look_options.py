"""The flags that say how the app looks."""

from argparse import ArgumentParser, BooleanOptionalAction


def add_look(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--theme", metavar="NAME", help="dark (the default), light, or any of Textual's themes"
    )
    parser.add_argument(
        "--ascii", action=BooleanOptionalAction, help="draw meters, frames and symbols in ASCII"
    )
