"""What a running agent still sends, whatever has been edited since it loaded it."""

from collections.abc import Mapping

from ...model.layers import Level
from ...model.snapshot import Layer
from ..reading import Reading
from .chat import read_chat
from .layout import Layout
from .profile import Profile
from .prompt import TOOLS_OPENING, Prompt, heading

#: The text of each layer that a prompt shows, without its heading.
Held = dict[Level, str]


def last_prompt(
    reading: Reading, layout: Layout, profile: Profile, layers: Mapping[Level, Layer]
) -> Prompt | None:
    """The mirror, unless the chat history knows better.

    The mirror is written in place, so it can be caught half-written. And before the identity
    had a section of its own, a molt could change the prompt without writing the mirror.
    """
    mirror, file = profile.mirror, reading.file(layout.chat, tail=True)
    chat = file.derive(read_chat) if file else None
    if chat is None or chat.prompt is None or not chat.prompt.is_whole:
        return mirror if mirror.is_whole else None
    mirrored = reading.modified(layout.prompt_mirror) / 1e9
    is_later = profile.release.identity_in_covenant and (chat.prompt_time or 0) >= mirrored
    if is_later or not mirror.is_whole or _stops_short(mirror, chat.prompt, layers):
        return chat.prompt
    return mirror


def held_text(
    reading: Reading,
    layout: Layout,
    profile: Profile,
    prompt: Prompt,
    layers: Mapping[Level, Layer],
) -> Held:
    """A layer that can't be told from the fixed text around it is left out."""
    release, held = profile.release, Held()
    pad, identity = layers[Level.PAD].text, layers[Level.IDENTITY].text
    pad_heading = heading(release.pad_section)
    rest = _without_closing_section(prompt.tail, profile, pad_heading + pad)
    if rest.startswith(heading("character")):
        rest = rest.removeprefix(heading("character"))
        held[Level.IDENTITY], held[Level.PAD] = _split(rest, pad_heading, identity, pad)
    else:
        held[Level.PAD] = rest.removeprefix(pad_heading) if rest.startswith(pad_heading) else ""
        if not release.identity_in_covenant:
            held[Level.IDENTITY] = ""
        elif (found := _after_covenant(reading, layout, prompt, identity)) is not None:
            held[Level.IDENTITY] = found
    for level, section in catalog_sections(profile).items():
        if section in prompt.catalogs or TOOLS_OPENING in prompt.head:
            held[level] = prompt.catalogs.get(section, "")
    return held


def catalog_sections(profile: Profile) -> dict[Level, str]:
    codex = "codex" if profile.has_codex else "knowledge"
    return {Level.CODEX: codex, Level.LIBRARY: profile.release.skills_section}


def _stops_short(mirror: Prompt, sent: Prompt, layers: Mapping[Level, Layer]) -> bool:
    """Memory that was trimmed at its end and then loaded also leaves a prefix, but a true one."""
    last = layers[Level.PAD].text or layers[Level.IDENTITY].text
    is_loaded = mirror.tail.endswith(last) if last else not mirror.tail
    return not is_loaded and sent.text.startswith(mirror.text.rstrip("\ufffd"))


def _without_closing_section(tail: str, profile: Profile, pad_on_disk: str) -> str:
    section, settings = profile.release.after_pad, profile.settings
    is_optional, closing = section == "comment", heading(section)
    if not section or (is_optional and settings.launch and not settings.sets(section)):
        return tail
    if is_optional and tail.endswith(known := closing + settings.inline(section)):
        return tail.removesuffix(known)
    if tail.endswith(pad_on_disk) or closing not in tail:
        return tail
    return tail.rpartition(closing)[0]


def _split(text: str, between: str, identity: str, pad: str) -> tuple[str, str]:
    """Either side may hold the heading that parts them, so the files on disk decide."""
    if text == identity or text.startswith(identity + between):
        return identity, text[len(identity) + len(between) :]
    if pad and text.endswith(between + pad):
        return text.removesuffix(between + pad), pad
    parts = text.split(between)
    own = min(identity.count(between) + 1, max(1, len(parts) - 1) if pad else len(parts))
    return between.join(parts[:own]), between.join(parts[own:])


def _after_covenant(reading: Reading, layout: Layout, prompt: Prompt, identity: str) -> str | None:
    tools = TOOLS_OPENING if TOOLS_OPENING in prompt.head else heading("tools")
    before = prompt.head.rpartition(tools)[0] or prompt.head
    covenant, rules = (
        file.lf_text if (file := reading.file(path)) else ""
        for path in (layout.covenant, layout.rules)
    )
    if rules.strip():
        before = before.removesuffix(heading("rules") + rules.strip())
    if heading("covenant") not in before:
        return "" if tools == TOOLS_OPENING else None
    section = before.partition(heading("covenant"))[2]
    if section.replace("\r\n", "\n") == covenant:
        return ""
    opening = covenant + "\n\n" if covenant.strip() else ""
    if identity and section.endswith(f"\n\n{identity}") and not section.startswith(opening):
        return identity
    if not section.startswith(opening):
        return None
    own = section.removeprefix(opening)
    # Rules that were edited since are still in there, and are no part of the identity.
    return identity if identity and own.startswith(identity + heading("rules")) else own
