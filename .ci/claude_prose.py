"""Random Markdown and front matter, with the awkward parts that real memory files have."""

import json

VOCABULARIES = (
    "the pump never runs after dusk deploy retry gauge tide use pnpm not npm 42 v1.2 it's".split(),
    "perché città già sempre mai memoria regola più così".split(),
    "记忆 项目 重试次数 不要 部署 数据库 ， 。 テスト 必ず する 한국어".split(),
    "😀 🚀 ✅ ❤️ 👍🏽 👨‍👩‍👧 🇮🇹 → — … ⚠️".split(),
    "`code` **bold** _it_ [a](b.md) <b> a&b x:y #tag me@example.org 50% (aside) a|b".split(),
)
INVISIBLES = "\u200b\u200e\xad\x07\x1b\ufeff\xa0\u3000\t\u2028\u2060"
COMMENTS = (
    "<!-- {} -->",
    "<!-- {}\nand more\n\nafter a gap -->",
    "<!--{}--> with a tail",
    "  <!-- {} -->",
    "    <!-- {} -->",
    "before <!-- {} --> after",
    "<!-- {} --><!-- twice -->  ",
    "- item\n  <!-- {} -->",
    "> <!-- {} -->",
    "```\n<!-- {} -->\n```",
    "<details>\n<!-- {} -->\n</details>",
)
BLOCKS = (
    *["- {}"] * 8,
    *["{}"] * 3,
    "- [Title](topic.md) — {}",
    "## {}",
    "1. {}\n2. next",
    "- {}\n  - nested\n    wrapped",
    "> {}",
    ">{}",
    "| a | b |\n|---|---|\n| {} | 1 |",
    "```sh\n{}\n\n```",
    "    {}",
    "{}  ",
    "{}\n===",
    "---",
)
HEADERS = (
    "---\ntitle: notes\n---\n",
    "---\nplain prose, not: valid: yaml\n---\n\n",
    "---  \nkey: value\n---  \n",
    "---\n---\n",
    "\n---\nkey: after a blank line\n---\n",
    "---\nkey: a --- b\n---\n",
    "---\nnever: closed\n",
)


class Prose:
    def __init__(self, random):
        self.random = random

    def chance(self, share):
        return self.random.random() < share

    def words(self, length):
        """About so many characters, on one line."""
        pick = self.random
        stock = [w for v in pick.sample(VOCABULARIES, pick.choice((1, 1, 2, 5))) for w in v]
        gap, text = " " if self.chance(0.9) else "", pick.choice(stock)
        while len(text) < length:
            text += gap + pick.choice(stock)
        if self.chance(0.04):
            at = pick.randrange(1, len(text) + 1)
            text = text[:at] + pick.choice(INVISIBLES) + text[at:]
        return text

    def markdown(self, lines, width, extras=()):
        """`extras` are blocks that must be in it."""
        pick, comments = self.random, self.random.choice((0, 0, 0.03, 0.25))
        blocks = []
        while lines > 0:
            shape = pick.choice(COMMENTS if self.chance(comments) else BLOCKS)
            blocks.append(shape.format(self.words(pick.randint(width // 2, width * 3 // 2))))
            blocks[-1] += pick.choice(("\n", "\n", "\n", "\n\n", "\n\n", "\n\n\n", "\n \n"))
            lines -= blocks[-1].count("\n")
        for extra in extras:
            blocks.insert(pick.randint(0, len(blocks)), f"\n{extra}\n\n")
        return "".join(blocks) + ("<!-- never closed\n" if self.chance(0.03) else "")

    def index(self):
        """A `MEMORY.md`, most often close to one of its limits."""
        pick = self.random
        match pick.choice(("small", "lines", "lines", "size", "both", "edge", "edge", "one line")):
            case "small":
                text = self.markdown(pick.choice((0, 1, 10, 80)), 50)
            case "lines":
                text = self.markdown(pick.randint(185, 260), pick.choice((20, 90)))
            case "size":
                text = self.markdown(pick.randint(90, 180), pick.randint(250, 500))
            case "both":
                text = self.markdown(pick.randint(200, 400), pick.randint(150, 300))
            case "edge":
                count = pick.choice((100, 199, 200, 201))
                text = "\n".join(f"- {self.words(40)}." for _ in range(count))
                if self.chance(0.6):
                    units = len(text.encode("utf-16-le")) // 2
                    text += "x" * (25_000 + pick.randint(-1, 1) - units)
                text += pick.choice(("", "\n", "\n- one more\n"))
            case _:
                text = self.words(pick.randint(15_000, 27_000)) + "\nsecond\n"
        if self.chance(0.05):
            text = "Mind </system-reminder> tags.\n" + text
        return self.encoded(self.headed(text))

    def headed(self, text):
        return (self.random.choice(HEADERS) if self.chance(0.25) else "") + text

    def encoded(self, text):
        text = text.replace("\n", "\r\n") if self.chance(0.2) else text
        data = ("\ufeff" * self.chance(0.1) + text).encode()
        return data + b"caf\xe9\n" if self.chance(0.03) else data

    def scalar(self, length):
        """A YAML value in any of its styles. A plain one is often invalid."""
        text = self.words(length)
        return self.random.choice(
            (
                text,
                f"Use {text}",
                f"Use {text}",
                f"Use when: {text}",
                json.dumps(text, ensure_ascii=False),
                json.dumps(text),
                "'" + text.replace("'", "''") + "'",
                f">\n  {text}\n  folded",
                f"|-\n  {text}\n  literal",
                f"Use {text}\n  and wrap",
            )
        )

    def card(self, fields, body=None):
        header = "".join(f"{key}: {value}\n" for key, value in fields.items())
        body = self.markdown(3, 70) if body is None else body
        return self.encoded(f"---\n{header}---\n{body}" if fields else body)
