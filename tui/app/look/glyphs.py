"""Our symbols in plain ASCII. Each stand-in is one cell wide too, so that nothing moves."""

_STAND_INS = {
    "─┄╌–—−·": "-",
    "│║▏▕▎▊▌▐": "|",
    "╭╮╰╯┌┐└┘├┤┬┴┼╔╗╚╝┏┓┗┛": "+",
    "═▅▒": "=",
    "━┃█▓■": "#",
    "▁": "_",
    "▂…⋯": ".",
    "▃▔▀": "-",
    "▄░╍": ":",
    "▆✓✔": "+",
    "▇★●•◆": "*",
    "○◇": "o",
    "→›▸▶»": ">",
    "←‹◂◀«": "<",
    "↑▲": "^",
    "↓▼▾": "v",
    "↻": "@",
    "≈": "~",
    "⚠": "!",
    "⚑": "P",
    "✕×✗": "x",
    "“”‖⏸": '"',
    "‘’": "'",
    "⟦": "[",
    "⟧": "]",
}
_TABLE = {ord(symbol): plain for symbols, plain in _STAND_INS.items() for symbol in symbols}


class Verbatim(str):
    """A memory's own words, which are drawn as they are even where ours are made ASCII."""

    __slots__ = ()


def in_ascii(text: str) -> str:
    if text.isascii() or type(text) is Verbatim:
        return text
    # Between two figures, a lone > would read as "greater than".
    return text.replace(" → ", "-->").translate(_TABLE)
