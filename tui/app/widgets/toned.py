"""Drawing spans in the stylesheet's colours, with no markup in between."""

import re
from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.content import Content
from textual.dom import DOMNode
from textual.filter import ANSIToTruecolor, LineFilter
from textual.strip import Strip
from textual.widget import Widget

from ...model.visible import one_line
from ..keyboard.actions import Legend
from ..presenters.rows import Span, Tone

_LEGENDS_KEY = re.compile(r"(?:^|(?<= · ))\S+")
_TEXT_STYLES = ("bold", "dim", "italic", "underline", "reverse", "strike")
#: Each app's tones, and the theme's variables that they were worked out from.
_tones: WeakKeyDictionary[App[Any], tuple[object, dict[Tone, Style]]] = WeakKeyDictionary()


class Toned(Widget):
    """A tone is the stylesheet's rule `.tone--NAME`, which is the same for every widget."""

    auto_links = False
    _inks: dict[tuple[Tone | None, bool], Style] | None = None

    def paint(self, spans: Iterable[Span], width: int, *, is_cursor: bool = False) -> Strip:
        strip = Strip(self.segments(spans, is_cursor))
        return strip.adjust_cell_length(width, self.ink(None, is_cursor))

    def segments(self, spans: Iterable[Span], is_cursor: bool = False) -> list[Segment]:
        return [Segment(text, self.ink(tone, is_cursor)) for text, tone in spans if text]

    def ink(self, tone: Tone | None, is_cursor: bool = False) -> Style:
        """A tone on this widget's background, or on its cursor's. None is that background alone."""
        if self._inks is None:
            self._inks = {}
        if (ink := self._inks.get((tone, is_cursor))) is None:
            if tone is not None:
                ink = self.ink(None, is_cursor) + _style_of(tone, self.app)
                if is_cursor and tone in (Tone.ADDED, Tone.REMOVED):  # Their tint would hide it.
                    ink += self.ink(None, is_cursor).background_style
            else:
                ink = self.get_component_rich_style("row--cursor") if is_cursor else self.rich_style
            self._inks[tone, is_cursor] = ink
        return ink

    def entitle(self, title: str, subtitle: str = "") -> None:
        """Textual repaints the whole widget for a title, even if it is the same."""
        if self.render_str(title).plain != str(self._border_title or ""):
            self.border_title = title
        self.subtitle(subtitle)

    def subtitle(self, text: str) -> None:
        if self.render_str(text).plain != str(self._border_subtitle or ""):
            self.border_subtitle = text

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Tones are true colours already, and each filter copies every line."""
        return [each for each in super().get_line_filters() if type(each) is not ANSIToTruecolor]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._inks = None

    def render_str(self, text_content: str | Content) -> Content:
        return as_title(text_content)


def as_title(text: str | Content) -> Content:
    """For a frame. Textual would read a plain string as markup."""
    title = Content(one_line(str(text)))
    for key in _LEGENDS_KEY.finditer(title.plain) if isinstance(text, Legend) else ():
        title = title.stylize("$accent", *key.span())
    return title


def _style_of(tone: Tone, app: App[Any]) -> Style:
    """Textual would work out every tone again for each widget, at each change of focus."""
    variables, styles = _tones.get(app, (None, {}))
    if variables is not app.theme_variables:
        _tones[app] = app.theme_variables, (styles := {})
    if tone not in styles:
        node = DOMNode(classes=f"tone--{tone}")
        node._attach(app)
        app.stylesheet.apply(node)
        style = node.styles.partial_rich_style
        # A tone that has no text style of its own must not cancel the cursor's.
        own = {name: True for name in _TEXT_STYLES if getattr(style, name)}
        styles[tone] = Style(color=style.color, bgcolor=style.bgcolor, **own)  # type: ignore[arg-type]
    return styles[tone]
