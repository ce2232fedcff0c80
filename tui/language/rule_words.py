"""The words that mark a rule outright. The model weighs them, and finds the many without any."""

import re

from ..model.patterns import lazy

_CODE = lazy(r"`[^`\n]*`")
_RULE_WORDS = lazy(
    r"\b(?:never|always|must|mustn['’]t|shall|should|shouldn['’]t|do not|don['’]t|forbid\w*"
    r"|from now on|make sure|be sure|required|mandatory|not allowed|under no|only use"
    r"|needs? to be|ha(?:s|ve) to|rule\W{0,3}:|critical\W{0,3}:|important\W{0,3}:"
    r"|mai|sempre|dev[eio]|devono|vietat[oaie]|obbligatori[oaie]|bisogna|d['’]ora in poi"
    r"|non \w+(?:are|ere|ire))(?:\b|(?<=:))"
    r"|必须|不得|禁止|不要|不能|不许|不准|严禁|务必|一律|始终|永远|切勿|只能|只对|统一|应当|今后|以后|避免",
    re.IGNORECASE,
)
_IMPERATIVE = lazy(
    r"(?:^|[:;—] )[\W_]{0,40}(?:use|prefer|avoid|keep|ask|verify|check|run|treat|ensure|remember"
    r"|cite|write|reply|answer|call|wait|usa|usare|evita|evitare|chiedi|scrivi|verifica|ricorda) ",
    re.IGNORECASE,
)
_SHOUTED_RULE = lazy(r"\b(?:NEVER|ALWAYS|MUST|DO NOT|DON'T)\b")
_PLAIN_ORDER = lazy(
    r"(?:^|[:;,.—|(] ?)[\W_]{0,9}"
    r"(?i:never(?! [a-z]+ed\b)|always(?! [a-z]+(?:ed|[^s]s)\b)|do not|don['’]t) "
    r"|(?i:from now on|d['’]ora in (?:poi|avanti))"
    r"|严禁|务必|切勿|不得(?!不)|今后"
)


def has_rule_words(statement: str) -> bool:
    if statement.startswith(("```", "~~~")):
        return bool(_SHOUTED_RULE.search(statement))
    prose = _CODE.sub("x", statement)
    return bool(_RULE_WORDS.search(prose) or _IMPERATIVE.search(prose))


def is_plain_order(statement: str) -> bool:
    return bool(_PLAIN_ORDER.search(statement, 0, 2000) or _SHOUTED_RULE.search(statement))
