"""Folders for the real Codex CLI to start in. Each case maps paths to their contents.

A session starts in `p/a`, with `h` as HOME. `~` is its own folder, `@` the case's, a tuple is a
link, and None leaves out the file that marks the repository.
"""

import random

CONFIG, PROJECT_CONFIG = "~/config.toml", "p/.codex/config.toml"
SUMMARY = "~/memories/memory_summary.md"
CHAIN = {"p/AGENTS.md": "0123456789", "p/a/AGENTS.md": "abcdefghij", "~/AGENTS.md": "\n Mine. \n"}
TRUSTED = '[projects."@/p"]\ntrust_level = "trusted"\n'
UNTRUSTED = TRUSTED.replace('"trusted', '"untrusted')
ON = "[features]\nmemories = true\n"
DESCRIBED = "[features]\nomit_skill_descriptions = false\n"
UNBUNDLED = "[skills.bundled]\nenabled = false\n"
NO_GIT = {"p/.git/HEAD": None}


def budget(size):
    return f"project_doc_max_bytes = {size}\n"


def prose(size, seed):
    """Mixed widths of character and kinds of line end, so that a cut can fall anywhere."""
    pieces = ["- Prune", " the pears", " 果园", " è", " 🍐", "\n", "\r\n", "\n\n## Rows\n"]
    text = "".join(random.Random(seed).choices(pieces, k=size))
    return text.encode()[:size].decode(errors="ignore").encode().ljust(size, b".")


def card(name, description="Does things."):
    return f"---\nname: {name}\ndescription: {description}\n---\nThe steps.\n"


def skills(cards, root="p/.agents/skills"):
    return {f"{root}/{folder}/SKILL.md": text for folder, text in cards.items()}


def role(name):
    return f'name = "{name}"\ndescription = "Is {name}."\ndeveloper_instructions = "Be it."\n'


EVERYWHERE = {
    **skills({"b": card("b"), "a": card("Z")}),
    **skills({"c": card("c")}, "p/a/.agents/skills"),
    **skills({"d": card("d")}, "p/.codex/skills"),
    **skills({"d": card("d")}, "p/a/.codex/skills"),
    **skills({"e": card("e")}, "~/skills"),
    **skills({"f": card("aa")}, "h/.agents/skills"),
    **skills({"g": card("unlisted")}, "~/memories/skills"),
}
ODD_SKILLS = {
    **skills(
        {
            "nameless": "---\ndescription: d\n---\n",
            "undescribed": "---\nname: n\n---\n",
            "bare": "The steps.",
            "bom": "\ufeff" + card("bom"),
            "crlf": card("crlf").replace("\n", "\r\n"),
            "crlf/inner": card("inner"),
            "twin": card("crlf"),
            "colon": card("colon", "a: b: c"),
            "folded": card("fol  ded", "|\n  a\n  b"),
            "1/2/3/4/5/6": card("six"),
            "1/2/3/4/5/6/7": card("seven"),
            ".hidden": card("hidden"),
            "long": card("long", "w" * 1100),
            "long-name": card("n" * 65),
            "explicit": card("explicit"),
            "off": card("off-by-path"),
            "named": card("off-by-name"),
            "file-link": ("@/y.md",),
        }
    ),
    "p/.agents/skills/explicit/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
    "p/.agents/skills/folder-link": ("@/z",),
    "y.md": card("file-link"),
    "z/SKILL.md": card("folder-link"),
    CONFIG: DESCRIBED
    + '[[skills.config]]\npath = "@/p/.agents/skills/off/SKILL.md"\nenabled = false\n'
    + '[[skills.config]]\nname = "off-by-name"\nenabled = false\n',
}
MANY = skills({f"s{n}": card(f"s{n}", "Prunes 果园 " * n + "x") for n in range(30)})

CASES = {
    "30 KiB and 5 KiB": {
        "p/AGENTS.md": prose(30 * 1024, 1),
        "p/a/AGENTS.md": prose(5 * 1024, 2),
        "~/AGENTS.md": prose(40_000, 3),
        SUMMARY: b"v1\n" + prose(9_997, 4),
        CONFIG: ON,
    },
    "root alone is over": CHAIN
    | {"p/AGENTS.md": prose(33_000, 5), SUMMARY: b"v1\n" + prose(9_998, 6), CONFIG: ON},
    "inside a character": {
        "p/AGENTS.md": "果园🍐",
        SUMMARY: "果园梨" * 4000,
        CONFIG: budget(8) + ON,
    },
    "no budget": CHAIN | {SUMMARY: "v1\nOff by default.", CONFIG: budget(0)},
    "blank files": CHAIN | {"p/AGENTS.md": " " * 30 + "x", SUMMARY: " \n", CONFIG: budget(13) + ON},
    "overrides": CHAIN
    | {"p/AGENTS.override.md": "", "p/a/AGENTS.override.md": "Local."}
    | {"~/AGENTS.override.md": " \n", SUMMARY: b"v1\n\xff", CONFIG: ON},
    "as people save them": {
        "~/AGENTS.override.md": "\ufeffMine\r\n\x1c\u3000",
        "~/AGENTS.md": "Hidden.",
        "p/AGENTS.md": "\ufeffRoot\r\n",
        "p/a/AGENTS.md": b"caf\xe9 \xe4\xb8x" + "Hi".encode("utf-16"),
        SUMMARY: "\ufeffv1\r\nNote\r\n",
        CONFIG: "\ufeff" + "[features]\nmemories = false\nmemory_tool = true\n",
    },
    "links": {
        "z.md": "v1\nLinked.",
        "~/AGENTS.md": ("@/z.md",),
        "p/AGENTS.override.md": ("nowhere",),
        "p/AGENTS.md": "Root.",
        "p/a/AGENTS.override.md/folder": "",
        "p/a/AGENTS.md": ("../AGENTS.md",),
        SUMMARY: ("@/z.md",),
        CONFIG: ON,
    },
    "a link that loops": CHAIN
    | {"p/a/AGENTS.override.md": ("AGENTS.override.md",), "~/memories": ("@/z",)}
    | {"z/memory_summary.md": "v1\nIn a linked folder.", CONFIG: ON},
    "fallback names": {
        "p/TEAM.md": "Team.",
        "p/a/d/U.md": "Not a name.",
        SUMMARY: "v1\nUnused.",
        CONFIG: 'project_doc_fallback_filenames = [" TEAM.md ", "d/U.md", ""]\n'
        + ON
        + "[memories]\nuse_memories = false\n",
    },
    "no repository": CHAIN | NO_GIT | {SUMMARY: "v1\nNo settings.", "~/installation_id": ""},
    "another marker": CHAIN | NO_GIT | {"p/.hg/x": "", CONFIG: 'project_root_markers = [".hg"]'},
    "no markers": CHAIN | {CONFIG: "project_root_markers = []"},
    "untrusted": CHAIN | EVERYWHERE | {PROJECT_CONFIG: budget(13), CONFIG: UNTRUSTED},
    "trust not yet given": CHAIN
    | {
        PROJECT_CONFIG: budget(13),
        "p/.codex/agents/x.toml": role("x"),
        "~/agents/y.toml": role("y"),
    }
    | {CONFIG: TRUSTED.replace("@/p", "@"), "~/x.config.toml": budget(1)},
    "trusted": CHAIN
    | {PROJECT_CONFIG: budget(13) + "project_root_markers = []\n" + ON, SUMMARY: "v1\nOn here."}
    | {"p/a/.codex/config.toml": budget(15), "p/.codex/agents/in/x.toml": role("x")}
    | {"~/agents/y.toml": role("y"), "~/agents/z.toml": 'name = "z"\ndescription = "No orders."'}
    | {CONFIG: TRUSTED + '[agents.declared]\ndescription = "In the settings."\n'},
    "trusted below only": CHAIN
    | {PROJECT_CONFIG: ON, SUMMARY: "v1\nOff.", "p/a/.codex/config.toml": budget(15)}
    | {CONFIG: UNTRUSTED + TRUSTED.replace("@/p", "@/p/a")},
    "a worktree of a trusted repository": CHAIN
    | NO_GIT
    | {"p/.git": "gitdir: @/m/.git/worktrees/p\n", "m/.git/HEAD": "ref: refs/heads/main\n"}
    | {"m/.git/worktrees/p/gitdir": "@/p/.git\n", "m/.git/worktrees/p/commondir": "../..\n"}
    | {PROJECT_CONFIG: budget(13), CONFIG: TRUSTED.replace("@/p", "@/m")},
    "second version of memories": CHAIN
    | {SUMMARY: "v1\nOne.", "~/memories_v2/memory_summary.md": b"v1\n" + prose(30_001, 7)}
    | {CONFIG: ON + '[memories]\nversion = "v2"\n'},
    "skills everywhere": EVERYWHERE | {CONFIG: DESCRIBED + TRUSTED},
    "odd skills": CHAIN | ODD_SKILLS,
    "descriptions over the budget": CHAIN
    | MANY
    | {CONFIG: "model_context_window = 60000\n" + DESCRIBED},
    "names over the budget": CHAIN
    | MANY
    | {CONFIG: "[skills]\nmax_context_tokens = 150\n" + UNBUNDLED},
    "no list": CHAIN | EVERYWHERE | {CONFIG: "[skills]\ninclude_instructions = false\n"},
}
