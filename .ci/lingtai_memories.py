"""Seeded random LingTai agents, for any release."""

import json
import shutil

from lingtai_text import PLAIN, card, phrase, prose, saved

from memories import write

COVENANT = "Be honest.\n\n## Duties\nWrite down what you learn."
NAMES = (
    "alpha|Beta|beta-2|beta.x|_under|10|9|潮位|été|a&b|it's|<x>|🌊|Zed|tide-api|session-journal|"
    ".hidden|entry|two words"
).split("|")


def numbers(version):
    return tuple(map(int, version.split(".")))


def launch_settings(version, name="lead", language="en", capabilities=None):
    release = numbers(version)
    if capabilities is None:
        capabilities = {name: {} for name in capability_names(version)}
    manifest = {
        "agent_name": name,
        "language": language,
        "llm": {"provider": "stub", "model": "stub"},
        "capabilities": capabilities,
        "context_limit": 200_000,
        "admin": {"karma": True},
        "soul": {"delay": 999_999},
    }
    required = {"principle": "One of many.", "prompt": "", "soul": ""} if release < (0, 19) else {}
    pad = "memory" if release < (0, 5, 20) else "pad"
    return {"manifest": manifest, "covenant": COVENANT, pad: "", **required}


def capability_names(version):
    """The last is the one for skills."""
    if numbers(version) < (0, 5, 20):
        return ["psyche", "library", "skills"]
    return (
        ["psyche", "codex", "library"] if numbers(version) < (0, 9, 7) else ["knowledge", "skills"]
    )


class RandomAgent:
    def __init__(self, random, version, root, venv):
        self.random, self.version, self.release = random, version, numbers(version)
        self.project = root / random.choice(["tides", "潮汐 survey", "r&d", "a/long/way/down/2026"])
        self.user, self.outside, self.venv = root / "user", root / "outside", venv
        self.home = self.project / ".lingtai" / random.choice(["lead", "scout-2", "书记"])
        self.language = random.choice(["en", "en", "zh", "wen"])
        self.damage = 0

    def write(self, damage):
        """Replaces the whole memory, and leaves what the kernel wrote."""
        self.damage = damage
        self.home.mkdir(parents=True, exist_ok=True)
        for folder in (
            "knowledge",
            "codex",
            "notes",
            ".library/custom",
            "../.library",
            "../.skills",
        ):
            shutil.rmtree(self.home / folder, ignore_errors=True)
        for folder in (self.outside, self.user / "skills", self.home.parent / ".library_shared"):
            shutil.rmtree(folder, ignore_errors=True)
        pad = "memory" if self.release < (0, 5, 20) else "pad"
        for name in (f"{pad}.md", "lingtai.md", f"{pad}_append.json"):
            (self.home / "system" / name).unlink(missing_ok=True)
        for name in (pad, "lingtai"):
            if self.chance(0.9):
                self.text_file(self.home / f"system/{name}.md")
        if self.chance(0.7):
            self.pins(self.home / f"system/{pad}_append.json")
        self.settings()
        if self.chance(0.9 if self.release < (0, 9, 7) else 0.25):
            self.codex(
                self.home / ("library/library.json" if pad == "memory" else "codex/codex.json")
            )
        if self.release >= (0, 9, 7) and self.chance(0.85):
            self.catalog(self.home / "knowledge", "KNOWLEDGE.md")
            if self.chance(0.08):
                self.codex(self.home / "knowledge/knowledge.json")
        roots = [self.home.parent / name for name in (".library", ".library_shared", ".skills")]
        roots += [self.user / "skills", self.outside / "skills"]
        for root in roots + ([self.home / ".library/custom"] if self.release >= (0, 6) else []):
            if self.chance(0.7):
                self.catalog(root, "SKILL.md")

    def chance(self, probability):
        return self.random.random() < probability

    def text_file(self, path):
        return write(path, saved(self.random, prose(self.random), self.damage))

    def settings(self):
        random, names = self.random, capability_names(self.version)
        capabilities = {name: {} for name in names if self.chance(0.88)}
        paths = ["../.library_shared", "~/skills", str(self.outside / "skills"), "../.library"]
        paths += ["../.library_shared/", "nowhere", "../linked-skills"]
        if not (link := self.home.parent / "linked-skills").is_symlink():
            link.symlink_to(self.outside / "skills")
        if self.release >= (0, 6) and names[-1] in capabilities:
            capabilities[names[-1]]["paths"] = random.choices(paths, k=random.randint(0, 3))
        if "codex" in capabilities and self.chance(0.4):
            capabilities["codex"]["codex_limit"] = random.choice([0, 3, 20, 50, 1000])
        if self.chance(0.03):
            self.language = random.choice(["en", "zh", "wen", "fr"])
        launch = launch_settings(self.version, self.home.name, self.language, capabilities)
        if self.release >= (0, 10, 2) and self.chance(0.12):
            if self.chance(0.5):
                launch["manifest"]["disable"] = [random.choice(names)]
            else:
                capabilities[random.choice(names)] = None
        if self.chance(0.2):
            launch["lingtai"] = prose(random).replace("\n", random.choice(["\n", "\r\n"]))
        if self.chance(0.15):
            write(self.home / "notes/self.md", saved(random, prose(random), 0))
            launch["lingtai_file"] = random.choice(
                ["notes/self.md", "gone.md", "system/lingtai.md"]
            )
        if self.chance(0.3):
            launch["comment"] = phrase(random)
        if self.venv:
            launch["venv_path"] = str(self.venv)
        text = json.dumps(launch, indent=2, ensure_ascii=self.chance(0.5))
        if self.release >= (0, 19) and self.chance(0.1):
            text = "// Edited by a person.\n" + text.removesuffix("\n}") + ",\n}"
        write(self.home / "init.json", text)

    def pins(self, path):
        random, notes = self.random, self.home / "notes"
        for file in (notes / "a.md", notes / "潮 位.txt", self.outside / "deep/b.md"):
            self.text_file(file)
        write(self.outside / "c.md", "Reached through a link and then upward.\n")
        write(self.home / "7", "A number can name a file.\n")
        (notes / "link.md").symlink_to("a.md")
        (notes / "dangling.md").symlink_to("gone.md")
        (notes / "deep").symlink_to(self.outside / "deep")
        choices = [
            "notes/a.md", "./notes//a.md", "notes/a.md/", "notes/潮 位.txt", str(notes / "a.md"),
            str(self.outside / "deep/b.md"), "notes/link.md", "notes/dangling.md", "gone.md",
            "notes/deep/b.md", "notes/deep/../c.md", "gone/../notes/a.md", "notes", "", "~/a.md",
            f"../{self.home.name}/notes/a.md", "system/pad.md", "system/lingtai.md", 7, None, ["a"],
        ]  # fmt: skip
        listed = random.choices(choices, k=random.randint(0, 6))
        invalid = ['["notes/a.md",]', '{"files": ["notes/a.md"]}', '"notes/a.md"', ""]
        text = (
            json.dumps(listed, ensure_ascii=False) if self.chance(0.9) else random.choice(invalid)
        )
        write(path, saved(random, text, self.damage))

    def codex(self, path):
        random = self.random
        entries = [self.codex_entry() for _ in range(random.choice([0, 1, 2, 5, 12, 25]))]
        whole = {"version": 1, "entries": entries}
        if self.chance(self.damage * 2):
            whole = random.choice([entries, {"entries": None}, {"entries": [*entries, "text"]}])
        text = json.dumps(whole, indent=random.choice([2, None]), ensure_ascii=self.chance(0.2))
        text = random.choices([text, text[:-2], "", "{}"], [30, 1, 1, 1])[0]
        write(path, saved(random, text, self.damage))

    def codex_entry(self):
        random = self.random
        entry = {
            "id": random.choices([f"{random.getrandbits(32):08x}", "same", 7, ""], [20, 2, 1, 1])[
                0
            ],
            "title": random.choice(
                [phrase(random), phrase(random, PLAIN, 30), random.choice(NAMES)]
            ),
            "summary": phrase(random)
            if self.chance(0.85)
            else prose(random).replace("\n", "\r\n", 1),
            "content": prose(random),
            "supplementary": random.choice(["", phrase(random)]),
        }
        if self.chance(0.1):
            entry[random.choice(["title", "summary"])] = random.choice([None, "", 0, True, ["a"]])
        if self.chance(0.08):
            del entry["title"]
        if self.chance(self.damage / 4):
            del entry[random.choice(["id", "summary"])]
        return entry

    def catalog(self, folder, marker, depth=0):
        random = self.random
        folder.mkdir(parents=True, exist_ok=True)
        if self.chance(0.15):
            write(folder / random.choice(["note.md", ".DS_Store", "README.md"]), "Loose.\n")
        for name in random.sample(NAMES, random.choice([0, 1, 3, 6] if depth == 0 else [1, 2])):
            child, roll = folder / name, random.random()
            if roll < 0.66 or depth > 2:
                write(child / marker, card(random, name, self.damage / 3))
                if self.chance(0.15):
                    write(child / "inner" / marker, card(random, "inner", self.damage))
            elif roll < 0.8:
                self.catalog(child, marker, depth + 1)
            elif roll < 0.86:
                write(child / random.choice(["notes.txt", marker.lower()]), card(random, name, 0))
                write(child / "below" / marker, card(random, "below", 0))
            elif roll < 0.88:
                (child / marker).mkdir(parents=True)
            else:
                self.link(child, marker)

    def link(self, path, marker):
        random, target = self.random, self.outside / f"linked-{marker}"
        write(target / "group/one" / marker, card(random, "one", 0))
        match random.choice(["entry", "group", "file", "dangling", "dangling file", "loop"]):
            case "entry":
                path.symlink_to(target / "group/one")
            case "group":
                path.symlink_to(target / "group")
            case "file" | "dangling file" as kind:
                path.mkdir()
                (path / marker).symlink_to(target / "group/one" / marker if kind == "file" else "x")
            case "dangling":
                path.symlink_to("gone")
            case "loop":
                write(path / "entry" / marker, card(random, "echo", 0))
                (path / "again").symlink_to(".")
