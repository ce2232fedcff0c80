"""Whether a text records a decision, and whether it names what was turned down.

Precision comes first: the cues for a decision are narrow, and those for an alternative wide.
"""

import re

from ...model.patterns import lazy
from ..classifying.recurrence import undated

_CODE = lazy(r"`[^`\n]*`|“[^”\n]*”|\"[^\"\n]*\"")
_OPENS = r"(?:^|[:;—–)\]] ?|[：；）])[\W\d_]{0,24}?"
_EN_WHO = (
    r"(?:(?:we|i|they|(?:the )?(?:team|user|client|owner|board)|it was)"
    r"(?:['’]ve|['’]re| have| has| are)?(?: finally| eventually| then| also)? )"
)
_EN_DECIDED = (
    r"(?:decided(?! by\b)|chose|chosen(?! by\b)|opted (?:for|to)|settled on|went with"
    r"|going with|standardi[sz]ed on|agreed (?:with [\w ]{1,24} )?(?:to|on)"
    r"|adopted(?! by\b| an?\b))\b(?! *$)"
)
_IT_WHO = r"(?:(?:abbiamo|ho|ha|hanno|si è|è stat[oa]) (?:poi |infine )?)"
_IT_DECIDED = r"(?:decis[oa](?! da)|scelto(?! da)|optato|adottato|concordato(?! da| con))\b(?! *$)"
_ZH_WHO = r"(?:我们|我|团队|最终|最后|已经?|经讨论[，,]?)"
_DECISION = lazy(
    rf"{_OPENS}(?:(?:final |design |key )?decision[ei]?|choice|scelta|决定|决策|决议|选型)"
    r"(?: ?[(（#][^:：]{0,24})?[*_ ]*(?:[:：—–]| - )[*_ ]*\S"
    rf"|{_OPENS}(?:{_EN_DECIDED}|{_IT_DECIDED}|决定(?![了着性权因于])|选定"
    r"|we(?:['’]ll| will) (?:use|go with)\b|useremo\b|adotteremo\b)"
    rf"|(?:^|[\s(])(?:{_EN_WHO}(?:{_EN_DECIDED}|picked (?!up|it up))"
    rf"|{_IT_WHO}{_IT_DECIDED})"
    rf"|{_ZH_WHO}(?:决定(?![了着])|选择了?|选了|采用)|选用|敲定|商定|拍板|就定(?![时位义期价])",
    re.IGNORECASE,
)
#: Later in a note, a switch mostly tells how a bug was mended.
_SWITCH = lazy(r"\W*(?:we )?switched to\b|[^，,。：:]{0,12}改用", re.IGNORECASE)
_UNSETTLED = lazy(
    r"\b(?:if|when|once|until|unless|whether|whichever|whatever|not|never|yet|pending|tbd"
    r"|se|quando|non|finché)\b|n['’]t\b|如果|若|是否|还没|尚未|未定|待定|可以?|时|请|待|没",
    re.IGNORECASE,
)
_STILL_OPEN = lazy(r"\W*(?:pending|tbd|open|none|nessuna|in sospeso|待定)\b|.*[?？]\W*$", re.I)
_ALTERNATIVE = lazy(
    r"\b(?:instead|rather|over|not|no longer|vs|versus|against|than|reject\w*|ruled? out|discard\w*"
    r"|alternatives?|options?|considered|dropp?\w*|abandon\w*|ditch\w*|replac\w*|supersed\w*"
    r"|in place of|in favou?r of|tried|previously|formerly|used to|away from|from \S.{0,60}? to"
    r"|to \S.{0,60}? from|too \w+|turned down|declined|unlike|between|compar(?:ed|ing)"
    r"|won|lost|(?:is|are) out|remains?"
    r"|invece|anziché|piuttosto|al posto|scart\w+|esclus\w+|alternativ[ae]|rifiut\w+|bocciat\w+"
    r"|rispetto a\w*|sostitu\w+|abbandon\w+|non|niente|troppo|provat[oaie]|tra|da \S.{0,60}? a)\b"
    r"|n['’]t\b|, no |→|->|而不是|而非|不用|不选|不采用|不再|不做|放弃|弃用|否决"
    r"|排除|备选|替代|代替|取代|相比|没[有选用]|试过|原[来先]|之前|从.{1,40}[改换迁]|太\w",
    re.IGNORECASE,
)
_HEADS_DECISIONS = lazy(
    r"[\W\d]*(?:(?:(?:key|design|technical|architectur(?:e|al)|recent|past) )?decisions?"
    r"(?: made| taken| log)?|decision[ei](?: prese| tecniche)?|scelte(?: tecniche| fatte)?"
    r"|(?:技术|关键|设计|架构|重要)?(?:决策|决定)(?:记录)?)\W*",
    re.IGNORECASE,
)
_LABELS_ALTERNATIVE = lazy(
    r"[\W\d_]*(?:\w+ )?(?:rejected|discarded|ruled out|alternativ|considered|options|why not|not "
    r"|instead|scartat|esclus|invece|放弃|否决|备选|替代|未采用|排除)",
    re.IGNORECASE,
)
_LONGEST = 600


def decides(statement: str) -> bool:
    prose = _CODE.sub("x", statement[:_LONGEST])
    if (found := _DECISION.search(prose)) is None:
        return False
    is_open = _STILL_OPEN.match(prose, max(found.end() - 1, 0))
    return not is_open and not _UNSETTLED.search(prose, 0, found.start() + 1)


def opens_with_switch(text: str) -> bool:
    return bool(_SWITCH.match(undated(text[:_LONGEST])))


def names_alternative(text: str) -> bool:
    return bool(_ALTERNATIVE.search(" ".join(text[: 8 * _LONGEST].split())))


def heads_decisions(title: str) -> bool:
    return bool(_HEADS_DECISIONS.fullmatch(title[:_LONGEST]))


def labels_alternative(text: str) -> bool:
    """Whether it opens as "Rejected:" or "## Alternatives" does."""
    return bool(_LABELS_ALTERNATIVE.match(text[:80]))
