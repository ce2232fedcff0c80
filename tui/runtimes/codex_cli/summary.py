"""Layer 1: memory_summary.md, which loses its middle when it is over its cap."""

from dataclasses import replace

from ...model.cut import Cut
from ...model.layers import Level
from ...model.limits import Limit, Unit
from ...model.quick import dataclass
from ...model.snapshot import Layer
from ...model.text.lines import to_lf
from ..assembly import Assembly, document
from ..files import File
from ..reading import Reading
from .home import SUMMARY_NAME, Home
from .limits import BYTES_PER_TOKEN, OLDER_SUMMARY_BYTES, SUMMARY_BYTES
from .profiles import profiles
from .summary_form import SUMMARY_FORM, VERSION, has_version
from .text import SPACES, lines_begun, trim

_RULE = "========= MEMORY_SUMMARY {} ========="
_ASSUMED = (
    "No settings came with this folder, so it is counted as if the memories feature were on. "
    "By default it is off."
)
_LINK_REMEDY = "Put the file itself in its place."


@dataclass(frozen=True)
class Loaded:
    text: str
    size: int
    cut: Cut | None = None


def pad_layer(assembly: Assembly, home: Home, is_older: bool) -> Layer:
    reading, path = assembly.reading, home.summary
    file, why_not = assembly.take(path, form=SUMMARY_FORM), _why_off(reading, home)
    if file is None:
        return Layer(Level.PAD, remark=why_not or f"Codex CLI has not yet written {SUMMARY_NAME}.")
    own = replace(document(file, SUMMARY_FORM), readers=frozenset(["user"]))
    if why_not := why_not or _why_refused(assembly, file):
        documents = (replace(own, loaded=False, remark="not sent"),)
        return Layer(Level.PAD, stored=(file.stored_text,), documents=documents, remark=why_not)
    cap = OLDER_SUMMARY_BYTES if is_older else SUMMARY_BYTES
    loaded, is_assumed = _load(file, cap), home.settings.has_memories is None
    remarks = [_ASSUMED] * is_assumed
    if loaded.text and not has_version(file.text):
        remarks.append(f"Its first line is not `{VERSION}`, so consolidation will write it anew.")
    wrapped = f"{_RULE.format('BEGINS')}\n{loaded.text}\n{_RULE.format('ENDS')}"
    return Layer(
        Level.PAD,
        loaded.text,
        (wrapped,) if loaded.text else (),
        (file.stored_text,),
        loaded.cut.dropped if loaded.cut else "",
        (replace(own, cut=loaded.cut),),
        limits=(Limit("summary cap", loaded.size, cap, Unit.BYTES),),
        remark=" ".join(remarks),
        is_estimate=is_assumed,
    )


def _load(file: File, cap: int) -> Loaded:
    """Half the cap is kept of each end, in whole characters."""
    text = trim(file.text)
    data = text.encode()
    if len(data) <= cap:
        return Loaded(text, len(data))
    half = cap // 2
    head, tail = (end.decode("utf-8", "ignore") for end in (data[:half], data[-half:]))
    dropped = text[len(head) : len(text) - len(tail)]
    before = file.text[: len(file.text) - len(file.text.lstrip(SPACES))] + head
    # A line of which only the end of line survives is lost.
    resumes_at = to_lf(before + dropped + tail[: len(tail) - len(tail.lstrip("\r\n"))]).count("\n")
    reason = f"summary cap of {cap:,} bytes: {len(dropped.encode()):,} bytes lost"
    marker = f"…{-((cap - len(data)) // BYTES_PER_TOKEN)} tokens truncated…"
    cut = Cut(lines_begun(before), reason, resumes_at + 1, dropped=dropped)
    return Loaded(head + marker + tail, len(data), cut)


def _why_off(reading: Reading, home: Home) -> str:
    settings = home.settings
    if settings.has_memories is None and home.is_copy and reading.exists(home.summary):
        return ""
    if not settings.has_memories:
        others = [name for name, other in profiles(reading, home) if other.has_memories]
        return (
            f"The memories feature is off, so no {SUMMARY_NAME} is sent. "
            "Turn it on with `codex features enable memories`."
        ) + "".join(f" It is on with `--profile {name}`." for name in others[:3])
    if not settings.is_on("memories", "use_memories"):
        return f"`memories.use_memories` is false in config.toml, so no {SUMMARY_NAME} is sent."
    return ""


def _why_refused(assembly: Assembly, file: File) -> str:
    if file.is_link:
        cause = "a link, which Codex CLI does not load, and which consolidation removes"
        assembly.reading.unloadable(file.path, cause, _LINK_REMEDY)
        return f"{SUMMARY_NAME} is {cause}."
    try:
        file.data.decode()
    except UnicodeDecodeError:
        assembly.misread(file.path, "Codex CLI sends none of it.")
        return f"{SUMMARY_NAME} is not UTF-8, so none of it is sent."
    return ""
