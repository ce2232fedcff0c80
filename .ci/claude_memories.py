"""A whole random Claude Code set-up from one seed: a project, a home folder and their settings."""

import json
import os
import subprocess
import time
from random import Random

from claude_prose import Prose

from memories import write

PROJECT_NAMES = ("app", "app", "my app_v1.2", "记忆 😀", "/".join(["a-long-folder-name" * 3] * 4))
LAYOUTS = ("plain", "plain", "git", "git", "worktree", "inner worktree", "bare", "submodule")
MENTIONS = (
    *["@{}", "See @{} first.", "- @{}"] * 3,
    *("**@{}**", "Read @{}.", "@{}, then", "@{}#part", "> @{}", "## @{}", "[@{}](x)", "_@{}_"),
    *("`@{}`", "- run `cat @{} now`", "```\n@{}\n```", "<!-- @{} -->", "(@{})", "me@{}", "    @{}"),
)
IMPORTED = ("a.md", "docs/b.md", "docs/c d.md", "e.json", "f.txt", "noext", "g.png", "../out.md")
PATHS = ("src/**", '"**"', "[src/*.ts, lib/**]", "\n  - '*.py'", "src/{a,b}/**, x", "**/*.ts", "[]")
EXCLUDES = ("**/CLAUDE.local.md", "**/rules/r1.md", "**/docs/*.md", "**/{a,r2}.md", "CLAUDE.md")
NAMES = "ship Ship-it lint_all lint-all a10 a2 zeta émoi 部署 init loop review.pr".split()
MODELS = ("opus", "sonnet", "claude-sonnet-4-5", "claude-haiku-4-5", "claude-opus-4-6[1m]")
TOOLS = ("Read, Grep", "[Read, Bash]", "Bash(git log:*), Edit", "'*'", "\n  - Grep\n  - Write")


def git(folder, *words):
    options = ("user.name=t", "user.email=t@example.org", "protocol.file.allow=always")
    command = ["git", *(word for option in options for word in ("-c", option)), *map(str, words)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


class RandomMemory:
    def __init__(self, root, seed):
        self.random = Random(seed)
        self.prose = Prose(self.random)
        self.chance, self.choice = self.prose.chance, self.random.choice
        self.config = root / "home/.claude"
        self.env = {}
        self.skills = []
        top = root / self.choice(("work", "work", "home/code"))
        self.repository, checkout = self._layout(top / self.choice(PROJECT_NAMES))
        self.start = checkout / "packages/web" if self.chance(0.3) else checkout
        self.start.mkdir(parents=True, exist_ok=True)
        self.folders = list(dict.fromkeys((top, self.repository, checkout, self.start)))
        for folder in self.folders:
            self._instructions(folder)
        for scope in (self.config, *(folder / ".claude" for folder in self.folders)):
            self._rules(scope)
            self._skills(scope, self.choice((0, 0, 1, 3, 6, 50 if self.chance(0.5) else 2)))
            self._subagents(scope)
        if self.chance(0.5):
            self._instruction(self.config / "CLAUDE.md")
        if self.chance(0.25):
            self._links(root / "dotfiles")
        self._settings(self._plugin() if self.chance(0.2) else {})
        self._records()

    def fill(self, memory):
        """Write the auto memory, once it is known where that goes."""
        for number in range(self.choice((0, 2, 5, 5, 12, 160 if self.chance(0.4) else 1))):
            name = self.choice(("t", "t", "t", "archive/t", "logs/t", ".t", "记 t", "t(old)"))
            fields = {"name": f"t{number}", "description": self._text((20, 60, 200))}
            path = write(memory / f"{name}{number}.md", self.prose.card(self._some(fields, 0.85)))
            os.utime(path, (1e9 + self.random.randrange(500),) * 2)
        if self.chance(0.8):
            write(memory / "MEMORY.md", self.prose.index())

    def _layout(self, folder):
        folder.mkdir(parents=True)
        if (layout := self.choice(LAYOUTS)) == "plain":
            return folder, folder
        git(folder, "init")
        git(folder, "commit", "--allow-empty", "-m", "start")
        tree = folder / ".claude/worktrees/fix" if "inner" in layout else folder.with_name("tree")
        if layout == "bare":
            git(folder, "clone", "--bare", ".", "../bare.git")
            folder = folder.with_name("bare.git")
        if layout == "submodule":
            git(folder, "clone", ".", "../library")
            git(folder, "submodule", "add", folder.with_name("library"), "vendor")
            return folder, folder / "vendor"
        if layout != "git":
            git(folder, "worktree", "add", tree)
        return folder, folder if layout == "git" else tree

    def _some(self, fields, share):
        return {key: value for key, value in fields.items() if self.chance(share)}

    def _text(self, lengths):
        return self.prose.scalar(self.choice(lengths))

    def _instructions(self, folder):
        share = self.choice((0.05, 0.3, 0.6))
        for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"):
            if self.chance(share):
                self._instruction(folder / name)
        for name in ("AGENTS.md", ".claude/AGENTS.md", "below/CLAUDE.md"):
            if self.chance(0.35):
                self._instruction(folder / name)
        if self.chance(0.15) and (folder / "AGENTS.md").exists():
            (folder / "CLAUDE.md").unlink(missing_ok=True)
            (folder / "CLAUDE.md").symlink_to("AGENTS.md")

    def _instruction(self, path, header="", depth=0):
        mentions = []
        for name in self.random.sample(
            IMPORTED, self.choice((0, 0, 1, 1, 2) if depth < 6 else (0,))
        ):
            spelled = self.choice(("", "", "./")) + name.replace(" ", "\\ ")
            target = path.parent / name
            if self.chance(0.1):
                spelled, target = "~/mine.md", self.config.parent / "mine.md"
            mentions.append(self.choice(MENTIONS).format(spelled))
            target = target.resolve()
            is_inside = target.is_relative_to(self.config.parents[1])
            if is_inside and not target.exists() and self.chance(0.9):
                write(target, "")
                self._instruction(target, depth=depth + 1)
        text = self.prose.markdown(self.choice((0, 3, 10, 40)), 60, mentions)
        write(path, self.prose.encoded(header + text if header else self.prose.headed(text)))

    def _links(self, dotfiles):
        """Rules and a skill that are kept elsewhere, and linked from one or two places."""
        self._instruction(dotfiles / "rules/shared.md")
        write(dotfiles / "tidy/SKILL.md", self.prose.card({"description": self._text((60,))}))
        links = {"rules/linked": "rules", "rules/one.md": "rules/shared.md", "skills/tidy": "tidy"}
        for scope in (self.config, self.start / ".claude"):
            for link, target in self._some(links, 0.5).items():
                (scope / link).parent.mkdir(parents=True, exist_ok=True)
                (scope / link).symlink_to(dotfiles / target)

    def _rules(self, scope):
        for number in range(self.choice((0, 0, 0, 2, 5))):
            name = self.choice(("r", "r", "deep/r", ".r")) + str(number)
            header = f"---\npaths: {self.choice(PATHS)}\n---\n" if self.chance(0.4) else ""
            self._instruction(scope / "rules" / f"{name}.md", header)

    def _skills(self, scope, count):
        for number in range(count):
            name = self.choice(NAMES) if self.chance(0.5) else f"skill-{number}"
            fields = self._some({"description": self._text((30, 120, 400, 400, 1600))}, 0.9)
            fields |= self._some(
                {"name": self.choice((name, name, f"as-{number}", "A Title"))}, 0.6
            )
            fields |= self._some({"when_to_use": self._text((40, 300))}, 0.2)
            rare = {"disable-model-invocation": "true", "user-invocable": "false"}
            fields |= self._some(
                rare | {"paths": self.choice(PATHS), "argument-hint": "[a] [b]"}, 0.07
            )
            places = [f"skills/{name}/SKILL.md"] * 8 + [f"commands/{name}.md"] * 3
            places += (f"commands/ns/{name}.md", f"skills/{name}/skill.md", f"skills/{name}.md")
            write(scope / self.choice(places), self.prose.card(fields))
            self.skills.append(name)

    def _subagents(self, scope):
        for name in self.random.sample(
            ("reviewer", "Scout", "db-admin", "db_x"), self.choice((0, 0, 1, 3))
        ):
            fields = self._some({"name": name, "description": self._text((30, 300))}, 0.95)
            fields |= self._some({"tools": self.choice(TOOLS), "disallowedTools": "Write"}, 0.35)
            fields |= self._some(
                {"memory": (kind := self.choice(("user", "project", "local")))}, 0.5
            )
            write(
                scope / "agents" / self.choice(("", "team")) / f"{name}.md", self.prose.card(fields)
            )
            if "memory" in fields:
                holder = self.config if kind == "user" else self.start / ".claude"
                folder = "agent-memory-local" if kind == "local" else "agent-memory"
                write(holder / folder / name / "MEMORY.md", self.prose.index())

    def _plugin(self):
        plugins = self.config / "plugins"
        folder, market = plugins / "cache/shop/kit/1.0.0", plugins / "marketplaces/shop"
        source = {"source": "github", "repo": "example/shop"}
        moved = {"skills": ["./more/skills"], "commands": "./more/commands"}
        records = {
            folder / ".claude-plugin/plugin.json": {"name": "kit"} | self._some(moved, 0.2),
            market / ".claude-plugin/marketplace.json": {
                "name": "shop",
                "owner": {"name": "shop"},
                "plugins": [{"name": "kit", "source": "./kit"}],
            },
            plugins / "known_marketplaces.json": {
                "shop": {"source": source, "installLocation": str(market), "lastUpdated": "2026"}
            },
            plugins / "installed_plugins.json": {
                "version": 2,
                "plugins": {"kit@shop": [{"scope": "user", "installPath": str(folder)}]},
            },
        }
        for path, record in records.items():
            write(path, json.dumps(record))
        self._skills(folder, 5)
        self._skills(folder / "more", 4)
        for place in ("more/skills", "more/commands"):
            (folder / place).mkdir(parents=True, exist_ok=True)
        self._subagents(folder)
        return {"enabledPlugins": {"kit@shop": self.chance(0.85)}}

    def _settings(self, users):
        own = (
            f / ".claude" / n
            for f in self.folders
            for n in ("settings.json", "settings.local.json")
        )
        for path in (self.config / "settings.json", *own):
            overridden = self.random.sample([*self.skills, "dataviz", "simplify"], 2)
            states = ("on", "off", "name-only", "user-invocable-only")
            common = {
                "model": self.choice(MODELS),
                "claudeMdExcludes": self.random.sample(EXCLUDES, 2),
                "skillOverrides": {name: self.choice(states) for name in overridden},
                "skillListingBudgetFraction": self.choice((0.001, 0.0025, 0.003, 0.02)),
                "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": str(self.random.randint(6000, 9000))},
            }
            rare = {
                "autoMemoryDirectory": self.choice(("~/notes", f"{self.start}/.notes", "relative")),
                "autoMemoryEnabled": self.choice((True, False, False, "no")),
                "skillListingMaxDescChars": self.choice((80, 300, 2000)),
                "disableBundledSkills": True,
                "permissions": {"deny": ["Agent(Scout)"]},
            }
            if settings := users | self._some(common, 0.13) | self._some(rare, 0.04):
                write(path, json.dumps(settings))
            users = {}
        self.env = self._some(
            {"SLASH_COMMAND_TOOL_CHAR_BUDGET": str(self.random.randint(1, 12_000))}, 0.15
        )
        self.env |= self._some({"CLAUDE_CODE_DISABLE_AUTO_MEMORY": self.choice("01")}, 0.05)
        self.env |= self._some({"CLAUDE_CODE_PROJECT_DIR_NAME": "named"}, 0.05)

    def _records(self):
        now, day = time.time() * 1000, 86_400_000
        uses = {
            name: {
                "usageCount": self.random.randint(1, 30),
                "lastUsedAt": now - day * self.random.uniform(0, 40),
            }
            for name in self.skills
            if self.chance(0.3)
        }
        approved = {"hasClaudeMdExternalIncludesApproved": self.chance(0.3)}
        projects = {str(folder): approved for folder in self.folders}
        write(self.config / ".claude.json", json.dumps({"skillUsage": uses, "projects": projects}))
