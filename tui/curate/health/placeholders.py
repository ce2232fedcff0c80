"""A line under the gaps that is no gap: a hint in brackets, or word that there are none."""

import re

from ...model.blocks import Block, normalise
from ...model.patterns import lazy
from ...model.protocol import Part
from ...runtimes.draft import Draft
from .scene import Scene

_FOR_NOW = (
    r"(?:yet|so far|(?:for|right) now|currently|at (?:present|the moment|this time)"
    r"|ancora|finora|per ora|attualmente|(?:al|per il) momento)"
)
_NOTHING = lazy(
    rf"[\W_]*(?:(?:{_FOR_NOW},? )?(?:none|nothing|no (?:\w+ )?(?:gaps?|questions)|n/a"
    r"|nessuna?(?: lacuna| domanda)?|niente)"
    rf"(?:,? (?:open|known|recorded|identified|nota|aperta|{_FOR_NOW}))*"
    r"|(?:目前|当前)?(?:暂时?)?(?:无|没有)(?:已知)?(?:缺口|问题)?)[\W_]*",
    re.IGNORECASE,
)
_HINT = lazy(r"(?!\*\*)[(（_*][^\n?？]*[)）_*]\.?|\W*")
_LONGEST = 200


def is_placeholder(note: Block) -> bool:
    text = normalise(note.text)
    return len(text) < _LONGEST and bool(_NOTHING.fullmatch(text) or _HINT.fullmatch(text))


def open_gap(scene: Scene, draft: Draft, line: str) -> None:
    """Add a gap. A line that says there are none would then be untrue, so it goes."""
    path = scene.pad.path
    draft.add_under(path, Part.GAPS, line)
    outline = draft.outline(path)
    notes = (b for b in outline.contents[Part.GAPS] if b.is_note) if outline else ()
    untrue = (n for n in filter(is_placeholder, notes) if _NOTHING.fullmatch(normalise(n.text)))
    draft.replace({note: "" for note in untrue if not scene.decisions.is_pinned(note)})
