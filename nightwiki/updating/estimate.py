"""What reading the waiting work would take. Nothing is sent, and nothing is changed."""

from dataclasses import dataclass

from nightwiki.home import Home
from nightwiki.ledger.nights import Usage
from nightwiki.ledger.statements import batches
from nightwiki.ledger.work import MOST_FAILURES, waiting
from nightwiki.reading.choosing import reader_name
from nightwiki.reading.remote.extracting import extract_task
from nightwiki.reading.remote.spending import priced, prices
from nightwiki.updating.loading import load_roster
from nightwiki.updating.reading import UNITS_AT_ONCE, cut_units
from nightwiki.updating.sorting import BATCH, sort_batch
from nightwiki.updating.update import notice_new_reader

# How grouping and judging compare with extracting. They cannot be counted before the claims exist.
LATER_REQUESTS = 1.5
LATER_INPUT = 1.3
LATER_OUTPUT = 0.3


@dataclass(frozen=True)
class Estimate:
    passages: int
    requests: int = 0
    tokens: int = 0
    cost: float | None = 0.0
    """In US dollars, or None where the model's price is not known."""


def estimate_waiting(home: Home) -> Estimate:
    settings, task = home.settings, extract_task([])
    passages, usage = 0, Usage()
    with home.ledger.lease(), home.ledger.write() as connection:
        notice_new_reader(connection, home)
        while records := waiting(connection, "record", BATCH):
            sort_batch(connection, records, settings)
        roster = load_roster(connection, settings)
        for batch in batches((w for w in waiting(connection, "read") if w.failures < MOST_FAILURES), UNITS_AT_ONCE):
            cuts = cut_units(connection, batch, settings, roster, reader_name(settings))
            unread = [excerpt.passage for cut in cuts for excerpt in cut.unread.values()]
            passages += len(unread)
            for request in task.pack(unread) if settings.model else ():
                usage += task.estimate(task.prompt([unread[index] for index in request]))
        connection.rollback()
    if not settings.model:
        return Estimate(passages)
    later = Usage(
        round(usage.requests * LATER_REQUESTS),
        round(usage.input_tokens * LATER_INPUT),
        round(usage.output_tokens * LATER_OUTPUT),
    )
    total = priced(usage + later, settings.model)
    return Estimate(passages, total.requests, total.tokens, total.cost if prices(settings.model) else None)
