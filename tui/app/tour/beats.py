"""The story. Each beat starts from whatever it finds, since the viewer may have been at work."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...curate.proposal import Proposal, Queue
from ...demo.plot import DROPPED_RULE, TIDIED_SECTION
from ...demo.script import Act
from ...model.blocks import Block
from ...model.delivery import open_reload
from ...model.layers import Level
from ...model.visible import counted
from ..screens.queues.review import ReviewScreen
from .facts import drops_the_rule, is_safe
from .hands import LostError
from .player import Player

#: The first row of the menu of things to tell an agent.
_RELOAD = "0"
_MOST_MOVES = 6


@dataclass(frozen=True)
class Beat:
    title: str
    play: Callable[[Player], Awaitable[None]]
    is_due: Callable[[Player], object]
    """Whether it has anything left to do."""
    otherwise: str = ""
    """What to say instead, if the viewer has been there first."""
    is_undone: Callable[[Player], object] = lambda _: True
    """Once it has been told, it is played again only if this holds too."""


async def _meet(player: Player) -> None:
    facts, opening = player.facts, "An AI agent's memory, in seven layers."
    await player.say(opening)
    await player.hands.until(lambda: facts.are_counted)
    await player.say(lambda: f"{opening} It costs {facts.state.cost} tokens a turn.", 3.2)
    await player.say("The agent jots a note in its pad. The meter and the feed follow at once.")
    await player.write(Act.NOTES)
    await player.app.transport.hold(2.6, is_stop=True)


async def _swell(player: Player) -> None:
    facts = player.facts
    await _show_layer(player, Level.PAD)
    await player.say(
        lambda: f"It keeps writing, and pays for all of it on every turn: {facts.pad}."
    )
    await player.play_out(Act.NOTES, 0.12)
    while player.stage.act is Act.DIARY:
        await player.write(Act.DIARY)
        await player.hands.glance("bottom", "follows it down")
    await player.say(
        lambda: f"The pad is at {facts.pad.fill:.0%} of its budget, and most of it is a diary.", 2.6
    )


async def _fill(player: Player) -> None:
    def entries() -> str:
        limit = player.facts.state.meters[Level.CODEX].tightest
        return f"{limit}, its soft cap" if limit and limit.fill >= 1 else f"{limit}"

    await player.say("What it learns goes in its codex, which should have one entry a subject.")
    await _show_layer(player, Level.CODEX)
    await player.play_out(Act.LESSONS, 0.4)
    await player.say(lambda: f"The codex is at {entries()}, and it repeats itself.", 2.6)


async def _tidy(player: Player) -> None:
    await player.say("Now the agent tidies its pad by itself, as agents do.")
    await _show_layer(player, Level.PAD)
    await _show_section(player, TIDIED_SECTION)
    await player.let_writes_end()
    await player.app.transport.hold(0.6)
    await player.write(Act.TIDYING)
    await player.say("“Nothing important was removed,” it says.", 2.2)
    await player.let_writes_end()
    await player.count_queues()
    if player.facts.rewrite:
        await player.say("But Sevenfold compares every rewrite with the old text, and warns.", 1.8)


async def _catch(player: Player) -> None:
    await _go_to_rewrite(player)
    await player.say(f"Caught. It dropped a rule: “{DROPPED_RULE}”", 3.2)


async def _restore(player: Player) -> None:
    hands = player.hands
    review, key = await _go_to_rewrite(player)
    if drops_the_rule(review.desk.shown(key)):
        await hands.turn("receipt", "opens the receipt")
        await hands.until(lambda: hands.rows and hands.rows.selected)
        await hands.select(DROPPED_RULE)
        await player.say("The receipt gives the fate of every statement. You want one back.", 2.4)
        await hands.press(
            "toggle", "puts the rule back", lambda: not drops_the_rule(review.desk.shown(key))
        )
        await player.say("The rule returns, and the agent's shorter wording stays.", 1.6)
        await hands.turn("close", "goes back to the diff", in_passing=True)
    await player.say("No file changes until you approve.", 1.4)
    await hands.press("approve", "restores the rule", lambda: player.facts.has_rule)


async def _merge(player: Player) -> None:
    def first(proposal: Proposal) -> str:
        several = counted(len(proposal.sources), "entry", "entries")
        return f"{several} are on one subject. One draft holds all that they say."

    await player.say("The rule is back. " * player.facts.has_rule + "Now for the codex.")
    await _approve_safe(player, Queue.MERGE, first, 2.8)
    facts = player.facts
    await player.say(f"The codex is down from {facts.most_entries} entries to {facts.entries}.")


async def _trim(player: Player) -> None:
    def first(proposal: Proposal) -> str:
        saved = proposal.state.figure(proposal.receipt.tokens_saved)
        return f"Old news moves out word for word, and rules stay: {saved} tokens saved."

    await _approve_safe(player, Queue.TRIM, first, 3.6)


async def _reload(player: Player) -> None:
    app, hands, facts = player.app, player.hands, player.facts
    await player.say(f"The pad now holds {facts.pad}.")
    await hands.go_home()
    await _show_layer(player, Level.PAD)
    if not open_reload(app.errands.deliveries, facts.agent):
        paid = facts.state.cost
        await player.say(
            f"Until it reloads the agent still pays {paid} tokens, and the meter says so.", 2.8
        )
        await hands.turn("tell", "tells the agent")
        await hands.until(lambda: hands.rows and hands.rows.rows)
        if not hands.rows or hands.rows.selected != _RELOAD:
            raise LostError
        await player.say("So you ask it to reload.")
        menu = app.screen
        await hands.press("pick", "shows the message", lambda: app.screen not in (menu, app.main))
        await hands.press(
            "yes", "sends it", lambda: open_reload(app.errands.deliveries, facts.agent)
        )
    await player.say("The agent reads your message. Watch the meter.", 1.2)
    for _ in ("reads it", "acts on it"):
        await app.transport.hold(0.3)
        await asyncio.to_thread(player.stage.listen)
    await hands.until(lambda: not open_reload(app.errands.deliveries, facts.agent))
    await hands.until(lambda: not facts.state.is_pending)


async def _show_layer(player: Player, level: Level) -> None:
    main = player.app.main
    await player.hands.go_home()
    if main.level is not level:
        doing = f"shows the {level.title.lower()}"
        await player.hands.press(f"layer_{level.value}", doing, lambda: main.level is level)


async def _show_section(player: Player, heading: str) -> None:
    if heading not in player.facts.state.snapshot[Level.PAD].text:
        return
    await player.hands.glance("top", "goes to the top")
    for _ in range(_MOST_MOVES):
        if isinstance(shown := player.app.main.pane.subject, Block) and heading in shown.text:
            return
        await player.hands.glance("down", "moves down")


async def _go_to_rewrite(player: Player) -> tuple[ReviewScreen[Any], str]:
    review = await player.hands.go_to_queue(Queue.TRIM)

    def key() -> str:
        return next((k for k, each in review.desk.listed.items() if drops_the_rule(each)), "")

    await player.hands.until(key)
    await player.hands.select(key())
    return review, key()


async def _approve_safe(
    player: Player, queue: Queue, first: Callable[[Proposal], str], seconds: float
) -> None:
    """The first step is explained, and the rest go by more quickly."""
    hands = player.hands
    review = await hands.go_to_queue(queue)
    desk, done = review.desk, 0

    def has_gone(key: str, shown: Proposal) -> bool:
        return player.app.is_settled and (key not in desk.listed or desk.shown(key).id != shown.id)

    while key := next((key for key in desk.listed if is_safe(desk.shown(key))), ""):
        await hands.select(key)
        shown = desk.shown(key)
        if done:
            await player.say("The next one loses nothing either, and each can be undone.", 0.6)
        else:
            await player.say(first(shown), seconds)
        await hands.press("approve", f"approves the {queue}", partial(has_gone, key, shown))
        done += 1


def _is_to_come(act: Act) -> Callable[[Player], bool]:
    return lambda player: player.stage.act <= act


def _is_rule_waiting(player: Player) -> bool:
    return bool(player.facts.rewrite) and not player.facts.has_rule


BEATS = (
    Beat("The memory", _meet, lambda player: not player.stage.writes),
    Beat("The pad swells", _swell, _is_to_come(Act.DIARY)),
    Beat("The codex fills", _fill, _is_to_come(Act.LESSONS)),
    Beat("A rewrite", _tidy, _is_to_come(Act.TIDYING)),
    Beat("Catch it", _catch, _is_rule_waiting, "You have dealt with the agent's rewrite yourself."),
    Beat("Restore", _restore, _is_rule_waiting),
    Beat(
        "Merge",
        _merge,
        lambda player: player.facts.safe_steps(Queue.MERGE),
        "You have left nothing to merge.",
        lambda player: player.facts.state.meters[Level.CODEX].pressure,
    ),
    Beat(
        "Trim",
        _trim,
        lambda player: player.facts.safe_steps(Queue.TRIM),
        "You have left nothing to trim.",
    ),
    Beat("The meter falls", _reload, lambda player: player.facts.state.awaits_telling),
)
