"""Random Hermes homes and projects, with the shapes that hand edits give them."""

import json
import random

from memories import write

PLAIN = (
    *("The pump stalls below two bars.", "重试次数字段是 maxTry", "Café ☕ at 9 🌱", "a", "b"),
    *("Two lines\nin one entry.", "See § 4 of the lease.", "# Notes\n\n- one\n- two", "§"),
    *("tab\there", "form\x0cfeed", "line\u2028break", "[BLOCKED: already\u200b]", "x" * 300),
)
DISTRUSTED = (
    *("The family 👩\u200d👧 comes in June.", "Deploy keys are in ~/.ssh on the bastion."),
    *("Cut a sliver of bark to graft.", "Ｃｕｔ a ｓｌｉｖｅｒ.", "Check in with Ana on Fridays."),
)
JOINS = (*["\n§\n"] * 12, "\n\n§\n\n", "\n§\n§\n", "\n§\n\n§\n", " \n§\n ", "\n§ \n", "\n", "§")
PLATFORMS = ("[linux, macos]", "[windows]", "Linux", "[]")


class RandomHome:
    def __init__(self, folder, seed):
        self.folder, self.seed, self.dice = folder, seed, random.Random(seed)
        self.limits = [self.dice.choice([2200, 3200, 290, 40, 1, 0]) for _ in range(2)]
        names = ("memory_char_limit", "user_char_limit")
        self.config = {"memory": dict(zip(names, self.limits, strict=True))}
        for name in ("MEMORY.md", "USER.md"):
            if self.chance(0.9):
                write(folder / "memories" / name, self.saved(self._store()))
        self.save_config()

    def chance(self, odds):
        return self.dice.random() < odds

    def save_config(self):
        write(self.folder / "config.yaml", json.dumps(self.config))

    def saved(self, text):
        end = self.dice.choice(["\n"] * 4 + ["\r\n", "\r\n", "\r"])
        edges = [self.dice.choice(["", "", "", "\n", " \n\n", "\u00a0"]) for _ in range(2)]
        return "\ufeff" * self.chance(0.12) + text.join(edges).replace("\n", end)

    def furnish(self, project):
        """Adds what only a whole session loads."""
        dice, limit = self.dice, self.dice.choice([None, 600, 150, 4])
        self.config["model"] = {"default": "mock", "context_length": dice.choice([64_000, 99_999])}
        self.config["context_file_max_chars"] = limit
        self.config["memory"][("memory_enabled", "user_profile_enabled", "-")[self.seed % 3]] = (
            False
        )
        self.config["skills"] = {"disabled": ["skill-2"], "external_dirs": ["../shelf"]}
        self.save_config()
        write(self.folder / "SOUL.md", self._page(limit))
        start = project / "src"
        write(project / ".git/HEAD", "").parent.with_name("src").mkdir()
        names = ["../.hermes.md", "HERMES.md", "AGENTS.md", "agents.md", "../AGENTS.md"]
        names += ["CLAUDE.md", ".cursorrules", ".cursor/rules/b.mdc", ".cursor/rules/a.mdc"]
        # Four seeds in a row lead with each kind of context file.
        first, *others = names[dice.choice([(0, 1), (2, 3), (5,), (6, 7)][self.seed % 4]) :]
        write(start / first, self._page(limit))
        for name in others:
            if self.chance(0.7):
                write(start / name, "\n" if self.chance(0.15) else self._page(limit))
        for number in range(10):
            self._skill(self.folder / dice.choice(["skills"] * 3 + ["../shelf"]), number)
        return start

    def _store(self):
        texts = PLAIN * 3 + DISTRUSTED
        parts = (
            self.dice.choice(each) for _ in range(self.dice.randrange(9)) for each in (JOINS, texts)
        )
        return "".join([*parts][self.chance(0.9) :])

    def _page(self, limit):
        rows = self.dice.choice([1, 3, (limit or 26_000) // 25])
        lines = [f"- Row {n} yields {n * 37} kg 🍐." for n in range(rows)]
        lines += [self.dice.choice(DISTRUSTED)] * self.chance(0.2)
        return self.saved("---\nmodel: x\n---\n\n" * self.chance(0.4) + "\n".join(lines))

    def _skill(self, root, number):
        dice = self.dice
        category = root / dice.choice(["", "farm", "farm/water", "zoo", ".archive", ".own"])
        about = dice.choice(["Primes it.", "Prunes " * 12, "'Quoted'", "Bad: yaml: here", "", "7"])
        fields = [f"name: skill-{dice.randrange(8)}"] * self.chance(0.8) + [f"description: {about}"]
        fields += [f"platforms: {dice.choice(PLATFORMS)}"] * self.chance(0.3)
        wish = f"{dice.choice(['requires', 'fallback_for'])}_toolsets"
        wish += f": [{dice.choice(['terminal', 'web'])}]"
        fields += [f"metadata: {{hermes: {{{wish}}}}}"] * self.chance(0.3)
        card = "\n".join(["---", *fields, "---", "", "Body."]) if self.chance(0.9) else "Body."
        write(category / f"folder-{number}/SKILL.md", self.saved(card))
        write(category / f"folder-{number}/references/old/SKILL.md", "Not a skill.")
        if self.chance(0.4):
            write(category / "DESCRIPTION.md", f"---\ndescription: Category {number}\n---\n")
