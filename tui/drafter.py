"""Drafts by the person's own model."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .workspace import Workspace


class Drafter:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
