"""Taking an answer out of a model's reply: its reasoning, its chat and its fences go."""

import re
from itertools import pairwise

from ..model.blocks import BULLET
from ..model.errors import RefusedError
from ..model.text.lines import to_lf
from ..model.visible import excerpt
from .prompts import ECHOES

ASK_AGAIN = "Ask again, or try another model."
LONGEST = 100_000
_THOUGHT = "think|thinking|thought|reasoning"
_THOUGHT_END = re.compile(rf"</(?:{_THOUGHT})>", re.IGNORECASE)
_FRAME = re.compile(r"(?m)^(?:(?:BEGIN|END) DATA(?: [0-9a-f]{1,16})?|</?[\w-]{1,30}>) *(?:\n|\Z)")
_FENCED = re.compile(r"(`{3,}|~{3,})(?:markdown|md|te?xt|plaintext|json)?[ \t]*\n(.*)\n\1", re.S)
_MARKDOWN_FENCE = re.compile(r"(?m)^(?:`{3,}|~{3,})(?:markdown|md)[ \t]*$")
_RULE = re.compile(r"\A(?:[-*_]{3,}\s*\n)(?!\w+:)|\n[-*_]{3,}\Z")
_REFUSAL = re.compile(
    r"(?i)(?:(?:unfortunately|sorry), ?|unfortunately )?"
    r"(?:I(?:['’]m| am) (?:\w+ )?(?:sorry|afraid|unable|not (?:able|going to|comfortable))|sorry\b"
    r"|(?:my )?apologies\b|I apologi[sz]e|I (?:don['’]t|do not) feel comfortable|as an AI\b"
    r"|I (?:can['’]?t|can ?not|won['’]t|will not|refuse|(?:must|have to) decline)(?! find| see)"
    r"|mi dispiace|non posso|(?:很|非常)?抱歉|对不起|我(?:无法|不能))"
)
_I_DID = (
    r"I(?:['’]ve| have)? (?:\w+ly |also )?(?:condensed|shortened|merged|combined|kept|preserved"
    r"|removed|dropped|trimmed|tightened|left|cut|took)\b"
    r"|我?已?(?:将|把).{0,30}(?:精简|压缩|合并)|ho (?:condensato|unito|mantenuto|rimosso)\b"
)
_PREAMBLE = re.compile(
    rf"(?i)\A[*_( ]*(?:{_I_DID}|(?:sure|certainly|of course|ok(?:ay)?|got it|certo)[,.!]"
    r"|(?:here|below)(?:['’]s| is| are| it is| you go)\b|ecco\b"
    r"|好的|当然|以下是|下面是|这是.*[:：])"
    r"|(?:\b(?:condensed|shorter|shortened|merged)(?: version| notes?| entry| text)?"
    r"|(?:精简|压缩|简化|合并)(?:后|版).{0,8})(?=\**[:：]\**\Z)"
)
_CLOSING = re.compile(
    rf"(?i)\A[*_(（#> ]*(?:note\W+)?(?:{_I_DID}|(?:please )?let me know|(?:I )?hope (?:this|that)"
    r"|feel free|(?:would|do) you (?:like|want)|want me to|if you(?:['’]d like| want| need)"
    r"|this (?:\w+ )?(?:version|keeps|preserves|retains)|all .{0,60} (?:preserved|retained)"
    r"|(?:key )?changes(?: made)?\**[:：]|what (?:I )?changed|fammi sapere|spero che"
    r"|(?:there (?:are|were) )?no (?:contradiction|conflict)s"
    r"|如需|如果?[你您]?还?需要|如有需要|希望(?:这|对)|(?:说明[:：]\W*)?已?保留了|(?:修改|改动)说明)"
    r"|\A[*_(](?:kept|removed|preserved)\b"
)
#: A merge is asked to say this, so it is part of the answer.
_DISAGREES = re.compile(r"(?i)(?<!no )(?:contradict|conflict|disagree)|(?<![无有])(?:矛盾|冲突)")
_WORD = re.compile(r"[a-zà-ÿ\d]+|\w")
#: With this share of its pairs of words in the memory, a line is the memory's, however it opens.
_OWN_SHARE = 0.5
#: At each end of a reply.
_MOST_REMARKS = 4


def cleaned(reply: str, source: str) -> str:
    """Whatever `source`, the memory text that was sent, has itself is no wrapping."""
    text = _THOUGHT_END.split(to_lf(reply))[-1].strip()
    if re.match(rf"(?i)<(?:{_THOUGHT})>", text):
        raise RefusedError("The reply was cut off while the model was still reasoning.")
    if len(text) > LONGEST:
        raise malformed(f"it has {len(text):,} characters, and the limit is {LONGEST:,}")
    if re.match(r"(?i)<(?:!doctype|html)\b", text) and "<html" not in source.lower():
        raise malformed("it is a web page")
    text = _FRAME.sub(lambda line: line[0] * (line[0].strip() in source), text).strip()
    if any(echo in text and echo not in source for echo in ECHOES):
        raise malformed("it repeats the prompt")
    text = _unfenced(_without_preamble(text, source), source)
    if not text:
        raise RefusedError("The reply is empty.", ASK_AGAIN)
    refusal = _REFUSAL.match(text)
    if refusal and not (refusal[0].lower() in source.lower() and _is_own(text, source)):
        raise RefusedError(f"The model refused: “{excerpt(text, 120)}”")
    return _without_closing(text, source)


def malformed(why: str, text: str = "") -> RefusedError:
    start = f" It begins: “{excerpt(text, 80)}”" * bool(text.strip())
    return RefusedError(f"The reply is malformed: {why}.{start}", ASK_AGAIN)


def _without_preamble(text: str, source: str) -> str:
    for _ in range(_MOST_REMARKS):
        line, _newline, rest = text.partition("\n")
        is_cued = not BULLET.match(line) and _PREAMBLE.search(line[:400].rstrip())
        if not (rest and is_cued) or _is_own(line, source):
            break
        text = _RULE.sub("", rest.strip()).strip()
    return text


def _without_closing(text: str, source: str) -> str:
    """A remark that ends in a colon takes the list below it along, as "Changes made:" does."""
    paragraphs = text.split("\n\n")
    for _ in range(_MOST_REMARKS):
        if len(paragraphs) < 2:
            break
        has_lead = len(paragraphs) > 2 and paragraphs[-2].rstrip("* ").endswith((":", "："))
        start = -2 if has_lead and BULLET.match(paragraphs[-1]) else -1
        remark = _RULE.sub("", "\n".join(paragraphs[start:]).strip())
        is_cued = _CLOSING.match(remark[:400]) and not _DISAGREES.search(remark)
        if not (is_cued or _RULE.fullmatch(f"\n{remark}")) or _is_own(remark, source):
            break
        del paragraphs[start:]
    return "\n\n".join(paragraphs).rstrip()


def _unfenced(text: str, source: str) -> str:
    if (opening := _MARKDOWN_FENCE.search(text)) and not _MARKDOWN_FENCE.search(source):
        fenced = _FENCED.match(text, opening.start())
    elif re.search("```|~~~", source):  # What follows the fence could be the memory's.
        fenced = _FENCED.fullmatch(_without_closing(text, source))
    else:
        fenced = _FENCED.match(text)
    return fenced[2].strip() if fenced and not _is_own_fence(fenced, source) else text


def _is_own_fence(fenced: re.Match[str], source: str) -> bool:
    """Whether it is a code block of the memory's, and no wrapping."""
    opening = fenced[0].partition("\n")[0].strip()
    return not opening.endswith(("markdown", "md")) and opening in source.split("\n")


def _is_own(text: str, source: str) -> bool:
    """An agent's own notes can open with "I removed" or "I cannot" too."""
    pairs = _pairs(text)
    return len(pairs & _pairs(source)) > _OWN_SHARE * len(pairs)


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_WORD.findall(text.lower())))
