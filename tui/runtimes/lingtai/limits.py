"""Every limit of LingTai's, and everything that differs between its releases.

Token counts are o200k's, measured on the real kernels. They stand in for text that is not on disk.
"""

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from enum import Enum, auto

from ...model.quick import dataclass

Version = tuple[int, ...]

OLDEST_CHECKED: Version = (0, 5, 19)
NEWEST_CHECKED: Version = (0, 19, 3)
# The kernel's own limit is 2 s. A longer one errs towards refusing a write that would be lost.
ALIVE_SECONDS = 10
MAIL_CHARACTERS = 50_000
MIGRATED_NAME_LENGTH = 64
LANGUAGES = ("en", "zh", "wen")

# The kernel sends these short lines, so the meter has to count them.
PINS_OPENING = "\n\n---\n# 📎 Reference (read-only)\n\n"
CODEX_OPENING = "Your codex has "
_VIEW = "Use codex(view, ids=[...]) to read full content. "
EXPORT_FOOTER = _VIEW + "Use codex(export, ids=[...]) to freeze and import into pad."
SUPPLEMENT_FOOTER = _VIEW + "Pass include_supplementary=true for backing material."

RESTART = "the agent restarts"
_REBUILD = "the agent rebuilds its context, molts or restarts"

#: A count for each of `LANGUAGES`.
ByLanguage = tuple[int, int, int]


class Style(Enum):
    XML = auto()
    TAGGED = auto()
    """`key: value` lines between tags."""
    YAML = auto()


@dataclass(frozen=True)
class Release:
    """What holds from `since` to the next row. The defaults are the first row."""

    since: Version = OLDEST_CHECKED
    pad_section: str = "memory"
    after_pad: str = "comment"
    """The section that follows the pad, if any does."""
    needs_psyche: bool = True
    """Without that capability, neither the identity nor the pins are loaded."""
    identity_in_covenant: bool = True
    identity_can_be_set_at_launch: bool = False
    has_codex: bool = True
    """One JSON file, as opposed to a folder for each entry."""
    codex_cap: int = 20
    codex_tool: str = "library"
    codex_footer: str = ""
    """Empty where no index is sent."""
    skills_section: str = "skills"
    """Also the name of the capability."""
    network_skills: str = ".skills"
    """The one folder of skills, beside the agents. Empty where each agent has its own."""
    catalogs_on_by_default: bool = False
    catalogs_have_groups: bool = False
    """Whether the kernel looks for entries inside a folder that is not one."""
    reads_yaml: bool = False
    style: Style = Style.XML
    molt_pressure: float = 0.8
    molt_pressure_can_be_set: bool = True
    default_window: int = 200_000
    rebuilds: bool = False
    """Whether one call of the agent's loads every layer again."""
    pad_reloads: str = "the agent reloads its pad or restarts"
    identity_reloads: str = "the agent reloads its identity or restarts"
    codex_reloads: str = RESTART
    skills_reloads: str = "the agent refreshes its skills or restarts"
    preamble_tokens: Mapping[str, ByLanguage] = field(
        default_factory=lambda: {"SKILL.md": (88, 91, 90)}
    )
    prompt_tokens: ByLanguage = (1_750, 1_940, 1_950)
    """The fixed prompt of an agent with few capabilities and no covenant."""
    tool_tokens: int = 4_000


# fmt: off
def _rows() -> Iterator[Release]:
    yield (row := Release())
    yield (row := replace(
        row, since=(0, 5, 20), pad_section="pad", codex_tool="codex", codex_footer=EXPORT_FOOTER,
        skills_section="library", network_skills=".library", catalogs_have_groups=True,
    ))
    yield (row := replace(
        row, since=(0, 6, 0), after_pad="", network_skills="", skills_reloads=RESTART,
        preamble_tokens={"SKILL.md": (111, 120, 101)},
        prompt_tokens=(2_030, 2_210, 2_170), tool_tokens=4_800,
    ))
    yield (row := replace(
        row, since=(0, 7, 4), reads_yaml=True,
    ))
    yield (row := replace(
        row, since=(0, 7, 5), needs_psyche=False, codex_footer=SUPPLEMENT_FOOTER,
        prompt_tokens=(2_620, 3_000, 2_980), tool_tokens=8_300,
    ))
    yield (row := replace(
        row, since=(0, 9, 2), codex_cap=50,
        prompt_tokens=(3_690, 3_730, 3_750), tool_tokens=5_500,
    ))
    yield (row := replace(
        row, since=(0, 9, 7), has_codex=False, skills_section="skills",
        preamble_tokens={"SKILL.md": (111, 120, 101), "KNOWLEDGE.md": (129, 139, 126)},
    ))
    yield (row := replace(
        row, since=(0, 10, 2), style=Style.TAGGED, catalogs_on_by_default=True,
        prompt_tokens=(10_860, 11_250, 11_280), tool_tokens=8_600,
    ))
    yield (row := replace(
        row, since=(0, 10, 6), style=Style.YAML,
        prompt_tokens=(7_550, 7_730, 7_740), tool_tokens=7_400,
    ))
    yield (row := replace(
        row, since=(0, 11, 0), identity_in_covenant=False, tool_tokens=14_000,
    ))
    yield (row := replace(
        row, since=(0, 14, 0), molt_pressure=0.7, molt_pressure_can_be_set=False,
        prompt_tokens=(3_990, 4_230, 4_220), tool_tokens=9_500,
    ))
    yield (row := replace(row, since=(0, 15, 0), after_pad="meta_guidance"))
    yield (row := replace(row, since=(0, 15, 2), molt_pressure=0.6))
    yield (row := replace(
        row, since=(0, 15, 3), after_pad="", identity_can_be_set_at_launch=True,
        molt_pressure=0.75, prompt_tokens=(7_500, 7_740, 7_750),
    ))
    yield (row := replace(
        row, since=(0, 17, 0), molt_pressure=0.85,
        prompt_tokens=(11_540, 15_190, 15_130), tool_tokens=12_400,
    ))
    yield replace(
        row, since=(0, 19, 0), default_window=272_000, rebuilds=True,
        pad_reloads=_REBUILD, identity_reloads=_REBUILD,
        codex_reloads=_REBUILD, skills_reloads=_REBUILD,
        preamble_tokens={"SKILL.md": (108, 112, 100), "KNOWLEDGE.md": (126, 135, 125)},
        prompt_tokens=(12_010, 15_350, 15_370), tool_tokens=29_100,
    )


#: How many skills a release ships, and the tokens in their entries less the path of their folder.
_BUILT_IN_SKILLS: Mapping[Version, tuple[int, int]] = {
    (0, 6, 0): (24, 1_547), (0, 7, 3): (15, 995), (0, 7, 4): (4, 2_574),
    (0, 8, 0): (4, 1_920), (0, 8, 1): (5, 2_485), (0, 9, 3): (6, 2_808),
    (0, 9, 5): (5, 2_485), (0, 9, 7): (6, 2_602), (0, 9, 8): (7, 2_925),
    (0, 10, 2): (7, 2_768), (0, 10, 6): (10, 3_099), (0, 10, 10): (11, 3_222),
    (0, 11, 0): (12, 3_350), (0, 11, 1): (14, 3_605), (0, 11, 2): (13, 2_878),
    (0, 11, 3): (13, 2_937), (0, 12, 0): (13, 2_881), (0, 12, 2): (13, 2_898),
    (0, 13, 0): (14, 3_001), (0, 13, 1): (14, 3_034), (0, 15, 0): (14, 3_078),
    (0, 16, 0): (14, 2_957), (0, 16, 1): (15, 3_060), (0, 16, 2): (15, 3_074),
    (0, 16, 3): (15, 3_088), (0, 17, 1): (18, 3_106), (0, 18, 0): (18, 2_518),
    (0, 18, 2): (18, 2_528), (0, 19, 0): (21, 2_833),
}
# fmt: on


RELEASES = tuple(_rows())


def release_of(version: Version) -> Release:
    return next((row for row in reversed(RELEASES) if row.since <= version), RELEASES[0])


def built_in_skills(version: Version) -> tuple[int, int]:
    shipped = (size for since, size in reversed([*_BUILT_IN_SKILLS.items()]) if since <= version)
    return next(shipped, (0, 0))


def in_language(counts: ByLanguage, language: str) -> int:
    """The kernel falls back to English."""
    return counts[LANGUAGES.index(language) if language in LANGUAGES else 0]
