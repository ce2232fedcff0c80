"""A remedy or a purge, as it is shown before it is applied."""

from collections.abc import Sequence

from ...curate.remedy import Remedy
from ...model.history.traces import Traces
from ...model.meters import signed
from ...model.visible import counted
from .proposals import change_rows
from .rows import Row, Tone, labelled


def remedy_rows(remedy: Remedy) -> list[Row]:
    state = remedy.state
    cost = signed(-remedy.tokens_saved, state.tokenizer.exact)
    rows = [labelled("Does", remedy.effect), labelled("Costs", f"{cost} tokens a turn")]
    rows += (labelled("Mind", caution, Tone.WARNING) for caution in state.cautions(remedy.change))
    if refusal := state.refusal(remedy.change):
        rows.append(labelled("Blocked", refusal, Tone.WARNING))
    return [*rows, *change_rows(remedy.change.edits, state)]


def purge_rows(found: Sequence[Traces]) -> list[Row]:
    """The first is a block, and any others are the secrets in it."""
    operations = counted(len({n for traces in found for n in traces.operations}), "operation")
    extent = f"These lines go from {operations}, in whichever project has them."
    secrets = " So does the secret in them, in any wording." * (len(found) > 1)
    return [
        Row(found[0].text),
        Row(),
        Row(f"{extent}{secrets} This can't be undone.", Tone.WARNING),
    ]
