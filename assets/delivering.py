"""Delivering the digest that is due, to Slack and to the wiki, exactly once. It loads no Dagster."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import TYPE_CHECKING

from connectors.retrying import RetryPolicy
from connectors.source import SourceError
from nightwiki.config.settings import Settings
from nightwiki.digest.due import due_digest
from nightwiki.digest.gathering import erased_among
from nightwiki.digest.lines import Digest
from nightwiki.digest.markdown import to_markdown
from nightwiki.digest.morning import Muted
from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger.deliveries import (
    Delivery,
    Pending,
    abandon_delivery,
    begin_delivery,
    complete_delivery,
    last_delivery,
    posted_since,
    posts_of,
    save_posts,
)
from nightwiki.ledger.unarchived import Unarchived, add_unarchived, load_unarchived, remove_unarchived
from wiki_repo.archive import archive_digest

if TYPE_CHECKING:
    from connectors.slack.delivery.outbox import Outbox

COPIES_DAYS = 4
"""How long a second copy of a message is looked for: from Friday's delivery to Monday's, and a day more."""


@dataclass(frozen=True)
class Delivered:
    digest: Digest
    paths: tuple[str, ...]
    """What was archived in the wiki: nothing on a quiet day, and two after an interrupted delivery."""
    messages: int
    """How many were posted to Slack."""
    faults: tuple[str, ...]
    """What went wrong without stopping the delivery."""


def deliver(
    home: Home, today: date | None = None, muted: Muted | None = None, retry: RetryPolicy | None = None
) -> Delivered:
    """Finish a delivery that was interrupted, then deliver what is due. After an error, call it again."""
    # Not the ledger's lease: a night that is still running must not keep the digest from saying so.
    with home.ledger.lock("digest"):
        with _explaining():
            outbox = _open_outbox(home, retry)
        resumed = [*_archive_late(home), *_resume(home, outbox)]
        digest = due_digest(home, today, muted)
        outcomes = [*resumed, _finish(home, outbox, _begin(home, outbox, digest))]
        if outbox:
            with home.ledger.read() as connection:
                recent = posted_since(connection, digest.day - timedelta(COPIES_DAYS))
            outbox.remove_copies(recent)
    paths = tuple(path for path, _ in outcomes if path)
    return Delivered(digest, paths, sum(count for _, count in outcomes), tuple(outbox.faults) if outbox else ())


def posts_to_slack(settings: Settings) -> bool:
    projects = (project.channel for project in settings.projects if not project.archived)
    return bool(settings.digest.channel or settings.digest.pilot or any(projects))


def _open_outbox(home: Home, retry: RetryPolicy | None) -> "Outbox | None":
    if not posts_to_slack(home.settings):
        return None
    from connectors.slack.delivery.outbox import Outbox

    return Outbox(home, retry)


def _begin(home: Home, outbox: "Outbox | None", digest: Digest) -> Delivery:
    with _explaining():
        posts, unshown = outbox.plan(digest) if outbox else ([], set())
    raises = {key: times for key, times in digest.all_raises.items() if key not in unshown}
    pending = Pending(None if digest.quiet else to_markdown(digest), raises, digest.records)
    with home.ledger.write() as connection:
        delivery = begin_delivery(connection, digest.day, digest.sequence, digest.read_until, pending)
        save_posts(connection, [replace(post, delivery=delivery.number) for post in posts])
    return delivery


def _archive_late(home: Home) -> list[tuple[str | None, int]]:
    with home.ledger.read() as connection:
        late = load_unarchived(connection)
    outcomes: list[tuple[str | None, int]] = []
    with suppress(NightwikiError, OSError):  # they go on waiting
        for digest in late:
            outcomes.append((archive_digest(home, digest.day, digest.markdown), 0))
            with home.ledger.write() as connection:
                remove_unarchived(connection, digest)
    return outcomes


def _resume(home: Home, outbox: "Outbox | None") -> list[tuple[str | None, int]]:
    with home.ledger.read() as connection:
        delivery = last_delivery(connection, complete=False)
        if delivery is None or delivery.pending is None:
            return []
        posts, erased = posts_of(connection, delivery.number), erased_among(connection, delivery.pending.records)
    with _explaining():
        posts = outbox.settle(posts) if outbox else posts
    unseen = not any(post.ts for post in posts)
    if not erased and not (posts and unseen):
        return [_finish(home, outbox, delivery)]
    # If nobody has seen it, a fresh one takes its place. Otherwise it ends here, so as not to repeat erased text.
    with home.ledger.write() as connection:
        (abandon_delivery if unseen else complete_delivery)(connection, delivery)
    return []


def _finish(home: Home, outbox: "Outbox | None", delivery: Delivery) -> tuple[str | None, int]:
    """Gives the path in the wiki, and how many messages this posted."""
    with home.ledger.read() as connection:
        posts = posts_of(connection, delivery.number)
    earlier = [post for post in posts if post.ts]
    with _explaining():
        sent = outbox.send(posts) if outbox else earlier
        if outbox and posts and not sent:
            with home.ledger.write() as connection:
                abandon_delivery(connection, delivery)
            raise NightwikiError(outbox.faults[-1])
    markdown, path = delivery.pending and delivery.pending.markdown, None
    try:
        path = archive_digest(home, delivery.day, markdown) if markdown else None
    except (NightwikiError, OSError) as error:
        # A broken wiki must not hold up the next digests, which are how people hear of it.
        if not (outbox and sent):
            raise
        outbox.faults.append(f"The digest is in Slack, but not in the wiki: {error}")
    with home.ledger.write() as connection:
        if delivery.pending and markdown and not path:
            add_unarchived(connection, Unarchived(delivery.day, markdown, delivery.pending.records))
        complete_delivery(connection, delivery)
    return path, len(sent) - len(earlier)


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except NightwikiError as error:
        about = "Slack failed, as " if isinstance(error, SourceError) else ""
        reason = f"{about}{error}".rstrip(".")
        raise NightwikiError(f"The digest was not delivered: {reason}. It stays due.") from None
