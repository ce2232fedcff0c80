"""What a heading says of the text under it, in English, Chinese and Italian."""

import re
from functools import lru_cache

from ..model.patterns import lazy

LOG = lazy(
    r"\b(?:(?:session|work|daily|activity|progress) (?:logs?|notes|history)|journal|diary"
    r"|(?:recent|past) sessions|diario|sessioni)\b|^\W*(?:log|sessions)\W*$"
    r"|工作日志|会话记录|^日志$",
    re.IGNORECASE,
)
FINISHED = lazy(
    r"\b(?:done|history|changelog|archived?|completed?|finished|resolved|shipped|fixed"
    r"|fatt[oie]|completat[oaie]|risolt[oaie]|storico|cronologia)\b|(?<!未)完成|历史|已修复|已解决|✅",
    re.IGNORECASE,
)
CURRENT = lazy(
    r"\b(?:now|current|to[ -]?dos?|next|in progress|pending|blockers?|corrente|attuale|in corso"
    r"|da fare|prossim[oaie]|open (?:items|issues|questions|tasks|threads))\b"
    r"|^\W*(?:open|status|stato|gaps?|lacune)\W*$|当前|待办|现在|现状|进行中|下一步|未完成",
    re.IGNORECASE,
)
_RULES_HEADING = lazy(
    r"[\W\d]*(?:(?:hard|core|standing|golden|ground|critical|general) )?"
    r"(?:rules?|invariants?|invarianti|regole|规则|不变量|铁律|守则)\W*(?:\(.*\))?$",
    re.IGNORECASE,
)
_BINDING_HEADING = lazy(
    r"\b(?:rules|invariants?|forbidden|prohibited|constraints|guardrails|never|always|must|don['’]?ts"
    r"|do not|don['’]t|regole|invarianti|divieti|vincoli|vietato)\b"
    r"|规则|禁止|守则|铁律|约束|红线|不变量",
    re.IGNORECASE,
)
_LONGEST_TITLE = 500


def is_rules_heading(title: str) -> bool:
    """Whether it heads a file's general rules, where a new one belongs."""
    return len(title) <= _LONGEST_TITLE and bool(_RULES_HEADING.match(title))


@lru_cache(maxsize=4096)
def binds(title: str) -> bool:
    """Whether a heading makes rules of what is under it, however that is worded."""
    return is_rules_heading(title) or bool(_BINDING_HEADING.search(title, 0, _LONGEST_TITLE))
