"""What the first frame goes without, got ready behind it so that the first key is not slow."""

from importlib import import_module

from ...model.progress import paced

#: The likeliest to be needed first.
_MODULES = (
    "..screens.agents",
    "..screens.search",
    "..queues",
    "..screens.overlays.help",
    "..presenters.help",
    "..screens.overlays.palette",
    "..keyboard.commands",
    "..flows.errands",
    "..screens.timeline",
    "..screens.health",
    "..screens.growth",
    "..presenters.context",
    "rapidfuzz.fuzz",
)


def import_screens() -> None:
    for name in paced(_MODULES):
        import_module(name, __package__)
