"""What the palette offers: the screen's actions, places to go, agents and themes."""

from collections.abc import Awaitable, Callable, Iterator
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from textual.screen import Screen

from ...model.layers import Level
from ..glossary import LAYERS
from .actions import Action, Scope, action
from .availability import offered, scope_of, why_not

if TYPE_CHECKING:
    from ..app import SevenfoldApp

_PLACES = (
    *("p6_queue", "merge_queue", "trim_queue", "history", "health", "agents", "search"),
    *("context", "growth", "problems", *(f"layer_{level.value}" for level in Level)),
)
#: Where a footer's label would say too little in a list of everything.
_TITLES = {
    "p6_queue": "P6 queue",
    "merge_queue": "Merge queue",
    "trim_queue": "Trim queue",
    "approve_all": "Approve all",
    "cancel_work": "Cancel work",
    "scroll_down": "Scroll down",
    "destination": "Destination",
    "redo": "Redo",
    "leave": "Leave",
}
#: The workers that wait for a dialog's answer, and would open the next one.
_DIALOGUES = ("store", "tell")


class Group(StrEnum):
    HERE = "Here"
    PLACES = "Go to"
    NOT_NOW = "Not now"
    AGENTS = "Agents"
    LOOK = "Look"


class Command(NamedTuple):
    group: Group
    title: str
    description: str
    run: Callable[[], Awaitable[object]]
    key: str = ""
    aliases: str = ""
    """Other words that find it."""
    why_not: str = ""
    decides: bool = False


def commands(app: "SevenfoldApp", screen: Screen[Any], opened: float) -> list[Command]:
    """`opened` is when the palette's key was pressed, which may be long before it is heard."""
    here, places = [], {}
    for each, reason in offered(screen):
        if each.name in _PLACES:
            places[each.name] = each
        elif each.scope not in (Scope.MOVING, Scope.ANYWHERE) or each.name == "help":
            group = Group.NOT_NOW if reason else Group.HERE
            here.append(_command(group, each, partial(_act, app, screen, each, opened), reason))
    found = [*here, *_places(app, screen, places), *_looks(app), *_agents(app, screen)]
    order = {group: number for number, group in enumerate(Group)}
    if screen is app.main:  # From there one mostly goes somewhere.
        order[Group.PLACES] = -1
    return sorted(found, key=lambda command: order[command.group])


def _command(
    group: Group, each: Action, run: Callable[[], Awaitable[object]], reason: str = ""
) -> Command:
    title = _TITLES.get(each.name) or each.label[0].upper() + each.label[1:]
    return Command(
        group, title, each.description, run, each.key, each.name, reason, each.row.decides
    )


def _places(app: "SevenfoldApp", screen: Screen[Any], own: dict[str, Action]) -> Iterator[Command]:
    for name in _PLACES:
        each = action(Scope.MAIN, name)
        if name in own:
            run = partial(screen.run_action, own[name].id)
            command = _command(Group.PLACES, each, run, why_not(screen, own[name]))
        else:  # Its key works only on the main screen.
            run = partial(_go, app, each.id)
            command = _command(Group.PLACES, each, run, _why_stay(screen))._replace(key="")
        if name.startswith("layer_"):
            command = command._replace(
                description=f"Layer {name[-1]}: {LAYERS[int(name[-1])].phrase}"
            )
        yield command
    if screen is not app.main:
        leaving = action(Scope.MAIN, "quit")
        yield _command(Group.PLACES, leaving, app.action_quit, _why_stay(screen))._replace(key="")


def _looks(app: "SevenfoldApp") -> Iterator[Command]:
    async def use(theme: str) -> None:
        app.theme = theme

    for name in ("theme", "ascii"):
        each = action(Scope.ANYWHERE, name)
        yield _command(Group.LOOK, each, partial(app.run_action, each.id))
    for theme in app.theme_names:
        said = "In use" if theme == app.theme else f'To keep it, set theme = "{theme}"'
        yield Command(Group.LOOK, f"Theme: {theme}", said, partial(use, theme))


def _agents(app: "SevenfoldApp", screen: Screen[Any]) -> Iterator[Command]:
    states, current, reason = app.view.states, app.state.agent.key, _why_stay(screen)
    for key, state in states.items() if len(states) > 1 else ():
        life = {True: ", running", False: ", stopped", None: ""}[state.snapshot.alive]
        where = f"{state.agent.runtime} in {state.agent.project.name}{life}"
        said = f"{'This agent' if key == current else 'Agent'}: {where}"
        run = partial(_go, app, agent=key)
        yield Command(Group.AGENTS, state.agent.name, said, run, why_not=reason)


def _why_stay(screen: Screen[Any]) -> str:
    return "Keep or cancel what you typed first." * (scope_of(screen) in (Scope.FORM, Scope.PROMPT))


async def _act(app: "SevenfoldApp", screen: Screen[Any], each: Action, opened: float) -> None:
    """The palette hides the diff, so only one that was drawn before it opened can be meant."""
    ready_at = getattr(screen, "ready_at", opened)
    if app.screen is not screen:
        app.say("That screen has closed meanwhile, so nothing was done.")
    elif reason := why_not(screen, each):
        app.say(reason)
    elif each.row.decides and _has_a_diff(screen) and (ready_at is None or ready_at > opened):
        app.say("This has only just changed. Look again, then decide.")
    else:
        await screen.run_action(each.id)


def _has_a_diff(screen: Screen[Any]) -> bool:
    return getattr(screen, "shown", True) is not None


async def _go(app: "SevenfoldApp", runs: str = "", agent: str = "") -> None:
    """By way of the main screen."""
    for group in _DIALOGUES:
        app.workers.cancel_group(app, group)
    while app.screen is not app.main:
        await app.pop_screen()
    if agent in app.view.states:
        app.switch_agent(agent)
    elif runs:
        await app.main.run_action(runs)
