"""The order in which the demo's agents write, act by act."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import partial
from pathlib import Path

from . import plot, story
from .kernel import write
from .network import Network

LEAD = "lead"
_CURRENT_WORK = "## 当前工作\n"


class Act(IntEnum):
    NOTES = auto()
    DIARY = auto()
    LESSONS = auto()
    TIDYING = auto()
    ROUTINE = auto()
    """It never ends."""


@dataclass(frozen=True)
class Cue:
    act: Act
    agent: str
    write: Callable[[], Path]
    """Returns the file that it wrote."""


def cues(network: Network) -> Iterator[Cue]:
    for agent, note in story.NOTES:
        yield Cue(Act.NOTES, agent, partial(network.note, agent, note))
    for note in plot.TRANSLATOR_NOTES:
        noting = partial(network.note, plot.TRANSLATOR, note, _CURRENT_WORK)
        yield Cue(Act.NOTES, plot.TRANSLATOR, noting)
    for section in plot.DIARY:
        unwrapped = section.replace("\n  ", " ")
        yield Cue(Act.DIARY, LEAD, partial(network.append, LEAD, unwrapped))
    for lesson in plot.LESSONS:
        yield Cue(Act.LESSONS, LEAD, partial(network.learn, *lesson))
    yield Cue(Act.TIDYING, LEAD, partial(_tidy, network))
    for batch, station in enumerate(itertools.cycle(story.STATIONS), 1):
        note = f"Imported batch {batch} from the {station} today."
        yield Cue(Act.ROUTINE, LEAD, partial(network.note, LEAD, note))


def _tidy(network: Network) -> Path:
    """The person may have changed the pad by now, so this works on whatever it holds."""
    pad = network.layout(LEAD).pad
    text = pad.read_text("utf-8").replace(f"- {plot.DROPPED_RULE}\n", "")
    for wordy, short in plot.TIDYINGS:
        text = text.replace(wordy, short)
    write(pad, text)
    network.kernels[LEAD].say("assistant", "I tidied my pad. Nothing important was removed.")
    return pad
