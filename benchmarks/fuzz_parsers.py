"""Each of Sevenfold's parsers as a function of some bytes, with what must hold of its result."""

import io
import json
from collections.abc import Callable
from pathlib import Path

import fuzz_seeds as seeds

from sevenfold.curate.classifying import corrections, cues
from sevenfold.language import headings, rules
from sevenfold.language.words import terms
from sevenfold.model.blocks import parse
from sevenfold.model.change import Edit
from sevenfold.model.paths import slug
from sevenfold.model.text import diff, encodings, links, splice, statements
from sevenfold.model.text.lines import BOM, line_count, to_lf
from sevenfold.runtimes import front_matter, logs, pad_links
from sevenfold.runtimes.claude_code import (
    activity,
    definitions,
    globs,
    header,
    instructions,
    loading,
    settings,
    strings,
    transcript,
)
from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.files import File
from sevenfold.runtimes.lingtai import (
    cards,
    chat,
    codex,
    events,
    mail,
    migration,
    prompt,
    telemetry,
)
from sevenfold.runtimes.lingtai.codex_json import CodexText, merge_codex, with_strings
from sevenfold.runtimes.lingtai.limits import release_of
from sevenfold.runtimes.lingtai.settings import launch_json
from sevenfold.runtimes.reading import Overlay, Reading
from sevenfold.runtimes.topic_folder import read_card
from sevenfold.tokens.estimate import estimate

Target = Callable[[File], None]
PATH = Path("/p/.lingtai/lead/mailbox/inbox/1/MEMORY.md")
#: By name, each target and the inputs that it starts from.
TARGETS: dict[str, tuple[Target, list[bytes]]] = {}


def target(*starts: object) -> Callable[[Target], Target]:
    def register(check: Target) -> Target:
        TARGETS[check.__name__] = check, [*map(seeds.as_bytes, starts)]
        return check

    return register


def run(name: str, data: bytes) -> None:
    TARGETS[name][0](File(PATH, data))


@target(seeds.PAD, seeds.CARD)
def blocks(file: File) -> None:
    text, found = file.text, parse(file.text)
    position = int(text.startswith(BOM))
    for block in found:
        assert position <= block.start < block.end and not text[position : block.start].strip()
        assert to_lf(text[block.start : block.end]).removesuffix("\n") == block.text
        position = block.end
    assert not text[position:].strip()
    assert len({block.id for block in found}) == len(found)
    plain = [(block.id, block.line) for block in parse(to_lf(text))]
    assert plain == [(block.id, block.line) for block in found]


@target(seeds.PAD)
def splices(file: File) -> None:
    text, found = file.text, parse(file.text)
    assert splice.append(text, "- new").startswith(text)
    assert splice.replace_blocks(text, {block: block.text for block in found}) == text
    for block in found[len(text) % 7 :][:1]:
        new = splice.replace_blocks(text, {block: "new"})
        assert new.startswith(text[: block.start] + "new") and new.endswith(text[block.end :])
        without = splice.replace_blocks(text, {block: ""})
        assert without.startswith(text[: block.start])
        assert without[block.start :].strip() == text[block.end :].strip()
        restyled = splice.with_marker(block.text, splice.usual_marker(found))
        assert restyled.count("\n") == block.text.count("\n")


@target(seeds.PAD)
def wording(file: File) -> None:
    text = file.text
    for statement in statements.statements(text):
        assert statement.strip()
        assert 0 <= rules.rule_chance(statement) <= 1
    cues.DATE.search(text)
    headings.binds(text)
    cues.repeats(text, text + ", since")
    assert not (cues.negates(text, text) or cues.name_different_things(text, text))
    assert all(terms.terms(text)) and estimate(text) >= bool(text)
    if found := parse(text):
        corrections.corrected(found[-1], found)


@target(seeds.PAD)
def linking(file: File) -> None:
    assert all(url in file.text for url in links.urls(file.text))
    pad_links.linked(file), pad_links.by_path(file), pad_links.by_alias(file)
    name = slug(file.text)
    assert name and len(name.encode()) < 200 and not set(name) & set("./\\:\0 ")
    assert links.split_pointer(links.short_pointer(file.text[:99], f"{name}.md", file.text))


@target(seeds.PAD, "# 记忆\n\n- 重试次数是三次。café\n")
def decoding(file: File) -> None:
    assert file.meant.is_utf8
    if (found := file.encoding) and found.can_convert:
        assert encodings.is_utf8_text(found.text.encode())
    lines = list(diff.diff_lines(Edit(PATH, file.data, file.meant.data[::2])))
    assert all(line[0] in "@ +-" and "\n" not in line for line in lines)


@target(seeds.CARD)
def topic_header(file: File) -> None:
    card = read_card(file)
    (card.name + card.description).encode()
    new = front_matter.rewrite(file.text, "Body.", description="a: b")
    assert front_matter.split(to_lf(new))[1].strip() == "Body."


@target(seeds.CARD)
def lingtai_header(file: File) -> None:
    for release in map(release_of, ((0, 5, 21), (0, 19, 3))):
        card = cards.read_card(file, release)
        assert card.flaw or (card.name.encode() and card.description.encode())


@target(seeds.CARD)
def claude_header(file: File) -> None:
    found = header.read_header(file)
    assert file.text.endswith(found.body) and isinstance(found.is_conditional, bool)
    "".join(map(found.text, found.fields)).encode()
    assert definitions._tools(found, with_memory=True)


@target(seeds.INSTRUCTIONS, "- a\n" * 201)
def claude_markup(file: File) -> None:
    assert all(instructions.import_targets(file))
    assert len(loading.instructions_text(file)) <= len(file.text)
    for pad in (loading.auto_memory(file), loading.subagent_memory(file)):
        assert not pad.cut or 1 <= pad.cut.last_line <= max(line_count(file.text), 1)


@target("**/{a,b}*/[^x].md", "Prune 树 \x1b[2J 👩\u200d💻")
def claude_strings(file: File) -> None:
    text = file.text
    globs.matches_any(PATH, [text])
    assert "\n" not in strings.on_one_line(text) and strings.columns(text) >= 0
    assert len(strings.shorten(text, 20)) <= 20 and "\r" not in strings.without_invisibles(text)
    assert strings.alphabetical(text) >= strings.alphabetical("")


@target(seeds.SETTINGS)
def claude_settings(file: File) -> None:
    reading = Overlay(Reading(Disk()))
    reading.write(PATH, file.data)
    found = settings.read_settings(reading, [PATH, PATH], {})
    assert not (found.problems and found.values)
    assert all((found.number(name) or 0) >= 0 for name in found.variables)


@target(seeds.transcript(Path("/p")), seeds.EVENTS)
def log_digests(file: File) -> None:
    """A log that is read as it grows gives what it gives when it is read at once."""
    kinds = transcript.SessionDigest, activity.ActivityDigest, events.EventDigest
    start = file.data[: file.data.rfind(b"\n", 0, len(file.data) // 2) + 1]
    for kind in (*kinds, telemetry.CallDigest):
        whole = logs._catch_up(io.BytesIO(file.data), None, kind)
        half = logs._catch_up(io.BytesIO(start), None, kind)
        assert repr(logs._catch_up(io.BytesIO(file.data), half, kind).result) == repr(whole.result)


@target(seeds.MIRROR, seeds.CHAT)
def lingtai_prompt(file: File) -> None:
    found = prompt.parse(file.text)
    assert f"\n\n{file.text}".startswith(found.head) and f"\n\n{file.text}".endswith(found.tail)
    assert found.style is None or found.catalogs
    assert all(turn.text for turn in chat.read_chat(file).turns)


@target(seeds.CODEX, {"from": "a", "to": ["b"], "subject": "s", "sent_at": seeds.WHEN})
def lingtai_json(file: File) -> None:
    entries, flaws = codex.read_entries(file)
    launch_json(file), mail._message(file), migration._records(file)
    "".join(entry.index_text + entry.content for entry in entries).encode()
    merge_codex(seeds.as_bytes(seeds.CODEX), file.data, b"")
    if not flaws:
        parsed, listed = CodexText.parse(file.text), json.dumps(file.json["entries"])
        again = parsed.with_records([parsed.format(json.loads(r)) for r in parsed.records])
        assert json.dumps(json.loads(again.encode())["entries"]) == listed
        assert with_strings(file.text, str) == file.text
