"""The themes, and the variables that the stylesheets take from whichever one is in use."""

from collections.abc import Collection, Mapping
from functools import lru_cache

from rich.color import ColorSystem
from textual.color import BLACK, WHITE, Color
from textual.theme import Theme

#: WCAG's least contrast for text.
READABLE = 4.5
_INKS = ("foreground", "primary", "secondary", "accent", "success", "warning", "error")

DARK = Theme(
    name="dark",
    primary="#82aaff",
    secondary="#5fc9d6",
    accent="#c7a4ff",
    foreground="#dbe0ec",
    background="#14161d",
    surface="#1c1f29",
    panel="#272b38",
    success="#93d67f",
    warning="#edbd66",
    error="#ff8a9e",
)
LIGHT = Theme(
    name="light",
    dark=False,
    primary="#1d52c0",
    secondary="#08636e",
    accent="#7434c4",
    foreground="#1f2433",
    background="#fcfbf8",
    surface="#f0eee8",
    panel="#e4e2db",
    success="#17652a",
    warning="#874d00",
    error="#b01a3a",
)


def _sixteen(name: str, ink: str, ground: str, bright: str) -> Theme:
    """In the terminal's own colours, which no rounding can run together."""
    return Theme(
        name=name,
        ansi=True,
        dark=bool(bright),
        primary="ansi_cyan" if bright else "ansi_blue",
        secondary="ansi_cyan" if bright else "ansi_blue",
        accent=f"ansi_{bright}magenta",
        success="ansi_green",
        warning="ansi_yellow" if bright else "ansi_magenta",
        error=f"ansi_{bright}red",
        foreground=ink,
        background=ground,
        surface=ground,
        panel=ground,
        boost=ground,
        variables={"ansi-background": ground, "ansi-foreground": ink},
    )


SIXTEEN_DARK = _sixteen("dark", "ansi_default", "ansi_default", "bright_")
SIXTEEN_LIGHT = _sixteen("light", "ansi_black", "ansi_bright_white", "")


def contrast(one: Color, other: Color) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def variables_of(
    theme: Theme, given: Mapping[str, str], *, has_256: bool = False
) -> dict[str, str]:
    """`given` are Textual's own for the theme. Any that would be hard to read is replaced.

    `has_256` says that the terminal rounds each colour to one of 256.
    """
    return _by_shape(given) if theme.ansi else _by_colour(given, theme.dark, has_256)


def rounded(colour: Color) -> Color:
    """As a terminal with 256 colours is sent it."""
    return Color(*colour.rich_color.downgrade(ColorSystem.EIGHT_BIT).get_truecolor())


def _grounds(given: Mapping[str, str], is_dark: bool) -> dict[str, Color]:
    ground = Color.parse(given["background"])
    inks = {name: ground + Color.parse(given[name]) for name in _INKS}
    # Some themes' panels are of a middle tone, on which nothing can be read.
    surface, panel = (
        _readable(Color.parse(given[name]), [WHITE if is_dark else BLACK], ground, least=9)
        for name in ("surface", "panel")
    )
    # The inks of a light theme are dark, and would give muddy tints.
    green, red = (inks[name] if is_dark else _vivid(inks[name]) for name in ("success", "error"))
    return {
        "background": ground,
        "surface": surface,
        "panel": panel,
        "cursor-row": ground.blend(inks["primary"], 0.22 if is_dark else 0.15),
        "resting-row": ground.blend(inks["foreground"], 0.09),
        "added-row": ground.blend(green, 0.1 if is_dark else 0.13),
        "removed-row": ground.blend(red, 0.1),
        "added-word": ground.blend(green, 0.34 if is_dark else 0.42),
        "removed-word": ground.blend(red, 0.36 if is_dark else 0.3),
    }


def _among_256(grounds: Mapping[str, Color], is_dark: bool) -> dict[str, Color]:
    """A faint tint would be rounded to nothing or to a loud colour. Only greys come finely."""
    greys = {name: colour.monochrome for name, colour in grounds.items()}
    greys["added-row"] = greys["removed-row"] = greys["background"]
    added, removed = ("#005f00", "#870000") if is_dark else ("#afffaf", "#ffafaf")
    return greys | {"added-word": Color.parse(added), "removed-word": Color.parse(removed)}


def _by_colour(given: Mapping[str, str], is_dark: bool, has_256: bool) -> dict[str, str]:
    grounds, far = _grounds(given, is_dark), WHITE if is_dark else BLACK
    ground = grounds["background"]
    inks = {name: ground + Color.parse(given[name]) for name in _INKS}
    inks["quiet"] = ground.blend(inks["foreground"], 0.62)
    if has_256:
        grounds = _among_256(grounds, is_dark)
    seen = {name: rounded(colour) if has_256 else colour for name, colour in grounds.items()}
    words = [seen.pop(name) for name in ("added-word", "removed-word")]
    colours = {name: _readable(ink, seen.values(), far, has_256) for name, ink in inks.items()}
    colours["word"] = _readable(colours["foreground"], words, far, has_256)
    colours["frame"] = ground.blend(colours["foreground"], 0.3)
    return {name: colour.hex6 for name, colour in (colours | grounds).items()} | {
        "added": colours["success"].hex6,
        "removed": colours["error"].hex6,
        "added-ink": colours["word"].hex6,
        "removed-ink": colours["word"].hex6,
        "cursor-style": "none",
        "resting-style": "none",
        "word-style": "bold",
        "faint-style": "none",
        "alarm-style": "none",
        "focus-border": "round",
    }


def _by_shape(given: Mapping[str, str]) -> dict[str, str]:
    """With sixteen colours or none there are no tints, so weight and outline say it all."""
    tints = "cursor-row", "resting-row", "added-row", "removed-row", "added-word", "removed-word"
    return (
        dict.fromkeys(tints, given["background"])
        | dict.fromkeys(("quiet", "frame"), given["foreground"])
        | dict.fromkeys(("added", "added-ink"), given["success"])
        | dict.fromkeys(("removed", "removed-ink"), given["error"])
        | {
            "cursor-style": "reverse",
            "resting-style": "underline",
            "word-style": "bold reverse",
            "faint-style": "dim",
            "alarm-style": "bold",
            "focus-border": "double",
            "input-cursor-text-style": "reverse",
        }
    )


def _readable(
    ink: Color,
    grounds: Collection[Color],
    far: Color,
    has_256: bool = False,
    least: float = READABLE,
) -> Color:
    """The ink, moved no further towards `far` than it takes to be read on every ground."""
    for step in range(20):
        moved = ink.blend(far, step / 20)
        seen = rounded(moved) if has_256 else moved
        if all(contrast(seen, ground) >= least for ground in grounds):
            return moved
    return far


def _vivid(colour: Color) -> Color:
    return Color.from_hsl(colour.hsl.h, 0.7, 0.5)


@lru_cache(maxsize=256)
def _luminance(colour: Color) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in colour.normalized
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
