"""Memory text as a model may see it, and the model's text as a memory may hold it."""

import re

from ..model.errors import RefusedError, UsageError
from ..model.masking.veil import Veil
from ..model.text.links import file_targets, urls
from ..model.text.placeholders import is_placeholder
from ..model.visible import counted, excerpt, spelled
from .wrapping import ASK_AGAIN

#: An agent's client attaches the file that follows an @, in a prompt and in its instructions.
_MENTION = r"""(?<![A-Za-z0-9_])@(?:"[^"\n]*"|[^\s⟦⟧]*[/\\~.][^\s⟦⟧]*[\w/])"""
#: A server takes these for the end of a turn, wherever they stand.
_CONTROL_TOKEN = r"<[|｜][^<>\s⟦⟧]{1,40}[|｜]>|</?s>|<(?:start|end)_of_turn>|\[/?INST\]|<</?SYS>>"
_OBEYED = re.compile(f"{_MENTION}|{_CONTROL_TOKEN}|</?think(?:ing)?>")
_STAND_IN = re.compile(r"⟦(?:secret|text) \d+⟧")
_MASK = re.compile(
    r"(?i)[\[<{【] ?(?:secret|redacted|masked|hidden)[ _]?\d* ?[\]>}】]|\bsecret[ _]\d+"
    r"|\bredacted\b|(?<![\w*])[*•x]{4,}(?![\w*])"
)


class Cover(Veil):
    """Also stands in for whatever a server or a client would obey."""

    def __init__(self) -> None:
        super().__init__()
        self._obeyed: dict[str, int] = {}

    def restored(self, reply: str, source: str) -> str:
        """`source` is all that was sent."""
        bare = _STAND_IN.sub("", reply)
        if mask := next((m for m in _MASK.findall(bare) if m not in _STAND_IN.sub("", source)), ""):
            raise unusable(f"it has a mask, {mask}, in place of real text")
        if spelled(reply) != reply:
            raise unusable("it has control or invisible characters")
        if any(is_placeholder(x.encode()) and x not in source for x in reply.split("\n")):
            raise unusable("it has a placeholder in place of real text")
        try:
            text, original = self.uncover(reply), self.uncover(source)
        except UsageError:
            raise unusable("it has a ⟦…⟧ that stands for nothing") from None
        known = {*file_targets(original)}
        links = (*urls(text), *file_targets(text), *re.findall(_MENTION, text))
        if new := next((x for x in links if x not in known and x not in original), ""):
            raise unusable(f"it adds a link that the memory does not have, {excerpt(new, 60)}")
        return text

    def _between(self, text: str) -> str:
        pieces, done = [], 0
        for found in _OBEYED.finditer(text):
            number = self._obeyed.setdefault(found[0], len(self._obeyed) + 1)
            pieces.append(super()._between(text[done : found.start()]))
            pieces.append(self._stand_in(f"text {number}", found[0]))
            done = found.end()
        return "".join(pieces) + super()._between(text[done:])


def unusable(why: str) -> RefusedError:
    return RefusedError(f"The draft can't be used: {why}.", ASK_AGAIN)


def left_out(reply: str, sent: str) -> str:
    """A sentence counting the secrets that did not come back, or "". A diff shows them masked."""
    gone = {each for each in _STAND_IN.findall(sent) if "secret" in each and each not in reply}
    return f"It leaves out {counted(len(gone), 'secret')}." if gone else ""
