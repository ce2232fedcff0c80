"""Layer 4: the list of skills, fitted into its share of the window."""

from collections.abc import Sequence
from functools import lru_cache

from ...model.layers import Level
from ...model.limits import Limit, Unit
from ...model.quick import dataclass
from ...model.snapshot import Entry, Layer, Role
from ...model.telemetry import Fixed
from ..assembly import Assembly
from . import limits
from .home import Home
from .sessions import Sessions
from .skills import Scope, Skill, find_skills, roots

_NAMES_ONLY = "Codex CLI lists names and paths only, unless `omit_skill_descriptions` is off."


@dataclass(frozen=True)
class _Row:
    name: str
    description: str
    place: str

    def line(self, length: int | None = None) -> str:
        said = self.description[:length]
        return f"- {self.name}: {said}{' ' * bool(said)}(file: {self.place})"

    def cost(self, length: int | None = None) -> int:
        return _tokens(_size(self.line(length)) + 1)


def library_layer(assembly: Assembly, home: Home, sessions: Sessions) -> tuple[Layer, Fixed]:
    """The person's own skills, and what the list costs besides."""
    skills, broken = find_skills(assembly, home)
    is_sent = home.settings.is_on("skills", "include_instructions")
    listed = [skill for skill in skills if is_sent and not skill.hidden]
    used_roots = [root for root in roots(home) if any(skill.root == root for skill in listed)]
    is_older = sessions.is_at_most(limits.DESCRIBED_SKILLS_UNTIL)
    is_bare = home.settings.is_on("features", "omit_skill_descriptions") and not is_older
    rows = {
        skill: _Row(
            skill.name,
            "" if is_bare else _clipped(skill.description),
            f"r{used_roots.index(skill.root)}/{skill.path.relative_to(skill.root).as_posix()}",
        )
        for skill in listed
    }
    table = "".join(f"- `r{number}` = `{root}`\n" for number, root in enumerate(used_roots))
    budget, is_known = _budget(home, sessions.whole_window, table)
    lengths = dict(zip(rows, _fitted(tuple(rows.values()), budget), strict=True))
    own = [skill for skill in skills if skill.scope is not Scope.BUNDLED]
    entries = tuple(_entry(skill, rows.get(skill), lengths.get(skill)) for skill in own)
    lost = [_lost(rows[skill], lengths[skill]) for skill in own if skill in rows]
    used = sum(row.cost() for row in rows.values()) * limits.BYTES_PER_TOKEN
    cap = budget * limits.BYTES_PER_TOKEN
    layer = Layer(
        Level.LIBRARY,
        "\n".join(entry.index_text for entry in entries if entry.index_text),
        stored=tuple(text for entry in entries for text in (entry.summary, entry.content)),
        cut="\n".join(filter(None, lost)),
        entries=entries,
        items=tuple(broken),
        limits=(Limit("list budget", used, cap, Unit.BYTES, is_known),) if lost else (),
        remark=_NAMES_ONLY * (is_bare and bool(lost)),
        is_estimate=used > cap and not is_known,
    )
    bundled = sum(row.cost() for skill, row in rows.items() if skill.scope is Scope.BUNDLED)
    guess = limits.SKILL_INTRODUCTION_TOKENS + bundled if rows else 0
    return layer, Fixed("built-in skills and heading", table, guess)


def _budget(home: Home, window: int | None, table: str) -> tuple[int, bool]:
    """In the program's tokens, and whether it rests on no assumption."""
    chosen = home.settings.get("skills", "max_context_tokens", expect=int)
    share = max((window or limits.WINDOW) * limits.SKILL_PERCENT // 100, 1)
    whole = min(chosen, limits.MOST_SKILL_TOKENS) if chosen else share
    charged = max(_size(table) - limits.FREE_TABLE_BYTES, 0)
    return max(whole - _tokens(charged), 0), bool(chosen or window)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _tokens(size: int) -> int:
    return -(-size // limits.BYTES_PER_TOKEN)


def _clipped(description: str) -> str:
    longest = limits.SKILL_DESCRIPTION_LENGTH
    return description if len(description) <= longest else description[: longest - 3] + "..."


@lru_cache(maxsize=4)  # Planning a trim reads the memory many times.
def _fitted(rows: tuple[_Row, ...], budget: int) -> Sequence[int | None]:
    """How much of each description is listed. None stands for a skill that is left out."""
    if sum(row.cost() for row in rows) <= budget:
        return [len(row.description) for row in rows]
    lengths: list[int | None] = []
    for row in rows:
        lengths.append(0 if row.cost(0) <= budget else None)
        budget -= row.cost(0) * (lengths[-1] is not None)
    # Where all the names fit, the descriptions grow in turn, by a character at a time.
    growing, length = ([] if None in lengths else [*range(len(rows))]), 0
    while growing:
        length, still = length + 1, []
        for at in growing:
            more = rows[at].cost(length) - rows[at].cost(length - 1)
            if length <= len(rows[at].description) and more <= budget:
                lengths[at], budget = length, budget - more
                still.append(at)
        growing = still
    return lengths


def _lost(row: _Row, length: int | None) -> str:
    return row.line() if length is None else row.description[length:]


def _entry(skill: Skill, row: _Row | None, length: int | None) -> Entry:
    line, remark, is_cut = "", skill.hidden or "not listed: the list is over its budget", False
    if row is not None and length is not None:
        is_cut = bool(row.description) and length < len(skill.description)
        line, remark = row.line(length), f"its description is cut at {length:,} characters" * is_cut
    return Entry(
        str(skill.path),
        skill.path,
        skill.name,
        skill.description,
        skill.body,
        Role.SKILL,
        line,
        remark=remark,
        fixed=skill.scope is Scope.ADMIN,
        is_cut=is_cut,
    )
