"""The links in memory text: to files, to entries by name, and to the web."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote

from ..blocks import Block, Kind, without_marker
from ..paths import is_path
from ..patterns import lazy
from ..visible import excerpt

LINK = lazy(
    r"\[(?P<label>[^\[\]\n]{0,500})\]\((?:<(?P<spaced>[^<>\n]+)>|(?P<plain>[^()\s]+))"
    r'(?: "[^"\n]*")?\)'
)
WIKI_LINK = lazy(r"\[\[(?P<name>[^\[\]|#\n]{1,200})(?P<rest>[|#][^\[\]\n]{0,200})?\]\]")
# Chinese and Japanese prose has no spaces, so it ends a link unless it starts a part of the path.
_URL = lazy(
    r"https?://(?:[^\s<>\"'`()\[\]|\u2010-\u9fff\uff00-\uffef]|\([\w%.-]*\)"
    r"|(?<=[/=#])[\u3040-\u9fff]+)+"
)
_HOOK_LENGTH = 70
_HOOK_SEPARATORS = "*_ \t—–-:："


def target_of(link: re.Match[str]) -> str:
    """What a `LINK` match points to, without its fragment."""
    return unquote((link["spaced"] or link["plain"]).partition("#")[0])


def file_targets(text: str) -> list[str]:
    targets = (target_of(link) for link in LINK.finditer(text))
    return [target for target in targets if target and "://" not in target and is_path(target)]


def urls(text: str) -> list[str]:
    return [url.rstrip(".,;:!?*_~") for url in _URL.findall(text)]


def escape_target(target: str) -> str:
    return re.sub(r"[\s()<>#%]", lambda unsafe: quote(unsafe[0]), target)


def pointer(title: str, target: str, hook: str = "") -> str:
    """The one line that tells an agent where some text went."""
    label = " ".join(re.sub(r"[\[\]]", "", title).split())
    hook = " ".join(hook.split())
    return f"- [{label}]({escape_target(target)})" + (f" — {hook}" if hook else "")


def short_pointer(title: str, target: str, summary: str) -> str:
    """A pointer to text that was just moved out, which must cost far less than the text did."""
    return pointer(title, target, excerpt(summary, _HOOK_LENGTH))


def split_pointer(text: str) -> tuple[str, str, str] | None:
    """The title, target and hook of a line that opens with a link to a file."""
    body = without_marker(text).lstrip("*_")
    link = LINK.match(body)
    if link is None or not (target := target_of(link)) or "://" in target:
        return None
    return link["label"], target, " ".join(body[link.end() :].lstrip(_HOOK_SEPARATORS).split())


def is_pointer(block: Block) -> bool:
    return block.kind is Kind.BULLET and "](" in block.text and _opens_with_link(block.text)


@lru_cache(maxsize=30_000)  # Each proposal reads an index again.
def _opens_with_link(text: str) -> bool:
    return split_pointer(text) is not None
