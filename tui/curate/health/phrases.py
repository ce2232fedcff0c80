"""The few words that a remedy writes into a memory, in the memory's language."""

from ...model.blocks import BULLET
from ...model.quick import dataclass


@dataclass(frozen=True)
class Phrases:
    rejected: str
    what_was_rejected: str
    missing: str
    notes: str
    stop: str


PHRASES = {
    "en": Phrases(
        rejected="Rejected: {}",
        what_was_rejected="Which alternative was rejected for “{}”?",
        missing="The topic “{}” has no file",
        notes="Notes",
        stop=".",
    ),
    "it": Phrases(
        rejected="Scartato: {}",
        what_was_rejected="Quale alternativa è stata scartata per “{}”?",
        missing="L'argomento “{}” non ha un file",
        notes="Appunti",
        stop=".",
    ),
    "zh": Phrases(
        rejected="放弃的方案：{}",
        what_was_rejected="“{}”放弃了哪个方案？",
        missing="主题“{}”没有对应文件",
        notes="笔记",
        stop="。",
    ),
}
_ENDS = tuple(".!?。！？")


def as_sentence(text: str, say: Phrases) -> str:
    return text if text.rstrip('*_”")） ').endswith(_ENDS) else text + say.stop


def followed_by(text: str, more: str, say: Phrases) -> str:
    """A note with one more sentence. After a child, a row or a fence, that needs its own line."""
    last = text.rpartition("\n")[2]
    has_children = "\n" in text and BULLET.match(last)
    if has_children or last.lstrip().startswith(("|", "```", "~~~")):
        bullet = BULLET.match(text)
        return f"{text}\n{' ' * len(bullet[0])}- {more}" if bullet else f"{text}\n\n{more}"
    text = as_sentence(text.rstrip(), say)
    return text + " " * (not text.endswith(tuple("。！？"))) + more
