"""Start a memory in memory/, and teach an agent to keep it small."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from ..fitter.bystanders import Bystanders
from ..fitter.seeding import Seeding
from ..fitter.setup import Setup, setups
from ..fitter.step import Step
from ..model.errors import RefusedError
from ..model.paths import shown
from ..model.protocol import LANGUAGES
from ..model.text.diff import unified
from ..places import Places
from .consent import Outcome, Status, add_consent, can_ask, offer
from .options import add_json
from .output import emit, emit_json, warn

_QUESTIONS = {
    "load": "Make {agent} load this memory?",
    "skill": "Install the skill?",
    "deny": "Add these rules?",
}
_NEXT = {
    "load": "--load          makes {agent} load it",
    "skill": "--skill         teaches {agent} the protocol, and to propose its compressions",
    "deny": "--deny-approve  keeps {agent} from approving them itself",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        help="of the memory and the skill (default: that of a memory already there, or en)",
    )
    parser.add_argument(
        "--load", action="store_true", help="make the agent's runtime load this memory"
    )
    parser.add_argument(
        "--skill",
        action="store_true",
        help="install a skill that teaches the agent the protocol; implies --load",
    )
    parser.add_argument(
        "--deny-approve",
        dest="deny",
        action="store_true",
        help="add the runtime's own rule against `sevenfold approve` and the like",
    )
    add_consent(parser)
    add_json(parser)


def run(options: Namespace) -> int:
    options.load |= options.skill
    seeding = Seeding(Places.at(options.folder), options.language, options.tokenizer)
    bystanders = Bystanders(seeding.places)
    bystanders.check_init(seeding, options.agent)
    setup, *others = setups(seeding, options.agent)
    plans = {"load": setup.load, "skill": setup.skill, "deny": setup.deny}
    # What was asked for is worked out first, so that a refusal leaves nothing written.
    steps = [plan() for name, plan in plans.items() if getattr(options, name)]
    diff = "" if seeding.exists else _first_diff(seeding)
    is_new = not options.dry_run and seeding.create()
    if not options.json:
        _report(seeding, is_new, diff)
    if steps:
        outcomes = [_offer(step, setup, options) for step in steps]
    else:
        outcomes = _unasked(plans, setup, options)
    if options.json:
        emit_json(
            {
                "path": str(seeding.pad),
                "created": is_new,
                "language": seeding.language,
                "diff": diff if is_new or options.dry_run else "",
                "agent": setup.agent.name,
                "runtime": setup.agent.runtime,
                "steps": [outcome.json for outcome in outcomes],
            }
        )
        return 0
    if others:
        emit(f"\nTo set up another agent, add --agent: {', '.join(s.agent.name for s in others)}.")
    if bystanders.init_remark:
        emit(f"\n{bystanders.init_remark}")
    return 0


def _first_diff(seeding: Seeding) -> str:
    return unified(seeding.first_edit, shown(seeding.pad, seeding.places.start))


def _report(seeding: Seeding, is_new: bool, diff: str) -> None:
    name = shown(seeding.pad, seeding.places.start)
    if is_new:
        emit(f"Created {name}, with invariants, index, current state and gaps.")
    elif seeding.exists:
        emit(f"{name} already exists, and is left as it is.")
    else:
        emit(f"This would create {name}.\n\n{diff}\nNot written.")


def _offer(step: Step, setup: Setup, options: Namespace) -> Outcome:
    if not options.json:
        emit()
    return offer(step, options, _QUESTIONS[step.name].format(agent=setup.agent.name))


def _unasked(
    plans: dict[str, Callable[[], Step]], setup: Setup, options: Namespace
) -> list[Outcome]:
    """At a terminal, what is left to do is offered. Elsewhere it is only named."""
    if options.json:
        return []
    outcomes: list[Outcome] = []
    left = []
    for name, plan in plans.items():
        try:
            step = plan()
        except RefusedError as error:
            warn(error.message)
            continue
        # A skill is no use for a memory that the agent never sees.
        is_moot = name == "skill" and any(each.status is Status.DECLINED for each in outcomes)
        if step.apply and (is_moot or not can_ask(options)):
            left.append(name)
        elif step.apply or name == "load":
            outcomes.append(_offer(step, setup, options))
    if left:
        emit("\nTo go on, run `sevenfold init` with any of these. Each shows its diff first:")
        emit("\n".join(f"  {_NEXT[name].format(agent=setup.agent.name)}" for name in left))
    return outcomes
