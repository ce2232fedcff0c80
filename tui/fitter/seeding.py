"""Starting a D-ND memory."""

from dataclasses import replace
from functools import cached_property

from ..model import seed
from ..model.change import Edit
from ..places import Places
from ..runtimes import first_pad
from ..runtimes.disk import Disk
from ..runtimes.reading import Overlay, Reading
from ..store.writing import unrecorded


class Seeding:
    """A D-ND memory in the start folder, which need not exist yet."""

    def __init__(self, places: Places, language: str | None, tokenizer: str | None) -> None:
        self.pad = first_pad.place_in(places.start)
        self.places = replace(places, start=self.pad.parents[1])
        self.tokenizer = tokenizer
        self.exists = first_pad.is_there(self.pad)
        file = Reading(Disk()).file(self.pad)
        text = file.meant.text if file else ""
        self.language = language or seed.language_of(text)
        self.is_in_use = text not in ("", seed.first_memory(seed.language_of(text)))

    @cached_property
    def first_edit(self) -> Edit:
        index = first_pad.index_for(self.pad, Reading(Disk()))
        return Edit(self.pad, None, seed.first_memory(self.language, index).encode())

    def create(self) -> bool:
        """False if there is one, though it came only just now."""
        is_new = not self.exists and unrecorded.create(self.pad, self.first_edit.after or b"")
        self.exists = first_pad.is_there(self.pad)
        return is_new

    def reading(self) -> Reading:
        """The disk as it is once the memory exists."""
        overlay = Overlay(reading := Reading(Disk()))
        if not self.exists:
            overlay.write(self.pad, self.first_edit.after)
        return reading if self.exists else overlay
