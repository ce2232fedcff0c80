"""A remedy, as it is shown before it is applied."""

from ...curate.remedy import Remedy
from ...model.meters import signed
from .proposals import change_rows
from .rows import Row, Tone, labelled


def remedy_rows(remedy: Remedy) -> list[Row]:
    state = remedy.state
    cost = signed(-remedy.tokens_saved, state.tokenizer.exact)
    rows = [labelled("Does", remedy.effect), labelled("Costs", f"{cost} tokens a turn")]
    if refusal := state.refusal(remedy.change):
        rows.append(labelled("Blocked", refusal, Tone.WARNING))
    return [*rows, *change_rows(remedy.change.edits, state)]
