"""One request to an OpenAI-compatible server. No redirect is followed, and nothing is retried."""

import base64
import contextlib
import json
import re
import socket
import ssl
import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait
from http.client import HTTPConnection, HTTPException, HTTPSConnection, IncompleteRead
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import proxy_bypass

from ..model.drafting import DrafterSettings
from ..model.errors import RefusedError, UsageError
from .completion import Response, text_of
from .patience import MOST_REPLY_BYTES, TICK_SECONDS, TOO_MUCH, Patience

_PATH = "/chat/completions"


def address_of(settings: DrafterSettings) -> SplitResult:
    parts = urlsplit(settings.url)
    return parts._replace(path=parts.path.rstrip("/").removesuffix(_PATH) + _PATH, fragment="")


def key_of(settings: DrafterSettings, environ: Mapping[str, str]) -> str:
    key = environ.get(settings.key_env, "").strip()
    if settings.key_env and not re.fullmatch("[!-~]+", key):
        raise UsageError(
            f"drafter.key_env names {settings.key_env}, which "
            + ("holds characters that no key has." if key else "is not set.")
        )
    return key


def complete(
    settings: DrafterSettings, environ: Mapping[str, str], prompt: str, patience: Patience
) -> str:
    key, address = key_of(settings, environ), address_of(settings)
    # Servers differ in which other fields they accept.
    messages = [{"role": "user", "content": prompt}]
    body = json.dumps({"model": settings.model, "messages": messages, "stream": False})
    try:
        response = _Exchange(address, environ, patience).post(body.encode(), key)
    except TimeoutError:
        raise patience.timed_out() from None
    except (OSError, HTTPException, ValueError) as error:
        raise RefusedError(*_told(error, address.netloc)) from None
    return text_of(response, settings, key)


class _Exchange:
    """It runs on a thread that can be left behind: a name lookup can't be interrupted."""

    def __init__(
        self, address: SplitResult, environ: Mapping[str, str], patience: Patience
    ) -> None:
        self._address, self._patience = address, patience
        self._connection = _connection(address, environ, patience.seconds)
        self._socket: socket.socket | None = None
        self._response: Future[Response] = Future()

    def post(self, body: bytes, key: str) -> Response:
        threading.Thread(target=self._run, args=(body, key), daemon=True).start()
        try:
            while not wait([self._response], TICK_SECONDS).done:
                self._patience.check()
        finally:
            # This also tells the server to stop generating.
            with contextlib.suppress(OSError):
                if self._socket:
                    self._socket.shutdown(socket.SHUT_RDWR)
        return self._response.result()

    def _run(self, body: bytes, key: str) -> None:
        try:
            with contextlib.closing(self._connection):
                self._response.set_result(self._talk(body, key))
        except Exception as error:
            self._response.set_exception(error)

    def _talk(self, body: bytes, key: str) -> Response:
        connection = self._connection
        connection.connect()
        self._socket = connection.sock
        self._patience.check()
        headers = {"Content-Type": "application/json", "User-Agent": "sevenfold"}
        headers |= {"Authorization": f"Bearer {key}"} if key else {}
        connection.request(
            "POST", self._address._replace(scheme="", netloc="").geturl(), body, headers
        )
        with connection.getresponse() as response:
            data = response.read(MOST_REPLY_BYTES + 1)
            if len(data) > MOST_REPLY_BYTES:
                raise RefusedError(TOO_MUCH)
            if response.length:
                raise IncompleteRead(b"")
            named = {name.lower(): value for name, value in response.getheaders()}
            return Response(response.status, named, data)


def _connection(address: SplitResult, environ: Mapping[str, str], seconds: float) -> HTTPConnection:
    """Only https goes through a proxy, which then sees neither the prompt nor the key."""
    host = address.hostname or ""
    if address.scheme == "http":
        return HTTPConnection(host, address.port or 80, timeout=seconds)
    named = environ.get("https_proxy") or environ.get("HTTPS_PROXY")
    if not named or proxy_bypass(address.netloc):
        return HTTPSConnection(host, address.port or 443, timeout=seconds)
    proxy, headers = urlsplit(named if "://" in named else f"http://{named}"), {}
    if proxy.username:
        login = unquote(f"{proxy.username}:{proxy.password or ''}").encode()
        headers["Proxy-Authorization"] = f"Basic {base64.b64encode(login).decode()}"
    connection = HTTPSConnection(proxy.hostname or "", proxy.port or 80, timeout=seconds)
    connection.set_tunnel(host, address.port or 443, headers)
    return connection


def _told(error: Exception, host: str) -> tuple[str, str]:
    """No message quotes what the other side sent, which could be an echo of the key."""
    check = "Check drafter.url."
    match error:
        case ConnectionRefusedError():
            return f"The connection to {host} was refused.", f"Is the server running? {check}"
        case ssl.SSLCertVerificationError():
            return f"The certificate of {host} is not trusted: {error.verify_message}.", check
        case ssl.SSLError():
            return f"{host} does not speak https.", check
        case IncompleteRead() | ConnectionError():
            return f"The reply was cut off: {host} closed the connection.", "Try again."
        case HTTPException():
            return f"The reply is malformed: {host} does not speak HTTP.", check
    cause = getattr(error, "strerror", None) or "the address or the proxy does not work"
    return f"{host} can't be reached: {cause}.", check
