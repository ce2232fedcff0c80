"""The client's limits and sizes, as observed in the checked version. Units are UTF-16 units."""

from typing import NamedTuple

CHECKED_VERSION = "2.1.358"

SLUG_CHARACTERS = 200

PAD_LINES = 200
PAD_UNITS = 25_000
"""The client calls them bytes."""
PAD_PREVIEW_UNITS = 80
"""The warning about a cut quotes this much of the first line lost."""

REBUILT_LINES = 140
REBUILT_UNITS = 17_500
REBUILT_LINE_UNITS = 150
REBUILT_HEADER_LINES = 30
"""Front matter that runs on past this line gives the rebuilt index no description."""
REBUILT_SKIPS = frozenset({"logs", "proposals", "sessions", "team"})

IMPORT_HOPS = 4
INSTRUCTION_FILE_BYTES = 4 * 2**20
IMPORT_SUFFIXES = frozenset(
    """adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv
    cts cxx dart diff edn ejs elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs
    hpp hrl hs htm html hxx ini jade java js json jsx kt kts latex less lhs lock log lua make
    makefile md mjs ml mli mts org patch php pl pm properties proto ps1 pug py pyi pyw r rake rb rs
    rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml
    zsh""".split()
)

SKILL_TEXT_UNITS = 1536
SKILL_FIRST_LINE_UNITS = 100
SKILL_WINDOW_SHARE = 0.01
SKILL_USE_HALF_LIFE_DAYS = 7
SKILL_USE_FLOOR = 0.1
"""However long ago a skill was used, its uses keep this much of their weight."""


class BuiltInSkill(NamedTuple):
    units: int
    """The length of its description."""
    tokens: int
    gives_way: bool = False
    """Whether it competes for the budget. The others are never shortened."""
    line_breaks: tuple[int, ...] = ()
    """Where its description has them. They cost no budget."""


BUILT_IN_SKILLS = {
    "dataviz": BuiltInSkill(1436, 332),
    "update-config": BuiltInSkill(690, 154),
    "keybindings-help": BuiltInSkill(228, 58),
    "code-review": BuiltInSkill(1060, 259),
    "simplify": BuiltInSkill(176, 42),
    "fewer-permission-prompts": BuiltInSkill(163, 38),
    "loop": BuiltInSkill(336, 91),
    "claude-api": BuiltInSkill(1172, 322, line_breaks=(104, 817)),
    "workflow-authoring": BuiltInSkill(230, 50),
    "run": BuiltInSkill(361, 81),
    "plugin-authoring": BuiltInSkill(255, 67),
    "init": BuiltInSkill(59, 15, gives_way=True),
    "security-review": BuiltInSkill(71, 16, gives_way=True),
}
UNBUNDLED_SKILL = "plugin-authoring"
"""The one that `disableBundledSkills` leaves."""
BUILT_IN_AGENTS = frozenset({"claude", "Explore", "general-purpose", "Plan", "statusline-setup"})

SMALL_WINDOW = 200_000
LARGE_WINDOW = 1_000_000
SMALL_WINDOW_BEFORE = (4, 7)
"""Models older than this have the small window, unless their name ends in `[1m]`."""
CHARACTERS_PER_TOKEN = 3
OLDER_CHARACTERS_PER_TOKEN = 4
COMPACTION_WINDOW = 400_000
COMPACTION_BUFFER = 33_000


class PromptTokens(NamedTuple):
    """In o200k, for when no transcript has the text."""

    system: int
    memory: int
    tools: int


PROMPT_TOKENS = PromptTokens(system=1050, memory=470, tools=7130)
OLDER_PROMPT_TOKENS = PromptTokens(system=3140, memory=2710, tools=10_670)
SUBAGENT_PROMPT_TOKENS = PromptTokens(system=350, memory=2740, tools=4720)
BUILT_IN_AGENT_TOKENS = 340
REMINDER_TOKENS = 490
FILE_HEADER_TOKENS = 30
FILES_PREAMBLE_TOKENS = 70
