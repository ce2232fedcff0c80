"""Random OpenClaw workspaces, made to fall on the edges of its limits."""

from memories import write

NAMES = "AGENTS SOUL TOOLS IDENTITY USER HEARTBEAT MEMORY".split()
WORDS = "pear pump 🍐 👩‍🌾 果园 naïve \t \xa0 \u2028 \x1c \x85 <b> _pr contest".split(" ")
SIGNS = "must,never,test,PR,owner,AGENTS.md,Secret,🔴,禁止,必須,commits,do  not".split(",")
STARTS = ["", "", "- ", "- ", "  * ", "12. ", "## ", "####### ", "```", "> ", "-", "#"]
PROJECT = "example.org/a/b"
TAGS = ["a/b", PROJECT, "Example.ORG/a/b", f"{PROJECT}; a/b", f"{PROJECT};", ""]
COMMENTS = [" <!-- importance: 7 -->", "\n<!-- openclaw-memory-x:1 -->", " <!--PROJECT :"]
COMMENTS += [f" <!-- project: {tag} -->" for tag in TAGS]
#: Each is an environment, a settings file below the home folder, and its text.
INSTALLATIONS = [
    ({}, ".openclaw/openclaw.json", "{}"),
    ({}, ".clawdbot/clawdbot.json", "{agents: {defaults: {workspace: '~/clawd'}}}"),
    (
        {},
        ".openclaw/openclaw.json",
        """// Two agents
        {agents: {defaults: {bootstrapMaxChars: 0x400, bootstrapTotalMaxChars: 5e3,}, list: [
          {id: 'scout', bootstrapMaxChars: 700}, {id: "lead", default: true}]}}""",
    ),
    (
        {"DESK": "desk"},
        ".openclaw/openclaw.json",
        """{agents: {defaults: {workspace: '~/all'}, list: [{id: 'main', default: true},
          {id: 'b', bootstrapTotalMaxChars: 900}, {id: 'c', workspace: '~/${DESK}'}]}}""",
    ),
    (
        {"OPENCLAW_PROFILE": "work", "OPENCLAW_STATE_DIR": "~/.openclaw-work"},
        ".openclaw-work/openclaw.json",
        "{agents: {list: [{id: 'a', default: true}, {id: 'b', bootstrapMaxChars: 9e4}]}}",
    ),
    (
        {"OPENCLAW_CONFIG_PATH": "~/etc/claw.json5", "OPENCLAW_HOME": "~/other"},
        "other/etc/claw.json5",
        "{agents: {defaults: {bootstrapMaxChars: 300}}}",
    ),
]
EARLIER_INSTALLATIONS = [
    ({}, ".openclaw/openclaw.json", "{agents: {list: [{id: 'first'}, {id: 'Main'}]}}")
]
CURRENT_INSTALLATIONS = [
    ({}, ".openclaw/openclaw.json", f"{{agents: {{{agents}}}}}")
    for agents in (
        "entries: {solo: {bootstrapMaxChars: 50}}",
        "entries: {a: {}, b: {default: true, bootstrapTotalMaxChars: 70}}",
        "ownership: 'explicit', entries: {main: {}, b: {}}",
        "ownership: 'explicit', defaults: {workspace: '~/all'}, entries: {main: {}, b: {}}",
    )
]


def line(random):
    count = random.choice([0, 0, 2, 6, 12, 70])
    words = [random.choice(SIGNS if random.random() < 0.04 else WORDS) for _ in range(count)]
    comment = random.choice(COMMENTS) * (random.random() < 0.08)
    return random.choice(STARTS) * bool(count) + " ".join(words) + comment


def text(random, size):
    if (kind := random.random()) < 0.12:
        return random.choice(["", "x"]) + "🍐" * (size // 2)
    end = "\n" if kind < 0.7 else "\r\n" if kind < 0.9 else random.choice(["\r", " "])
    made = random.choice(["", "", "\ufeff", "---\ntitle: x\n---\n", "\n\n\n"])
    while len(made) < size:
        made += line(random) + end
    return made + random.choice(["", " \n\n", "\ufeff"])


def workspace(random, folder):
    """Returns the settings that go with it."""
    each = random.choice([None, 1, 20, 70, 130, 200, 420, 1000, 1000, 5000, 5000])
    scale = each or 20_000
    total = random.choice([None, None, random.randint(1, 400), random.randint(scale, 4 * scale)])
    for name in NAMES:
        if name in ("SOUL", "IDENTITY") or random.random() < 0.85:
            size = int(scale * random.choice([0, 0.3, 0.8, 0.95, 1.1, 2.5]))
            data = text(random, size).encode()
            write(folder / f"{name}.md", data + b"\xff\xe2\x82" * (random.random() < 0.05))
    defaults = {"bootstrapMaxChars": each, "bootstrapTotalMaxChars": total}
    defaults = {key: value for key, value in defaults.items() if value}
    own = {"bootstrapMaxChars": random.randint(1, scale)} if random.random() < 0.2 else {}
    return {"agents": {"defaults": defaults, "list": [{"id": "main", **own}]}}


def skills(random, folder):
    """Returns the settings' `skills`."""
    for number in range(random.choice([1, 4, 12])):
        name = random.choice(["a-b", "a_b", "Ab", "ab", "é", "z", "10", "9"]) + str(number % 3)
        words = " ".join(
            random.choices(["prune", "🍐", "<a>", "it's", "&", "果"], k=number * 9 + 1)
        )
        rarer = [f"|\n  {words}\n  more", ""]
        description = random.choice(
            [f"Use {words}", f"Use when: {words}", f'"{words}"', f">\n  {words}\n  more", *rarer]
        )
        more = random.choice(
            [""] * 6
            + ["disable-model-invocation: true\n", "other: [\n"]
            + ['metadata: {"openclaw": {"requires": {"bins": ["no-such-program"]}}}\n']
            + ["metadata:\n  clawdbot:\n    os: [win32]\n"]
            + ["metadata: '{openclaw: {always: true, requires: {env: [\"NO_SUCH\"]},}}'\n"]
        )
        named = f'name: "{name}"\n' * (random.random() < 0.8)
        card = f"---\n{named}description: {description}\n{more}---\nBody.\n"
        place = random.choice(["skills", "skills", "skills/group", ".agents/skills"])
        card = random.choice([card, card, "\ufeff" + card.replace("\n", "\r\n")])
        write(folder / place / f"s{number}" / "SKILL.md", card)
    limits = {"maxSkillsPromptChars": random.choice([18_000, random.randint(300, 3500)])}
    limits["maxSkillsInPrompt"] = random.choice([150, 150, 3])
    return {"limits": limits, "entries": {"z0": {"enabled": False}}}
