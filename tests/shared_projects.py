"""Projects in which several runtimes load one AGENTS.md. Each builder returns their agents."""

import codex_cli_memories
import hermes_memories
import openclaw_memories

from memories import PAD, write

SHARED = "AGENTS.md"


def fallback(project, text=PAD):
    codex_cli_memories.repository(project, {SHARED: text})
    return ["claude", "codex-cli"]


def imported(project, text=PAD):
    write(project / "CLAUDE.md", f"@{SHARED}\n")
    return fallback(project, text)


def linked(project, text=PAD):
    (project / "CLAUDE.md").symlink_to(SHARED)
    return fallback(project, text)


def with_openclaw(project, text=PAD):
    openclaw_memories.workspace(project)
    return ["openclaw", *fallback(project, text)]


def with_hermes(project, text=PAD):
    home = hermes_memories.usual_home()
    hermes_memories.home(home, ["Late frosts come until mid May."])
    hermes_memories.session(home, project, ended=1).close()
    imported(project, text)
    return ["claude", "hermes", "codex-cli"]


LAYOUTS = (fallback, imported, linked, with_openclaw, with_hermes)
