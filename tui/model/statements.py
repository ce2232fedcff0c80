"""The statements of a text, and which of them read as rules."""

import re

from .blocks import BULLET, Block, Kind, normalise, parse
from .links import split_pointer

_SENTENCE_BREAK = re.compile(
    r"(?<=[。！？])\s*(?![”’」）)])"
    r"|(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)\s+(?=[^a-z\s])"
)
_TABLE_RULER = re.compile(r"[\s|:-]*$")
_CODE = re.compile(r"`[^`\n]*`")
_RULE_WORDS = re.compile(
    r"\b(?:never|always|must|mustn['’]t|shall|should|shouldn['’]t|do not|don['’]t|forbid\w*"
    r"|from now on|make sure|be sure|required|mandatory|not allowed|under no|only use"
    r"|needs? to be|ha(?:s|ve) to|rule\W{0,3}:|critical\W{0,3}:|important\W{0,3}:"
    r"|mai|sempre|dev[eio]|devono|vietat[oaie]|obbligatori[oaie]|bisogna|d['’]ora in poi"
    r"|non \w+(?:are|ere|ire))(?:\b|(?<=:))"
    r"|必须|不得|禁止|不要|不能|不许|不准|严禁|务必|一律|始终|永远|切勿|只能|只对|统一|应当|今后|以后|避免",
    re.IGNORECASE,
)
_IMPERATIVE = re.compile(
    r"(?:^|[:;—] )[\W_]{0,40}(?:use|prefer|avoid|keep|ask|verify|check|run|treat|ensure|remember"
    r"|cite|write|reply|answer|call|wait|usa|usare|evita|evitare|chiedi|scrivi|verifica|ricorda) ",
    re.IGNORECASE,
)
_RULES_HEADING = re.compile(
    r"[\W\d]*(?:(?:hard|core|standing|golden|ground|critical|general) )?"
    r"(?:rules?|invariants?|invarianti|regole|规则|不变量|铁律|守则)\W*(?:\(.*\))?$",
    re.IGNORECASE,
)
_BINDING_HEADING = re.compile(
    r"\b(?:rules|invariants?|forbidden|prohibited|constraints|guardrails|never|always|must|don['’]?ts"
    r"|do not|don['’]t|regole|invarianti|divieti|vincoli|vietato)\b"
    r"|规则|禁止|守则|铁律|约束|红线|不变量",
    re.IGNORECASE,
)
_SHOUTED_RULE = re.compile(r"\b(?:NEVER|ALWAYS|MUST|DO NOT|DON'T)\b")
_LONGEST_TITLE = 500


def statements(text: str) -> list[str]:
    """Each sentence, bullet, table row and fence of some Markdown, unwrapped."""
    return [statement for block in parse(text) for statement in _of_block(block)]


def _of_block(block: Block) -> list[str]:
    if not block.is_note:
        return []
    lines = block.text.split("\n")
    if block.kind is Kind.FENCE:
        return [" ".join(block.text.split())]
    if block.kind is Kind.TABLE:
        return [normalise(row) for row in lines if not _TABLE_RULER.match(row)]
    items: list[list[str]] = []
    for line in lines:
        if not items or BULLET.match(line):
            items.append([])
        items[-1].append(line)
    sentences: list[str] = []
    for item in (normalise("\n".join(item)) for item in items):
        # A pointer's link is an address. Only its hook says something.
        said = found[2] if (found := split_pointer(item)) else item
        sentences += filter(None, _SENTENCE_BREAK.split(said))
    return sentences


def looks_like_rule(statement: str) -> bool:
    if statement.startswith(("```", "~~~")):
        return bool(_SHOUTED_RULE.search(statement))
    prose = _CODE.sub("x", statement)
    return bool(_RULE_WORDS.search(prose) or _IMPERATIVE.search(prose))


def is_rules_heading(title: str) -> bool:
    """Whether it heads a file's general rules, where a new one belongs."""
    return len(title) <= _LONGEST_TITLE and bool(_RULES_HEADING.match(title))


def binds(title: str) -> bool:
    """Whether a heading makes rules of what is under it, however that is worded."""
    return is_rules_heading(title) or bool(_BINDING_HEADING.search(title, 0, _LONGEST_TITLE))
