"""Taking in the rulings that were given in Slack. It loads no Dagster."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from assets.delivering import posts_to_slack
from connectors.retrying import RetryPolicy
from nightwiki.config.settings import Settings
from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger.deliveries import last_delivery
from nightwiki.ledger.nights import last_night
from wiki_repo.publishing import publish_wiki

if TYPE_CHECKING:
    from connectors.slack.feedback.inbox import Inbox


@dataclass(frozen=True)
class Heard:
    applied: int = 0
    answered: int = 0
    faults: tuple[str, ...] = ()


def takes_rulings(settings: Settings) -> bool:
    return posts_to_slack(settings) and settings.digest.rulers != ()


def open_inbox(home: Home, retry: RetryPolicy | None = None) -> "Inbox | None":
    """None where there can be nothing to hear."""
    if not takes_rulings(home.settings):
        return None
    with home.ledger.read() as connection:
        if not (last_delivery(connection, complete=True) or last_delivery(connection, complete=False)):
            return None
    from connectors.slack.feedback.inbox import Inbox

    return Inbox(home, retry)


def hear_rulings(home: Home, retry: RetryPolicy | None = None, *, silently: bool = False) -> Heard:
    """Apply them, answer them and publish the pages. `silently` leaves the last two waiting.

    A failure is returned, not raised, since it must not hold up a night or a digest.
    """
    inbox, applied, answered, faults = None, 0, 0, []
    try:
        if inbox := open_inbox(home, retry):
            applied = inbox.hear()
            answered = 0 if silently else inbox.confirm()
    except NightwikiError as error:
        faults.append(f"Rulings from Slack are left for the next try: {str(error).rstrip('.')}.")
    try:
        faults += _publish(home) if applied and not silently else []
    except NightwikiError as error:
        faults.append(str(error))
    return Heard(applied, answered, (*(inbox.faults if inbox else ()), *faults))


def _publish(home: Home) -> list[str]:
    with home.ledger.read() as connection:
        night = last_night(connection)
    return [error] if night and (error := publish_wiki(home, night).push_error) else []
