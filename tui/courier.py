"""What is told to a running agent, when the person asks for it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .workspace import Workspace


class Courier:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
