"""What the choice of model decides: the window, the size of the prompt, and when to compact."""

from ...model.patterns import lazy
from ...model.quick import dataclass
from . import limits
from .settings import Settings

_NUMBER = lazy(r"claude-(?:[a-z]+-)?(\d{1,2})(?:-(\d{1,2}))?(?!\d)")
_ALIASES = ("default", "opus", "opusplan", "sonnet", "haiku", "fable")
_LARGE = "[1m]"


@dataclass(frozen=True, slots=True)
class Model:
    window: int
    is_older: bool
    is_assumed: bool

    @property
    def characters_per_token(self) -> int:
        return limits.OLDER_CHARACTERS_PER_TOKEN if self.is_older else limits.CHARACTERS_PER_TOKEN


def chosen_model(settings: Settings) -> str:
    return settings.variables.get("ANTHROPIC_MODEL") or settings.get("model", expect=str) or ""


def model_named(
    name: str, settings: Settings, context_tokens: int | None = None, is_whole_name: bool = True
) -> Model:
    """The provider's name for a model is not whole: it lacks the `[1m]` of a larger window."""
    name = name.strip().lower()
    number = _NUMBER.search(name)
    is_older = bool(number and (int(number[1]), int(number[2] or 0)) < limits.SMALL_WINDOW_BEFORE)
    is_known = is_whole_name and (number or name.removesuffix(_LARGE) in _ALIASES)
    if (context_tokens or 0) > limits.SMALL_WINDOW:
        return Model(limits.LARGE_WINDOW, is_older, is_assumed=False)
    if settings.switch("CLAUDE_CODE_DISABLE_1M_CONTEXT"):
        return Model(limits.SMALL_WINDOW, is_older, is_assumed=False)
    is_large = not is_older or name.endswith(_LARGE)
    return Model(limits.LARGE_WINDOW if is_large else limits.SMALL_WINDOW, is_older, not is_known)


def compaction_threshold(model: Model, settings: Settings) -> int | None:
    """None if the client does not compact by itself."""
    is_off = settings.get("autoCompactEnabled", expect=bool) is False
    if is_off or settings.switch("DISABLE_AUTO_COMPACT"):
        return None
    wanted = settings.number("CLAUDE_CODE_AUTO_COMPACT_WINDOW")
    wanted = wanted or settings.get("autoCompactWindow", expect=int) or 0
    if wanted <= limits.COMPACTION_BUFFER:
        wanted = model.window if model.is_older else limits.COMPACTION_WINDOW
    return min(wanted, model.window) - limits.COMPACTION_BUFFER
