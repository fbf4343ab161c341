"""What `doctor` checks."""

import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from assets.delivering import posts_to_slack
from connectors.registry import configured_sources, open_source
from connectors.source import Finding
from interfaces.cli.memory_checks import memory_findings
from nightwiki.errors import NightwikiError
from nightwiki.home import CONFIG, Home
from nightwiki.model.cleaning import without_secrets
from wiki_repo.git.program import OLDEST_GIT, GitError, is_too_old
from wiki_repo.git.remote import Remote, locate
from wiki_repo.git.repository import Repository


def examine(home: Home) -> Iterator[tuple[str, Finding]]:
    """Each finding with the part that it is about. One part's failure does not stop the others."""
    parts = {"settings": _settings(home), "ledger": _ledger(home), "git": _git(home), "reader": _reader(home)}
    for part, findings in [
        *parts.items(),
        ("memory", _memory(home)),
        *((name, _source(home, name)) for name in configured_sources(home.settings)),
        *_slack_posts(home),
    ]:
        for finding in _guarded(findings):
            what, remedy = (without_secrets(text, home.secrets) for text in (finding.what, finding.remedy))
            yield part, Finding(finding.ok, what, remedy)


def _guarded(findings: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except NightwikiError as error:
        unset = str(error).endswith("is not set")
        yield Finding(False, str(error), "Put it in the home's .env, or in the environment." if unset else "")
    except Exception as error:
        yield Finding(False, f"{type(error).__name__}: {error}")


def _settings(home: Home) -> Iterator[Finding]:
    settings = home.settings
    sources = ", ".join(configured_sources(settings)) or "none, so only imports are read"
    yield Finding(True, f"{CONFIG} is valid. Time zone: {settings.timezone}. Live sources: {sources}")
    if settings.night.start > datetime.now(settings.zone).date():
        yield Finding(False, f"[night] start, {settings.night.start}, has not come yet", "Set it to an earlier day.")
    env = home.path / ".env"
    if os.name == "posix" and env.exists() and env.stat().st_mode & 0o077:
        yield Finding(False, "other users of this machine can read .env", f"Run: chmod 600 {shlex.quote(str(env))}")


def _ledger(home: Home) -> Iterator[Finding]:
    if damage := home.ledger.damage():
        yield Finding(False, f"{home.ledger.name} is damaged: {damage}", "Restore it from a backup.")
    else:
        yield Finding(True, f"{home.ledger.name} is sound")


def _git(home: Home) -> Iterator[Finding]:
    if not shutil.which("git"):
        yield Finding(
            False, "git is not installed", "Install it from https://git-scm.com, or with your package manager."
        )
        return
    with tempfile.TemporaryDirectory() as scratch:  # so that a check changes nothing in the wiki
        repository = Repository(Path(scratch))
        if is_too_old(version := repository.git("--version")):
            yield Finding(False, f"{version} is too old", f"Install git {'.'.join(map(str, OLDEST_GIT))} or later.")
            return
        repository.prepare()
        yield Finding(True, version)
        if address := home.settings.wiki.remote:
            yield _remote(Remote(repository.git, locate(address, home.path)))


def _remote(remote: Remote) -> Finding:
    try:
        remote.git.online("ls-remote", "--heads", "--", remote.address)
    except GitError as error:
        remedy = "Create the repository, and give this machine's user a key that can push to it."
        return Finding(False, f"[wiki] remote cannot be read: {remote.redact(str(error))}", remedy)
    return Finding(True, "[wiki] remote can be read")


def _reader(home: Home) -> Iterator[Finding]:
    from nightwiki.reading.remote.checks import check_model

    yield Finding(*check_model(home))


def _memory(home: Home) -> Iterator[Finding]:
    try:
        _ = home.ledger
    except NightwikiError:
        return  # the ledger's own check has said why
    yield from memory_findings(home)


def _source(home: Home, name: str) -> Iterator[Finding]:
    yield from open_source(home, name).check()


def _slack_posts(home: Home) -> Iterator[tuple[str, Iterator[Finding]]]:
    from connectors.slack.delivery.checks import alert_findings, digest_findings

    if posts_to_slack(home.settings):
        yield "digest", digest_findings(home)
    if home.settings.alerts.channel:
        yield "alerts", alert_findings(home)
