"""The optional sentence model, which sharpens the P6 suggestions."""

import os
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ..model.errors import UsageError

if TYPE_CHECKING:
    from .words.lexicon import Array

#: The weights that go with it were trained on this model's vectors, and fit no other's.
NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PROBE = "Keep the rule loaded."
_LONGEST, _REMEMBERED = 1000, 20_000


class SentenceModel:
    """`source` is its name on the model hub, or a folder. It is loaded when first used."""

    def __init__(self, source: str, *, offline: bool = False) -> None:
        if find_spec("sentence_transformers") is None:
            raise UsageError(
                "The setting `model` needs an extra that is not installed.",
                "Install sevenfold[model], or remove the setting.",
            )
        self.source, self._offline = source, offline
        self._encoder: Any = None
        self._known: dict[str, Array] = {}
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> list["Array"]:
        """A vector of length 1 for each."""
        texts = [text[:_LONGEST] for text in texts]
        with self._lock:
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
                self._known.update(zip(new, self._encode(new), strict=True))
            return [self._known[text] for text in texts]

    def _encode(self, texts: list[str]) -> Any:
        if self._encoder is None:
            self._encoder = self._load()
        return self._encoder.encode(texts, normalize_embeddings=True, show_progress_bar=False)

    def _load(self) -> Any:
        from .words.lexicon import trained

        # Progress bars would be drawn over the app.
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
        from sentence_transformers import SentenceTransformer

        try:
            encoder = SentenceTransformer(
                os.path.expanduser(self.source), device="cpu", local_files_only=self._offline
            )
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise UsageError(f"The model {self.source} can't be loaded: {cause}") from error
        found = encoder.encode(PROBE, normalize_embeddings=True, show_progress_bar=False)
        expected = trained("words")["probe"]
        if found.shape != expected.shape or found @ expected < 0.98:
            raise UsageError(f"{self.source} is another model than {NAME}.", "Only that one fits.")
        return encoder


_chosen: SentenceModel | None = None


def choose(source: str, *, offline: bool = False) -> None:
    """With "", none. It holds for the whole process, as a setting of the user's own does."""
    global _chosen
    if source != (_chosen.source if _chosen else ""):
        _chosen = SentenceModel(source, offline=offline) if source else None


def chosen() -> SentenceModel | None:
    return _chosen


def variant(name: str) -> str:
    """The file of trained weights that goes with the choice."""
    return f"{name}-with-model" if _chosen else name
