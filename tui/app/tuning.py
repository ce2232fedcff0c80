"""The interpreter's settings for each stage of the app's life. It imports nothing of Textual's."""

import gc
import sys

#: A collection of the young takes a millisecond or two, and a full one is rare.
_GC_THRESHOLDS = (10_000, 5, 10)
#: A busy thread lets the screen's have its turn after this long. Python's own 5 ms would be paid
#: at each of the dozen system calls between a key and its frame.
_SWITCH_SECONDS = 0.0005


def tune_for_start() -> None:
    """Starting makes many objects and no garbage, so collecting would only delay the first frame."""
    gc.disable()


def tune_for_keys() -> None:
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)
    gc.enable()
    sys.setswitchinterval(_SWITCH_SECONDS)


def tune_for_exit() -> None:
    """Or Python walks through every object on its way out."""
    gc.freeze()
