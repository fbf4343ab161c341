"""`nightwiki rebuild`."""

from interfaces.cli.night_report import run_and_report
from interfaces.cli.options import HomeOption
from nightwiki.home import Home
from nightwiki.ledger.nights import last_night


def rebuild(home: HomeOption = None) -> None:
    """Derive claims, facts and pages again from the records.

    Ids, corrections and the model's stored replies are kept. No source is pulled.
    """
    opened = Home.open(home)
    from assets.night import today
    from nightwiki.updating.update import start_rebuild
    from orchestration.running import run_update

    with opened.ledger.read() as connection:
        night = last_night(connection) or today(opened.settings)
    start_rebuild(opened)
    run_and_report(opened, night, lambda: run_update(opened, night))
