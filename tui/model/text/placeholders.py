"""What a model writes in the place of text that it did not care to repeat."""

import re

from ..patterns import lazy

_LONGEST = 200
_REST = (
    r"(?:the |all )?(?:rest|remainder|remaining|existing|previous|other|everything else|\d+ more)\b"
)
_SAME = r"(?:unchanged|the same|as before|omitted|preserved|truncated)"
_PLAINLY = lazy(
    rf"[\W_]*(?:{_REST}[\w ]{{0,40}}?\b{_SAME}(?: from above)?|unchanged"
    r"|(?:其余|其他|以下|以上).{0,8}(?:不变|省略|同上)|(?:il )?resto\b.{0,30}invariato)[\W_]*",
    re.IGNORECASE,
)
# Beside an ellipsis, fewer words will do.
_ELIDED = lazy(rf"[\W_]*(?:{_REST}[\w ]{{0,30}}|{_SAME}|snip|省略)[\W_]*", re.IGNORECASE)
_OPENS_ELIDED = lazy(r"[\W_]*?(?:\.\.\.|…)")


def is_placeholder(line: bytes) -> bool:
    if len(line) > _LONGEST:
        return False
    text = line.decode("utf-8", "replace")
    return bool(_PLAINLY.fullmatch(text) or (_OPENS_ELIDED.match(text) and _ELIDED.fullmatch(text)))
