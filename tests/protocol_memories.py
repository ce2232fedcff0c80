"""Memories that keep the D-ND protocol: a sound one, and one with a finding of every kind."""

from memories import write

ENTRY = "Memory system initialised. Protocol: memory-system seed."
PUMP = (
    "The pump moves 60 litres a minute. It stalls below two bars of pressure. "
    "It primes itself after a restart."
)
DIARY = (
    "- 2026-03-02: fixed the gate.\n"
    "- 2026-03-03: ran the import twice. Never import on a Friday.\n"
    "- 2026-03-04: met the surveyor.\n"
)


def pad(index="", state="", gaps="", end="", hook="read before work on the pump"):
    return (
        f"# Farm\n\n{ENTRY}\n\n## Invariants\n\n- Never prune after March.\n\n"
        f"## Index\n\n- [Pump](pump.md) — {hook}\n{index}\n"
        f"## Current state\n\n- The harvest is half in.\n{state}\n## Gaps\n\n{gaps}{end}"
    )


def sound(project, **parts):
    write(project / "memory/pump.md", f"# Pump\n\n{PUMP}\n")
    return write(project / "memory/MEMORY.md", pad(**parts))


def ailing(project):
    folder = project / "memory"
    write(folder / "2026-02-11.md", "# 2026-02-11\n\n- Ordered 40 crates from the mill.\n")
    write(folder / "farm/gates.md", "# Gates\n\nThey share a fuse with the [pump](../pump.md).\n")
    return sound(
        project,
        hook=PUMP,
        index="- [Cellar](cellar.md) — how the cellar is cooled\n"
        "- [11 February](2026-02-11.md) — the order of crates\n"
        "- [Gates](farm/gates.md) — wiring\n",
        state=f"- Decided to use Postgres for the ledger.\n{DIARY}",
        gaps="- Is the well licensed for summer use?\n",
        end="\n## 2026-04-01\n\n- Always lock the barn at dusk.\n- Sprayed the pears.\n"
        "\n## 2026-04-02\n\n- Mended the ladder.\n",
    )


def under(path, title):
    return path.read_text().partition(f"## {title}\n")[2].partition("\n## ")[0]
