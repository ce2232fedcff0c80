"""Making a memory file UTF-8, which is the only edit that one in another encoding gets."""

from pathlib import Path

from ..model.change import Change, Edit
from ..model.errors import RefusedError, StaleError, UsageError
from ..model.text.encodings import Decoded, decode, decode_as, is_utf8_text
from .remedy import Remedy
from .state import MemoryState

_NAME_IT = "If you know its encoding, give it to `sevenfold convert` with --from."


def conversion(state: MemoryState, path: Path, encoding: str | None = None) -> Remedy:
    """Without `encoding`, the one that the file seems to be in. Line ends stay as they are."""

    def make(now: MemoryState) -> Change:
        text = _decoded(now, path, encoding).text
        return Change((Edit(path, now.snapshot.files[path], text.encode()),))

    decoded = _decoded(state, path, encoding)
    check = "That is a guess, so check that the text reads well." * decoded.is_guess
    keeps = decoded.loss or "Every character is kept."
    effect = f"Rewrites {state.label(path)} as UTF-8, from {decoded.name}. {check or keeps}"
    return Remedy(state, "convert", f"{path.name} from {decoded.name}", effect, make)


def _decoded(state: MemoryState, path: Path, encoding: str | None) -> Decoded:
    data = state.snapshot.files.get(path)
    if data is None or is_utf8_text(data):
        raise StaleError(f"{path} is UTF-8 already, or is no longer in this memory.")
    try:
        decoded = decode_as(data, encoding) if encoding else decode(data)
    except (LookupError, ValueError) as error:
        hint = "Use one of Python's names, such as utf-16, gbk, big5, shift_jis or latin-1."
        raise UsageError(f"No text encoding is called {encoding!r}.", hint) from error
    if decoded is None:
        raise RefusedError(f"{path} can't be read as {encoding} without loss, so it is left alone.")
    if not decoded.can_convert:
        raise RefusedError(f"{path} is left alone: {decoded}.", _NAME_IT)
    return decoded
