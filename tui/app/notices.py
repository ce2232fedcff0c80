"""What is worth a notice when a new view of the memory arrives."""

from typing import TYPE_CHECKING

from .keyboard.actions import key_of

if TYPE_CHECKING:
    from .app import SevenfoldApp
    from .background.live import View


def announce(app: "SevenfoldApp", before: "View", now: "View") -> None:
    if now.trouble and now.trouble != before.trouble:
        app.say(now.trouble, is_error=True)
    elif now.notice and now.notice != before.notice:
        app.say(now.notice)
    if now.waiting:
        from .presenters.review.submissions import arrival

        if said := arrival(before, now, app.state.agent.key):
            app.say(said, seconds=6)
    known = {alert.id for alert in before.alerts}
    if (fresh := [a for a in now.alerts if a.id not in known]) and app.screen is not app.main:
        from .screens.timeline import TimelineScreen

        # The main screen and the timeline list it themselves.
        if not isinstance(app.screen, TimelineScreen):
            where = f"See {key_of('history')}, on the main screen."
            app.say(f"⚠ {fresh[0].message}. {where}", is_error=True)
