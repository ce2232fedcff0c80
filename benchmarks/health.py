"""Precision and recall of the health findings: `python benchmarks/health.py [CASES…]`.

Each case is planted in an otherwise sound memory. Every remedy is also checked for losses.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sevenfold.curate.health.checkup import Checkup
from sevenfold.model.history.decisions import Decisions
from sevenfold.model.protocol import HEADINGS
from sevenfold.places import Places
from sevenfold.workspace import Workspace

CASES = Path(__file__).with_name("health_cases")
#: The first entry, a rule, a hook, a state and a topic.
SOUND = {
    "en": (
        "Memory system initialised. Protocol: memory-system seed.",
        "Never prune after March.",
        "read before work on the pump",
        "The harvest is half in.",
        "The pump moves 60 litres a minute. It stalls below two bars of pressure. "
        "It primes itself after a restart.",
    ),
    "it": (
        "Sistema di memoria inizializzato. Protocollo: memory-system seed.",
        "Non potare mai dopo marzo.",
        "da leggere prima di lavorare sulla pompa",
        "Il raccolto è a metà.",
        "La pompa sposta 60 litri al minuto. Si ferma sotto i due bar di pressione. "
        "Si adesca da sola dopo un riavvio.",
    ),
    "zh": (
        "记忆系统已初始化。协议：memory-system seed。",
        "三月之后禁止修剪。",
        "动水泵之前先读",
        "收成已完成一半。",
        "水泵每分钟抽水六十升。压力低于两巴时会停转。重启之后会自动引水。",
    ),
}


def cases(file: Path) -> Iterator[tuple[str, str, str, str]]:
    for line in file.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            head, _, text = line.partition(" | ")
            axiom, language, place = head.split()
            yield axiom, language, place, text.replace("\\n", "\n")


def plant(project: Path, language: str, place: str, text: str) -> None:
    entry, rule, hook, state, topic = SOUND[language]
    rules, index, now, gaps = HEADINGS[language].values()

    def at(name: str, gap: str = "\n") -> str:
        return "" if place != name else (gap if text[0] in "-*1" else "\n\n") + text

    files = {"memory/pump.md": f"# Pump\n\n{topic}{at('topic', chr(10) * 2)}\n"}
    pointers = f"- [Pump](pump.md) — {text if place == 'hook' else hook}"
    if place.startswith("file:"):
        files[f"memory/{place[5:]}"] = f"{text}\n"
        pointers += f"\n- [More]({place[5:]})"
    if place == "identity":
        files["CLAUDE.md"] = f"# Farm\n\n@memory/MEMORY.md\n\n{text}\n"
    files["memory/MEMORY.md"] = (
        f"# Farm\n\n{entry}\n\n## {rules}\n\n- {rule}{at('rules')}\n\n"
        f"## {index}\n\n{pointers}{at('index')}\n\n## {now}\n\n- {state}{at('state')}\n\n"
        f"## {gaps}{at('gaps', chr(10) * 2)}{at('end')}\n"
    )
    for name, content in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(content, "utf-8")


def checkup_of(project: Path) -> Checkup:
    """On a machine with nothing else on it."""
    names = ("HOME", "CLAUDE_CONFIG_DIR", "SEVENFOLD_HOME", "SEVENFOLD_CLAUDE_MANAGED_DIR")
    environ = {name: str(project.parent / name) for name in names}
    workspace = Workspace(Places.at(project, environ), tokenizer="estimate")
    return Checkup(workspace.states()[0], Decisions())


def measure(file: Path) -> Counter[str]:
    tally: Counter[str] = Counter()
    for axiom, language, place, text in cases(file):
        with tempfile.TemporaryDirectory() as scratch:
            plant(project := Path(scratch, "farm"), language, place, text)
            checkup = checkup_of(project)
            found = {str(finding.axiom) for finding in checkup.findings}
            wanted = {axiom} - {"-"}
            outcomes = {"right": found & wanted, "false": found - wanted, "missed": wanted - found}
            for outcome, axioms in outcomes.items():
                tally.update([outcome] * len(axioms), **{f"{a} {outcome}": 1 for a in axioms})
                if axioms and outcome != "right":
                    print(f"  {outcome} {', '.join(axioms)}: {text!r}")
            for proposal in map(checkup.proposal, checkup.findings):
                tally["remedies"] += bool(proposal.change.edits)
                if proposal.blocked or not proposal.receipt.lossless:
                    tally["lossy"] += 1
                    print(f"  {proposal.blocked or 'lossy'}: {text!r}")
        tally["cases"] += 1
    return tally


if __name__ == "__main__":
    for file in [*map(Path, sys.argv[1:])] or sorted(CASES.glob("*.txt")):
        tally = measure(file)
        right = tally["right"]
        print(
            f"{file.name}: precision {right}/{right + tally['false']}, "
            f"recall {right}/{right + tally['missed']}; {dict(sorted(tally.items()))}"
        )
