"""Asking the person for the few words that a remedy lacks."""

from ....curate.health.checkup import LONGEST_WORDS
from .prompt import Prompt


class WordsPrompt(Prompt):
    def __init__(self, question: str, about: str, words: str) -> None:
        super().__init__(question, words, about, "see the diff", LONGEST_WORDS)
