"""An app in the chosen theme, fitted to what its terminal can draw."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from rich.color import Color as RichColor
from rich.segment import Segment, Segments
from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter, Monochrome, NoColor
from textual.scrollbar import ScrollBar, ScrollBarRender
from textual.theme import Theme

from ..keyboard.actions import spell_arrows
from .choice import Look
from .glyphs import in_ascii
from .themes import DARK, LIGHT, SIXTEEN_DARK, SIXTEEN_LIGHT, variables_of


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(in_ascii(text), style, control) for text, style, control in segments]


class ThinBar(ScrollBarRender):
    """A scrollbar drawn as a line, which needs neither colour nor eighths of a cell."""

    @classmethod
    def render_bar(
        cls,
        size: int = 25,
        virtual_size: float = 50,
        window_size: float = 20,
        position: float = 0,
        thickness: int = 1,
        vertical: bool = True,
        back_color: RichColor = RichColor.default(),  # noqa: B008
        bar_color: RichColor = RichColor.default(),  # noqa: B008
    ) -> Segments:
        def cells(glyph: str, number: int, event: str, action: str) -> list[Segment]:
            style = Style(color=bar_color, bgcolor=back_color, meta={event: action})
            return [Segment(glyph * (thickness if vertical else 1), style)] * number

        start = length = 0
        if 0 < window_size < virtual_size:
            length = max(round(size * window_size / virtual_size), 1)
            start = round((size - length) * min(position / (virtual_size - window_size), 1))
        bar = [
            *cells(" ", start, "@mouse.down", "scroll_up"),
            *cells("┃" if vertical else "━", length, "@mouse.down", "grab"),
            *cells(" ", size - start - length, "@mouse.down", "scroll_down"),
        ]
        return Segments(bar if vertical else [*bar, Segment.line()] * thickness, vertical)


ScrollBar.renderer = ThinBar


class ThemedApp(App[None]):
    _is_dressed = False

    def __init__(self, look: Look, css_path: Sequence[Path] = ()) -> None:
        """`look` is complete: see `Look.over`."""
        super().__init__(css_path=[*css_path])
        self.no_color = bool(os.environ.get("NO_COLOR"))
        # Textual's own answer to NO_COLOR is shades of grey, which are colours too.
        self._filters = [f for f in self._filters if not isinstance(f, Monochrome | NoColor)]
        self._ascii = AsciiOnly(enabled=bool(look.ascii))
        spell_arrows(self._ascii.enabled)
        self._filters += [NoColor(enabled=self.no_color), self._ascii]
        colours = self.console.color_system if _is_in_a_terminal() else "truecolor"
        self._has_tints = not self.no_color and colours in ("truecolor", "256")
        self._has_256 = colours == "256"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self._unknown_theme = "" if look.theme in self.available_themes else look.theme
        # Assigning to `theme` would parse and apply every stylesheet a second time.
        self.set_reactive(App.theme, DARK.name if self._unknown_theme else str(look.theme))
        self._is_dressed = True
        self._refresh_truecolor_filter(self.ansi_theme)
        self.stylesheet.set_variables(self.get_css_variables())

    @property
    def current_theme(self) -> Theme:
        """Textual asks this for each widget that it styles or draws."""
        if not self._is_dressed:
            return DARK
        theme = self._registered_themes.get(self.theme) or super().current_theme
        if self._has_tints:
            return theme
        return SIXTEEN_DARK if theme.dark or self.no_color else SIXTEEN_LIGHT

    @property
    def is_ascii(self) -> bool:
        return self._ascii.enabled

    @property
    def theme_names(self) -> list[str]:
        """Ours first."""
        own = [DARK.name, LIGHT.name]
        return [*own, *sorted(self.available_themes.keys() - own)]

    def get_css_variables(self) -> dict[str, str]:
        if not self._is_dressed:
            return {}
        given = super().get_css_variables()
        own = variables_of(self.current_theme, given, has_256=self._has_256)
        self.theme_variables = given | own
        return self.theme_variables

    def on_mount(self) -> None:
        if self._unknown_theme:
            said = f"There is no theme {self._unknown_theme!a}. There are: "
            said += ", ".join(self.theme_names)
            self.notify(said, severity="warning", timeout=10, markup=False)

    def action_toggle_theme(self) -> None:
        self.theme = LIGHT.name if super().current_theme.dark else DARK.name

    def action_toggle_ascii(self) -> None:
        self._ascii.enabled = not self._ascii.enabled
        spell_arrows(self._ascii.enabled)
        self.refresh_css(animate=False)


def _is_in_a_terminal() -> bool:
    """A screenshot or a test has every colour, whatever TERM says."""
    return sys.__stdout__ is not None and sys.__stdout__.isatty()
