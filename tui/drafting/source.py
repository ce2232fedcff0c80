"""The model that the settings name, behind an address or a command."""

import ipaddress
import shlex
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..model.drafting import DrafterSettings
from ..model.errors import RefusedError
from ..model.masking.known import WITHHELD, is_plain_word
from ..model.visible import excerpt
from . import command, endpoint
from .patience import Patience


@dataclass(frozen=True)
class Source:
    settings: DrafterSettings
    environ: Mapping[str, str]
    is_trusted: Callable[[Path], bool]

    def __post_init__(self) -> None:
        """From now on the key is masked wherever it turns up, in a memory or in a reply."""
        WITHHELD.learn([self._key])

    @property
    def name(self) -> str:
        return excerpt(self.settings.model or Path(self.settings.command[0]).name, 60)

    @property
    def destination(self) -> str:
        """What a consent is given for. A query can hold a key, so it is not shown."""
        settings = self.settings
        if settings.command:
            return f"the command {shlex.join(settings.command)}"
        address = endpoint.address_of(settings)._replace(query="").geturl()
        key = f", with the key in ${settings.key_env}" * bool(settings.key_env)
        return f"{settings.model} at {address}{key}"

    @property
    def reach(self) -> str:
        if self.settings.command:
            return "It runs in an empty folder, and may pass the text on."
        address = endpoint.address_of(self.settings)
        if _is_loopback(address.hostname or ""):
            return "That server is on this machine."
        return "The text leaves this machine" + ", unencrypted" * (address.scheme == "http") + "."

    def replies(self, prompts: Sequence[str], cancelled: threading.Event) -> Iterator[str]:
        settings, home = self.settings, self.environ.get("HOME", "~")
        words = [home + word[1:] if word.startswith("~/") else word for word in settings.command]
        for prompt in prompts:
            patience = Patience(settings.timeout, cancelled)
            patience.check()
            if words:
                reply = command.run(words, self.environ, self.is_trusted, prompt, patience)
            else:
                reply = endpoint.complete(settings, self.environ, prompt, patience)
            patience.check()
            if not is_plain_word(self._key) and self._key in reply:
                raise RefusedError("The reply can't be used: it repeats your key.")
            yield reply

    @property
    def _key(self) -> str:
        return self.environ.get(self.settings.key_env, "").strip()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
