"""What `nightwiki doctor` says about where the digest and the alerts go. It posts nothing."""

from collections.abc import Iterator

from connectors.slack.checks import lacking
from connectors.slack.client import open_client
from connectors.slack.delivery.alerting import addressed_to_alerts
from connectors.slack.delivery.audience import find_audience
from connectors.source import Finding
from nightwiki.home import Home


def digest_findings(home: Home) -> Iterator[Finding]:
    client, digest = open_client(home), home.settings.digest
    audience = find_audience(client, home.settings)
    yield from (Finding(False, fault) for fault in audience.faults)
    needed = ["chat:write", *(["im:history"] if digest.pilot else [])]
    places = [digest.pilot or digest.channel, *(f"the channel of {name}" for name in audience.of_project)]
    yield from lacking(client, needed) or [Finding(True, f"it goes to {', '.join(filter(None, places))}")]


def alert_findings(home: Home) -> Iterator[Finding]:
    client = open_client(home)
    find_audience(client, addressed_to_alerts(home.settings))
    yield from lacking(client, ["chat:write"]) or [Finding(True, f"they go to {home.settings.alerts.channel}")]
