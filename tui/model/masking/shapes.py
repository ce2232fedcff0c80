"""Secrets that their own form gives away: prefixed keys, webhooks, URLs and private keys."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..patterns import lazy
from .values import is_filler, is_password, looks_random


class Finding(NamedTuple):
    start: int
    end: int
    kind: str


_SHAPES = {
    "Anthropic key": r"sk-ant-[\w-]{16,}",
    "Stripe key": r"(?:[sr]k_(?:live|test)|whsec)_\w{16,}",
    "API key": (
        r"(?:(?:sk|xai|pplx|tvly|nvapi|csk|GOCSPX)-|(?:sk|gsk|r8|jina|ntn|secret|lin_api|sbp|pcsk"
        r"|sb_secret|lsv2_[ps][tk]|do[opr]_v1|shp(?:at|ss|ca)|dckr_pat|figd|glsa|sntry[su])_"
        r"|tskey-[a-z]+-|hv[sb]\.|ATATT|AGE-SECRET-KEY-)[\w-]{20,}"
    ),
    "GitHub token": r"gh[pousr]_\w{20,}|github_pat_\w{22,}",
    "GitLab token": r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}",
    "AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "Alibaba or Tencent access key": r"LTAI\w{16,20}\b|AKID\w{32}\b",
    "Google key": r"AIza[\w-]{30,}|ya29\.[\w.-]{30,}",
    "Slack token": r"(?:xox[abeprs]|xapp)-[\w-]{16,}",
    "Hugging Face token": r"hf_[A-Za-z0-9]{30,}",
    "package registry token": r"npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{40,}",
    "SendGrid key": r"SG\.[\w-]{20,24}\.[\w-]{30,}",
    "Telegram bot token": r"\d{6,12}:AA[\w-]{30,}",
    "Discord bot token": r"[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",
    "JSON Web Token": r"eyJ[\w-]{8,400}+\.ey[\w-]{8,}+(?:\.[\w-]*)?",
}
_WEBHOOK = lazy(
    r"(?:hooks\.slack\.com/\w+/(?:\w{1,20}/){2}|discord(?:app)?\.com/api/webhooks/\d+/"
    r"|open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/|/cgi-bin/webhook/send\?key="
    r"|\.webhook\.office\.com/webhookb2/)([\w@/-]{16,})",
    re.ASCII,
)
_KINDS = list(_SHAPES)
# A key starts a word, or follows an escaped line break, a colour code or Telegram's /bot.
_SHAPED = lazy(
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|[\[\d]m)|(?<=/bot))(?:"
    + "|".join(f"({s})" for s in _SHAPES.values())
    + ")",
    re.ASCII,
)
# Prose has few runs this long, so the shapes are tried on little of it.
_LONG_RUN = lazy(r"[\w.:-]{20,}", re.ASCII)
_UNBROKEN = lazy(r"[A-Za-z0-9]{20}")
_URL_PASSWORD = lazy(r"://([^\s/:@\"'`<>]{0,100}+):([^\s/\"'`<>]{1,200})@[\w\[]")
_LINE_BREAK = r"(?:[\s>\"'`+-]|\\+[rn])"
_PRIVATE_KEY = lazy(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    rf"(?:{_LINE_BREAK}{{0,40}}+(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,100}}){{0,4}}"
    r"(?:[\s>\"'`-]|\\+[rn]|(?<=\n)\+){0,40}+"
    rf"([A-Za-z0-9+/=]{{16,}}+(?:{_LINE_BREAK}{{1,40}}?[A-Za-z0-9+/=]{{40,}}+)*+"
    rf"(?:(?:{_LINE_BREAK}{{1,40}}?[A-Za-z0-9+/=]++){{1,2}}(?={_LINE_BREAK}{{0,40}}?-----END))?)"
)


def shaped(text: str) -> Iterator[Finding]:
    for run in _LONG_RUN.finditer(text):
        for found in _SHAPED.finditer(text, *run.span()):
            kind = _KINDS[(found.lastindex or 1) - 1]
            if _is_real(found[0], kind):
                yield Finding(*found.span(), kind)
    if "hook" in text:
        hooks = (found for found in _WEBHOOK.finditer(text) if not is_filler(found[1]))
        yield from (Finding(*found.span(1), "webhook address") for found in hooks)
    for found in _URL_PASSWORD.finditer(text):
        if found[1] != found[2] and is_password(found[2], may_be_words=True):
            yield Finding(*found.span(2), "password in a URL")
    yield from (Finding(*found.span(1), "private key") for found in _PRIVATE_KEY.finditer(text))


def _is_real(key: str, kind: str) -> bool:
    """Short prefixes also open ordinary names, so what follows them must not read as words."""
    if "xxxx" in key[:40].lower():
        return False
    is_sure = kind not in ("API key", "Discord bot token") or looks_random(key)
    return (is_sure and not is_filler(key)) or bool(_UNBROKEN.search(key))
