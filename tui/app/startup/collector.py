"""The garbage collector's settings for each stage of the app's life."""

import gc

#: A collection of the young takes a millisecond or two. The full ones are left to `heap.Sweeper`.
_GC_THRESHOLDS = (1_500, 2, 2**30)


def tune_for_start() -> None:
    """Starting makes many objects and no garbage, so collecting would only be a delay."""
    gc.disable()


def tune_for_keys() -> None:
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)
    gc.enable()


def let_go_of_closed_screens(*_: object) -> None:
    """Textual caches a method by its instance, and with it every line that 1,024 widgets drew."""
    from textual._styles_cache import StylesCache

    StylesCache.get_inner_outer.cache_clear()


def spare_the_living() -> None:
    """Leave all that exists out of later collections, and of the one on Python's way out."""
    gc.freeze()
