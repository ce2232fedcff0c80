"""A key as Textual names it, and as a screen shows it."""

PUNCTUATION = {
    "!": "exclamation_mark", '"': "quotation_mark", "#": "number_sign", "$": "dollar_sign",
    "%": "percent_sign", "&": "ampersand", "'": "apostrophe", "(": "left_parenthesis",
    ")": "right_parenthesis", "*": "asterisk", "+": "plus", ",": "comma", "-": "minus",
    ".": "full_stop", "/": "slash", ":": "colon", ";": "semicolon", "<": "less_than_sign",
    "=": "equals_sign", ">": "greater_than_sign", "?": "question_mark", "@": "at",
    "[": "left_square_bracket", "\\": "backslash", "]": "right_square_bracket",
    "^": "circumflex_accent", "_": "underscore", "`": "grave_accent", "{": "left_curly_bracket",
    "|": "vertical_line", "}": "right_curly_bracket", "~": "tilde",
}  # fmt: skip
ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_SHOWN = {name: sign for sign, name in PUNCTUATION.items()}
_SHOWN |= {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn"}


def written(key: str) -> str:
    """As a person would write it in the settings."""
    held, plus, last = key.rpartition("+")
    return held + plus + _SHOWN.get(last, last)


def shown(key: str) -> str:
    return ARROWS.get(key) or written(key)


def is_typed(key: str) -> bool:
    """Whether a text box would take it for a character."""
    return len(key) == 1 or key == "space" or key in PUNCTUATION.values()
