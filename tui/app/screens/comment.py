"""Laid over a queue: a line for the agent that made the selected proposal."""

from ...model.history.submission import MOST_CHARACTERS
from ..keyboard.actions import key_of
from .prompt import Prompt


class CommentPrompt(Prompt):
    def __init__(self, agent: str, comment: str) -> None:
        doing = f"keep, then {key_of('approve')} or {key_of('reject')}"
        text = " ".join(comment.split())
        super().__init__(f"Comment for {agent}", text, doing=doing, most=MOST_CHARACTERS)
