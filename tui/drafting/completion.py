"""What a server's response means: the model's text, or a failure in plain words."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..model.drafting import DrafterSettings
from ..model.errors import RefusedError
from ..model.visible import excerpt

_QUOTED = 160


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


def text_of(response: Response, settings: DrafterSettings, key: str) -> str:
    def quoted(text: object) -> str:
        said = text if isinstance(text, str) else ""
        return excerpt(said.replace(key, "…") if key else said, _QUOTED)

    try:
        data = json.loads(response.body)
    except (ValueError, RecursionError):
        data = None
    error = _at(data, "error") or _at(data, 0, "error")
    if response.status != 200 or error:
        said = quoted(_at(error, "message") or error or _at(data, "message") or _at(data, "detail"))
        headers = {name: quoted(value) for name, value in response.headers.items()}
        message, hint = _failure(response.status, headers, settings)
        raise RefusedError(message + f" It says: “{said}”" * bool(said), hint)
    choice = _at(data, "choices", 0)
    ending, content = _at(choice, "finish_reason"), _at(choice, "message", "content")
    if (refusal := quoted(_at(choice, "message", "refusal"))) or ending == "content_filter":
        raise RefusedError(f"The model refused: “{refusal or 'content filter'}”")
    if ending in ("error", "abort"):
        raise RefusedError("The reply was cut off: the server gave up on it.", "Try again.")
    if ending in ("length", "model_length", "max_tokens"):
        raise RefusedError(
            "The reply was cut off at the model's length limit.",
            "Try less text, or give the server a longer context.",
        )
    if isinstance(content, list):
        texts = (_at(part, "text") for part in content if _at(part, "type") == "text")
        content = "".join(text for text in texts if isinstance(text, str))
    if not isinstance(_at(choice, "message"), dict) or not isinstance(content, str | None):
        raise RefusedError(
            "The reply is malformed: it is no chat completion.",
            "drafter.url must be an OpenAI-compatible address. Most end in /v1.",
        )
    return content or ""


def _failure(status: int, headers: Mapping[str, str], settings: DrafterSettings) -> tuple[str, str]:
    code, after = f"(HTTP {status})", headers.get("retry-after", "")
    when = f"in {after} s" if after.isdecimal() else f"after {after}" if after else "later"
    if 300 <= status < 400:
        to = headers.get("location", "").partition("?")[0] or "another address"
        return (
            f"The server redirects to {to} {code}, and no redirect is followed.",
            "If you trust that address, make it drafter.url.",
        )
    if status in (401, 403) and settings.key_env:
        return f"The server did not accept the key {code}.", f"Check ${settings.key_env}."
    if status in (401, 403):
        return f"The server wants a key {code}.", "Name its variable in drafter.key_env."
    if status == 404:
        return (
            f"The server knows no such model or address {code}.",
            "Check drafter.model, and drafter.url: most end in /v1.",
        )
    if status == 429:
        return f"The server's rate limit was reached {code}.", f"Try again {when}."
    if 400 <= status < 500:
        return f"The server rejected the request {code}.", "Check drafter.model, or try less text."
    return f"The server failed {code}.", f"Try again {when}."


def _at(value: Any, *steps: str | int) -> Any:
    for step in steps:
        if isinstance(value, dict):
            value = value.get(step)
        else:
            value = value[0] if isinstance(value, list) and value and step == 0 else None
    return value
