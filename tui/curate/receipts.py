"""A receipt, from the memory before a change and the memory after it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..model.blocks import Block
from ..model.layers import Level
from ..model.receipt import Fate, Receipt, Statement
from ..model.snapshot import Snapshot
from ..model.statements import looks_like_rule, statements
from .state import MemoryState


@dataclass(frozen=True, slots=True)
class _Passage:
    text: str
    loaded: bool
    block_id: str = field(compare=False)


def receipt_for(
    before: MemoryState,
    after: MemoryState,
    fates: Mapping[str, Fate],
    relinks: Sequence[Callable[[str], str]],
    incoming: Iterable[Block] = (),
) -> Receipt:
    """`incoming` is text that is in no file yet, and is dropped unless the change writes it."""
    old, new = Counter(_passages(before.snapshot)), Counter(_passages(after.snapshot))
    arrived = list(new - old)
    leavers = [*(old - new), *(_Passage(block.text, False, block.id) for block in incoming)]
    now_loaded = _said(passage for passage in arrived if passage.loaded)
    now_stored = _said(passage for passage in arrived if not passage.loaded)
    texts = {passage.text for passage in new}
    # Index lines run statements together, so a hook is looked for inside the new ones.
    loaded_text = "\n".join(now_loaded)

    fated: dict[str, Statement] = {}
    leaving: dict[str, None] = {}
    for passage in leavers:
        given = fates.get(passage.block_id)
        is_repeat = given is Fate.KEPT or (given is None and passage in new)
        for statement in statements(passage.text):
            forms = {statement, *(relink(statement) for relink in relinks)}
            is_loaded = not forms.isdisjoint(now_loaded)
            if is_loaded or is_repeat or (given is None and passage.text in texts):
                fate = Fate.KEPT
            elif not forms.isdisjoint(now_stored):
                fate = Fate.MOVED
            else:
                fate = given or Fate.DROPPED
            fated[statement] = Statement(statement, fate)
            at_risk = passage.loaded and not (is_loaded or is_repeat) and looks_like_rule(statement)
            if at_risk and statement not in loaded_text:
                leaving[statement] = None
    return Receipt(before.meters, after.meters, tuple(fated.values()), tuple(leaving))


def _passages(snapshot: Snapshot) -> Iterator[_Passage]:
    for _, document in snapshot.documents():
        for block in document.blocks:
            if block.is_note:
                yield _Passage(block.text, document.loads(block), block.id)
    for entry in snapshot[Level.CODEX].entries:
        yield _Passage(entry.block.text, False, entry.block.id)
    if snapshot[Level.CODEX].text:
        for entry in snapshot[Level.CODEX].entries:
            yield _Passage(entry.hook, True, entry.block.id)


def _said(passages: Iterable[_Passage]) -> set[str]:
    return {statement for passage in passages for statement in statements(passage.text)}
