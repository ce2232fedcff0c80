"""Seeded random text: prose, the bytes that it is saved as, and front matter good and bad."""

import json

WORDS = (
    "tide gauge retry never always UTC 429 harbour pier deploy Friday check the units of a report "
    "潮位 基准 重试次数 一律用 海图 メモリ 潮汐を確認 검토 perché città naïve Ωmega Привет مرحبا "
    '🌊 👩‍👩‍👧 🇮🇹 ✔️ & <b> "quoted" it\'s 100% a/b `code` {x} [y] *z* \\n https://example.org/a?b=1&c'
).split()
PLAIN = [word for word in WORDS if word.isalnum()]
#: Headings that the kernel also uses, and whitespace that only some readers count as such.
TRAPS = (
    "\n\n## pad\n", "\n\n## comment\n", "\n\n## character\n", "\n\n## identity\n", "\n\n## rules\n",
    "\n\n## tools\n### shell\n", "\n\n## knowledge\nMine.\n\n- name: fake\n", "\n\n## codex\n",
    "\n\n## library\nMine.\n\n<available_skills>\n", "\n\n## meta_guidance\n", "\n\n---\n",
    "\t", "\u00a0", "\u3000", "\u2028", "\x85", "\x0c", "\x1b[31m", "\0", "<|endoftext|>",
)  # fmt: skip
ODD_VALUES = (
    "", " ", "~", "null", "yes", "0", "007", "0x1F", "1e3", "1_000", "3.10", "12:30", "2026-03-02",
    "2026-03-02 10:00:00", "[a, 'b c', 3]", "[]", "{a: 1, b: [x]}", "use when: x", "a # comment",
    "# only a comment", "'it''s'", '"tab\\there \\u6f6e"', '"unclosed', "*missing", "&anchor held",
    "@handle", "`tick`", "- dash", "!!str 5", "!!binary aGk=", "!custom x", "\n  - one\n  - two",
    "\n  on the next line", ">\n  folded\n\n  twice", "|\n  kept\n   lines", ">-\n  a\n  b",
    "\ttab", "first\n  second", "bell \x07", "wide\u3000space", "next\x85line", "a\n---\nb",
)  # fmt: skip
#: The kernel does not expect these, and loses a whole catalog or fails to start.
FATAL_VALUES = ("2026-13-45", "!!int x", "!!bool maybe", '"\\ud83d"')


def phrase(random, words=WORDS, longest=12):
    return " ".join(random.choices(words, k=random.randint(1, longest)))


def prose(random):
    if random.random() < 0.08:
        return random.choice(["", "\n", " \n\t\n", "\u3000\n"])
    parts = []
    for _ in range(random.choice([1, 3, 8, 40])):
        opening = random.choice(["", "- ", "- ", "## ", "1. ", "> ", "  ", "| "])
        parts.append(opening + phrase(random) + random.choice(["\n", "\n", "\n\n", "  \n"]))
        if random.random() < 0.08:
            parts.append(random.choice(TRAPS))
    return "".join(parts).removesuffix(random.choice(["", "\n"]))


def saved(random, text, damage):
    """`damage` is the chance of an encoding that the kernel can't read."""
    text = text.replace("\n", random.choices(["\n", "\r\n", "\r"], [16, 3, 1])[0])
    if random.random() < damage:
        return random.choice([text.encode("utf-16"), text.encode() + b"caf\xe9"])
    return (("\ufeff" if random.random() < 0.05 else "") + text).encode()


def card(random, name, damage):
    def value(usual):
        if random.random() < damage / 2:
            return random.choice(FATAL_VALUES)
        quoted = json.dumps(phrase(random), ensure_ascii=False)
        choices = [usual, quoted, phrase(random), random.choice(ODD_VALUES)]
        return random.choices(choices, [10, 3, 1, 4])[0]

    fields = [("name", value(name)), ("description", value(phrase(random, PLAIN)))]
    extra = ["version", "tags", "type", "name", "Description", "  description", "描述"]
    fields += [(key, value("1")) for key in random.sample(extra, random.choice([0, 0, 1, 2]))]
    random.shuffle(fields)
    colon = random.choices([": ", ":", " : ", ":   "], [30, 1, 1, 1])[0]
    header = "".join(f"{key}{colon}{text}\n" for key, text in fields if random.random() > 0.03)
    opening = random.choices(
        ["---\n", "--- \n", "---\n\n", "\n---\n", "----\n", ""], [40, *[1] * 5]
    )
    body = prose(random)
    endings = [f"---\n{body}", f"---\t\n\n{body}", "---\n", "---", f"...\n{body}", body]
    return saved(random, opening[0] + header + random.choices(endings, [40, *[1] * 5])[0], damage)
