"""A remedy or a purge, as it is shown before it is applied."""

from collections.abc import Sequence

from ....curate.remedy import Remedy
from ....model.history.traces import Traces
from ....model.meters import signed
from ....model.visible import counted
from ...keyboard.actions import key_of
from ..joined import joined
from ..rows import Row, Tone, labelled
from .diffs import change_rows
from .proposals import doing_row


def remedy_rows(remedy: Remedy) -> Sequence[Row]:
    state = remedy.state
    cost = signed(-remedy.tokens_saved, state.tokenizer.exact)
    rows = [doing_row(key_of("yes"), remedy.effect), labelled("Costs", f"{cost} tokens a turn")]
    rows += (labelled("Caution", each, Tone.WARNING) for each in state.cautions(remedy.change))
    if refusal := state.refusal(remedy.change):
        rows.append(labelled("Blocked", refusal, Tone.WARNING))
    return joined(rows, change_rows(remedy.change.edits, state))


def purge_rows(found: Sequence[Traces]) -> list[Row]:
    """The first is a block, and any others are the secrets in it."""
    operations = counted(len({n for traces in found for n in traces.operations}), "operation")
    extent = f"These lines go from {operations}, in whichever project has them."
    secrets = " So does the secret in them, in any wording." * (len(found) > 1)
    return [
        Row(found[0].text, is_verbatim=True),
        Row(),
        Row(f"{extent}{secrets} This can't be undone.", Tone.WARNING),
    ]
