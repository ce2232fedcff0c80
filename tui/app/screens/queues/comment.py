"""Laid over a queue: a line for the agent that made the selected proposal."""

from ....model.history.submission import MOST_CHARACTERS
from ...keyboard.actions import key_of
from ..overlays.prompt import Prompt


class CommentPrompt(Prompt):
    def __init__(self, agent: str, comment: str) -> None:
        decision = f"{key_of('approve')} or {key_of('reject')}"
        about = f"It goes to the agent with your decision, once you press {decision}."
        text = " ".join(comment.split())
        super().__init__(f"Comment for {agent}", text, about, most=MOST_CHARACTERS)
